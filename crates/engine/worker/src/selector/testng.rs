//! TestNG, which runs all classes of a build in one suite, and all tests of a class on one instance.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_rundata::{Framework, Outcome, Run, Scope, ScopeKind};

use super::classes::{Feature, Suites};
use super::model::{Selector, Starter};
use super::placement::{ALL_TESTS, Collected, Placement, TESTNG_ENGINE, key_of};

pub fn place(suites: &Suites, test: &Scope) -> Placement {
    let is_whole_class = is_one_group(suites, &test.class);
    let key = key_of(&test.class, &test.method);
    Placement {
        selector: Selector::new(Starter::TestNg, &test.class, if is_whole_class { "" } else { &test.method }),
        outermost: test.class.clone(),
        name: if is_whole_class { ALL_TESTS } else { &test.method }.to_owned(),
        member: Some(key.clone()),
        key,
    }
}

/// Whether a test of the class may see what an earlier one has left.
pub fn is_one_group(suites: &Suites, class: &str) -> bool {
    let features = [Feature::DependentTests, Feature::DependsOnGroups, Feature::LastingField];
    features.into_iter().any(|feature| suites.has(class, feature))
}

/// The classes of one run that matter to the tests of other classes.
pub struct Companions<'s> {
    suites: &'s Suites,
    /// Those with listeners, or with set-up for a suite, a `<test>` or a group.
    with_set_up: BTreeSet<&'s str>,
    /// For each class, its tests that passed.
    members: BTreeMap<&'s str, Vec<Member<'s>>>,
}

struct Member<'s> {
    key: &'s str,
    micros: u64,
}

impl<'s> Companions<'s> {
    pub(super) fn of(suites: &'s Suites, run: &'s Run, groups: &'s [Collected<'_>]) -> Self {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for group in groups.iter().filter(|group| is_testng(&group.placement.selector)) {
            for test in group.tests.iter().filter(|test| test.scope.outcome == Outcome::Passed) {
                let member = test.member.as_deref().map(|key| Member { key, micros: test.scope.micros });
                members.entry(group.placement.selector.class.as_str()).or_default().extend(member);
            }
        }
        let is_set_up = |scope: &&Scope| {
            scope.kind == ScopeKind::Fixture && scope.framework == Framework::TestNg && !scope.method.is_empty()
        };
        let set_ups = run.scopes.iter().map(|(scope, _)| scope).filter(is_set_up);
        let mut with_set_up: BTreeSet<_> = set_ups.map(|scope| scope.class.as_str()).collect();
        // Of the classes that inherit the same listeners, one is enough.
        let mut with_listeners = BTreeMap::new();
        for class in members.keys() {
            with_listeners.extend(suites.owners_of(class, Feature::TestNgListeners).map(|owner| (owner, *class)));
        }
        with_set_up.extend(with_listeners.into_values());
        Self { suites, with_set_up, members }
    }

    pub fn add_to(&self, selector: &mut Selector) {
        if !is_testng(selector) {
            return;
        }
        let mut classes = self.with_set_up.clone();
        classes.extend(self.suites.factories_of(&selector.class));
        let needs_groups = self.suites.has(&selector.class, Feature::DependsOnGroups);
        let is_needed_whole = |class: &str| needs_groups && self.suites.has(class, Feature::Groups);
        classes.extend(self.members.keys().filter(|class| is_needed_whole(class)));
        classes.remove(selector.class.as_str());

        for class in classes {
            let members = self.members.get(class).map_or(&[][..], Vec::as_slice);
            // The Platform's engine leaves out a class none of whose tests is to run.
            let needs_a_test = selector.starter == Starter::JUnitPlatform;
            if is_needed_whole(class) || (needs_a_test && self.suites.has(class, Feature::DependentTests)) {
                selector.members.extend(members.iter().map(|member| member.key.to_owned()));
            } else if needs_a_test {
                let quickest = members.iter().min_by_key(|member| member.micros);
                selector.members.extend(quickest.map(|member| member.key.to_owned()));
            }
            selector.companions.push(class.to_owned());
        }
    }
}

fn is_testng(selector: &Selector) -> bool {
    selector.starter == Starter::TestNg || selector.id.starts_with(TESTNG_ENGINE)
}
