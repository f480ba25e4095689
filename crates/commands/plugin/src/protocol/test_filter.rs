//! Which tests a run takes: in every build, and in this one.

use serde::Deserialize;

/// What the build file says, which is the suite.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestFilter {
    /// Its patterns, groups, engines and ways to run them, as any text that changes when they do.
    pub description: String,
    /// The class files that its patterns may take, such as `shop/CartTest.class`. `None` if they are not known.
    pub candidates: Option<Vec<String>>,
    /// Why no class can be left out of it.
    pub obstacle: Option<String>,
}

/// How the command line or an IDE makes a run take only some of its tests.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Limit {
    /// Such as `-Dtest runs part of the suite`.
    pub why: String,
    /// Those of `-Dtest` or `--tests`. Empty if anything else has a say.
    pub patterns: Vec<String>,
    /// The properties that set the limit.
    pub properties: Vec<String>,
    /// Whether it takes the place of includes or excludes, so that the [`TestFilter`] is not the build file's.
    pub replaces_patterns: bool,
    /// Whether tests are only listed, so that they would seem to cover nothing.
    pub is_dry_run: bool,
}

impl Limit {
    /// Whether each class that runs at all runs all its tests.
    pub fn takes_whole_classes(&self) -> bool {
        !self.patterns.is_empty() && self.patterns.iter().all(|pattern| names_classes(pattern))
    }
}

/// Surefire puts `#` before a method. Gradle puts a dot, and its wildcards match methods too.
fn names_classes(pattern: &str) -> bool {
    let is_capitalized = |part: &str| part.starts_with(char::is_uppercase);
    let (package, class) = pattern.rsplit_once('.').unwrap_or(("", pattern));
    !pattern.contains(['#', '$', '*']) && is_capitalized(class) && !package.split('.').any(is_capitalized)
}

#[cfg(test)]
mod tests {
    use super::names_classes;

    #[test]
    fn only_a_plain_name_of_a_class_is_sure_to_run_all_of_it() {
        assert!(["CartTest", "shop.CartTest"].into_iter().all(names_classes));
        for pattern in ["CartTest#adds", "shop.CartTest.adds", "CartTest.Adds", "CartTest$Empty", "*Cart", "shop"] {
            assert!(!names_classes(pattern), "{pattern}");
        }
    }
}
