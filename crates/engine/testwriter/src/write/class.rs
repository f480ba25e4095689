//! The text of one source file: its header, its imports and its class.

use firsthand_worker::Starter;
use rustc_hash::FxHashSet;

use super::style::Style;
use crate::parts;
use crate::syntax::{Imports, Kind, Node, Part, Printer, package_of, simple_name};

/// The text of the class of this binary name. It declares `members`, and inherits from the classes `inherited`.
pub fn source_file<'n>(
    class: &str,
    tree: &Node,
    members: impl Iterator<Item = &'n Node>,
    inherited: &[String],
    style: Option<&Style>,
) -> String {
    let is_declaration = |node: &&Node| node.is_declaration();
    let mut declared: FxHashSet<_> = members.flat_map(Node::all).filter(is_declaration).filter_map(Node::id).collect();
    declared.extend(tree.all().filter(is_declaration).filter_map(Node::id));
    let package = package_of(class);
    let mut printer = Printer::new(package, simple_name(class), declared, inherited);
    let body = printer.print(tree);

    let mut text = style.map(|style| style.header.clone()).unwrap_or_default();
    if !package.is_empty() {
        text += &format!("package {package};\n\n");
    }
    text += &import_lines(printer.imports(), style.map_or(&[], |style| &style.import_order));
    text += &body;
    let line_end = if style.is_some_and(|style| style.has_crlf) { "\r\n" } else { "\n" };
    text.lines().flat_map(|line| [line.trim_end(), line_end]).collect()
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
        let mut parts = parts![format!("{}{{", self.brace)];
        let mut previous_shape = None;
        for member in members {
            // Constants stand together, and so do other fields.
            let shape = (member.kind, member.has_modifier("static"));
            let gap = if member.kind == Kind::Variable && previous_shape == Some(shape) { "" } else { "\n" };
            parts.extend(parts![format!("{gap}\n{}", self.indent), member]);
            previous_shape = Some(shape);
        }
        parts.push("\n}\n".into());
        parts
    }
}

/// Its fields are in the order in which imports are sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ImportLine {
    /// A blank line follows each block.
    block: usize,
    is_class: bool,
    text: String,
}

fn import_lines(imports: Imports, order: &[String]) -> String {
    let mut lines = Vec::new();
    for member in imports.static_members {
        let text = format!("static {member}");
        lines.push(ImportLine { block: block_of("static", order), is_class: false, text });
    }
    for class in imports.classes {
        let first_name = class.split('.').next().unwrap_or_default();
        lines.push(ImportLine { block: block_of(first_name, order), is_class: true, text: class });
    }
    lines.sort();
    let mut text = String::new();
    for block in lines.chunk_by(|left, right| left.block == right.block) {
        text.extend(block.iter().map(|line| format!("import {};\n", line.text)));
        text.push('\n');
    }
    text
}

/// `order` is a [`Style::import_order`].
fn block_of(first_name: &str, order: &[String]) -> usize {
    let blank_lines = |names: &[String]| names.iter().filter(|name| name.is_empty()).count();
    match order.iter().position(|known| known == first_name) {
        Some(position) => 2 + blank_lines(&order[..position]),
        // What the model does not import goes where most projects have it.
        None if first_name == "static" => 0,
        None if first_name.starts_with("java") => 1,
        None => 2 + blank_lines(order),
    }
}
