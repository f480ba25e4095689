//! What a class file says about tests in it.

use firsthand_classfile::{ClassName, access};

use crate::Classes;
use crate::program::{ClassId, MethodId, Program, top_level};

/// The ends of the annotations that mark a test, a suite or a runner.
const MARKS: [&str; 9] =
    ["Test;", "TestFactory;", "TestTemplate;", "Theory;", "Property;", "RunWith;", "Suite;", "Factory;", "Nested;"];

/// Libraries' classes whose subclasses have tests with no annotation.
const BASES: [&str; 3] = ["junit/framework/TestCase", "spock/lang/Specification", "io/kotest/"];

/// The classes that a build tool may start, sorted.
pub fn test_classes(classes: &Classes<'_>) -> Vec<ClassName> {
    let program = Program::new(&Classes { application: Vec::new(), tests: classes.tests.clone() });
    let started = program.classes().filter(|class| may_be_started(&program, *class));
    let mut names: Vec<_> = started.map(|class| program[class].binary_name()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether a build tool may start it.
pub fn may_be_started(program: &Program<'_>, class: ClassId) -> bool {
    let file = &program[class].file;
    let rows = file.inner_classes().unwrap_or_default();
    let is_inner =
        rows.iter().any(|row| row.name == file.name() && (row.outer.is_none() || row.access & access::STATIC == 0));
    let nested = rows.iter().filter(|row| row.outer == Some(file.name()) && row.access & access::STATIC == 0);
    let mut with_nested = nested.filter_map(|row| program.find(row.name)).chain([class]);
    program[class].is_test_code
        && !is_inner
        && !file.is(access::ABSTRACT | access::INTERFACE)
        && with_nested.any(|class| has_tests(program, class))
}

/// Whether it, or the top-level class that it is in, has or inherits tests.
pub fn is_in_test_class(program: &Program<'_>, class: ClassId) -> bool {
    let top = program.find(top_level(program[class].name()));
    program[class].is_test_code && top.into_iter().chain([class]).any(|class| has_tests(program, class))
}

pub fn has_tests(program: &Program<'_>, class: ClassId) -> bool {
    let declares_tests = |class: &ClassId| {
        let is_marked = program[*class].annotations().iter().any(|annotation| marks_test(program, annotation));
        is_marked || program[*class].methods().any(|method| is_test(program, method))
    };
    program.library_supertypes(class).any(|name| BASES.iter().any(|base| name.starts_with(base)))
        || program[class].supertypes.iter().any(declares_tests)
}

fn is_test(program: &Program<'_>, method: MethodId) -> bool {
    let is_suite = program[method].name() == "suite" && program[method].is(access::STATIC);
    is_suite || program.annotations_of(method).iter().any(|annotation| marks_test(program, annotation))
}

/// The project's own annotations may be composed of those of a framework.
fn marks_test(program: &Program<'_>, annotation: &str) -> bool {
    let is_mark = |annotation: &str| MARKS.iter().any(|mark| annotation.ends_with(mark));
    is_mark(annotation) || program.classes_in(annotation).any(|own| program[own].annotations().into_iter().any(is_mark))
}
