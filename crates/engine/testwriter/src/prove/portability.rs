//! How a test's run on another machine compares with its run here.

use firsthand_worker::{Observation, Part, Status, TestResult};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Portability {
    /// It passes there, and sees the same values. Only those may be pinned.
    SameValues,
    /// It passes there, and the same checks hold.
    SameChecks,
    /// Likewise, but only with the variables and properties that the build has here.
    NeedsValues {
        /// With other ones an assertion fails, so it may well expect one of them. Else it cannot run without them.
        fails_assertion: bool,
    },
    Differs,
}

impl Portability {
    pub(super) fn between(here: &TestResult, there: &TestResult) -> Self {
        let same_checks =
            [Part::Failure, Part::Exception].iter().all(|part| checks(here, *part) == checks(there, *part));
        if there.status != Status::Passed || !same_checks {
            Self::Differs
        } else if values(here) == values(there) {
            Self::SameValues
        } else {
            Self::SameChecks
        }
    }

    /// `there` is the run with other values.
    pub(super) fn needing_values(here: &TestResult, there: &TestResult) -> Self {
        let failed_here = checks(here, Part::Failure);
        let fails_check = checks(there, Part::Failure).iter().any(|check| !failed_here.contains(check));
        Self::NeedsValues { fails_assertion: fails_check || is_failed_assertion(&there.status) }
    }
}

/// What it saw. Assertion libraries lay their messages out by the system's line ends, and no test pins those.
fn values(ran: &TestResult) -> Vec<Observation> {
    let mut all = ran.seen.clone();
    for seen in all.iter_mut().filter(|seen| seen.part == Part::Failure) {
        seen.value.text = None;
    }
    all
}

/// The numbers of the checks that have told of this part.
fn checks(ran: &TestResult, part: Part) -> Vec<usize> {
    ran.seen.iter().filter(|seen| seen.part == part).map(|seen| seen.check).collect()
}

/// By the names that JUnit, TestNG, AssertJ, Truth and Mockito give their errors.
pub(super) fn is_failed_assertion(status: &Status) -> bool {
    let Status::Failed(thrown) = status else { return false };
    let class = thrown.class.as_deref().unwrap_or_default();
    ["Assertion", "Comparison", "MultipleFailures", ".verification."].iter().any(|word| class.contains(word))
}
