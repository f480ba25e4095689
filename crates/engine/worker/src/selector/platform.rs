//! The JUnit Platform, whose engines name each test by a unique id such as `[engine:a]/[class:B]/[method:c()]`.

use firsthand_rundata::{Run, Scope};

use super::classes::Feature;
use super::{ALL_TESTS, Placement, Selector, Suites, containers, junit, testng, without_identity_hashes};
use crate::Starter;

const VINTAGE: &str = "[engine:junit-vintage]";
pub const TESTNG: &str = "[engine:testng]";

/// The engines that are known to run any one of their methods by its id.
const SELECTING_ENGINES: [&str; 3] = ["[engine:junit-jupiter]", "[engine:spock]", TESTNG];

/// Their segments for what is made at run time, and is known only by its position.
const NUMBERED: [&str; 6] = [
    "class-template-invocation",
    "test-template-invocation",
    "dynamic-container",
    "dynamic-test",
    "iteration",
    "invocation",
];
const CLASSES: [&str; 5] = ["class", "nested-class", "class-template", "nested-class-template", "spec"];

pub fn place(suites: &Suites, run: &Run, test: &Scope) -> Placement {
    // The Platform encodes a slash that is part of a segment.
    let segments: Vec<_> = test.selector.split('/').collect();
    // An engine for suites holds other engines.
    let engine = segments.iter().rposition(|segment| kind_of(segment) == "engine").unwrap_or(0);
    if engine == 0 && segments[0] == VINTAGE {
        return place_vintage(suites, run, test, segments[segments.len() - 1]);
    }
    let key = without_identity_hashes(&test.selector);
    let classes: Vec<_> = containers(run, test).map(|container| container.class.as_str()).collect();
    let outermost_class = classes.into_iter().rfind(|class| !class.is_empty()).unwrap_or(&test.class);
    let whole_class = |length: usize, class: &str, member: String| Placement {
        selector: Selector {
            entry: outermost_class.to_owned(),
            id: segments[..length].join("/"),
            ..Selector::new(Starter::JUnitPlatform, class, "")
        },
        outermost: outermost_class.to_owned(),
        name: ALL_TESTS.to_owned(),
        key: key.clone(),
        member: Some(member),
    };

    if !SELECTING_ENGINES.contains(&segments[engine]) {
        // Builds select classes, so every engine can. Kotest runs a whole spec even when it is given the id of one test.
        if engine == 0 && !outermost_class.is_empty() {
            return whole_class(1, outermost_class, key.clone());
        }
        let length = segments.len().min(engine + 2);
        let top = scope_with_id(run, test, &segments[..length].join("/"));
        let has_lasting_id = top.id != test.id && top.selector == without_identity_hashes(&top.selector);
        if !has_lasting_id && !outermost_class.is_empty() {
            return whole_class(engine + 1, outermost_class, key.clone());
        }
        return Placement { name: top.name.clone(), ..whole_class(length, &top.class, key.clone()) };
    }

    let numbered = segments.iter().position(|segment| NUMBERED.contains(&kind_of(segment)));
    let fixed = &segments[..numbered.unwrap_or(segments.len())];
    let id = fixed.join("/");
    for length in (engine + 2..=fixed.len()).filter(|length| CLASSES.contains(&kind_of(fixed[length - 1]))) {
        let class = &scope_with_id(run, test, &fixed[..length].join("/")).class;
        let is_one_group = match segments[engine] {
            // The ids of a factory's instances end in their numbers.
            TESTNG => testng::is_one_group(suites, class) || id.contains(")@"),
            _ => {
                let shares_fields = suites.has(class, Feature::OneInstance) && suites.has(class, Feature::LastingField);
                shares_fields || suites.has(class, Feature::DependentTests)
            }
        };
        if is_one_group || length == fixed.len() {
            return whole_class(length, class, without_identity_hashes(&id));
        }
    }
    let method = scope_with_id(run, test, &id);
    Placement {
        name: method.name.clone(),
        outermost: method.class.clone(),
        member: (segments[engine] == TESTNG).then(|| without_identity_hashes(&id)),
        selector: Selector { id, ..Selector::new(Starter::JUnitPlatform, &method.class, &method.method) },
        key,
    }
}

/// Vintage's ids hold the names that JUnit 4 shows, so its tests are selected as JUnit 4's are.
fn place_vintage(suites: &Suites, run: &Run, test: &Scope, last_segment: &str) -> Placement {
    let shown = value_of(last_segment);
    // Where names repeat, an index follows the closing parenthesis.
    let parts = shown.rsplit_once(')').and_then(|(start, _)| start.rsplit_once('('));
    let (name, class) = parts.unwrap_or((&shown, ""));
    let mut placement = junit::place_named(suites, run, test, Starter::JUnitPlatform, class, name);
    placement.selector.id = VINTAGE.to_owned();
    placement
}

/// The container around the test that has this id, or else the test itself.
fn scope_with_id<'r>(run: &'r Run, test: &'r Scope, id: &str) -> &'r Scope {
    containers(run, test).find(|container| container.selector == id).unwrap_or(test)
}

fn kind_of(segment: &str) -> &str {
    segment.trim_start_matches('[').split(':').next().unwrap_or_default()
}

fn value_of(segment: &str) -> String {
    let (_, encoded) = segment.trim_end_matches(']').split_once(':').unwrap_or_default();
    let escapes = [("%5B", "["), ("%5D", "]"), ("%3A", ":"), ("%2F", "/"), ("%2B", "+"), ("%25", "%")];
    escapes.into_iter().fold(encoded.to_owned(), |text, (escape, character)| text.replace(escape, character))
}
