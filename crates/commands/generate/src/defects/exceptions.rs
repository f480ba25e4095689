//! Classifies exceptions, after Csallner and Smaragdakis, "JCrasher: an automatic robustness tester for Java" (2004).
//!
//! JCrasher goes by the exception's class and by who threw it. We also know whether a `throw` raised it, and whether
//! the test passed a null.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, op};
use firsthand_sequences::referenced_member;
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::OBJECT;

use crate::cluster::TestCluster;
use crate::execution::{Crash, Frame};
use crate::sequence::{self, Statement};

const NULL_POINTER: &str = "java.lang.NullPointerException";
const RUNTIME_EXCEPTION: &str = "java.lang.RuntimeException";
/// A low-level operation fails with these, and well-made code does not let it come to that.
const LOW_LEVEL: [&str; 7] = [
    NULL_POINTER,
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.StringIndexOutOfBoundsException",
    "java.lang.NegativeArraySizeException",
    "java.lang.ArrayStoreException",
    "java.lang.ClassCastException",
    "java.lang.ArithmeticException",
];
/// How the names of libraries' methods start that are there to check a precondition.
const CHECK_PREFIXES: [&str; 4] = ["require", "checkNotNull", "notNull", "checkArgument"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExceptionKind {
    /// It is checked, or in the method's `throws` clause.
    Declared,
    /// Code has tested a precondition.
    CheckedPrecondition,
    /// The test has broken a precondition that no code tests.
    UncheckedPrecondition,
    LikelyBug,
}

impl ExceptionKind {
    /// Whether a regression test may expect it.
    pub fn may_be_expected(self) -> bool {
        matches!(self, Self::Declared | Self::CheckedPrecondition)
    }
}

/// For what the last statement has thrown.
pub fn classify(
    crash: &Crash,
    sequence: &[Statement],
    cluster: &TestCluster<'_>,
    bytecode: &Bytecode<'_>,
) -> ExceptionKind {
    let exception = crash.exception.as_str();
    let is_fault_of_test = match exception {
        // An `assert` in the very method that was called mostly stands for a precondition.
        "java.lang.AssertionError" => is_raised_by_last_call(crash, sequence) || sequence::passes_null(sequence),
        _ if is_declared(exception, sequence, cluster) => return ExceptionKind::Declared,
        _ if is_deliberate(crash, bytecode) => return ExceptionKind::CheckedPrecondition,
        NULL_POINTER => sequence::passes_null(sequence),
        "java.lang.ClassCastException" | "java.lang.ArrayStoreException" => sequence.iter().any(may_pass_wrong_class),
        _ => false,
    };
    if is_fault_of_test { ExceptionKind::UncheckedPrecondition } else { ExceptionKind::LikelyBug }
}

fn is_raised_by_last_call(crash: &Crash, sequence: &[Statement]) -> bool {
    match (&crash.raised_at, sequence.last()) {
        (Some(frame), Some(last)) => frame.method == last.call.member.name,
        _ => false,
    }
}

/// A plain `throws Exception` declares no runtime exception.
fn is_declared(exception: &str, sequence: &[Statement], cluster: &TestCluster<'_>) -> bool {
    if !cluster.is_subclass(exception, RUNTIME_EXCEPTION) {
        return true;
    }
    let Some(last) = sequence.last() else { return false };
    last.operation.throws.iter().any(|declared| {
        cluster.is_subclass(exception, declared.class()) && cluster.is_subclass(declared.class(), RUNTIME_EXCEPTION)
    })
}

fn may_pass_wrong_class(statement: &Statement) -> bool {
    let takes_anything = |ty: &String| ty.trim_end_matches("[]") == OBJECT || ty.ends_with(".Comparable");
    statement.is_stub() || statement.call.member.parameters().iter().any(takes_anything)
}

/// Whether code meant to throw it.
pub fn is_deliberate(crash: &Crash, bytecode: &Bytecode<'_>) -> bool {
    if !LOW_LEVEL.contains(&crash.exception.as_str()) {
        return true;
    }
    let Some(frame) = &crash.raised_at else { return false };
    match bytecode.get(&frame.class) {
        Some(class) => creates_exception(class, frame, &crash.exception),
        None => is_library_check(frame, &crash.exception),
    }
}

/// Whether the frame's line has a `new` of the exception.
fn creates_exception(class: &ClassFile<'_>, frame: &Frame, exception: &str) -> bool {
    for method in class.methods.iter().filter(|method| method.name() == frame.method) {
        let Ok(Some(code)) = class.code(method) else { continue };
        for (insn, line) in code.insns.iter().zip(code.lines()) {
            if insn.op == op::INVOKESPECIAL
                && line.map_or(0, u32::from) == frame.line
                && referenced_member(&class.pool, insn).is_some_and(|callee| binary_name(callee.owner) == exception)
            {
                return true;
            }
        }
    }
    false
}

fn is_library_check(frame: &Frame, exception: &str) -> bool {
    CHECK_PREFIXES.iter().any(|prefix| frame.method.starts_with(prefix))
        || frame.method.ends_with("Exact")
        // It reports a wrong index with a low-level exception, where other lists use its superclass.
        || frame.class == "java.util.Arrays$ArrayList"
        || (frame.class.starts_with("java.time.") && exception != NULL_POINTER)
}
