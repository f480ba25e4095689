//! Sorts exceptions, after Csallner and Smaragdakis, "JCrasher: an automatic robustness tester for Java" (2004).
//!
//! JCrasher goes by the exception's class and by who threw it. We also know whether a `throw` raised it, and whether
//! the test passed a null.

use firsthand_analysis::binary_name;
use firsthand_classfile::op;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::OBJECT;

use crate::build::is_jdks;
use crate::catalog::Catalog;
use crate::sequence::Step;
use crate::trials::{Crash, Frame};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// It is checked, or in the method's `throws` clause.
    Declared,
    /// Code has tested a precondition.
    Refused,
    /// The test has broken a precondition that no code tests.
    Stumbled,
    LikelyBug,
}

/// A low-level operation fails with these, and well-made code does not let it come to that.
const LOW_LEVEL: [&str; 6] = [
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.StringIndexOutOfBoundsException",
    "java.lang.NegativeArraySizeException",
    "java.lang.ArrayStoreException",
    "java.lang.ClassCastException",
    "java.lang.ArithmeticException",
];
const NULL_POINTER: &str = "java.lang.NullPointerException";

impl Sort {
    /// Whether a regression test may expect it.
    pub fn is_behaviour(self) -> bool {
        matches!(self, Self::Declared | Self::Refused)
    }
}

/// The last of the steps has thrown.
pub fn sort(crash: &Crash, steps: &[Step], catalog: &Catalog<'_>, bytecode: &Bytecode<'_>) -> Sort {
    let class = &*crash.class;
    if class == "java.lang.AssertionError" {
        // An `assert` in the very method that was called mostly stands for a precondition.
        let is_at_door =
            crash.raised_at.as_ref().zip(steps.last()).is_some_and(|(at, step)| at.method == step.call.member.name);
        return if is_at_door || steps.iter().any(Step::passes_null) { Sort::Stumbled } else { Sort::LikelyBug };
    }
    let declares = |it: &firsthand_sequences::Type| {
        catalog.is_subclass(class, it.class()) && catalog.is_subclass(it.class(), "java.lang.RuntimeException")
    };
    if !catalog.is_subclass(class, "java.lang.RuntimeException")
        || steps.last().is_some_and(|it| it.operation.throws.iter().any(declares))
    {
        return Sort::Declared;
    }
    let takes_anything = |step: &Step| {
        step.is_stub()
            || step
                .call
                .member
                .parameters()
                .iter()
                .any(|it| it.trim_end_matches("[]") == OBJECT || it.ends_with(".Comparable"))
    };
    match class {
        _ if is_deliberate(crash, bytecode) => Sort::Refused,
        NULL_POINTER if steps.iter().any(Step::passes_null) => Sort::Stumbled,
        "java.lang.ClassCastException" | "java.lang.ArrayStoreException" if steps.iter().any(takes_anything) => {
            Sort::Stumbled
        }
        _ => Sort::LikelyBug,
    }
}

/// Whether code meant to throw it.
pub fn is_deliberate(crash: &Crash, bytecode: &Bytecode<'_>) -> bool {
    if !LOW_LEVEL.contains(&&*crash.class) && crash.class != NULL_POINTER {
        return true;
    }
    let Some(Frame { class, method, line }) = &crash.raised_at else { return false };
    let Some(file) = bytecode.get(class) else {
        let is_check = ["require", "checkNotNull", "notNull", "checkArgument"].iter().any(|it| method.starts_with(it));
        // It reports a wrong index with this exception where other lists use its superclass.
        return is_check
            || class == "java.util.Arrays$ArrayList"
            || method.ends_with("Exact")
            || (is_jdks(class) && class.starts_with("java.time.") && crash.class != NULL_POINTER);
    };
    let mut bodies = file.methods.iter().filter(|it| it.name() == method).filter_map(|it| file.code(it).ok()?);
    bodies.any(|code| {
        code.insns.iter().zip(code.lines()).any(|(insn, own)| {
            let made =
                insn.constant().filter(|_| insn.op == op::INVOKESPECIAL).and_then(|it| file.pool.member(it).ok());
            own.map_or(0, u32::from) == *line && made.is_some_and(|it| binary_name(it.owner) == crash.class)
        })
    })
}
