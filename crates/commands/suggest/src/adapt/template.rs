//! Cuts what is about the twin out of a recorded test, so that it runs in a class of its own.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_testwriter::syntax::Node;

use super::draft::{Draft, Form};
use super::execution::{Execution, global_changed_by};
use super::fixture::{Fixture, add_fixture};
use super::locals::turn_fields_into_locals;
use super::origin::Origin;
use super::slice::{Width, slice};
use super::tidy::tidy;

/// Nobody would review more than this for one method.
const MAX_BODY_LINES: usize = 40;
const MAX_SUPPORT_LINES: usize = 90;

/// Slices of the test, each with more of the original than the one before. The first that passes is the template.
pub fn slices<'u>(origin: &Rc<Origin<'u>>) -> Vec<Draft<'u>> {
    let execution = Execution::of(origin);
    let mut choices = vec![(Fixture::None, Width::Narrow)];
    let globals = execution.globals_of_set_up();
    if globals.len() > 1 {
        choices.extend(globals.into_iter().map(|class| (Fixture::About(class), Width::Narrow)));
    }
    choices.extend([(Fixture::All, Width::Narrow), (Fixture::All, Width::Wide)]);

    let drafts = choices.into_iter().filter_map(|(fixture, width)| sliced(origin, &execution, fixture, width));
    drafts
        .filter(|draft| draft.lines_of_body() <= MAX_BODY_LINES && draft.lines_of_support() <= MAX_SUPPORT_LINES)
        .collect()
}

fn sliced<'u>(
    origin: &Rc<Origin<'u>>,
    execution: &Execution<'u>,
    fixture: Fixture<'_>,
    width: Width,
) -> Option<Draft<'u>> {
    let kept = slice(execution, origin, width)?;
    let mut body: Vec<Node> = kept.iter().map(|at| execution.statements[*at].clone()).collect();
    if is_undone_by(&body, &execution.statements[kept.last()? + 1..]) {
        return None;
    }
    body.extend(clean_up_for(&body, execution, origin));
    let changes_global = body.iter().any(|statement| global_changed_by(statement).is_some());
    let lacks_tear_down = fixture != Fixture::All && execution.tear_down_statements().next().is_some();
    if changes_global && lacks_tear_down {
        return None;
    }
    let is_whole = (execution.test_start..execution.statements.len()).all(|at| kept.contains(&at));
    let mut draft = Draft { clean_up: body.len() - kept.len(), ..Draft::new(origin, Form::Adapted { is_whole }, body) };
    add_fixture(&mut draft, execution, &kept, fixture);
    turn_fields_into_locals(&mut draft);
    tidy(&mut draft);
    Some(draft)
}

/// A test that changes a global and changes it back must not be cut in between.
fn is_undone_by(body: &[Node], later: &[Node]) -> bool {
    let changed: BTreeSet<&str> = body.iter().filter_map(global_changed_by).collect();
    later.iter().flat_map(Node::all).filter_map(global_changed_by).any(|class| changed.contains(class))
}

/// What the tear-down does to the body's own objects, such as closing them.
fn clean_up_for(body: &[Node], execution: &Execution<'_>, origin: &Origin<'_>) -> Vec<Node> {
    let own: BTreeSet<usize> = body.iter().filter_map(Node::defined_variable).collect();
    let cleans_up = |statement: &&Node| {
        statement.definition().is_none()
            && global_changed_by(statement).is_none()
            && !origin.class.variables(statement).is_disjoint(&own)
    };
    execution.tear_down_statements().filter(cleans_up).cloned().collect()
}
