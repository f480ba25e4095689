//! The classes in which an engine or a runner that we do not know may find tests.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use firsthand_changes::reachable;
use firsthand_classfile::{ClassFile, access};
use firsthand_worker::discover::supertypes_and_annotations;

use crate::class_files::StoredClass;
use crate::libraries::ClassPath;

const ENGINE_SERVICE: &str = "org.junit.platform.engine.TestEngine";
/// Their tests are known from class files, or have no class.
const KNOWN_ENGINES: [&str; 4] = ["org.junit.", "org.spockframework.", "io.kotest.", "io.cucumber."];
/// They hand a class to an engine or a runner, also from a library's supertype or annotation.
const MARKS: [&str; 2] = ["org/junit/platform/commons/annotation/Testable", "org/junit/runner/RunWith"];
/// Compilers give these to any class.
const OF_LANGUAGES: [&str; 4] = ["kotlin/", "scala/", "groovy/", "org/jetbrains/annotations/"];
const NAME_ENDINGS: [&str; 8] = ["Test", "Tests", "TestCase", "IT", "ITCase", "Spec", "Specification", "Suite"];

/// The internal names of those among `classes`. `find` gives any class file of the project or its libraries.
pub fn possible_tests<'c>(
    classes: &[&'c StoredClass],
    class_path: &ClassPath,
    find: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Vec<&'c str> {
    if classes.is_empty() {
        return Vec::new();
    }
    let is_known = |engine: &String| KNOWN_ENGINES.iter().any(|start| engine.starts_with(start));
    let has_unknown_engine = !class_path.providers_of(ENGINE_SERVICE).iter().all(is_known);
    let is_of_library =
        |name: &str| class_path.has_class(name) && !OF_LANGUAGES.iter().any(|start| name.starts_with(start));
    let references = references_from(classes, find);

    let may_have_tests = |name: &&str| {
        let reached = reachable([*name], |class| references.get(class).into_iter().flatten().map(String::as_str));
        let is_marked = reached.iter().any(|class| MARKS.contains(class));
        is_marked || has_unknown_engine && (is_named_as_test(name) || reached.into_iter().any(is_of_library))
    };
    let concrete = classes.iter().filter(|class| is_concrete(&class.bytes));
    concrete.map(|class| class.internal_name()).filter(may_have_tests).collect()
}

/// For these classes and all that they lead to: the supertypes, and the annotations of the class and its members.
fn references_from(
    classes: &[&StoredClass],
    find: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> HashMap<String, BTreeSet<String>> {
    let mut references = HashMap::<String, _>::new();
    let mut pending: Vec<String> = classes.iter().map(|class| class.internal_name().to_owned()).collect();
    while let Some(name) = pending.pop() {
        if let Entry::Vacant(unread) = references.entry(name) {
            let referenced = BTreeSet::from_iter(supertypes_and_annotations(&find(unread.key()).unwrap_or_default()));
            pending.extend(referenced.iter().cloned());
            unread.insert(referenced);
        }
    }
    references
}

fn is_concrete(bytes: &[u8]) -> bool {
    let is_abstract = |class: &ClassFile<'_>| class.is(access::ABSTRACT | access::INTERFACE);
    ClassFile::parse(bytes).is_ok_and(|class| !is_abstract(&class) && class.enclosing_method().is_none())
}

fn is_named_as_test(internal_name: &str) -> bool {
    let name = internal_name.rsplit('/').next().unwrap_or_default();
    name.starts_with("Test") || NAME_ENDINGS.iter().any(|end| name.ends_with(end))
}
