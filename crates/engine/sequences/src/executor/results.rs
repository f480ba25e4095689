//! What `Executor.java` answers.

use firsthand_classfile::access;
use serde::Deserialize;

use crate::model::{Member, StateId};
use crate::state::{Outcome, Snapshot};

/// What came of a sequence, and of each of several calls that could follow it.
#[derive(Debug, Default, Deserialize)]
pub struct Execution {
    /// Of the sequence's calls, up to the first that did not return. They have no states.
    pub steps: Vec<Effect>,
    /// Of what its first call gave, after its last.
    pub snapshot: Option<Snapshot>,
    /// One for each next call; none if the sequence failed, or did not lead to the expected state. A call is
    /// [`Outcome::NotMade`] once its method has hung twice, or all together have taken five times a call's limit.
    pub effects: Vec<Effect>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Effect {
    pub outcome: Outcome,
    /// Of what the sequence's first call gave.
    pub state: Option<StateId>,
    /// Those of [`crate::Branches`] that the call took, ascending.
    pub branches: Vec<u32>,
}

/// A constructor of a class, or a method that it declares or inherits and that is not private.
#[derive(Debug, Clone, Deserialize)]
pub struct MemberInfo {
    /// Under the class that declares it.
    pub member: Member,
    access: u16,
    /// Whether the class could override it without anything else changing, such as its `serialVersionUID`.
    pub can_be_overridden: bool,
}

impl Effect {
    pub(super) fn only(outcome: Outcome) -> Self {
        Self { outcome, state: None, branches: Vec::new() }
    }
}

impl MemberInfo {
    /// Whether it has any of these [`access`] flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_instance_method(&self) -> bool {
        !self.is(access::STATIC) && !self.member.is_constructor()
    }
}
