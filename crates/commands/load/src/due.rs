//! Holds the tests in a folder's run files against those that the run must have.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use firsthand_project::RunFolder;
use firsthand_project::paths::shown;
use firsthand_project::suite::{Mode, Ran, Suite, SuiteClass, class_in, test_key, top_level};
use firsthand_report::{Notice, Severity, count};
use firsthand_rundata::{Ending, Outcome, Scope, ScopeKind};

use crate::carried::RunFile;

/// So many classes are named in the notice.
const NAMED_CLASSES: usize = 20;

/// The tests that have come to their end, carried or fresh.
#[derive(Debug)]
pub struct RecordedTests<'s> {
    suite: &'s Suite,
    /// What the build said, if the run files bear it out.
    ran: Ran,
    /// For each class, and each [`test_key`] in it: how often it was invoked.
    invocations: HashMap<String, HashMap<String, u32>>,
    /// The classes and [`test_key`]s of containers that did not get to their tests: disabled, or with a failed set-up.
    unopened: HashSet<String>,
    /// For each class that the build started, the top-level classes of the tests in it.
    pub members: BTreeMap<String, BTreeSet<String>>,
    /// Those of them that a JVM of this run has started.
    pub fresh: BTreeSet<String>,
}

impl<'s> RecordedTests<'s> {
    /// `files` have been through [`crate::carried::replace`].
    pub fn of(files: &[RunFile], suite: &'s Suite) -> Self {
        let has_ended = files.iter().all(|file| file.run.ending == Ending::Complete);
        let mut recorded = Self {
            suite,
            ran: if has_ended { suite.ran } else { Ran::Some },
            invocations: HashMap::new(),
            unopened: HashSet::new(),
            members: BTreeMap::new(),
            fresh: BTreeSet::new(),
        };
        for file in files {
            for ((scope, _), outermost) in file.run.scopes.iter().zip(file.outermost(Some(suite))) {
                recorded.add(scope, outermost.as_deref().unwrap_or_default(), file.is_carried());
            }
        }
        recorded
    }

    fn add(&mut self, scope: &Scope, outermost: &str, is_carried: bool) {
        let key = test_key(&scope.class, &scope.method);
        match (scope.kind, scope.outcome) {
            (ScopeKind::Test, Outcome::Unfinished) => return,
            (ScopeKind::Test, _) => {
                *self.invocations.entry(scope.class.to_string()).or_default().entry(key).or_default() += 1;
            }
            (ScopeKind::Fixture, Outcome::Skipped | Outcome::Aborted | Outcome::Failed) if !scope.class.is_empty() => {
                self.unopened.insert(if scope.method.is_empty() { scope.class.to_string() } else { key });
            }
            // A factory may make no tests.
            (ScopeKind::Fixture, Outcome::Passed) if !scope.method.is_empty() => {
                self.invocations.entry(scope.class.to_string()).or_default().entry(key).or_default();
            }
            _ => return,
        }
        self.members.entry(outermost.to_owned()).or_default().insert(top_level(&scope.class).to_owned());
        if !is_carried {
            self.fresh.insert(outermost.to_owned());
        }
    }

    /// The classes that are still due.
    pub fn due(&self) -> impl Iterator<Item = &'s SuiteClass> {
        self.suite.classes.iter().filter(|class| self.is_due(class))
    }

    pub fn is_due(&self, class: &SuiteClass) -> bool {
        // No build can vouch for a class that it was told to skip.
        let was_to_run = class.reason.is_some() || self.fresh.contains(&class.name);
        if was_to_run && self.is_settled(&class.name) {
            return false;
        }
        // Nothing tells whether the user has picked only some tests of such a class.
        let has_unknown_tests = class.tests.contains_key(&test_key(&class.name, ""));
        if has_unknown_tests && class.reason.is_some() && self.suite.mode == Mode::Limited {
            return true;
        }
        // The members of an unaffected suite may all have run again by themselves.
        let is_told_by_members = class.reason.is_none() && class.tests.len() > 1;
        let mut required =
            class.tests.iter().filter(|(key, _)| !is_told_by_members || **key != test_key(&class.name, ""));
        required.any(|(key, least)| !self.has(class, key, *least))
    }

    /// Whether the tests of this class that have not run are such as the build never runs.
    pub fn is_settled(&self, class: &str) -> bool {
        self.ran == Ran::Everything || self.ran == Ran::WholeClasses && self.fresh.contains(class)
    }

    /// Whether one of the class's tests is there, with at least so many invocations.
    pub fn has(&self, of: &SuiteClass, key: &str, least: u32) -> bool {
        let class = class_in(key);
        let mut with_outer_classes = class.match_indices('$').map(|(end, _)| &class[..end]).chain([class, key]);
        if with_outer_classes.any(|container| self.unopened.contains(container)) {
            return true;
        }
        if key == test_key(&of.name, "") {
            return self.members.contains_key(&of.name);
        }
        let Some(methods) = self.invocations.get(class) else { return false };
        if let Some(invocations) = methods.get(key) {
            return *invocations >= least;
        }
        // Some frameworks, such as Spock, know a test by another name than its class file has. Then only their number tells.
        let declared: HashSet<&String> = of.all_tests().filter(|test| class_in(test) == class).collect();
        let has_other_names = !methods.keys().any(|recorded| declared.contains(recorded));
        has_other_names && methods.len() >= declared.len()
    }

    pub fn invocations_of(&self, key: &str) -> u32 {
        self.invocations.get(class_in(key)).and_then(|methods| methods.get(key)).copied().unwrap_or(0)
    }

    /// Names the classes that are still due.
    pub fn notice(&self, folder: &RunFolder) -> Option<Notice> {
        let due: Vec<&SuiteClass> = self.due().collect();
        let mut names: Vec<String> = due.iter().take(NAMED_CLASSES).map(|class| self.name_of(class)).collect();
        if due.len() > NAMED_CLASSES {
            names.push(format!("and {} more", due.len() - NAMED_CLASSES));
        }
        let message = format!(
            "{} should have run and did not: {}; run the affected tests (`firsthand affected` lists those of {})",
            count(due.len(), "test class"),
            names.join(", "),
            shown(folder.path().ancestors().nth(2).unwrap_or(folder.path())),
        );
        (!due.is_empty()).then(|| Notice::new(Severity::Incomplete, "tests_due", message))
    }

    fn name_of(&self, class: &SuiteClass) -> String {
        match &class.name {
            name if name.is_empty() => "the tests without a class".to_owned(),
            name if self.members.contains_key(name) => format!("the rest of {name}"),
            name => name.clone(),
        }
    }
}
