//! The JDK's clocks and sources of random numbers. Five runs within a minute do not show that a test depends on today's date.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, MethodDescriptor};

/// Whether a method of this class, name and number of parameters gives another answer at another time.
pub fn is_nondeterministic(class: &str, name: &str, arity: usize) -> bool {
    match class {
        "java.lang.System" => matches!(name, "currentTimeMillis" | "nanoTime"),
        "java.lang.Math" | "java.lang.StrictMath" => name == "random",
        "java.util.UUID" => name == "randomUUID",
        "java.util.Calendar" => name == "getInstance",
        "java.util.Collections" => name == "shuffle" && arity == 1,
        "java.util.Date" | "java.util.GregorianCalendar" | "java.util.Random" | "java.util.SplittableRandom" => {
            name == "<init>" && arity == 0
        }
        "java.time.Clock" => name.starts_with("system"),
        "java.security.SecureRandom"
        | "java.util.concurrent.ThreadLocalRandom"
        | "java.util.random.RandomGenerator" => true,
        _ => class.starts_with("java.time.") && name == "now",
    }
}

/// Whether an application's method calls one of those itself.
pub fn calls_nondeterministic(class: &ClassFile<'_>, name: &str, descriptor: &str) -> bool {
    let method = class.methods.iter().find(|method| method.name() == name && method.descriptor() == descriptor);
    let Some(code) = method.and_then(|method| class.code(method).ok().flatten()) else { return false };
    let calls = code.insns.iter().filter(|insn| insn.is_invoke());
    let mut callees = calls.filter_map(|call| class.pool.member(call.constant()?).ok());
    callees.any(|callee| {
        let arity = MethodDescriptor::parse(callee.descriptor).map_or(0, |parsed| parsed.parameters.len());
        callee.owner.starts_with("java/") && is_nondeterministic(&binary_name(callee.owner), callee.name, arity)
    })
}
