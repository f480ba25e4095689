//! The instructions that stand for something in the source.

use firsthand_classfile::ClassFile;
use firsthand_probes::{ClassPlan, MethodPlan};

use crate::filters::{self, Class, Method};

/// For each of [`ClassPlan::methods`], its instructions that no compiler made up, each together with its copies.
pub fn written_instructions(class: &ClassFile<'_>, plan: &ClassPlan) -> Vec<Vec<Vec<usize>>> {
    // Only switches depend on other classes, and a switch that loses a branch is still written.
    let enum_sizes = crate::EnumSizes::new();
    let class = Class::new(class, plan, &enum_sizes);
    let of_method = |method: &MethodPlan| {
        let Some(output) = filters::run(&Method::new(&class, method)) else { return Vec::new() };
        let own = output.counted().filter(|at| output.replacement(*at).is_none());
        own.map(|at| output.copies(at).collect()).collect()
    };
    plan.methods.iter().map(of_method).collect()
}
