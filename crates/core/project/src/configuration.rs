//! The variables that may fill in or override a setting which the project's configuration files or classes name.
//!
//! Spring, Quarkus, Micronaut and Typesafe Config copy all variables at once, so no hook sees which of them count.

use std::collections::BTreeSet;

use firsthand_classfile::{ClassFile, Constant};

use crate::{ClassEntry, ClassRoots};

const FOLDERS: [&str; 3] = ["", "config", "META-INF"];
const NAME_STARTS: [&str; 4] = ["application", "bootstrap", "microprofile-config", "reference"];
const EXTENSIONS: [&str; 5] = [".conf", ".properties", ".toml", ".yaml", ".yml"];
/// The ends of the annotations in which a single word names a setting, or a group of them.
const BINDINGS: [&str; 4] = ["ConfigurationProperties;", "/ConfigMapping;", "/ConfigProperties;", "Property;"];

/// All in capitals, as variables are named.
#[derive(Debug, Default)]
pub struct Configuration {
    /// The first part of each key, with a final `_`.
    prefixes: BTreeSet<String>,
    /// The names in `${NAME}`, `${NAME:default}` and `${?NAME}`.
    placeholders: BTreeSet<String>,
    /// The keys and names of variables in class files, without a final `_`.
    in_code: BTreeSet<String>,
}

impl Configuration {
    pub fn read(roots: &ClassRoots) -> Self {
        let mut configuration = Self::default();
        for bytes in FOLDERS.iter().flat_map(|folder| roots.read_resources(folder, is_configuration)) {
            configuration.add_prefixes(&String::from_utf8_lossy(&bytes).to_uppercase());
        }
        for bytes in FOLDERS.iter().flat_map(|folder| roots.read_resources(folder, has_settings)) {
            configuration.add_placeholders(&String::from_utf8_lossy(&bytes));
        }
        for bytes in roots.list().unwrap_or_default().iter().flat_map(ClassEntry::read) {
            ClassFile::parse(&bytes).iter().for_each(|class| configuration.add_class(class));
        }
        configuration
    }

    pub fn may_use(&self, variable: &str) -> bool {
        self.placeholders.contains(variable) || self.prefixes.iter().any(|prefix| variable.starts_with(prefix))
    }

    /// Whether a class has its name, or the first words of that.
    pub fn is_named_in_code(&self, variable: &str) -> bool {
        let mut starts = variable.match_indices('_').map(|(end, _)| &variable[..end]).chain([variable]);
        starts.any(|start| self.in_code.contains(start))
    }

    fn add_class(&mut self, class: &ClassFile<'_>) {
        let mut texts = Vec::new();
        let mut names = Vec::new();
        for constant in class.pool.constants() {
            match constant {
                Constant::Utf8(text) => texts.push(&**text),
                Constant::String(text) => {
                    names.extend(class.pool.utf8(*text).ok().filter(|text| !text.contains(char::is_lowercase)));
                }
                _ => {}
            }
        }
        let is_bound = texts.iter().any(|text| BINDINGS.iter().any(|binding| text.ends_with(binding)));
        for text in texts {
            self.add_placeholders(text);
            if text.starts_with(char::is_lowercase) && (is_bound || text.contains('.')) {
                names.push(text);
            }
        }
        for name in names.into_iter().filter(|name| leading_name(name, &['-', '.']) == *name) {
            let name = name.to_uppercase().replace('.', "_");
            self.in_code.extend(spellings(name.trim_end_matches('_')).into_iter().filter(|name| !name.is_empty()));
        }
    }

    fn add_prefixes(&mut self, text: &str) {
        for word in
            text.lines().map(|line| leading_name(line, &['-'])).filter(|word| word.starts_with(char::is_alphabetic))
        {
            self.prefixes.extend(spellings(word).map(|start| start + "_"));
        }
    }

    fn add_placeholders(&mut self, text: &str) {
        for rest in text.split("${").skip(1) {
            let name = leading_name(rest.trim_start_matches('?'), &['-', '.']);
            self.placeholders.extend(spellings(&name.to_uppercase().replace('.', "_")));
        }
    }
}

fn is_configuration(name: &str) -> bool {
    NAME_STARTS.iter().any(|start| name.starts_with(start)) && has_settings(name)
}

fn has_settings(name: &str) -> bool {
    EXTENSIONS.iter().any(|end| name.ends_with(end))
}

/// Spring drops a dash, and the others replace it.
fn spellings(name: &str) -> [String; 2] {
    ["", "_"].map(|dash| name.replace('-', dash))
}

fn leading_name<'t>(text: &'t str, punctuation: &[char]) -> &'t str {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_' || punctuation.contains(&letter);
    text.split(|letter| !is_in_name(letter)).next().unwrap_or_default()
}
