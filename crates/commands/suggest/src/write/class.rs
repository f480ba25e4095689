//! The source file of a test class.

use std::rc::Rc;

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Part, Role, make, text_of};
use firsthand_testwriter::write::source_file;
use firsthand_worker::Starter;

use super::method::test_method;
use crate::adapt::{Draft, Form, trial};

const PINNED_COMMENT: &str = "/**\n * These tests pin today's behaviour: they expect what the code was seen to do,\n \
    * which is not what its sibling does. Check each value before you keep them.\n */\n";

/// A draft, and the name of its test.
#[derive(Debug, Clone)]
pub struct NamedDraft<'a, 'u> {
    pub draft: &'a Draft<'u>,
    pub name: String,
}

/// The class of this binary name. All its drafts have one framework, base class and fixture.
pub fn class_source(class: &str, tests: &[NamedDraft<'_, '_>]) -> String {
    let first = tests[0].draft;
    let model = &first.origin.class;
    let support: Vec<Rc<Node>> = tests.iter().flat_map(|test| test.draft.support()).collect();
    let mut members = distinct(support.iter().map(|member| made_private(member)).chain(first.fixture.iter().cloned()));
    if first.form != Form::Subclass {
        members.extend(tests.iter().map(|test| test_method(test.draft, &test.name)));
        members.sort_by_key(|member| Section::of(member, &first.fixture));
    }
    let base = if first.form == Form::Subclass { model.declaration().child(Role::Extends) } else { model.base };
    let mut parts = class_header(first, base);
    parts.extend(first.origin.style.class_body(members));
    let inherited = base.map(|base| model.types.with_supertypes(&base.ty)).unwrap_or_default();
    let declared = support.iter().map(Rc::as_ref).chain(tests.iter().flat_map(|test| &test.draft.fixture));
    source_file(class, &make::node(Kind::Class, "", parts), declared, &inherited, Some(&first.origin.style))
}

pub fn single_test_source(class: &str, draft: &Draft<'_>, test_name: &str) -> String {
    class_source(class, &[NamedDraft { draft, name: test_name.to_owned() }])
}

/// A class whose static `run` reports what an expression gives.
pub fn expression_source(class: &str, expression: &Node) -> String {
    let reported = trial::reported(0, "Actual", make::node(Kind::Cast, "", parts!["(Object) ", expression.clone()]));
    let name = make::node(Kind::OwnName, "", Vec::new());
    let parts = parts!["public class ", name, " { public static void run() throws Throwable { ", reported, "; } }"];
    source_file(class, &make::node(Kind::Class, "", parts), [].into_iter(), &[], None)
}

fn distinct(members: impl Iterator<Item = Node>) -> Vec<Node> {
    let mut distinct: Vec<Node> = Vec::new();
    for member in members {
        if !distinct.iter().any(|other| other.name() == member.name() && text_of(other) == text_of(&member)) {
            distinct.push(member);
        }
    }
    distinct
}

/// The parts of a class, in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    StaticFields,
    Fields,
    Fixture,
    Tests,
    Helpers,
    NestedClasses,
}

impl Section {
    fn of(member: &Node, fixture: &[Node]) -> Self {
        match member.kind {
            Kind::Variable if member.has_modifier("static") => Self::StaticFields,
            Kind::Variable => Self::Fields,
            Kind::Method if fixture.iter().any(|own| own.id() == member.id()) => Self::Fixture,
            // Only our own methods have no symbol.
            Kind::Method if member.id().is_none() => Self::Tests,
            Kind::Method => Self::Helpers,
            _ => Self::NestedClasses,
        }
    }
}

/// All that comes before the opening brace.
fn class_header(draft: &Draft<'_>, base: Option<&Node>) -> Vec<Part> {
    let origin = &draft.origin;
    let model = origin.class.declaration();
    let is_subclass = draft.form == Form::Subclass;
    let mut parts = match draft.form {
        Form::Pinned => parts![PINNED_COMMENT],
        Form::Subclass => parts![format!("/** Adapted from {}. */\n", origin.class.name.simple_name())],
        _ => Vec::new(),
    };
    let annotations = if is_subclass { model.annotations().cloned().collect() } else { draft.annotations.clone() };
    for annotation in annotations {
        parts.extend(parts![annotation, "\n"]);
    }
    let is_public = model.has_modifier("public") || origin.starter != Starter::JUnitPlatform;
    parts.extend(parts![if is_public { "public class " } else { "class " }, make::node(Kind::OwnName, "", Vec::new())]);
    let type_parameters: Vec<_> = model.children().filter(|child| child.kind == Kind::TypeParameter).cloned().collect();
    if is_subclass && !type_parameters.is_empty() {
        parts.extend([parts!["<"], make::separated(type_parameters, Role::Other), parts![">"]].concat());
    }
    if let Some(base) = base {
        parts.extend(parts![" extends ", if is_subclass { base.clone() } else { origin.class.flatten(base) }]);
    }
    parts
}

/// A helper that is copied overrides nothing, and serves one class.
fn made_private(member: &Node) -> Node {
    let mut member = member.clone();
    let is_managed_by_framework = member.kind == Kind::Variable && member.annotations().next().is_some();
    if member.kind == Kind::Class || is_managed_by_framework {
        return member;
    }
    let modifiers = private_modifiers(&member);
    match member.parts.first_mut() {
        Some(Part::Node(own)) if own.kind == Kind::Modifiers => own.replace(modifiers),
        _ => member.parts = [parts![modifiers, " "], member.parts].concat(),
    }
    member
}

fn private_modifiers(member: &Node) -> Node {
    let mut parts = Vec::new();
    for annotation in member.annotations().filter(|annotation| annotation.annotation_type() != "java.lang.Override") {
        parts.extend(parts![annotation.clone(), "\n"]);
    }
    let mut keywords = vec!["private"];
    keywords.extend(["static", "final", "abstract"].into_iter().filter(|keyword| member.has_modifier(keyword)));
    parts.push(keywords.join(" ").into());
    make::node(Kind::Modifiers, "", parts)
}
