//! Lists what did not count in a comparison, and why.

use firsthand_project::paths::shown;
use firsthand_report::count;

use crate::comparison::{ComparedSuite, Comparison};
use crate::health::{CheckedTest, Health};

#[derive(Debug)]
pub struct Problem {
    pub suite: String,
    /// A file, a test, or a number of mutants.
    pub subject: String,
    pub reason: String,
}

/// All but what the guard has refused.
pub fn left_out(comparison: &Comparison) -> Vec<Problem> {
    let mut problems = Vec::new();
    for ComparedSuite { name, result, .. } in comparison.suites_and_subset() {
        let mut add = |subject: String, reason: String| problems.push(Problem { suite: name.clone(), subject, reason });
        for (file, error) in &result.suite.broken {
            add(file.clone(), format!("does not compile: {error}"));
        }
        for checked in &result.tests {
            match &checked.health {
                Health::Fails(failure) => add(name_of(checked), format!("fails: {failure}")),
                Health::Flaky => add(name_of(checked), "passes only in some runs".to_owned()),
                Health::Hangs => add(name_of(checked), "hangs, or ends its JVM".to_owned()),
                Health::Sound | Health::Skipped | Health::Refused(_) => {}
            }
        }
        // The subset may well be empty.
        let is_given = comparison.suites.iter().any(|suite| suite.name == *name);
        if is_given && result.tests.is_empty() && result.suite.broken.is_empty() {
            add(shown(&result.suite.path), "has no test of JUnit or TestNG".to_owned());
        }
        for note in &result.notes {
            add(shown(&result.suite.path), note.clone());
        }
    }
    problems
}

/// The tests and mutants that the guard has stopped. The reason completes "it tried to".
pub fn refusals(comparison: &Comparison) -> Vec<Problem> {
    let mut problems = Vec::new();
    for ComparedSuite { name, result, .. } in comparison.suites_and_subset() {
        for checked in &result.tests {
            if let Health::Refused(what) = &checked.health {
                problems.push(Problem { suite: name.clone(), subject: name_of(checked), reason: what.clone() });
            }
        }
        for (what, mutants) in &result.refused_mutants {
            problems.push(Problem { suite: name.clone(), subject: count(*mutants, "mutant"), reason: what.clone() });
        }
    }
    problems
}

fn name_of(checked: &CheckedTest) -> String {
    format!("{}.{}", checked.test.class, checked.method())
}
