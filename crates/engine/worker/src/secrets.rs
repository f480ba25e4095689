//! Tells a project's secrets from the literals of its own code.

use std::collections::BTreeSet;

use firsthand_classfile::{ClassFile, Constant};
use firsthand_project::{ClassRoots, Project, Secrets};

use crate::error::Result;

/// The values that the project's test JVM is given, less those that its own code spells out.
pub fn secrets_of(project: &Project) -> Result<Secrets> {
    Ok(Secrets::of(&project.launch).with_literals(literals_of(project)?))
}

/// The string literals and the class names of the application and its tests.
fn literals_of(project: &Project) -> Result<BTreeSet<String>> {
    let roots = ClassRoots::open(&[&project.classes[..], &project.test_classes].concat())?;
    let mut literals = BTreeSet::new();
    // A class that cannot be read only leaves more to be masked.
    for bytes in roots.list()?.iter().filter_map(|entry| entry.read().ok()) {
        let Ok(class) = ClassFile::parse(&bytes) else { continue };
        literals.extend(string_literals(&class).map(str::to_owned));
        literals.insert(class.name().replace('/', "."));
        literals.extend(class.name().rsplit('/').next().map(str::to_owned));
    }
    Ok(literals)
}

/// The string literals in the code of a class.
pub fn string_literals<'c>(class: &'c ClassFile<'_>) -> impl Iterator<Item = &'c str> {
    let strings = class.pool.constants().iter().filter_map(|constant| match constant {
        Constant::String(text) => class.pool.utf8(*text).ok(),
        _ => None,
    });
    // javac joins the literals of a concatenation into one recipe, with these marks for the other operands.
    strings.flat_map(|text| text.split(['\u{1}', '\u{2}']))
}
