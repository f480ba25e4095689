//! How to run the recorded tests again.
//!
//! A [`Selector`] names the smallest group of tests that behaves by itself as it did in the build: a test method with all
//! its invocations, or a whole class if its tests hand state to each other. So nothing is looked up by a name or an index
//! that a mutant or another JVM can change.

mod classes;
mod junit;
mod model;
mod placement;
mod platform;
mod testng;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use firsthand_rundata::{Framework, Outcome, Run, Scope, ScopeKind};

pub use self::classes::Suites;
pub use self::model::{Selector, Starter};
pub use self::placement::containers;
use self::placement::{Collected, Placed, Placement, without_identity_hashes};
use self::testng::Companions;

/// The recorded tests that one selector stands for.
#[derive(Debug)]
pub struct Group<'r> {
    /// Through the nearest suite that has all their set-up.
    pub selector: Selector,
    /// Through the outermost suite, which is slower.
    pub outermost_selector: Selector,
    /// To show to the user, without the class.
    pub name: String,
    /// In the order in which they ran. None of them was skipped.
    pub tests: Vec<&'r Scope>,
    /// One of those for each of the [`Selector::members`], up to those of the companions.
    pub members: Vec<&'r Scope>,
}

impl Suites {
    /// The tests of one JVM, in the order in which they ran. Those that failed are in groups of their own.
    pub fn groups<'r>(&self, run: &'r Run) -> Vec<Group<'r>> {
        let mut collected = Vec::<Collected<'r>>::new();
        let mut positions = HashMap::new();
        for (scope, _) in run.scopes.iter().filter(|(scope, _)| scope.kind == ScopeKind::Test) {
            let Some(placement) = self.place(run, scope) else { continue };
            let placed = Placed { scope, key: placement.key.clone(), member: placement.member.clone() };
            let position = *positions.entry(placement.selector.clone()).or_insert(collected.len());
            if position == collected.len() {
                collected.push(Collected { placement, tests: Vec::new() });
            }
            collected[position].tests.push(placed);
        }
        let companions = Companions::of(self, run, &collected);
        collected.iter().flat_map(|group| group.split(&companions)).collect()
    }

    fn place(&self, run: &Run, test: &Scope) -> Option<Placement> {
        match test.framework {
            Framework::None => None,
            Framework::JUnit3 => Some(junit::place(self, run, test, Starter::JUnit3)),
            Framework::JUnit4 => Some(junit::place(self, run, test, Starter::JUnit4)),
            Framework::JUnitPlatform => Some(platform::place(self, run, test)),
            Framework::TestNg => Some(testng::place(self, test)),
        }
    }
}

impl<'r> Collected<'r> {
    /// One group for each test that failed, and one for all others.
    fn split(&self, companions: &Companions<'_>) -> Vec<Group<'r>> {
        let failed = self.keys_with(&[Outcome::Failed, Outcome::Unfinished]);
        let mut groups = Vec::from_iter(self.group_without(&failed, companions));
        groups.extend(failed.into_iter().map(|key| self.group_of_failed(key)));
        groups
    }

    fn keys_with(&self, outcomes: &[Outcome]) -> BTreeSet<&String> {
        self.tests.iter().filter(|test| outcomes.contains(&test.scope.outcome)).map(|test| &test.key).collect()
    }

    fn started(&self) -> impl Iterator<Item = &Placed<'r>> {
        self.tests.iter().filter(|test| test.scope.outcome != Outcome::Skipped)
    }

    fn group_without(&self, failed: &BTreeSet<&String>, companions: &Companions<'_>) -> Option<Group<'r>> {
        let tests: Vec<_> = self.started().filter(|test| !failed.contains(&test.key)).collect();
        if tests.is_empty() {
            return None;
        }
        let mut members = BTreeMap::new();
        for test in &tests {
            if let Some(member) = &test.member {
                members.entry(member.clone()).or_insert(test.scope);
            }
        }
        let ran = self.keys_with(&[Outcome::Passed, Outcome::Aborted]);
        let skipped = self.keys_with(&[Outcome::Skipped]);
        let mut selector = Selector {
            members: members.keys().cloned().collect(),
            ignored: failed.iter().chain(skipped.difference(&ran)).map(|key| (*key).clone()).collect(),
            ..self.placement.selector.clone()
        };
        companions.add_to(&mut selector);
        let outermost_selector = Selector {
            entry: self.placement.outermost.clone(),
            has_plain_suite: selector.has_plain_suite && self.placement.outermost == selector.entry,
            ..selector.clone()
        };
        Some(Group {
            selector,
            outermost_selector,
            name: self.placement.name.clone(),
            tests: tests.iter().map(|test| test.scope).collect(),
            members: members.into_values().collect(),
        })
    }

    fn group_of_failed(&self, key: &str) -> Group<'r> {
        let tests: Vec<_> = self.started().filter(|test| test.key == key).map(|test| test.scope).collect();
        let Scope { class, method, name, .. } = tests[0];
        let selector = Selector {
            class: class.clone(),
            method: without_identity_hashes(method),
            members: vec![key.to_owned()],
            ..self.placement.selector.clone()
        };
        Group { outermost_selector: selector.clone(), selector, name: name.clone(), tests, members: Vec::new() }
    }
}
