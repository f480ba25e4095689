//! One source file.

use firsthand_testwriter::write::{Style, source_file, test_annotation, wrapped};
use firsthand_worker::Starter;

use crate::adapt::{Draft, Form, observe};
use crate::parts;
use crate::syntax::{Kind, Node, Part, Role, make, simple_name, text_of};

/// A draft, and the name of its test.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'a, 'u> {
    pub draft: &'a Draft<'u>,
    pub name: &'a str,
}

/// The class of this binary name. All its drafts have one framework, base class and fixture.
pub fn file(class: &str, entries: &[Entry<'_, '_>]) -> String {
    let first = entries[0].draft;
    let (scope, style) = (&first.origin.scope, &first.origin.style);
    let all_support: Vec<_> = entries.iter().flat_map(|entry| entry.draft.support()).collect();
    let mut members: Vec<Node> = Vec::new();
    for member in all_support.iter().map(|member| private(member)).chain(first.fixture.iter().cloned()) {
        if !members.iter().any(|other| other.name() == member.name() && text_of(other) == text_of(&member)) {
            members.push(member);
        }
    }
    if first.form != Form::Subclass {
        members.extend(entries.iter().map(test));
        let is_hook = |member: &Node| first.fixture.iter().any(|it| it.id() == member.id());
        members.sort_by_key(|it| match it.kind {
            Kind::Variable => u8::from(!it.has_modifier("static")),
            Kind::Method if is_hook(it) => 2,
            Kind::Method if it.id().is_none() => 3,
            Kind::Method => 4,
            _ => 5,
        });
    }
    let base = if first.form == Form::Subclass { scope.classes[0].child(Role::Extends) } else { scope.base };
    let tree = declaration(first, base, members);
    let inherited = base.map(|base| scope.types.with_supertypes(&base.ty)).unwrap_or_default();
    let roots = all_support.iter().map(|it| &**it).chain(entries.iter().flat_map(|it| &it.draft.fixture));
    source_file(class, &tree, roots, &inherited, Some(style))
}

/// A class whose static `run` tells what an expression gives.
pub fn probe_file(class: &str, expression: &Node) -> String {
    let told = observe::tell(0, "Actual", make::node(Kind::Cast, "", parts!["(Object) ", expression.clone()]));
    let own = make::node(Kind::OwnName, "", Vec::new());
    let parts = parts!["public class ", own, " { public static void run() throws Throwable { ", told, "; } }"];
    source_file(class, &make::node(Kind::Class, "", parts), [].into_iter(), &[], None)
}

fn declaration(first: &Draft<'_>, base: Option<&Node>, members: Vec<Node>) -> Node {
    let (origin, style) = (&first.origin, &first.origin.style);
    let model = origin.scope.classes[0];
    let mut parts = match first.form {
        Form::Pinned => parts![
            "/**\n * These tests pin today's behaviour: they expect what the code was seen to do,\n \
             * which is not what its sibling does. Check each value before you keep them.\n */\n"
        ],
        Form::Subclass => parts![format!("/** Adapted from {}. */\n", simple_name(&origin.scope.name))],
        _ => Vec::new(),
    };
    let annotations =
        if first.form == Form::Subclass { model.annotations().cloned().collect() } else { first.annotations.clone() };
    parts.extend(annotations.into_iter().flat_map(|annotation| parts![annotation, "\n"]));
    let is_public = model.has_modifier("public") || origin.starter != Starter::JUnitPlatform;
    parts.extend(parts![if is_public { "public class " } else { "class " }, make::node(Kind::OwnName, "", Vec::new())]);
    let variables: Vec<_> =
        model.children().filter(|it| it.kind == Kind::TypeParameter && first.form == Form::Subclass).cloned().collect();
    if !variables.is_empty() {
        parts.extend([parts!["<"], make::separated(variables, Role::Other), parts![">"]].concat());
    }
    let base = base.map(|base| if first.form == Form::Subclass { base.clone() } else { origin.scope.flatten(base) });
    parts.extend(base.map(|base| parts![" extends ", base]).unwrap_or_default());
    parts.extend(style.class_body(members));
    make::node(Kind::Class, "", parts)
}

fn test(entry: &Entry<'_, '_>) -> Node {
    let (draft, origin) = (entry.draft, &entry.draft.origin);
    let model = origin.scope.flatten(origin.method);
    let owner = model.target().map_or("", |it| &it.owner);
    let source = format!("{}.{}", owner.rsplit('.').next().unwrap_or(owner).replace('$', "."), origin.lead.method);
    let mut parts = parts![match draft.form {
        Form::Pinned => format!("// Pins today's behaviour; adapted from {source}.\n"),
        Form::Refusal => format!("// The counterpart of {source}.\n"),
        _ => format!("// Adapted from {source}.\n"),
    }];
    let uses = |test: &dyn Fn(&Node) -> bool| draft.body.iter().any(|statement| statement.contains(test));
    let parameters: Vec<_> =
        model.with_role(Role::Parameter).filter(|_| draft.form != Form::Refusal).cloned().collect();
    let is_fed = !parameters.is_empty() && !model.is_annotated(&["Test"]);
    let marker = test_annotation(origin.starter).filter(|_| !is_fed || origin.starter != Starter::JUnitPlatform);
    parts.extend(marker.map(|marker| parts!["@", make::class(marker), "\n"]).unwrap_or_default());
    for annotation in model.annotations() {
        let name = simple_name(annotation.annotation_type());
        let feeds = is_fed && ["Test", "Source"].iter().any(|end| name.ends_with(end));
        if feeds
            || (name == "SuppressWarnings" && uses(&|it| it.kind == Kind::Cast && !crate::syntax::is_primitive(&it.ty)))
        {
            parts.extend(parts![annotation.clone(), "\n"]);
        }
    }
    parts.push(format!("{}void {}(", if model.has_modifier("public") { "public " } else { "" }, entry.name).into());
    parts.extend(make::separated(parameters, Role::Parameter));
    let throws_anything = model.with_role(Role::Throws).any(|it| &*it.ty == "java.lang.Throwable");
    let throws = match uses(&|it| matches!(it.kind, Kind::Call | Kind::New) && it.has_modifier("throws")) {
        true if throws_anything => " throws Throwable",
        true => " throws Exception",
        false => "",
    };
    let Style { indent, brace, width, .. } = &origin.style;
    let body = draft.body.iter().map(|statement| wrapped(statement, indent, *width)).collect();
    parts.extend(parts![format!("){throws}{brace}"), make::block(body, indent)]);
    make::node(Kind::Method, "", parts)
}

/// A helper that is copied overrides nothing, and serves one class.
fn private(member: &Node) -> Node {
    let mut member = member.clone();
    let keywords: Vec<_> = ["static", "final", "abstract"].into_iter().filter(|it| member.has_modifier(it)).collect();
    let is_managed = member.kind == Kind::Variable && member.annotations().next().is_some();
    if member.kind != Kind::Class && !is_managed {
        let annotations = member.annotations().filter(|it| it.annotation_type() != "java.lang.Override");
        let mut parts: Vec<Part> = annotations.flat_map(|it| parts![it.clone(), "\n"]).collect();
        parts.push([&["private"], &keywords[..]].concat().join(" ").into());
        let modifiers = make::node(Kind::Modifiers, "", parts);
        match member.parts.first_mut() {
            Some(Part::Node(own)) if own.kind == Kind::Modifiers => own.replace(modifiers),
            _ => drop(member.parts.splice(0..0, parts![modifiers, " "])),
        }
    }
    member
}
