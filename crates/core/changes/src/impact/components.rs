//! Whether a change adds something to what Spring or Quarkus finds by scanning, or takes something from it.

use crate::compare::{Comparison, Declaration, KOTLIN_METADATA};
use crate::program::{ClassId, Program};
use crate::synthetic::is_numbered_class;
use crate::{Cause, libraries, test_classes};

/// Annotations that no scan looks for.
const INERT: [&str; 5] =
    ["Ljava/lang/", "Lkotlin/", "Llombok/", "Lcom/fasterxml/jackson/annotation/", "Lorg/jspecify/"];

/// A component that appears, goes, or has other annotations or supertypes. Any other change in one is noticed by the
/// contexts that have it.
pub fn changed(comparison: &Comparison<'_>) -> Option<Cause> {
    let Comparison { old, new, .. } = comparison;
    if let Some(added) = comparison.added.iter().find(|class| may_be_found(new, **class)) {
        return Some(Cause::ClassAdded(new[*added].binary_name()));
    }
    old.classes().find_map(|class| {
        let Some(new_class) = comparison.new_class(class) else {
            return may_be_found(old, class).then(|| Cause::ClassRemoved(old[class].binary_name()));
        };
        let declaration = comparison.difference(class)?.declaration;
        let has_changed = match (may_be_found(old, class), may_be_found(new, new_class)) {
            (true, true) => declaration >= Declaration::Annotations,
            (was, is) => was != is,
        };
        has_changed.then(|| Cause::Class(old[class].binary_name()))
    })
}

fn may_be_found(program: &Program<'_>, class: ClassId) -> bool {
    if is_numbered_class(program[class].name()) || test_classes::has_tests(program, class) {
        return false;
    }
    let is_telling =
        |annotation: &&str| *annotation != KOTLIN_METADATA && !INERT.iter().any(|inert| annotation.starts_with(inert));
    let is_annotated = |class: &ClassId| {
        program[*class].file.attribute("RuntimeVisibleAnnotations").is_some()
            && program[*class].annotations().iter().any(is_telling)
    };
    // CDI also takes a class for its producers and observers.
    let is_of_cdi = |annotation: &&str| annotation.contains("/enterprise/") || annotation.starts_with("Lio/quarkus/");
    let has_cdi_method = program[class].methods().any(|method| program.annotations_of(method).iter().any(is_of_cdi));
    // Such as a Spring Data repository or a Flyway migration.
    let extends_library = program.library_supertypes(class).any(|name| !libraries::is_harmless(name));
    let is_only_for_its_test =
        |annotation: &&str| annotation.ends_with("/TestConfiguration;") || annotation.ends_with("/TestComponent;");
    if program[class].annotations().iter().any(is_only_for_its_test) && test_classes::is_in_test_class(program, class) {
        return false;
    }
    program[class].supertypes.iter().any(is_annotated) || has_cdi_method || extends_library
}
