//! The Java side of the agent: defines its classes, and names their methods for the code that calls them.

use std::sync::atomic::{AtomicUsize, Ordering};

use firsthand_classfile::{Constant, Insn, MemberRef, Operand, Pool, Result, op, rename_constants};
use jni::objects::JClassLoader;
use jni::strings::JNIStr;
use jni::{jni_sig, jni_str};

use crate::vm::{Env, ProbeBuffer};

/// The start of the names of all the runtime's classes.
pub const PREFIX: &str = "java/lang/Firsthand";
pub const CALLS: &str = "java/lang/FirsthandCalls";
pub const EVENTS: &str = "java/lang/FirsthandEvents";
pub const REQUESTS: &str = "java/lang/FirsthandRequests";
pub const FOOTPRINT: &str = "java/lang/FirsthandFootprint";
const AGENT: &str = "java/lang/FirsthandAgent";
const BUFFERS: &str = "java/lang/FirsthandBuffers";

struct CompiledClass {
    name: &'static str,
    bytes: &'static [u8],
}

macro_rules! compiled {
    ($name:literal) => {
        CompiledClass {
            name: concat!("java/lang/Firsthand", $name),
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/java/lang/Firsthand", $name, ".class")),
        }
    };
}

/// In the order in which they can be initialised.
const CLASSES: &[CompiledClass] = &[
    compiled!("Agent"),
    compiled!("Buffers"),
    compiled!("ThreadState$Inherited"),
    compiled!("ThreadState"),
    compiled!("Calls$Target"),
    compiled!("Repeats"),
    compiled!("Calls"),
    compiled!("Requests"),
    compiled!("Events"),
    compiled!("Footprint$Answer"),
    compiled!("Footprint"),
];
const HITS_TEMPLATE: CompiledClass = compiled!("Hits");

#[derive(Debug)]
pub struct Runtime {
    pub main_buffer: ProbeBuffer,
    is_java_8: bool,
    /// The last chunk whose class exists.
    defined_chunks: AtomicUsize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NotInstalled {
    /// Another copy of the agent is recording in this JVM.
    Duplicate,
    Failed,
}

impl Runtime {
    /// Defines and initialises every class now: doing so later could meet a full stack or heap, and fail for good.
    pub fn install(env: &mut Env, java_version: &str) -> std::result::Result<Self, NotInstalled> {
        env.preload_jni_classes().ok_or(NotInstalled::Failed)?;
        let is_java_8 = java_version.starts_with("1.");
        for class in CLASSES {
            if !define(env, class.bytes, is_java_8, &[]) {
                let is_duplicate = class.name == AGENT && env.find_class(AGENT).is_some();
                return Err(if is_duplicate { NotInstalled::Duplicate } else { NotInstalled::Failed });
            }
        }
        for class in CLASSES {
            env.find_class(class.name).ok_or(NotInstalled::Failed)?;
        }
        call_void(env, CALLS, jni_str!("warmUp"));
        let main_buffer = buffer_from(env, jni_str!("mainBuffer")).ok_or(NotInstalled::Failed)?;
        Ok(Self { main_buffer, is_java_8, defined_chunks: AtomicUsize::new(0) })
    }

    /// Makes sure that code may refer to the class of any chunk up to `last`.
    pub fn define_chunks(&self, env: &mut Env, last: usize) -> Option<()> {
        // No lock: defining a class runs other agents' code, which may load one of the project's and come back here.
        for chunk in self.defined_chunks.load(Ordering::Acquire) + 1..=last {
            let name = chunk_class(chunk);
            let number = chunk.to_string();
            let renames = [(HITS_TEMPLATE.name, name.as_str()), ("the chunk's number", number.as_str())];
            // This fails if another thread was faster.
            define(env, HITS_TEMPLATE.bytes, self.is_java_8, &renames);
            env.with_local_frame(4, |env| env.find_class(&name).map(drop)).flatten()?;
            self.defined_chunks.fetch_max(chunk, Ordering::Release);
            call_void(env, &name, jni_str!("warmUp"));
        }
        Some(())
    }
}

/// Defines a class in the boot loader, with the JDK's internal classes in place of those that stand for them.
fn define(env: &mut Env, bytes: &[u8], is_java_8: bool, renames: &[(&str, &str)]) -> bool {
    let internals = if is_java_8 { "sun/misc" } else { "jdk/internal/misc" };
    let hints = if is_java_8 { "java/lang/invoke" } else { "jdk/internal/vm/annotation" };
    let placeholders = [
        ("java/lang/FirsthandUnsafe", format!("{internals}/Unsafe")),
        ("Ljava/lang/FirsthandUnsafe;", format!("L{internals}/Unsafe;")),
        ("()Ljava/lang/FirsthandUnsafe;", format!("()L{internals}/Unsafe;")),
        ("Ljava/lang/FirsthandForceInline;", format!("L{hints}/ForceInline;")),
        ("Ljava/lang/FirsthandDontInline;", format!("L{hints}/DontInline;")),
    ];
    let mut all_renames: Vec<_> = placeholders.iter().map(|(from, to)| (*from, to.as_str())).collect();
    all_renames.extend_from_slice(renames);
    let boot_loader = JClassLoader::default();
    rename_constants(bytes, &all_renames).is_ok_and(|renamed| env.define_class(&boot_loader, &renamed))
}

pub fn new_buffer(env: &mut Env) -> Option<ProbeBuffer> {
    buffer_from(env, jni_str!("newBuffer"))
}

fn buffer_from(env: &mut Env, method: &JNIStr) -> Option<ProbeBuffer> {
    env.with_local_frame(4, |env| {
        let class = env.find_class(BUFFERS)?;
        env.buffer_from(&class, method)
    })?
}

/// Makes every call site ask again what it reaches.
pub fn forget_calls(env: &mut Env) {
    call_void(env, CALLS, jni_str!("forget"));
}

fn call_void(env: &mut Env, class: &str, method: &JNIStr) {
    env.with_local_frame(4, |env| {
        if let Some(class) = env.find_class(class) {
            env.call_static(&class, method, jni_sig!("()V"));
        }
    });
}

pub fn chunk_class(chunk: usize) -> String {
    format!("{}{chunk}", HITS_TEMPLATE.name)
}

/// The instruction that calls a method of the runtime.
pub fn invoke(pool: &mut Pool<'_>, owner: &str, name: &str, descriptor: &str) -> Result<Insn> {
    let method = pool.add_member(Constant::Method, MemberRef { owner, name, descriptor })?;
    Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
}

#[cfg(test)]
mod tests {
    use firsthand_classfile::ClassFile;

    use super::*;

    /// HotSpot's `C1MaxInlineSize` and `FreqInlineSize`, in bytes of code.
    const C1_INLINES_UP_TO: u32 = 35;
    const C2_INLINES_UP_TO: u32 = 325;

    #[test]
    fn what_hot_code_calls_is_too_long_for_c1_to_inline_but_not_for_c2() {
        let mut lengths = Vec::new();
        for compiled in [HITS_TEMPLATE, compiled!("Calls")] {
            let class = ClassFile::parse(compiled.bytes).unwrap();
            for method in class.methods.iter().filter(|method| ["enter", "mark", "call"].contains(&method.name())) {
                // JVMS 4.7.3: the length follows `max_stack` and `max_locals`.
                let length = method.attribute("Code").unwrap()[4..8].try_into().unwrap();
                lengths.push(u32::from_be_bytes(length));
            }
        }
        assert_eq!(lengths.len(), 5);
        assert!(lengths.iter().all(|length| (C1_INLINES_UP_TO + 1..=C2_INLINES_UP_TO).contains(length)), "{lengths:?}");
    }
}
