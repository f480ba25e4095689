//! One source file.

use firsthand_worker::Starter;

use super::Style;
use crate::parts;
use crate::syntax::{Imports, Kind, Node, Part, package_of, simple_name};

/// Binary names for a class of tests of `class`, without end. They have the word `first` before `Test`, and then `later`.
pub fn class_names(class: &str, first: &str, later: &'static str) -> impl Iterator<Item = String> + use<> {
    let package = package_of(class);
    let own = class[package.len()..].trim_start_matches('.').replace('$', "");
    let stem = if package.is_empty() { own } else { format!("{package}.{own}") };
    let middles =
        [first.to_owned(), later.to_owned()].into_iter().chain((2..).map(move |number| format!("{later}{number}")));
    middles.map(move |middle| format!("{stem}{middle}Test"))
}

/// The name, or the first with a number after it that is free.
pub fn numbered(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut names = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}{number}") });
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// What makes a plain method a test.
pub fn test_annotation(starter: Starter) -> Option<&'static str> {
    match starter {
        Starter::JUnit4 => Some("org.junit.Test"),
        Starter::JUnitPlatform => Some("org.junit.jupiter.api.Test"),
        Starter::TestNg => Some("org.testng.annotations.Test"),
        Starter::JUnit3 | Starter::Call => None,
    }
}

impl Style {
    /// The members of a class, between their braces.
    pub fn class_body(&self, members: Vec<Node>) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        parts.push(format!("{}{{", self.brace).into());
        let mut previous = None;
        for member in members {
            let shape = (member.kind, member.has_modifier("static"));
            let gap = if member.kind == Kind::Variable && previous == Some(shape) { "" } else { "\n" };
            parts.extend(parts![format!("{gap}\n{}", self.indent), member]);
            previous = Some(shape);
        }
        parts.push("\n}\n".into());
        parts
    }
}

/// The text of the class of this binary name. It declares `members`, and inherits from the classes `inherited`.
pub fn source_file<'n>(
    class: &str,
    tree: &Node,
    members: impl Iterator<Item = &'n Node>,
    inherited: &[String],
    style: Option<&Style>,
) -> String {
    let is_declaration = |node: &&Node| matches!(node.kind, Kind::Class | Kind::Method | Kind::Variable);
    let mut declared: rustc_hash::FxHashSet<_> =
        members.flat_map(Node::all).filter(is_declaration).filter_map(Node::id).collect();
    declared.extend(tree.all().filter(is_declaration).filter_map(Node::id));
    let package = package_of(class);
    let mut imports = Imports::new(package, simple_name(class), declared, inherited);
    let body = imports.print(tree);
    let (classes, statics) = imports.finish();
    let package = if package.is_empty() { String::new() } else { format!("package {package};\n\n") };
    let (header, order) = style.map_or(("", &[][..]), |style| (&*style.header, &*style.import_order));
    let text = format!("{header}{package}{}{body}", import_lines(classes, statics, order));
    let ending = if style.is_some_and(|style| style.has_crlf) { "\r\n" } else { "\n" };
    text.lines().flat_map(|line| [line.trim_end(), ending]).collect()
}

fn import_lines(classes: Vec<String>, statics: Vec<String>, order: &[String]) -> String {
    let classes = classes.into_iter().map(|name| (name.split('.').next().unwrap_or_default().to_owned(), name));
    let statics = statics.into_iter().map(|name| ("static".to_owned(), format!("static {name}")));
    // What the model does not import goes where most projects have it.
    let place = |group: &str| match order.iter().position(|it| it == group) {
        Some(at) => 2 + order[..at].iter().filter(|it| it.is_empty()).count(),
        None if group == "static" => 0,
        None if group.starts_with("java") => 1,
        None => 2 + order.iter().filter(|it| it.is_empty()).count(),
    };
    let mut lines: Vec<_> =
        statics.chain(classes).map(|(group, name)| (place(&group), group != "static", name)).collect();
    lines.sort();
    let group = |lines: &[(usize, bool, String)]| {
        lines.iter().map(|it| format!("import {};\n", it.2)).collect::<String>() + "\n"
    };
    lines.chunk_by(|one, other| one.0 == other.0).map(group).collect()
}
