//! The plugins' parameters, from the one table that also makes their Java declarations.

use std::sync::LazyLock;

const TABLE: &str = include_str!("../parameters.txt");

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    /// `select`, `extent`, `output`, `rule` or `build`, or the goals that have it.
    scopes: Vec<&'static str>,
    /// Without its dashes.
    pub option: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Text,
    /// A number or a percentage.
    Bound,
    /// Texts, or one text with commas between them.
    List,
    /// Texts that hold commas, or one text with semicolons between them.
    Lists,
    Path,
    Paths,
    Rules,
}

pub static ALL: LazyLock<Vec<Parameter>> = LazyLock::new(|| TABLE.lines().filter_map(Parameter::from_row).collect());

/// Those of a scope or a goal.
pub fn of(scope: &str) -> impl Iterator<Item = &'static Parameter> {
    ALL.iter().filter(move |parameter| parameter.has_scope(scope))
}

pub fn named(name: &str) -> Option<&'static Parameter> {
    ALL.iter().find(|parameter| parameter.name == name)
}

impl Parameter {
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes.contains(&scope)
    }

    /// The goals that have it; none if all do.
    pub fn goals(&self) -> impl Iterator<Item = &'static str> {
        self.scopes.iter().copied().filter(|scope| !["build", "select", "extent", "output", "rule"].contains(scope))
    }

    /// `None` for a comment and for a goal.
    fn from_row(row: &'static str) -> Option<Self> {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let [name, kind, scopes, options, _description] = cells[..] else { return None };
        let kind = match kind {
            "flag" => Kind::Flag,
            "text" | "number" => Kind::Text,
            "bound" => Kind::Bound,
            "list" => Kind::List,
            "lists" => Kind::Lists,
            "file" | "folder" => Kind::Path,
            "files" => Kind::Paths,
            "rules" => Kind::Rules,
            _ => return None,
        };
        let option = options.split(' ').next().unwrap_or_default();
        Some(Self { name, kind, scopes: scopes.split_whitespace().collect(), option })
    }
}

#[cfg(test)]
mod tests {
    use super::{ALL, TABLE};

    #[test]
    fn every_row_is_read() {
        let rows = TABLE.lines().filter(|row| !row.is_empty() && !row.starts_with('#') && !row.contains("| goal "));
        assert_eq!(rows.count(), ALL.len());
    }
}
