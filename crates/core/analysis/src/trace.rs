//! What one or more scopes hit.

use crate::ScopeRef;
use crate::counts::Seen;

/// A hit set, and the scopes that have exactly it.
#[derive(Debug)]
pub struct Trace<'r> {
    pub recording: usize,
    /// Ascending probe numbers.
    pub(crate) probes: &'r [u32],
    /// Positions in the recording's scopes, ascending.
    pub(crate) scopes: Vec<u32>,
    /// The test class of those scopes, if all have the same.
    pub(crate) only_class: Option<&'r str>,
    pub(crate) seen: Seen,
}

impl Trace<'_> {
    pub fn scopes(&self) -> impl Iterator<Item = ScopeRef> {
        self.scopes.iter().map(|position| ScopeRef { recording: self.recording, position: *position as usize })
    }

    /// What this trace shows of the code that it ran, which its test may have called `directly`.
    pub(crate) fn seen_when(&self, directly: bool) -> Seen {
        if directly { self.seen | Seen::DIRECT } else { self.seen }
    }
}
