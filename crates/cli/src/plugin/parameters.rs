//! The plugins' parameters, from the one table that also makes their Java declarations.

use std::sync::LazyLock;

const TABLE: &str = include_str!("parameters.txt");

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
    use clap::CommandFactory;

    use super::*;

    fn commands_of(parameter: &Parameter) -> Vec<&'static str> {
        let mut commands: Vec<_> = parameter.goals().filter(|goal| *goal != "check").collect();
        if parameter.has_scope("select") {
            commands
                .extend(["report", "check", "baseline", "why", "mutate", "suggest", "states", "generate", "compare"]);
        } else if parameter.has_scope("extent") {
            commands.extend(["report", "check", "mutate"]);
        } else if parameter.has_scope("output") {
            commands.extend(["report", "check"]);
        } else if parameter.has_scope("rule") {
            commands.push("check");
        }
        commands
    }

    #[test]
    fn every_row_is_read_and_names_an_option_of_its_commands() {
        let rows = TABLE.lines().filter(|row| !row.is_empty() && !row.starts_with('#') && !row.contains("| goal "));
        assert_eq!(rows.count(), ALL.len());
        let program = crate::Command::command();
        for parameter in ALL.iter() {
            for command in commands_of(parameter) {
                let mut arguments = program.find_subcommand(command).unwrap().get_arguments();
                let is_it = |argument: &clap::Arg| argument.get_long().unwrap_or("name") == parameter.option;
                assert!(arguments.any(is_it), "`{command}` has no --{}", parameter.option);
            }
        }
    }

    #[test]
    fn every_one_line_rule_of_check_has_a_parameter_of_the_same_name() {
        let program = crate::Command::command();
        let options = program.find_subcommand("check").unwrap().get_arguments().filter_map(clap::Arg::get_long);
        let rules: Vec<_> = options.filter(|option| option.starts_with("min-") || option.starts_with("max-")).collect();
        assert!(rules.contains(&"min-mutation-score"));
        for option in rules {
            let parameter = of("rule").find(|parameter| parameter.option == option).unwrap();
            assert_eq!(parameter.name.to_lowercase(), option.replace('-', ""));
        }
    }
}
