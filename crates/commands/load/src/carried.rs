//! Lets the tests that a run has executed replace their carried results.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use firsthand_changes::{outermost_classes, retire};
use firsthand_classfile::ClassName;
use firsthand_project::RunFolder;
use firsthand_project::suite::{Suite, test_key, top_level};
use firsthand_rundata::{Framework, Outcome, Run, Scope, ScopeId, ScopeKind};

/// One of the run files of a folder.
#[derive(Debug)]
pub struct RunFile {
    pub path: PathBuf,
    pub run: Run,
}

/// An invocation of a test method.
#[derive(Debug, Clone)]
struct Invocation {
    /// The position of its file.
    file: usize,
    scope: ScopeId,
    /// The class that the build started for it.
    outermost: Option<ClassName>,
    /// Whether that is a suite, and not its own class.
    is_in_suite: bool,
    /// Tells it from the method's other invocations.
    identity: String,
}

impl RunFile {
    pub fn is_carried(&self) -> bool {
        RunFolder::is_carried(&self.path)
    }

    /// For each scope, the top-level class that the build started for it.
    pub fn outermost(&self, suite: Option<&Suite>) -> Vec<Option<ClassName>> {
        // A container's name may only look like a class's, as that of JUnitCore's own suite does.
        let loaded = self.run.footprints.iter().flat_map(|footprints| &footprints.test_classes);
        let loaded: HashSet<ClassName> = loaded.map(|class| class.name.to_binary()).collect();
        let is_listed = |name: &str| suite.is_some_and(|suite| suite.class(top_level(name)).is_some());
        let is_test_class = |name: &str| loaded.contains(name) || is_listed(name);
        let classes = outermost_classes(&self.run, is_test_class);
        classes.into_iter().map(|class| class.map(|name| top_level(&name).into())).collect()
    }

    /// Also such as were disabled with their container.
    fn has_tests(&self) -> bool {
        let is_disabled = |scope: &Scope| matches!(scope.outcome, Outcome::Skipped | Outcome::Aborted);
        self.run.scopes.iter().any(|(scope, _)| scope.kind == ScopeKind::Test || is_disabled(scope))
    }

    fn tests(&self) -> impl Iterator<Item = &Scope> {
        self.run.scopes.iter().map(|(scope, _)| scope).filter(|scope| scope.kind == ScopeKind::Test)
    }
}

/// Takes each test that has run again out of the carried files, and drops those that have no test left.
pub fn replace(files: &mut Vec<RunFile>, suite: Option<&Suite>) {
    if files.iter().all(RunFile::is_carried) || !files.iter().any(RunFile::is_carried) {
        return;
    }
    let replaced = replaced_tests(files, suite);
    let fresh_jdks: HashSet<String> =
        files.iter().filter(|file| !file.is_carried()).map(|file| file.run.java_version.clone()).collect();
    for (position, file) in files.iter_mut().enumerate().filter(|(_, file)| file.is_carried()) {
        // `prepare` may have been told of another JDK than the tests then ran on. An empty file names none.
        let is_of_other_jdk = !fresh_jdks.contains(&file.run.java_version) && !fresh_jdks.contains("");
        let mut tests = replaced.get(&position).cloned().unwrap_or_default();
        if is_of_other_jdk {
            tests.extend(file.tests().map(|test| test.id));
        }
        retire_tests(&mut file.run, &tests);
    }
    files.retain(|file| !file.is_carried() || file.has_tests());
}

/// Takes tests out of a run, with the containers that held only those, and the work in them.
pub fn retire_tests(run: &mut Run, tests: &HashSet<ScopeId>) {
    if tests.is_empty() {
        return;
    }
    let mut emptied = HashSet::new();
    let mut still_used = HashSet::new();
    // A container has a lower id than what is in it.
    for (scope, _) in run.scopes.iter().rev() {
        let is_test = scope.kind == ScopeKind::Test;
        if still_used.contains(&scope.id) || is_test && !tests.contains(&scope.id) {
            still_used.extend([scope.id, scope.parent]);
        } else if is_test || emptied.contains(&scope.id) {
            emptied.extend([scope.id, scope.parent]);
        }
    }
    let mut retired = HashSet::new();
    for (scope, _) in &run.scopes {
        let is_needless = emptied.contains(&scope.id) || retired.contains(&scope.parent);
        if is_needless && !still_used.contains(&scope.id) && scope.id != ScopeId::ROOT {
            retired.insert(scope.id);
        }
    }
    retire(run, |scope| retired.contains(&scope.id));
}

/// By the position of their file.
fn replaced_tests(files: &[RunFile], suite: Option<&Suite>) -> HashMap<usize, HashSet<ScopeId>> {
    let mut by_method = HashMap::<String, Vec<Invocation>>::new();
    for (position, file) in files.iter().enumerate() {
        for ((scope, _), outermost) in file.run.scopes.iter().zip(file.outermost(suite)) {
            if scope.kind == ScopeKind::Test {
                let is_in_suite = outermost.as_ref().is_some_and(|started| started.as_str() != top_level(&scope.class));
                let invocation =
                    Invocation { file: position, scope: scope.id, outermost, is_in_suite, identity: identity(scope) };
                by_method.entry(test_key(&scope.class, &scope.method)).or_default().push(invocation);
            }
        }
    }
    let mut replaced = HashMap::<usize, HashSet<ScopeId>>::new();
    for invocations in by_method.values() {
        let (mut carried, mut fresh): (Vec<_>, Vec<_>) =
            invocations.iter().partition(|one| files[one.file].is_carried());
        // A class may run both by itself and in a suite.
        let has_same_way = |old: &&Invocation| fresh.iter().any(|new| new.outermost == old.outermost);
        if carried.iter().any(has_same_way) {
            carried.retain(has_same_way);
        } else {
            // The user may pick a member of a suite, but one suite says nothing of another with the same member.
            fresh.retain(|new| !new.is_in_suite);
        }
        // Names of invocations may differ in each JVM, so they are only asked if the user has picked some.
        if fresh.len() < carried.len() {
            carried.retain(|old| fresh.iter().any(|new| new.identity == old.identity));
        }
        for old in carried {
            replaced.entry(old.file).or_default().insert(old.scope);
        }
    }
    replaced
}

fn identity(test: &Scope) -> String {
    match test.framework {
        Framework::JUnitPlatform | Framework::TestNg => test.selector.clone(),
        _ => test.name.clone(),
    }
}
