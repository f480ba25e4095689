//! A draft as a test method.

use firsthand_classfile::ClassName;
use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Role, is_primitive, make, simple_name};
use firsthand_testwriter::write::{Style, test_annotation, wrapped};
use firsthand_worker::Starter;

use crate::adapt::{Draft, Form};

pub fn test_method(draft: &Draft<'_>, name: &str) -> Node {
    let model = draft.origin.class.flatten(draft.origin.method);
    let parameters: Vec<Node> = match draft.form {
        Form::Unsupported => Vec::new(),
        _ => model.with_role(Role::Parameter).cloned().collect(),
    };
    let is_parameterized = !parameters.is_empty() && !model.is_annotated(&["Test"]);

    let mut parts = parts![comment(draft, &model)];
    let has_own_test_annotation = is_parameterized && draft.origin.starter == Starter::JUnitPlatform;
    if !has_own_test_annotation && let Some(annotation) = test_annotation(draft.origin.starter) {
        parts.extend(parts!["@", make::class(annotation), "\n"]);
    }
    for annotation in model.annotations().filter(|annotation| is_needed(annotation, draft, is_parameterized)) {
        parts.extend(parts![annotation.clone(), "\n"]);
    }
    let visibility = if model.has_modifier("public") { "public " } else { "" };
    parts.push(format!("{visibility}void {name}(").into());
    parts.extend(make::separated(parameters, Role::Parameter));
    let Style { indent, brace, width, .. } = &draft.origin.style;
    let body = draft.body.iter().map(|statement| wrapped(statement, indent, *width)).collect();
    parts.extend(parts![format!("){}{brace}", throws_clause(draft, &model)), make::block(body, indent)]);
    make::node(Kind::Method, "", parts)
}

fn comment(draft: &Draft<'_>, model: &Node) -> String {
    let owner = ClassName::from(model.target().map_or("", |symbol| &symbol.owner));
    let class = owner.without_package().replace('$', ".");
    let source = format!("{class}.{}", draft.origin.test.name.method);
    match draft.form {
        Form::Pinned => format!("// Pins today's behaviour; adapted from {source}.\n"),
        Form::Unsupported => format!("// The counterpart of {source}.\n"),
        _ => format!("// Adapted from {source}.\n"),
    }
}

/// For an annotation of the test that the draft came from.
fn is_needed(annotation: &Node, draft: &Draft<'_>, is_parameterized: bool) -> bool {
    match simple_name(annotation.annotation_type()) {
        "SuppressWarnings" => draft.contains(|node| node.kind == Kind::Cast && !is_primitive(&node.ty)),
        // Such as `@ParameterizedTest` and `@CsvSource`.
        name => is_parameterized && (name.ends_with("Test") || name.ends_with("Source")),
    }
}

fn throws_clause(draft: &Draft<'_>, model: &Node) -> &'static str {
    if !draft.contains(|node| matches!(node.kind, Kind::Call | Kind::New) && node.has_modifier("throws")) {
        ""
    } else if model.with_role(Role::Throws).any(|thrown| &*thrown.ty == "java.lang.Throwable") {
        " throws Throwable"
    } else {
        " throws Exception"
    }
}
