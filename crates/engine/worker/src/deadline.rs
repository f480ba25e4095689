//! When a command stops its workers, so as to report what it has.

use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::interruption::is_interrupted;

/// A [deferred interruption](crate::defer_interruption) ends every deadline at once, also the default of none.
#[derive(Debug, Clone, Copy, Default)]
pub struct Deadline {
    end: Option<Instant>,
}

impl Deadline {
    pub fn after(time: Option<Duration>) -> Self {
        Self { end: time.map(|time| Instant::now() + time) }
    }

    /// `None` if there is no end.
    pub fn time_left(self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// This one, or else the one that leaves so much time from now on.
    pub fn leaving_at_least(self, time: Duration) -> Self {
        Self::after(self.time_left().map(|left| left.max(time)))
    }

    pub fn has_passed(self) -> bool {
        is_interrupted() || self.time_left() == Some(Duration::ZERO)
    }

    /// Fails with [`Error::Stopped`] once it has passed.
    pub fn check(self) -> Result<()> {
        if self.has_passed() { Err(Error::Stopped) } else { Ok(()) }
    }
}
