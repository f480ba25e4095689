//! How a test class is written.

use firsthand_worker::Starter;

use super::assertions::Assertions;
use crate::parts;
use crate::read::Scope;
use crate::syntax::{Kind, Node, Part, make};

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
    pub(super) assertions: Assertions,
}

impl Style {
    /// Where there is no test in Java to follow.
    pub fn plain(starter: Starter) -> Self {
        Self {
            indent: "    ".to_owned(),
            brace: " ",
            header: String::new(),
            has_crlf: false,
            width: 120,
            import_order: Vec::new(),
            has_final_locals: false,
            assertions: Assertions::plain(starter),
        }
    }

    pub fn of(scope: &Scope<'_>, starter: Starter) -> Self {
        let unit = &scope.sources.units[scope.classes[0].place.unit];
        let lines: Vec<&str> = unit.text.lines().collect();
        let member = unit.tree.first(Kind::Class).and_then(|class| class.children().find(|it| it.kind == Kind::Method));
        let line = member.and_then(|it| lines.get(it.place.first_line as usize - 1)).copied().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let breaks_before_brace = member.is_some_and(|method| {
            matches!(&method.parts[..], [.., Part::Text(text), Part::Node(_)] if text.trim_end_matches([' ', '\t']).ends_with('\n'))
        });
        let statements = scope.declarations(Kind::Method).flat_map(Node::body).filter(|it| it.kind == Kind::Variable);
        let (finals, others): (Vec<_>, Vec<_>) =
            statements.partition(|it| it.first(Kind::Modifiers).is_some_and(|_| it.has_modifier("final")));
        let header = lines.iter().position(|line| line.starts_with("package ")).map_or(&[][..], |at| &lines[..at]);
        Self {
            indent: if indent.is_empty() { "    " } else { indent }.to_owned(),
            brace: if breaks_before_brace { "\n" } else { " " },
            header: header.iter().map(|line| format!("{}\n", line.trim_start_matches('\u{feff}'))).collect(),
            has_crlf: unit.has_crlf,
            width: lines.iter().map(|line| line.chars().count()).max().unwrap_or(0).clamp(100, 120),
            import_order: import_order(&lines, &unit.tree),
            has_final_locals: finals.len() > others.len(),
            assertions: Assertions::of(scope, starter),
        }
    }

    pub fn local_modifiers(&self) -> Option<Node> {
        self.has_final_locals.then(|| make::node(Kind::Modifiers, "", parts!["final"]))
    }
}

fn import_order(lines: &[&str], tree: &Node) -> Vec<String> {
    let (mut order, mut last_line) = (Vec::new(), None);
    for import in tree.children().filter(|it| it.kind == Kind::Import) {
        let number = import.place.first_line as usize;
        let group = lines[number - 1]
            .split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .nth(1)
            .unwrap_or_default();
        if !order.iter().any(|known| known == group) {
            order.extend(last_line.filter(|last| last + 1 < number).map(|_| String::new()));
            order.push(group.to_owned());
        }
        last_line = Some(number);
    }
    order
}
