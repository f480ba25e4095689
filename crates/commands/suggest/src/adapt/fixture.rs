//! Gives a slice the set-up and tear-down that is not about its own variables.

use std::collections::BTreeSet;

use firsthand_testwriter::read::FlatClass;
use firsthand_testwriter::syntax::{Kind, Node, make, simple_name, text_of};

use super::draft::Draft;
use super::execution::{Execution, LifecycleMethod, global_changed_by};
use super::locals::is_field_initializer;
use super::origin::Origin;

/// The annotations of the fields that a framework acts on.
const RULES: [&str; 5] = ["Rule", "ClassRule", "RegisterExtension", "InjectMocks", "Mock"];
/// The annotations of a class that only say how it is found and shown.
const LABELS: [&str; 4] = ["DisplayName", "Nested", "Tag", "Test"];

/// How much of the set-up and tear-down a slice keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fixture<'a> {
    None,
    /// Of the static calls, only those on one class, such as `Locale`.
    About(&'a str),
    All,
}

/// `kept` has the positions of the execution's statements that are in the draft's body.
pub fn add_fixture(draft: &mut Draft<'_>, execution: &Execution<'_>, kept: &BTreeSet<usize>, fixture: Fixture<'_>) {
    if fixture == Fixture::None {
        return;
    }
    let origin = draft.origin.clone();
    let class = &origin.class;
    let own_statements = draft.body.iter().filter(|statement| !is_field_initializer(statement));
    let own_variables: BTreeSet<usize> = own_statements.filter_map(Node::defined_variable).collect();
    let is_wanted = |global: &str| fixture == Fixture::All || fixture == Fixture::About(global);
    let mut methods = lifecycle_methods_without(execution, kept);
    for method in &mut methods {
        method.statements.retain(|statement| {
            class.variables(statement).is_disjoint(&own_variables) && global_changed_by(statement).is_none_or(is_wanted)
        });
    }
    while remove_unread_definitions(&mut methods, &draft.body, class) {}
    methods.retain(|method| !method.statements.is_empty());

    let rules = class.declarations(Kind::Variable).filter(|field| field.is_annotated(&RULES));
    draft.fixture.extend(rules.map(|field| class.flatten(field)));
    draft.fixture.extend(methods.into_iter().map(|method| declaration(method, &origin)));
    let annotations = class.classes.iter().flat_map(|declaration| declaration.annotations());
    draft.annotations = annotations.filter(|annotation| is_needed(annotation)).cloned().collect();
}

fn lifecycle_methods_without<'u>(execution: &Execution<'u>, kept: &BTreeSet<usize>) -> Vec<LifecycleMethod<'u>> {
    let mut methods = Vec::new();
    for set_up in &execution.set_ups {
        let left = set_up.positions.clone().filter(|at| !kept.contains(at));
        let statements = left.map(|at| execution.statements[at].clone()).collect();
        methods.push(LifecycleMethod { method: set_up.method, statements });
    }
    methods.extend(execution.tear_downs.iter().cloned());
    methods
}

/// Says whether there were any, since the variables that they read may now be unread too.
fn remove_unread_definitions(methods: &mut [LifecycleMethod<'_>], body: &[Node], class: &FlatClass<'_>) -> bool {
    let reading = methods.iter().flat_map(|method| &method.statements).filter_map(Node::read_part);
    let read: BTreeSet<usize> = reading.chain(body).flat_map(|node| class.variables(node)).collect();
    let mut has_removed = false;
    for method in methods {
        let before = method.statements.len();
        method
            .statements
            .retain(|statement| statement.defined_variable().is_none_or(|variable| read.contains(&variable)));
        has_removed |= method.statements.len() < before;
    }
    has_removed
}

fn declaration(method: LifecycleMethod<'_>, origin: &Origin<'_>) -> Node {
    let mut declaration = origin.class.flatten(method.method);
    if let Some(block) = declaration.children_mut().find(|child| child.kind == Kind::Block) {
        block.replace(make::block(method.statements, &origin.style.indent));
    }
    declaration
}

fn is_needed(class_annotation: &Node) -> bool {
    let ty = class_annotation.annotation_type();
    !ty.starts_with("java.")
        && !text_of(class_annotation).contains("Parameterized")
        && !LABELS.contains(&simple_name(ty))
}
