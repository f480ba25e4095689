//! The JUnit Platform, whose engines name each test by a unique id such as `[engine:a]/[class:B]/[method:c()]`.

use firsthand_rundata::{Run, Scope};

use super::classes::{Feature, Suites};
use super::model::{Selector, Starter};
use super::placement::{ALL_TESTS, Placement, TESTNG_ENGINE, containers, without_identity_hashes};
use super::{junit, testng};

const VINTAGE: &str = "[engine:junit-vintage]";

/// The engines that are known to run any one of their methods by its id.
const SELECTING_ENGINES: [&str; 3] = ["[engine:junit-jupiter]", "[engine:spock]", TESTNG_ENGINE];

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
    let classes: Vec<_> = containers(run, test).map(|container| container.class.as_str()).collect();
    let outermost_class = classes.into_iter().rfind(|class| !class.is_empty()).unwrap_or(&test.class);
    let test = PlatformTest { run, scope: test, segments: &segments, engine, outermost_class };
    if SELECTING_ENGINES.contains(&segments[engine]) { test.place_by_id(suites) } else { test.place_by_container() }
}

struct PlatformTest<'t> {
    run: &'t Run,
    scope: &'t Scope,
    /// Of its unique id.
    segments: &'t [&'t str],
    /// The position among them of the engine that runs it.
    engine: usize,
    /// Empty if it is in no class.
    outermost_class: &'t str,
}

impl PlatformTest<'_> {
    /// For an engine that can run any one method.
    fn place_by_id(&self, suites: &Suites) -> Placement {
        let Self { segments, engine, .. } = *self;
        let first_numbered = segments.iter().position(|segment| NUMBERED.contains(&kind_of(segment)));
        let method_length = first_numbered.unwrap_or(segments.len());
        let id = segments[..method_length].join("/");
        let is_testng = segments[engine] == TESTNG_ENGINE;
        for length in (engine + 2..=method_length).filter(|length| CLASSES.contains(&kind_of(segments[length - 1]))) {
            let class = &self.scope_at(length).class;
            let is_one_group = if is_testng {
                // The ids of a factory's instances end in their numbers.
                testng::is_one_group(suites, class) || id.contains(")@")
            } else {
                let shares_fields = suites.has(class, Feature::OneInstance) && suites.has(class, Feature::LastingField);
                shares_fields || suites.has(class, Feature::DependentTests)
            };
            if is_one_group || length == method_length {
                return self.in_whole_container(length, class, without_identity_hashes(&id));
            }
        }
        let method = self.scope_at(method_length);
        Placement {
            name: method.name.clone(),
            outermost: method.class.clone(),
            member: is_testng.then(|| without_identity_hashes(&id)),
            selector: Selector { id, ..Selector::new(Starter::JUnitPlatform, &method.class, &method.method) },
            key: self.key(),
        }
    }

    /// Builds select classes, so every engine can. Kotest runs a whole spec even when it is given the id of one test.
    fn place_by_container(&self) -> Placement {
        let has_class = !self.outermost_class.is_empty();
        let length = self.segments.len().min(self.engine + 2);
        let top = self.scope_at(length);
        let has_lasting_id = top.id != self.scope.id && top.selector == without_identity_hashes(&top.selector);
        if has_class && (self.engine == 0 || !has_lasting_id) {
            return self.in_whole_container(self.engine + 1, self.outermost_class, self.key());
        }
        Placement { name: top.name.clone(), ..self.in_whole_container(length, &top.class, self.key()) }
    }

    /// The container's id is the first `length` segments.
    fn in_whole_container(&self, length: usize, class: &str, member: String) -> Placement {
        Placement {
            selector: Selector {
                entry: self.outermost_class.into(),
                id: self.segments[..length].join("/"),
                ..Selector::new(Starter::JUnitPlatform, class, "")
            },
            outermost: self.outermost_class.into(),
            name: ALL_TESTS.to_owned(),
            key: self.key(),
            member: Some(member),
        }
    }

    /// The container whose id is the first `length` segments, or else the test itself.
    fn scope_at(&self, length: usize) -> &Scope {
        let id = self.segments[..length].join("/");
        containers(self.run, self.scope).find(|container| container.selector == id).unwrap_or(self.scope)
    }

    fn key(&self) -> String {
        without_identity_hashes(&self.scope.selector)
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

fn kind_of(segment: &str) -> &str {
    segment.trim_start_matches('[').split(':').next().unwrap_or_default()
}

fn value_of(segment: &str) -> String {
    let (_, encoded) = segment.trim_end_matches(']').split_once(':').unwrap_or_default();
    let escapes = [("%5B", "["), ("%5D", "]"), ("%3A", ":"), ("%2F", "/"), ("%2B", "+"), ("%25", "%")];
    escapes.into_iter().fold(encoded.to_owned(), |text, (escape, character)| text.replace(escape, character))
}
