//! The variables that may fill in or override a setting of the project's configuration files.
//!
//! Spring, Quarkus, Micronaut and Typesafe Config copy all variables at once, so no hook sees which of them count.

use std::collections::BTreeSet;

use crate::ClassRoots;

const FOLDERS: [&str; 3] = ["", "config", "META-INF"];
const NAME_STARTS: [&str; 4] = ["application", "bootstrap", "microprofile-config", "reference"];
const EXTENSIONS: [&str; 5] = [".conf", ".properties", ".toml", ".yaml", ".yml"];

/// All in capitals, as variables are named.
#[derive(Debug, Default)]
pub struct Configuration {
    /// The first part of each key, with a final `_`.
    prefixes: BTreeSet<String>,
    /// The names in `${NAME}`, `${NAME:default}` and `${?NAME}`.
    placeholders: BTreeSet<String>,
}

impl Configuration {
    pub fn read(roots: &ClassRoots) -> Self {
        let mut configuration = Self::default();
        for bytes in FOLDERS.iter().flat_map(|folder| roots.read_resources(folder, is_configuration)) {
            configuration.add(&String::from_utf8_lossy(&bytes).to_uppercase());
        }
        configuration
    }

    pub fn may_use(&self, variable: &str) -> bool {
        let variable = variable.to_uppercase();
        self.placeholders.contains(&variable) || self.prefixes.iter().any(|prefix| variable.starts_with(prefix))
    }

    fn add(&mut self, text: &str) {
        for word in
            text.lines().map(|line| leading_name(line, &['-'])).filter(|word| word.starts_with(char::is_alphabetic))
        {
            // Spring drops a dash, and the others replace it.
            self.prefixes.extend(["", "_"].map(|dash| format!("{}_", word.replace('-', dash))));
        }
        for rest in text.split("${").skip(1) {
            let name = leading_name(rest.trim_start_matches('?'), &['-', '.']);
            self.placeholders.insert(name.replace(['-', '.'], "_"));
        }
    }
}

fn is_configuration(name: &str) -> bool {
    NAME_STARTS.iter().any(|start| name.starts_with(start)) && EXTENSIONS.iter().any(|end| name.ends_with(end))
}

fn leading_name<'t>(text: &'t str, punctuation: &[char]) -> &'t str {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_' || punctuation.contains(&letter);
    text.split(|letter| !is_in_name(letter)).next().unwrap_or_default()
}
