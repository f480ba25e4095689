//! How a test class is written.

use firsthand_worker::Starter;

use super::assertion_library::AssertionLibrary;
use crate::parts;
use crate::read::FlatClass;
use crate::syntax::{Kind, Node, Part, make};

const DEFAULT_INDENT: &str = "    ";

#[derive(Debug, Clone)]
pub struct Style {
    pub indent: String,
    /// What comes before an opening brace: a space, or a line break.
    pub brace: &'static str,
    /// What stands before `package`, which is mostly a licence.
    pub header: String,
    pub has_crlf: bool,
    /// The length of its longest line, within reason.
    pub width: usize,
    /// The first names of the imports in their order, with `static` for the static ones and nothing for a blank line.
    pub import_order: Vec<String>,
    has_final_locals: bool,
    pub(super) library: AssertionLibrary,
}

impl Style {
    pub fn of(class: &FlatClass<'_>, starter: Starter) -> Self {
        let unit = &class.sources.units[class.unit()];
        let lines: Vec<&str> = unit.text.lines().collect();
        let first_method = unit.tree.first(Kind::Class).and_then(|class| class.first(Kind::Method));
        Self {
            indent: first_method.and_then(|method| indent_of(method, &lines)).unwrap_or(DEFAULT_INDENT).to_owned(),
            brace: if first_method.is_some_and(breaks_before_brace) { "\n" } else { " " },
            header: header(&lines),
            has_crlf: unit.has_crlf,
            width: lines.iter().map(|line| line.chars().count()).max().unwrap_or(0).clamp(100, 120),
            import_order: import_order(&lines, &unit.tree),
            has_final_locals: has_mostly_final_locals(class),
            library: AssertionLibrary::of(class, starter),
        }
    }

    /// Where there is no test in Java to follow.
    pub fn plain(starter: Starter) -> Self {
        Self {
            indent: DEFAULT_INDENT.to_owned(),
            brace: " ",
            header: String::new(),
            has_crlf: false,
            width: 120,
            import_order: Vec::new(),
            has_final_locals: false,
            library: AssertionLibrary::of_framework(starter),
        }
    }

    pub fn local_modifiers(&self) -> Option<Node> {
        self.has_final_locals.then(|| make::node(Kind::Modifiers, "", parts!["final"]))
    }
}

/// `None` if it has none.
fn indent_of<'l>(method: &Node, lines: &[&'l str]) -> Option<&'l str> {
    let line = *lines.get(method.location.first_line as usize - 1)?;
    let indent = &line[..line.len() - line.trim_start().len()];
    if indent.is_empty() { None } else { Some(indent) }
}

fn breaks_before_brace(method: &Node) -> bool {
    let [.., Part::Text(before_body), Part::Node(_)] = &method.parts[..] else { return false };
    before_body.trim_end_matches([' ', '\t']).ends_with('\n')
}

fn header(lines: &[&str]) -> String {
    let length = lines.iter().position(|line| line.starts_with("package ")).unwrap_or(0);
    lines[..length].iter().map(|line| format!("{}\n", line.trim_start_matches('\u{feff}'))).collect()
}

fn has_mostly_final_locals(class: &FlatClass<'_>) -> bool {
    let statements = class.declarations(Kind::Method).flat_map(Node::body);
    let locals: Vec<&Node> = statements.filter(|statement| statement.kind == Kind::Variable).collect();
    let says_final = |local: &Node| local.first(Kind::Modifiers).is_some() && local.has_modifier("final");
    2 * locals.iter().filter(|local| says_final(local)).count() > locals.len()
}

fn import_order(lines: &[&str], tree: &Node) -> Vec<String> {
    let mut order = Vec::new();
    let mut previous_line = None;
    for import in tree.children().filter(|child| child.kind == Kind::Import) {
        let line = import.location.first_line as usize;
        let mut words = lines[line - 1].split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let first_name = words.nth(1).unwrap_or_default();
        if !order.iter().any(|known| known == first_name) {
            if previous_line.is_some_and(|previous| previous + 1 < line) {
                order.push(String::new());
            }
            order.push(first_name.to_owned());
        }
        previous_line = Some(line);
    }
    order
}
