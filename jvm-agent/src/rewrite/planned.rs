//! Where the probes that were planned for a class file go in the class that the JVM is loading.

use firsthand_classfile::{ClassFile, Code, Member};
use firsthand_probes::{MethodPlan, Position};

/// The method that JaCoCo adds to each class.
pub const JACOCO_INIT: &str = "$jacocoInit";

/// A method of the loaded class.
#[derive(Debug)]
pub struct PlannedMethod {
    /// Its position in the class.
    pub method: usize,
    pub code: Code,
    /// Empty if the plan does not fit this code.
    pub probes: Vec<PlannedProbe>,
}

#[derive(Debug, Clone, Copy)]
pub struct PlannedProbe {
    /// Its number in the class's plan.
    pub number: usize,
    pub position: Position,
}

/// The probes as they go into the unchanged method.
pub fn probes_of(plan: &MethodPlan) -> impl Iterator<Item = PlannedProbe> {
    plan.probes().map(|(number, position)| PlannedProbe { number, position })
}

pub fn is_instrumented_by_jacoco(class: &ClassFile<'_>) -> bool {
    class.methods.iter().any(|method| method.name() == JACOCO_INIT)
}

pub fn is_same_method(original: &Member<'_>, loaded: &Member<'_>) -> bool {
    original.name() == loaded.name() && original.descriptor() == loaded.descriptor()
}
