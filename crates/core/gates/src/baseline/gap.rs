//! The counts in one entry of a baseline.

use firsthand_analysis::{Method, Reach};

/// What tests have yet to do for the methods that share a key.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Gap {
    pub never_ran: u32,
    /// Methods that never ran, and accessible ones that no test called.
    pub uncalled: u32,
    pub missed_lines: u32,
    /// Missed lines, and those of accessible methods that are not direct.
    pub open_lines: u32,
    pub missed_branches: u32,
}

impl Gap {
    /// What is unknown may turn out to be missed.
    pub fn of(method: &Method) -> Self {
        let lines = method.line_counts();
        let branches = method.branch_counts();
        let never_ran = !method.reach().ran();
        let missed_lines = lines.total() - lines.ran();
        // Baselines are older than the rule that makes every handler accessible, and must go on matching.
        let is_public_api = method.accessible && method.is_public;
        Self {
            never_ran: never_ran.into(),
            uncalled: (never_ran || (is_public_api && !method.called_directly())).into(),
            missed_lines,
            open_lines: if is_public_api { lines.total() - lines[Reach::Direct] } else { missed_lines },
            missed_branches: branches.total() - branches.ran(),
        }
    }

    pub fn zip(self, other: Self, with: fn(u32, u32) -> u32) -> Self {
        Self {
            never_ran: with(self.never_ran, other.never_ran),
            uncalled: with(self.uncalled, other.uncalled),
            missed_lines: with(self.missed_lines, other.missed_lines),
            open_lines: with(self.open_lines, other.open_lines),
            missed_branches: with(self.missed_branches, other.missed_branches),
        }
    }
}
