//! Tries the tests for the gaps in bulk, which costs far less than their proof.

use firsthand_sequences::{Expected, Line, Pen, Script, ScriptClass};
use firsthand_testwriter::prove::{DropReason, Harness, Portability, TrialResult, TrialSource};
use firsthand_testwriter::syntax::package_of;
use firsthand_worker::Status;

use crate::Result;

const LABEL: &str = "Trying tests for the gaps";

/// Drops the tests that fail, and the assertions that hold only on this machine.
pub fn screen(harness: &Harness<'_>, pen: &Pen<'_>, class: &mut ScriptClass) -> Result<()> {
    let numbers: Vec<usize> = class.tests.keys().copied().collect();
    let sources: Vec<_> = class.tests.values().map(|test| source(pen, &class.name, &test.script)).collect();
    let mut doubtful = Vec::new();
    for (number, tried) in numbers.into_iter().zip(harness.run_trials(LABEL, &sources)?) {
        match &*tried {
            // The proof tries it with raw types.
            TrialResult::DoesNotCompile(_) => {}
            TrialResult::Ran { trace, .. } if trace.is_nondeterministic => class.drop_test(number, DropReason::Flaky),
            TrialResult::Ran { here, .. } if here.status != Status::Passed => {
                class.drop_test(number, DropReason::Fails.unless_refused(&here.status));
            }
            tried if holds_everywhere(tried) => {}
            TrialResult::Ran { .. } => doubtful.push(number),
        }
    }
    drop_local_assertions(harness, pen, class, &doubtful)
}

/// Tries each assertion of these tests by itself.
fn drop_local_assertions(
    harness: &Harness<'_>,
    pen: &Pen<'_>,
    class: &mut ScriptClass,
    numbers: &[usize],
) -> Result<()> {
    let mut sources = Vec::new();
    for script in numbers.iter().map(|number| &class.tests[number].script) {
        let alone = |kept: usize| source(pen, &class.name, &with_assertions(script, &[kept]));
        sources.extend(assertions(script).map(alone));
    }
    let mut results = harness.run_trials(LABEL, &sources)?.into_iter();
    for number in numbers {
        let Some(test) = class.tests.get_mut(number) else { continue };
        let tried = assertions(&test.script).zip(&mut results);
        let kept: Vec<usize> = tried.filter(|(_, tried)| holds_everywhere(tried)).map(|(line, _)| line).collect();
        test.script = with_assertions(&test.script, &kept);
        if test.script.lines.iter().all(|line| line.expected.is_none()) {
            class.drop_test(*number, DropReason::Flaky);
        }
    }
    Ok(())
}

fn holds_everywhere(tried: &TrialResult) -> bool {
    matches!(tried, TrialResult::Ran { here, portability: Portability::SameValues, .. } if here.status == Status::Passed)
}

/// The positions of the lines that assert a result. A test cannot do without an exception that it expects.
fn assertions(script: &Script) -> impl Iterator<Item = usize> {
    (0..script.lines.len()).filter(|at| asserts_result(&script.lines[*at]))
}

fn asserts_result(line: &Line) -> bool {
    !matches!(line.expected, None | Some(Expected::Throws(_)))
}

/// A query goes with its assertion. The call that is tested, which stands apart, stays.
fn with_assertions(script: &Script, kept: &[usize]) -> Script {
    let mut lines = Vec::new();
    for (at, line) in script.lines.iter().enumerate() {
        if kept.contains(&at) || !asserts_result(line) {
            lines.push(line.clone());
        } else if line.stands_apart {
            lines.push(Line { expected: None, ..line.clone() });
        }
    }
    Script { lines, ..script.clone() }
}

fn source(pen: &Pen<'_>, class: &str, script: &Script) -> TrialSource {
    TrialSource::new(package_of(class), pen.conventions.starter, |name| {
        pen.file(name, &[], &[script]).unwrap_or_default()
    })
}
