//! Lists the classes and tests that a run must have, and finds those that the earlier recording lacks.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use firsthand_load::due::RecordedTests;
use firsthand_project::suite::{Mode, Reason, SuiteClass, class_in, test_key, top_level};

use crate::earlier::Earlier;
use crate::reasons;
use crate::request::Request;
use crate::today::{DeclaredTests, Today};

/// `has_same_environment` says whether the build can be trusted to leave out the same tests as before.
pub fn list(request: &Request<'_>, today: &Today, earlier: &Earlier, has_same_environment: bool) -> Vec<SuiteClass> {
    let redeclared = today.redeclared_since(&earlier.snapshot.classes);
    let lister = Lister {
        request,
        declared: today.declared_tests(|class| !has_same_environment || redeclared.contains(class)),
        earlier,
        recorded: RecordedTests::of(&earlier.files, &earlier.suite),
        redeclared,
        has_same_environment,
    };
    let members = lister.members(&today.test_code());
    members.iter().map(|(name, members)| lister.class(name, members)).collect()
}

struct Lister<'l> {
    request: &'l Request<'l>,
    declared: DeclaredTests,
    earlier: &'l Earlier,
    recorded: RecordedTests<'l>,
    redeclared: HashSet<String>,
    has_same_environment: bool,
}

impl Lister<'_> {
    /// For each class that the build may start, the top-level classes whose tests run in it.
    fn members(&self, test_code: &HashSet<String>) -> BTreeMap<String, BTreeSet<String>> {
        let mut members = self.recorded.members.clone();
        for class in &self.earlier.suite.classes {
            let listed = class.all_tests().map(|key| top_level(class_in(key)).to_owned());
            members.entry(class.name.clone()).or_default().extend(listed);
        }
        let has_classless_tests =
            self.recorded.members.contains_key("") || self.recorded.due().any(|class| class.name.is_empty());
        members.retain(|name, _| test_code.contains(name) || name.is_empty() && has_classless_tests);

        let in_suites: HashSet<String> = members.values().flatten().cloned().collect();
        for name in self.declared.keys().filter(|name| !in_suites.contains(*name)) {
            members.entry(name.clone()).or_default();
        }
        for (name, of_class) in &mut members {
            of_class.insert(name.clone());
        }
        members
    }

    fn class(&self, name: &str, members: &BTreeSet<String>) -> SuiteClass {
        let mut class = SuiteClass { name: name.to_owned(), ..SuiteClass::default() };
        class.tests.extend(
            members
                .iter()
                .filter_map(|member| self.declared.get(member))
                .flatten()
                .map(|(key, least)| (key.clone(), *least)),
        );
        if self.declared.get(name).is_none_or(BTreeMap::is_empty) {
            class.tests.insert(test_key(name, ""), 1);
        }
        class.left_out = class.tests.keys().filter(|key| self.is_left_out(&class, key)).cloned().collect();
        class.tests.retain(|key, _| !class.left_out.contains(key));

        let earlier = self.earlier.suite.class(name);
        class.has_other_filter = self.request.mode == Mode::Limited && earlier.is_some_and(|old| old.has_other_filter);
        class.reason = self.request.filter.takes(name).then(|| self.reason(&class, earlier)).flatten();
        if self.request.mode == Mode::Limited {
            // The user may pick some invocations of a method, and the others are then still due.
            for (key, least) in &mut class.tests {
                let required_before =
                    earlier.filter(|old| self.recorded.is_due(old)).and_then(|old| old.tests.get(key));
                *least = self.recorded.invocations_of(key).max(*least).max(required_before.copied().unwrap_or(0));
            }
        }
        class
    }

    fn is_left_out(&self, class: &SuiteClass, key: &str) -> bool {
        if !self.request.filter.takes(&class.name) {
            return true;
        }
        let has_changed = [&class.name, top_level(class_in(key))].iter().any(|name| self.redeclared.contains(*name));
        if has_changed || !self.has_same_environment {
            return false;
        }
        let earlier = self.earlier.suite.class(&class.name);
        let has_run = self.recorded.has(class, key, 0);
        let is_settled = self.recorded.is_settled(&class.name) && !earlier.is_some_and(|old| self.recorded.is_due(old));
        if is_settled && self.earlier.suite.mode != Mode::Limited {
            return !has_run;
        }
        let was_left_out = earlier.is_some_and(|old| old.left_out.contains(key));
        was_left_out || is_settled && !has_run
    }

    /// Why it is due whatever has changed.
    fn reason(&self, class: &SuiteClass, earlier: Option<&SuiteClass>) -> Option<Reason> {
        if let Some(earlier) = earlier.filter(|earlier| self.recorded.is_due(earlier)) {
            return earlier.reason.clone().or_else(|| Some(reasons::not_run()));
        }
        if class.tests.keys().any(|key| !self.recorded.has(class, key, 0)) {
            let is_new = !self.recorded.members.contains_key(&class.name) && self.redeclared.contains(&class.name);
            return Some(if is_new { reasons::new() } else { reasons::not_run() });
        }
        let has_foreign_tests = class.left_out.iter().any(|key| self.recorded.invocations_of(key) > 0);
        let is_in_doubt = has_foreign_tests || earlier.is_some_and(|old| old.has_other_filter);
        (is_in_doubt && self.request.mode == Mode::Affected).then(reasons::other_filter)
    }
}
