//! An option as the user types it, for advice such as "add them with --apply".

use std::collections::BTreeMap;

/// The default is the command line's spelling.
#[derive(Debug, Default, Clone)]
pub struct OptionSpelling {
    /// Under Maven: by option, the parameter that stands for it.
    pub maven_parameters: BTreeMap<&'static str, &'static str>,
}

impl OptionSpelling {
    /// `name` has no dashes in front.
    pub fn option(&self, name: &str) -> String {
        match self.maven_parameters.get(name) {
            Some(parameter) => format!("-Dfirsthand.{parameter}"),
            None => format!("--{name}"),
        }
    }

    pub fn option_with(&self, name: &str, value: &str) -> String {
        let separator = if self.maven_parameters.contains_key(name) { '=' } else { ' ' };
        format!("{}{separator}{value}", self.option(name))
    }
}
