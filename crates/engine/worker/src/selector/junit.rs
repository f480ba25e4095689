//! JUnit 3 and 4, which reach a test through a suite class and know it by its name.

use firsthand_rundata::{Framework, Run, Scope};

use super::classes::{Feature, Suites};
use super::model::{Selector, Starter};
use super::placement::{ALL_TESTS, Placement, containers, key_of};

pub fn place(suites: &Suites, run: &Run, test: &Scope, starter: Starter) -> Placement {
    // Where secrets are masked in the name that is shown, the selector has the name as JUnit gave it.
    let name = if test.selector.is_empty() { &test.name } else { &test.selector };
    place_named(suites, run, test, starter, &test.class, name)
}

/// `class` and `name` are the parts of JUnit's `name(class)`.
pub fn place_named(suites: &Suites, run: &Run, test: &Scope, starter: Starter, class: &str, name: &str) -> Placement {
    // Parameterized runners append `[0]` or `(1, 2)` to the method's name.
    let method = name.split(['[', '(']).next().unwrap_or_default().trim_end();
    let looks_like_method =
        !method.is_empty() && method.chars().all(|part| part.is_alphanumeric() || "_$".contains(part));
    // Any other name was made up at run time, and may be another in the next run.
    let is_method = suites.declares(class, method).unwrap_or(looks_like_method);
    let is_whole_class = !is_method || suites.has(class, Feature::DependentTests);

    let entries: Vec<_> = containers(run, test).flat_map(|container| entries_of(suites, container)).collect();
    let with_set_up = entries.iter().skip(1).rfind(|entry| suites.has_suite_set_up(entry));
    let entry = with_set_up.or(entries.first()).copied().unwrap_or(class);
    let selector = Selector {
        entry: entry.into(),
        has_plain_suite: suites.has_plain_suite(entry),
        ..Selector::new(starter, class, if is_whole_class { "" } else { method })
    };
    Placement {
        selector,
        outermost: entries.last().copied().unwrap_or(class).into(),
        name: if is_whole_class { ALL_TESTS } else { method }.to_owned(),
        key: key_of(class, name),
        member: (is_whole_class && is_method).then(|| key_of(class, method)),
    }
}

/// The test classes from which JUnit builds the container, from the inside out.
fn entries_of<'r>(suites: &Suites, container: &'r Scope) -> Vec<&'r str> {
    let mut entries = Vec::new();
    if container.framework == Framework::JUnit3 {
        // The classes whose `suite` methods made it.
        entries.extend(container.selector.split_whitespace());
    }
    // Given a class that has a `suite` method, JUnit calls that, which the build may not have done.
    if entries.is_empty() || !suites.has_suite_method(&container.class) {
        entries.insert(0, &container.class);
    }
    entries.retain(|entry| suites.contains(entry));
    entries
}
