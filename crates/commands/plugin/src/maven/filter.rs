//! Which classes the parameters of Surefire or Failsafe take for tests.

use std::fs;

use wildmatch::WildMatch;

use crate::folders::class_files;
use crate::protocol::maven::Execution;
use crate::protocol::{Module, TestFilter, TestJvm};

const UNIT_INCLUDES: [&str; 4] = ["**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java"];
const INTEGRATION_INCLUDES: [&str; 3] = ["**/IT*.java", "**/*IT.java", "**/*ITCase.java"];
/// It holds only while there is no other.
const DEFAULT_EXCLUDE: &str = "**/*$*";
const OTHER_FILTERS: [&str; 7] = [
    "test",
    "suiteXmlFiles",
    "groups",
    "excludedGroups",
    "includeJUnit5Engines",
    "excludeJUnit5Engines",
    "dependenciesToScan",
];
/// They choose no tests, but may change how any ends.
const WAYS_TO_RUN: [&str; 6] =
    ["parallel", "runOrder", "reuseForks", "useSystemClassLoader", "useManifestOnlyJar", "childDelegation"];

impl Execution {
    pub(super) fn filter(&self, module: &Module, jvm: &TestJvm) -> TestFilter {
        let mut includes = self.patterns("includes", module);
        if includes.is_empty() {
            let usual = if self.goal == "test" { &UNIT_INCLUDES[..] } else { &INTEGRATION_INCLUDES };
            includes.extend(usual.iter().map(|pattern| (*pattern).to_owned()));
        }
        let mut excludes = self.patterns("excludes", module);
        excludes.extend(self.default_exclude(module));
        let others = OTHER_FILTERS.map(|name| self.parameters.items(name, ','));
        let ways = WAYS_TO_RUN.map(|name| self.parameters.text(name));
        let description = format!("{includes:?} {excludes:?} {others:?} {ways:?}");

        let has = |name: &str| !self.parameters.items(name, ',').is_empty();
        let obstacle = if has("dependenciesToScan") {
            Some("dependenciesToScan brings in tests from libraries")
        } else if has("test")
            && !self.user_properties.contains_key(if self.goal == "test" { "test" } else { "it.test" })
        {
            Some("the parameter `test` chooses them")
        } else {
            None
        };
        let is_candidate = |file: &String| {
            includes.iter().any(|pattern| may_include(pattern, file))
                && !excludes.iter().any(|pattern| surely_excludes(pattern, file))
        };
        let candidates = jvm.test_classes.first().filter(|_| obstacle.is_none() && !has("suiteXmlFiles"));
        TestFilter {
            candidates: candidates.map(|folder| class_files(folder).into_iter().filter(is_candidate).collect()),
            description,
            obstacle: obstacle.map(str::to_owned),
        }
    }

    /// What has to be spelled out once we add an exclude.
    pub(super) fn default_exclude(&self, module: &Module) -> Option<String> {
        self.patterns("excludes", module).is_empty().then(|| DEFAULT_EXCLUDE.to_owned())
    }

    /// Those of `includes` and `includesFile`, or of `excludes` and `excludesFile`.
    fn patterns(&self, parameter: &str, module: &Module) -> Vec<String> {
        let file = self.parameters.text(&format!("{parameter}File")).map(|file| module.resolve(file));
        let bytes = file.and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = self.parameters.items(parameter, ',');
        lines.extend(text.lines().filter(|line| !line.trim_start().starts_with('#')).map(str::to_owned));
        let patterns = lines.iter().flat_map(|line| line.split(',')).map(str::trim);
        patterns.filter(|pattern| !pattern.is_empty()).map(str::to_owned).collect()
    }
}

/// Only the plain form of a pattern is understood, such as `shop/**/*Test.java`.
fn as_path(pattern: &str) -> Option<String> {
    let stem = pattern.strip_suffix(".java").or_else(|| pattern.strip_suffix(".class"));
    let is_plain = !stem.unwrap_or(pattern).contains(['.', '%', '#', '!', '\\', '{']) && !pattern.ends_with('/');
    is_plain.then(|| stem.unwrap_or(pattern).trim_start_matches('/').to_owned())
}

fn may_include(pattern: &str, class_file: &str) -> bool {
    as_path(pattern).is_none_or(|path| matches(&format!("**/{path}"), class_file))
}

/// Only newer versions let a pattern start in any folder.
fn surely_excludes(pattern: &str, class_file: &str) -> bool {
    let has_extension = pattern.ends_with(".java") || pattern.ends_with(".class") || pattern.ends_with('*');
    as_path(pattern).is_some_and(|path| has_extension && !pattern.starts_with('/') && matches(&path, class_file))
}

fn matches(path_pattern: &str, class_file: &str) -> bool {
    let names: Vec<_> = class_file.trim_end_matches(".class").split('/').collect();
    matches_names(&path_pattern.split('/').collect::<Vec<_>>(), &names)
}

fn matches_names(patterns: &[&str], names: &[&str]) -> bool {
    match (patterns, names) {
        (["**", rest @ ..], _) => (0..=names.len()).any(|skipped| matches_names(rest, &names[skipped..])),
        ([pattern, rest @ ..], [name, inside @ ..]) => {
            WildMatch::new(pattern).matches(name) && matches_names(rest, inside)
        }
        _ => patterns.is_empty() && names.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::{may_include, surely_excludes};

    #[test]
    fn a_class_is_a_candidate_unless_the_patterns_surely_refuse_it() {
        let file = "shop/cart/CartTest.class";
        for pattern in ["**/*Test.java", "Cart*", "cart/*", "shop.cart.CartTest", "%regex[.*]", "!Slow*"] {
            assert!(may_include(pattern, file), "{pattern}");
        }
        assert!(!may_include("**/*IT.java", file) && !may_include("**/Test*.java", "Tests/Cart.class"));
        assert!(surely_excludes("**/cart/**", file) && surely_excludes("**/*$*", "shop/CartTest$Empty.class"));
        for pattern in ["**/*$*", "cart/*.java", "%regex[.*]", "**/CartTest.java#adds", "shop/*Test.java"] {
            assert!(!surely_excludes(pattern, file), "{pattern}");
        }
    }
}
