//! The options of `firsthand states`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::value_parser;
use firsthand_sequences::Member;
use firsthand_worker::Timeout;

use crate::member_names::is_named;

#[derive(Debug, clap::Args)]
#[group(id = "states")]
pub struct Options {
    /// The classes to draw, by binary name with * and ? (repeatable) [default: the five most tested that can change]
    #[arg(long, value_name = "GLOB")]
    pub class: Vec<String>,
    /// Gets a folder for each class, with its SVG, DOT, JSON and tests [default: states in the first --data]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Machines")]
    pub(crate) machines: MachineOptions,
    #[command(flatten, next_help_heading = "Limits")]
    pub(crate) limits: Limits,
}

#[derive(Debug, clap::Args)]
pub struct MachineOptions {
    /// A machine by the results of these methods; Class#method is a static one of your own that takes the object (repeatable)
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    pub observers: Vec<NameList>,
    /// A machine by the branches that these methods take (repeatable)
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    pub branches: Vec<NameList>,
    /// Count only the conditionals that read one of these fields
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    pub branch_fields: Vec<NameList>,
    /// A machine by these fields (repeatable)
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    pub fields: Vec<NameList>,
    /// Show only these methods as transitions
    #[arg(long, value_name = "A,B", value_parser = parse_names)]
    pub methods: Vec<NameList>,
    /// A clock, counter or cache that is no part of any state, as a name or Class.name (repeatable)
    #[arg(long, value_name = "FIELD", value_parser = parse_names)]
    pub ignore_field: Vec<NameList>,
    /// Never put values into buckets such as `> 1`
    #[arg(long)]
    pub exact: bool,
    /// Tell what a field refers to by its values too, and not only by its structure
    #[arg(long)]
    pub keep_values: bool,
    /// Show only what the tests do, and look for no gaps
    #[arg(long)]
    pub no_generate: bool,
}

#[derive(Debug, clap::Args)]
pub struct Limits {
    /// How many calls may be tried on copies, for each class
    #[arg(long, value_name = "CALLS", default_value_t = 150_000)]
    pub budget: usize,
    /// The time for those calls
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400).map(Duration::from_secs))]
    pub time_limit: Duration,
    /// The states of one machine, with INIT and exceptions
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(2..=100).map(usize::from))]
    pub max_states: usize,
    /// The machines of one class, unless you choose them
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..).map(usize::from))]
    pub max_machines: usize,
    /// The tests to write for the gaps of one class
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).map(usize::from))]
    pub max_tests: usize,
    #[command(flatten)]
    pub timeout: Timeout,
}

/// The value of one use of an option.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NameList {
    pub names: Vec<String>,
}

/// Of all uses of an option.
pub fn all_names(lists: &[NameList]) -> impl Iterator<Item = &String> {
    lists.iter().flat_map(|list| &list.names)
}

/// The commas of `put(Object, Object)` part nothing.
fn parse_names(list: &str) -> Result<NameList, &'static str> {
    let mut depth = 0;
    let parts = list.split(|letter| {
        match letter {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0
    });
    let names: Vec<String> = parts.map(|name| name.trim().to_owned()).collect();
    if names.iter().any(String::is_empty) {
        return Err("give names with commas between them");
    }
    Ok(NameList { names })
}

impl MachineOptions {
    /// Whether to look for transitions that no test tries.
    pub fn generates(&self) -> bool {
        !self.no_generate
    }

    /// The methods whose results or branches are to tell states apart.
    pub fn observed_methods(&self) -> impl Iterator<Item = &String> {
        all_names(&self.observers).chain(all_names(&self.branches))
    }

    pub fn observes(&self, method: &Member) -> bool {
        self.observed_methods().any(|name| is_named(method, name))
    }

    pub fn shows_as_transition(&self, method: &Member) -> bool {
        self.methods.is_empty() || all_names(&self.methods).any(|name| is_named(method, name))
    }

    pub fn ignored_fields(&self) -> Vec<String> {
        all_names(&self.ignore_field).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::parse_names;

    #[test]
    fn commas_part_names_but_not_parameters() {
        let list = parse_names("size, put(Object, Object),a.B#c").unwrap();
        assert_eq!(list.names, ["size", "put(Object, Object)", "a.B#c"]);
        assert!(parse_names("size,").is_err());
    }
}
