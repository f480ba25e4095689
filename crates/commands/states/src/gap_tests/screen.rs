//! Tries the tests for the gaps in bulk, which costs far less than their proof.

use firsthand_sequences::{Assertion, GeneratedClass, TestCase, TestCaseWriter, TestStatement};
use firsthand_testwriter::prove::{DropReason, Harness, Portability, TrialResult, TrialSource};
use firsthand_testwriter::syntax::package_of;
use firsthand_worker::{Result, Status};

const LABEL: &str = "Trying tests for the gaps";

/// Drops the tests that fail, and the assertions that hold only on this machine.
pub fn screen(harness: &Harness<'_>, writer: &TestCaseWriter<'_>, class: &mut GeneratedClass) -> Result<()> {
    let numbers: Vec<usize> = class.tests.keys().copied().collect();
    let sources: Vec<_> = class.tests.values().map(|test| source(writer, &class.name, &test.test_case)).collect();
    let mut doubtful = Vec::new();
    for (number, result) in numbers.into_iter().zip(harness.run_trials(LABEL, &sources)?) {
        match &*result {
            // The proof tries it with raw types.
            TrialResult::DoesNotCompile(_) => {}
            TrialResult::Ran { trace, .. } if trace.is_nondeterministic => class.drop_test(number, DropReason::Flaky),
            TrialResult::Ran { here, .. } if here.status != Status::Passed => {
                class.drop_test(number, DropReason::Fails.unless_refused(&here.status));
            }
            result if holds_everywhere(result) => {}
            TrialResult::Ran { .. } => doubtful.push(number),
        }
    }
    drop_local_assertions(harness, writer, class, &doubtful)
}

/// Tries each assertion of these tests by itself.
fn drop_local_assertions(
    harness: &Harness<'_>,
    writer: &TestCaseWriter<'_>,
    class: &mut GeneratedClass,
    numbers: &[usize],
) -> Result<()> {
    let mut sources = Vec::new();
    for test_case in numbers.iter().map(|number| &class.tests[number].test_case) {
        let alone = |kept: usize| source(writer, &class.name, &with_assertions(test_case, &[kept]));
        sources.extend(assertions(test_case).map(alone));
    }
    let mut results = harness.run_trials(LABEL, &sources)?.into_iter();
    for number in numbers {
        let Some(test) = class.tests.get_mut(number) else { continue };
        let mut kept = Vec::new();
        for (position, result) in assertions(&test.test_case).zip(&mut results) {
            if holds_everywhere(&result) {
                kept.push(position);
            }
        }
        test.test_case = with_assertions(&test.test_case, &kept);
        if test.test_case.statements.iter().all(|statement| statement.assertion.is_none()) {
            class.drop_test(*number, DropReason::Flaky);
        }
    }
    Ok(())
}

fn holds_everywhere(result: &TrialResult) -> bool {
    matches!(result, TrialResult::Ran { here, portability: Portability::SameValues, .. } if here.status == Status::Passed)
}

/// The positions of the statements that assert a result. A test cannot do without an exception that it expects.
fn assertions(test_case: &TestCase) -> impl Iterator<Item = usize> {
    (0..test_case.statements.len()).filter(|position| asserts_result(&test_case.statements[*position]))
}

fn asserts_result(statement: &TestStatement) -> bool {
    !matches!(statement.assertion, None | Some(Assertion::Throws(_)))
}

/// A query goes with its assertion. The call that is tested, which stands apart, stays.
fn with_assertions(test_case: &TestCase, kept: &[usize]) -> TestCase {
    let mut statements = Vec::new();
    for (position, statement) in test_case.statements.iter().enumerate() {
        if kept.contains(&position) || !asserts_result(statement) {
            statements.push(statement.clone());
        } else if statement.stands_apart {
            statements.push(TestStatement { assertion: None, ..statement.clone() });
        }
    }
    TestCase { statements, ..test_case.clone() }
}

fn source(writer: &TestCaseWriter<'_>, class: &str, test_case: &TestCase) -> TrialSource {
    TrialSource::new(package_of(class), writer.conventions.starter, |name| {
        writer.file(name, &[], &[test_case]).unwrap_or_default()
    })
}
