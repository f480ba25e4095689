//! Verdicts and left-out tests in words.

use firsthand_mutants::{LeftOutReason, TestName, Verdict};

use crate::text::count;

/// `killed by CartTest.addsAnItem`.
pub fn fate(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Killed { test, .. } => format!("killed by {}", short_name(test)),
        Verdict::TimedOut { test, .. } => format!("timed out in {}", short_name(test)),
        Verdict::Survived { tests_run: 0 } => "survived: no test gives it a case in which it differs".to_owned(),
        Verdict::Survived { tests_run } => format!("survived {}", count(*tests_run, "test")),
        Verdict::NoCoverage => "no test gets there".to_owned(),
        Verdict::Error { cause } => format!("error: {cause}"),
        Verdict::Refused { cause } => format!("refused: it tried to {cause}"),
        Verdict::Unjudged { cause } => format!("unjudged: {cause}"),
    }
}

pub fn short_name(test: &TestName) -> String {
    crate::wording::name_of_test(&test.class, &test.method, &test.name)
}

pub fn why_left_out(reason: &LeftOutReason) -> String {
    match reason {
        LeftOutReason::Failed => "failed when it was recorded".to_owned(),
        LeftOutReason::Aborted => "gave up on an assumption".to_owned(),
        LeftOutReason::FailsAgain { failure } => {
            format!("fails without any mutant when its class runs alone: {failure}")
        }
        LeftOutReason::Flaky => "is flaky: without any mutant it passes only sometimes".to_owned(),
        LeftOutReason::Deleted => "has been deleted since it was recorded".to_owned(),
    }
}
