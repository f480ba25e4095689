//! Which class the build tool started for each scope. That class is the unit that it can leave out.

use firsthand_classfile::ClassName;
use firsthand_rundata::{Framework, Run, Scope};

/// The segments of a unique id in which the Platform's engines name the class that they were given.
const CLASS_SEGMENTS: [&str; 4] = ["class:", "runner:", "suite:", "spec:"];

/// For each of the run's scopes, the outermost test class around it: a suite, or the class of a `@Nested` one.
/// `is_test_class` gets binary names.
pub fn outermost_classes(run: &Run, is_test_class: impl Fn(&str) -> bool) -> Vec<Option<ClassName>> {
    let mut outermost: Vec<Option<ClassName>> = Vec::with_capacity(run.scopes.len());
    for (scope, _) in &run.scopes {
        let of_parent = run.position(scope.parent).and_then(|parent| outermost.get(parent)).cloned().flatten();
        outermost.push(of_parent.or_else(|| names(scope).find(|name| is_test_class(name)).map(ClassName::from)));
    }
    outermost
}

/// The classes that a scope may come from, outermost first.
fn names(scope: &Scope) -> impl Iterator<Item = &str> {
    let started = match scope.framework {
        // The classes whose `suite` methods made it.
        Framework::JUnit3 => scope.selector.split_whitespace().next_back(),
        Framework::JUnitPlatform => scope.selector.split("]/[").nth(1).and_then(class_in_segment),
        _ => None,
    };
    // JUnit 4 reports an ignored class as a test of that name.
    let ignored = Some(scope.name.as_str()).filter(|_| scope.framework == Framework::JUnit4 && scope.class.is_empty());
    let own = Some(scope.class.as_str()).filter(|_| scope.framework != Framework::None);
    started.into_iter().chain(own).chain(ignored).filter(|name| !name.is_empty())
}

fn class_in_segment(segment: &str) -> Option<&str> {
    CLASS_SEGMENTS.iter().find_map(|kind| segment.strip_prefix(kind)).map(|name| name.trim_end_matches(']'))
}
