//! How to run the recorded tests again.
//!
//! A [`Selector`] names the smallest group of tests that behaves by itself as it did in the build: a test method with all
//! its invocations, or a whole class if its tests hand state to each other. So nothing is looked up by a name or an index
//! that a mutant or another JVM can change.

mod classes;
mod junit;
mod platform;
mod testng;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use firsthand_rundata::{Framework, Outcome, Run, Scope, ScopeId, ScopeKind};

pub use self::classes::Suites;
use self::testng::Companions;
use crate::Starter;

/// Tests that are run together and count as one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Selector {
    pub starter: Starter,
    /// The class that the framework is given: the test's own, or that of a suite around it.
    pub entry: String,
    pub class: String,
    /// Empty for all that the class has.
    pub method: String,
    /// The JUnit Platform's unique id of what holds the tests. If it is only that of an engine, the engine is given the
    /// entry.
    pub id: String,
    /// If the build may have filtered some tests out: the keys of those that it ran. See [`Placement::key`].
    pub members: Vec<String>,
    /// The keys of the tests whose outcome does not count, such as those that failed when they were recorded.
    pub ignored: Vec<String>,
    /// Other classes that TestNG needs in the same run.
    pub companions: Vec<String>,
    /// Whether a JUnit 3 entry's tests are as `TestSuite` constructs them, so that each can be made anew by its name.
    pub has_plain_suite: bool,
}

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

/// Which group a recorded test belongs to.
#[derive(Debug)]
struct Placement {
    /// Without members, ignored tests and companions.
    selector: Selector,
    /// The entry of the group's second selector.
    outermost: String,
    name: String,
    /// What tells the test from the others of its group: its unique id, or `class#name`. Identity hashes are left out.
    key: String,
    /// What it adds to [`Selector::members`].
    member: Option<String>,
}

/// A group while its tests are collected.
struct Collected<'r> {
    placement: Placement,
    tests: Vec<Placed<'r>>,
}

struct Placed<'r> {
    scope: &'r Scope,
    key: String,
    member: Option<String>,
}

impl Selector {
    /// One method of a class, or all of them if `method` is empty.
    pub fn new(starter: Starter, class: &str, method: &str) -> Self {
        Self {
            starter,
            entry: class.to_owned(),
            class: class.to_owned(),
            method: method.to_owned(),
            id: String::new(),
            members: Vec::new(),
            ignored: Vec::new(),
            companions: Vec::new(),
            has_plain_suite: false,
        }
    }

    /// What tells it from the other selectors of a project, and is the same in the next recording.
    pub fn identity(&self) -> String {
        let Self { starter, entry, class, method, id, members, ignored, .. } = self;
        format!("{starter:?}\n{entry}\n{class}\n{method}\n{id}\n{}\n{}", members.len(), ignored.len())
    }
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
        let keys_with = |outcomes: &[Outcome]| -> BTreeSet<&String> {
            self.tests.iter().filter(|test| outcomes.contains(&test.scope.outcome)).map(|test| &test.key).collect()
        };
        let failed = keys_with(&[Outcome::Failed, Outcome::Unfinished]);
        let ran = keys_with(&[Outcome::Passed, Outcome::Aborted]);
        let skipped = keys_with(&[Outcome::Skipped]);
        let started = self.tests.iter().filter(|test| test.scope.outcome != Outcome::Skipped);
        let (unsound, sound): (Vec<_>, Vec<_>) = started.partition(|test| failed.contains(&test.key));

        let mut groups = Vec::new();
        if !sound.is_empty() {
            let members: BTreeMap<_, _> =
                sound.iter().rev().filter_map(|test| Some((test.member.clone()?, test.scope))).collect();
            let mut selector = Selector {
                members: members.keys().cloned().collect(),
                ignored: failed.iter().chain(skipped.difference(&ran)).map(|key| (*key).clone()).collect(),
                ..self.placement.selector.clone()
            };
            companions.add_to(&mut selector);
            let far = Selector { entry: self.placement.outermost.clone(), ..selector.clone() };
            let far = Selector { has_plain_suite: selector.has_plain_suite && far.entry == selector.entry, ..far };
            let tests = sound.iter().map(|test| test.scope).collect();
            let members = members.into_values().collect();
            groups.push(Group { selector, outermost_selector: far, name: self.placement.name.clone(), tests, members });
        }
        for key in failed {
            let tests: Vec<_> = unsound.iter().filter(|test| test.key == *key).map(|test| test.scope).collect();
            let Scope { class, method, name, .. } = tests[0];
            let selector = Selector {
                class: class.clone(),
                method: without_identity_hashes(method),
                members: vec![key.clone()],
                ..self.placement.selector.clone()
            };
            groups.push(Group {
                outermost_selector: selector.clone(),
                selector,
                name: name.clone(),
                tests,
                members: Vec::new(),
            });
        }
        groups
    }
}

/// The scopes around one, from the inside out, without that of the whole JVM.
pub fn containers<'r>(run: &'r Run, scope: &'r Scope) -> impl Iterator<Item = &'r Scope> {
    let parent = |scope: &&'r Scope| {
        let parent = Some(scope.parent).filter(|parent| *parent != ScopeId::ROOT && *parent < scope.id)?;
        Some(&run.scopes[run.position(parent)?].0)
    };
    std::iter::successors(Some(scope), parent).skip(1)
}

/// Drops the hexadecimal digits after each `@`, which `Object.toString` writes, and after each `0x`, which the name of a
/// lambda's class has. `Selector.java` does the same.
fn without_identity_hashes(name: &str) -> String {
    let mut kept = String::with_capacity(name.len());
    for character in name.chars() {
        let is_in_hash = kept.ends_with('@') || kept.ends_with("0x");
        if !(is_in_hash && matches!(character, '0'..='9' | 'a'..='f')) {
            kept.push(character);
        }
    }
    kept
}

/// The key of a test outside the JUnit Platform.
fn key_of(class: &str, name: &str) -> String {
    without_identity_hashes(&format!("{class}#{name}"))
}

/// The name of a group that is a whole class.
const ALL_TESTS: &str = "*";
