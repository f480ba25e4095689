//! A new test class as a file: where it belongs, and whether a build will find it by itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, ScopeRef};
use firsthand_classfile::ClassName;
use firsthand_project::{Project, paths};
use firsthand_rundata::Scope;
use firsthand_worker::Starter;

use crate::read::TestClasses;
use crate::suite::Suite;

#[derive(Debug, Clone)]
pub struct TestFile {
    pub class: ClassName,
    pub text: String,
    /// Whether its tests expect what the code was seen to do.
    pub is_pinned: bool,
    /// The source root of the test that it came from.
    pub root: PathBuf,
    /// The suite that must list it, if that test ran only through one.
    pub suite: Option<Suite>,
    /// Whether the build may list or match its test classes in a way that leaves this one out.
    pub may_be_missed: bool,
}

/// Where a list of [`TestFile`]s has been put.
#[derive(Debug)]
pub struct Written<'a> {
    /// That of `--out`.
    pub folder: &'a Path,
    /// For each file, its path in that folder.
    pub paths: Vec<PathBuf>,
    /// For each file, its path in the test sources if it was added there.
    pub applied: Vec<Option<PathBuf>>,
}

impl TestFile {
    /// A class that does not pin, and goes where the recorded test `model` is.
    pub fn beside(
        model: ScopeRef,
        starter: Starter,
        analysis: &Analysis<'_>,
        tests: &TestClasses,
        class: ClassName,
        text: String,
    ) -> Self {
        let model_class = &analysis.traces.scope(model).class;
        let root = tests.source(model_class).map(|source| source.root.clone()).unwrap_or_default();
        let suite = suite_for(&class, model, analysis, tests);
        let has_usual_name = model_class.split('$').next().is_some_and(|outermost| outermost.ends_with("Test"));
        let may_be_missed = suite.is_none() && (!has_usual_name || starter == Starter::TestNg);
        Self { class, text, is_pinned: false, root, suite, may_be_missed }
    }

    /// Its path below a source root.
    pub fn path(&self) -> PathBuf {
        source_path(&self.class, "java")
    }

    /// UTF-8 where the project's sources are, and else ASCII with Java's escapes, which every usual encoding reads alike.
    pub fn bytes(&self, projects: &[Project]) -> Vec<u8> {
        let mut owners = projects.iter().filter(|project| project.test_sources.contains(&self.root));
        let text = if owners.all(has_utf8_sources) { self.text.clone() } else { with_unicode_escapes(&self.text) };
        text.into_bytes()
    }
}

/// The path of a class's source below a source root.
pub fn source_path(class: &str, extension: &str) -> PathBuf {
    class.split('.').collect::<PathBuf>().with_extension(extension)
}

/// Whether any source root has a file for a class of this name, compiled or not.
pub fn has_source(class: &str, projects: &[Project]) -> bool {
    let paths = ["java", "kt", "groovy"].map(|extension| source_path(class, extension));
    let mut roots = projects.iter().flat_map(|project| project.sources.iter().chain(&project.test_sources));
    roots.any(|root| paths.iter().any(|path| root.join(path).symlink_metadata().is_ok()))
}

/// What the user must still do for their build to run the classes that were added to its sources.
pub fn how_to_run(applied: &[&TestFile]) -> Vec<String> {
    let mut lines = Vec::new();
    if applied.iter().any(|file| file.may_be_missed) {
        lines.push(
            "If the build lists its test classes, or takes only some names, add these or `*Test` there.".to_owned(),
        );
    }
    let mut additions_by_suite = BTreeMap::<&Suite, Vec<String>>::new();
    for file in applied {
        if let Some(suite) = &file.suite {
            additions_by_suite.entry(suite).or_default().push(format!("  {}", suite.line_for(&file.class)));
        }
    }
    for (suite, additions) in additions_by_suite {
        let name = suite.file.as_deref().map_or(suite.class.to_string(), paths::shown);
        lines.push(format!("The build runs its tests through suites, so add to {name}:"));
        lines.extend(additions);
    }
    lines
}

fn has_utf8_sources(project: &Project) -> bool {
    project.encoding.as_ref().is_none_or(|name| name.replace(['-', '_'], "").eq_ignore_ascii_case("utf8"))
}

fn with_unicode_escapes(text: &str) -> String {
    let mut escaped = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

/// The suite that should list `class`, if the test that it came from ran inside a suite.
fn suite_for(class: &ClassName, model: ScopeRef, analysis: &Analysis<'_>, tests: &TestClasses) -> Option<Suite> {
    let model_class = &analysis.traces.scope(model).class;
    let relatives = tests.relatives(model_class);
    // Only the containers of the framework and of a suite lie around a class that deeply.
    let depth = containers(model, analysis).iter().position(|container| relatives.contains(&&*container.class))?;
    if depth <= 1 {
        return None;
    }
    // A test class may have a `suite()` of its own, and name other classes for other reasons.
    let mut suites = tests.suites();
    suites.retain(|suite| !relatives.contains(&&*suite.class));
    if !suites.iter().any(|suite| tests.listed_by(suite).contains(model_class)) {
        return None;
    }
    suites.into_iter().max_by_key(|suite| {
        let is_in_same_package = suite.class.package() == class.package();
        let size = tests.listed_by(suite).iter().filter(|listed| tests.contains(listed)).count();
        (is_in_same_package, size)
    })
}

/// The containers that a test ran in, the outermost first.
fn containers<'a>(test: ScopeRef, analysis: &'a Analysis<'_>) -> Vec<&'a Scope> {
    let run = &analysis.traces.recordings[test.recording].run;
    let mut containers = Vec::new();
    let mut scope = analysis.traces.scope(test);
    while scope.parent < scope.id
        && let Some(position) = run.position(scope.parent)
    {
        scope = analysis.traces.scope(ScopeRef { recording: test.recording, position });
        containers.push(scope);
    }
    containers.reverse();
    containers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_ascii_is_escaped() {
        assert_eq!(with_unicode_escapes("a\n\"é😀\""), "a\n\"\\u00e9\\ud83d\\ude00\"");
    }

    #[test]
    fn each_suite_is_named_once_with_its_additions() {
        let suite = Suite { class: "shop.AllTests".into(), file: None, is_annotated: true };
        let file = |class: &str| TestFile {
            class: class.into(),
            text: String::new(),
            is_pinned: false,
            root: PathBuf::new(),
            suite: Some(suite.clone()),
            may_be_missed: false,
        };
        let lines = how_to_run(&[&file("shop.CartTest"), &file("bank.LoanTest")]);
        let heading = "The build runs its tests through suites, so add to shop.AllTests:";
        assert_eq!(lines, [heading, "  CartTest.class,", "  bank.LoanTest.class,"]);
    }
}
