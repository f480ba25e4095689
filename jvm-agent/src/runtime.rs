//! The Java side of the agent: defines its classes, and names their methods for the code that calls them.

use std::sync::atomic::{AtomicUsize, Ordering};

use firsthand_classfile::{Constant, Insn, MemberRef, Operand, Pool, Result, op, rename_constants};

use crate::vm::{Env, Lane};

/// The start of the names of all the runtime's classes.
pub const PREFIX: &str = "java/lang/Firsthand";
pub const CALLS: &str = "java/lang/FirsthandCalls";
pub const EVENTS: &str = "java/lang/FirsthandEvents";
const AGENT: &str = "java/lang/FirsthandAgent";
const LANES: &str = "java/lang/FirsthandLanes";
const HITS: &str = "java/lang/FirsthandHits";

macro_rules! compiled {
    ($name:literal) => {
        (
            concat!("java/lang/Firsthand", $name),
            include_bytes!(concat!(env!("OUT_DIR"), "/java/lang/Firsthand", $name, ".class")),
        )
    };
}

/// In the order in which they can be initialised.
const CLASSES: [(&str, &[u8]); 8] = [
    compiled!("Agent"),
    compiled!("Lanes"),
    compiled!("Strand$Inherited"),
    compiled!("Strand"),
    compiled!("Calls$Target"),
    compiled!("Repeats"),
    compiled!("Calls"),
    compiled!("Events"),
];
const HITS_TEMPLATE: (&str, &[u8]) = compiled!("Hits");

#[derive(Debug)]
pub struct Runtime {
    java_8: bool,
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
    pub fn install(env: &Env, java_version: &str) -> std::result::Result<(Self, Lane), NotInstalled> {
        let runtime = Self { java_8: java_version.starts_with("1."), defined_chunks: AtomicUsize::new(0) };
        for (name, bytes) in CLASSES {
            if runtime.define(env, bytes, &[]).is_none() {
                return Err(if name == AGENT && env.find_class(AGENT).is_some() {
                    NotInstalled::Duplicate
                } else {
                    NotInstalled::Failed
                });
            }
        }
        let main = (|| {
            CLASSES.iter().try_for_each(|(name, _)| env.find_class(name).map(drop))?;
            env.lane_from(env.find_class(LANES)?, c"mainLane")
        })();
        main.map(|main| (runtime, main)).ok_or(NotInstalled::Failed)
    }

    /// Makes sure that code may refer to the class of any chunk up to `last`.
    pub fn define_chunks(&self, env: &Env, last: usize) -> Option<()> {
        // No lock: defining a class runs other agents' code, which may load one of the project's and come back here.
        for chunk in self.defined_chunks.load(Ordering::Acquire) + 1..=last {
            let (name, number) = (chunk_class(chunk), chunk.to_string());
            // This fails if another thread was faster.
            self.define(env, HITS_TEMPLATE.1, &[(HITS, &name), ("the chunk's number", &number)]);
            env.scoped(4, |env| env.find_class(&name).map(drop))?;
            self.defined_chunks.fetch_max(chunk, Ordering::Release);
        }
        Some(())
    }

    fn define(&self, env: &Env, bytes: &[u8], renames: &[(&str, &str)]) -> Option<()> {
        let (internals, hints) = if self.java_8 {
            ("sun/misc", "java/lang/invoke")
        } else {
            ("jdk/internal/misc", "jdk/internal/vm/annotation")
        };
        let placeholders = [
            ("java/lang/FirsthandUnsafe", format!("{internals}/Unsafe")),
            ("Ljava/lang/FirsthandUnsafe;", format!("L{internals}/Unsafe;")),
            ("()Ljava/lang/FirsthandUnsafe;", format!("()L{internals}/Unsafe;")),
            ("Ljava/lang/FirsthandInline;", format!("L{hints}/ForceInline;")),
            ("Ljava/lang/FirsthandOutline;", format!("L{hints}/DontInline;")),
        ];
        let renames: Vec<_> =
            placeholders.iter().map(|(from, to)| (*from, to.as_str())).chain(renames.iter().copied()).collect();
        env.scoped(4, |env| env.define_class(None, &rename_constants(bytes, &renames).ok()?).then_some(()))
    }
}

pub fn new_lane(env: &Env) -> Option<Lane> {
    env.scoped(4, |env| env.lane_from(env.find_class(LANES)?, c"newLane"))
}

/// Makes every call site ask again what it reaches.
pub fn forget_calls(env: &Env) {
    env.scoped(4, |env| env.find_class(CALLS).and_then(|class| env.run_static(class, c"forget")));
}

pub fn chunk_class(chunk: usize) -> String {
    format!("{HITS}{chunk}")
}

/// The instruction that calls a method of the runtime.
pub fn invoke(pool: &mut Pool<'_>, owner: &str, name: &str, descriptor: &str) -> Result<Insn> {
    let method = pool.add_member(Constant::Method, MemberRef { owner, name, descriptor })?;
    Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
}
