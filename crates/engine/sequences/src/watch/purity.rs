//! Proves that calling a method changes nothing, and ends.
//!
//! The proof is narrow on purpose: no store outside local variables, no lock, no loop, no recursion, and no call whose
//! target is in doubt. What it refuses is called on copies instead.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Code, Insn, MemberRef, access, op};
use firsthand_testwriter::read::Bytecode;

use crate::class_chain;

const MAX_DEPTH: usize = 6;
const PLAIN_COLLECTIONS: [&str; 9] = [
    "ArrayList",
    "LinkedList",
    "ArrayDeque",
    "HashMap",
    "LinkedHashMap",
    "TreeMap",
    "HashSet",
    "LinkedHashSet",
    "PriorityQueue",
];

/// For a receiver of exactly this class.
pub fn is_pure(bytecode: &Bytecode<'_>, class: &str, name: &str, descriptor: &str) -> bool {
    Proof { lineage: class_chain(bytecode, class).collect() }.method(0, name, descriptor, 0)
}

struct Proof<'a> {
    lineage: Vec<&'a ClassFile<'a>>,
}

impl Proof<'_> {
    /// The method is looked for from that position of the lineage on.
    fn method(&self, from: usize, name: &str, descriptor: &str, depth: usize) -> bool {
        let declared = self.lineage.iter().skip(from).find_map(|class| {
            Some((*class, class.methods.iter().find(|it| (it.name(), it.descriptor()) == (name, descriptor))?))
        });
        let Some((class, method)) = declared.filter(|it| depth < MAX_DEPTH && !it.1.is(access::SYNCHRONIZED)) else {
            return false;
        };
        let Ok(Some(code)) = class.code(method) else { return false };
        let has_this = !method.is(access::STATIC) && !code.insns.iter().any(|it| is_local(it, op::ASTORE, 0));
        code.handlers.is_empty() && (0..code.insns.len()).all(|at| self.instruction(class, &code, at, has_this, depth))
    }

    fn instruction(&self, class: &ClassFile<'_>, code: &Code, at: usize, has_this: bool, depth: usize) -> bool {
        let insn = &code.insns[at];
        let member = || class.pool.member(insn.constant()?).ok();
        let is_exception = |name: &str| name.starts_with("java/") && name.ends_with("Exception");
        match insn.op {
            op::PUTFIELD | op::PUTSTATIC | op::IASTORE..=op::SASTORE | op::MONITORENTER | op::INVOKEDYNAMIC => false,
            // Another class might not be initialised yet.
            op::GETSTATIC => member().is_some_and(|field| self.position(field.owner).is_some()),
            op::NEW => insn.constant().and_then(|it| class.pool.class_name(it).ok()).is_some_and(is_exception),
            _ if insn.is_invoke() => member().is_some_and(|callee| {
                let this_is = |back: usize| {
                    has_this && is_straight(code, at, back) && is_local(&code.insns[at - back], op::ALOAD, 0)
                };
                let has_no_arguments = callee.descriptor.starts_with("()");
                match (insn.op, self.position(callee.owner)) {
                    (op::INVOKESPECIAL, None) => {
                        is_exception(callee.owner) && ["()V", "(Ljava/lang/String;)V"].contains(&callee.descriptor)
                    }
                    (op::INVOKESTATIC, None) => {
                        callee.owner == "java/lang/Math" && ["min", "max", "abs"].contains(&callee.name)
                    }
                    (op::INVOKESTATIC, Some(from)) => self.method(from, callee.name, callee.descriptor, depth + 1),
                    (_, Some(from)) if has_no_arguments && this_is(1) => {
                        let is_private = |it: &firsthand_classfile::Member<'_>| {
                            it.name() == callee.name && !it.is(access::PUBLIC | access::PROTECTED)
                        };
                        let is_bound =
                            insn.op == op::INVOKESPECIAL || self.lineage[from].methods.iter().any(is_private);
                        // A method that its package can override is in doubt if anything below has its name.
                        let is_named = |it: &&ClassFile<'_>| it.methods.iter().any(|it| it.name() == callee.name);
                        let in_doubt =
                            is_bound && insn.op != op::INVOKESPECIAL && self.lineage[..from].iter().any(is_named);
                        !in_doubt
                            && self.method(if is_bound { from } else { 0 }, callee.name, callee.descriptor, depth + 1)
                    }
                    _ => {
                        has_no_arguments
                            && ["size", "isEmpty"].contains(&callee.name)
                            && is_straight(code, at, 1)
                            && holds_plain_collection(class, &code.insns[at - 1])
                    }
                }
            }),
            _ => targets(insn).all(|target| target > at),
        }
    }

    fn position(&self, class: &str) -> Option<usize> {
        self.lineage.iter().position(|it| it.name() == class)
    }
}

/// Whether an instruction reads a final field of its class that only ever gets a new collection of the JDK.
fn holds_plain_collection(class: &ClassFile<'_>, read: &Insn) -> bool {
    let member = |insn: &Insn, op: u8| -> Option<MemberRef<'_>> {
        class.pool.member(insn.constant().filter(|_| insn.op == op)?).ok()
    };
    let Some(field) = member(read, op::GETFIELD).filter(|field| field.owner == class.name()) else { return false };
    let is_plain = |made: MemberRef<'_>| {
        binary_name(made.owner).strip_prefix("java.util.").is_some_and(|it| PLAIN_COLLECTIONS.contains(&it))
    };
    let stores_plain = |code: Code| {
        let mut stores = (0..code.insns.len()).filter(|at| member(&code.insns[*at], op::PUTFIELD) == Some(field));
        stores
            .all(|at| is_straight(&code, at, 1) && member(&code.insns[at - 1], op::INVOKESPECIAL).is_some_and(is_plain))
    };
    class.fields.iter().any(|it| it.name() == field.name && it.is(access::FINAL))
        && class.methods.iter().all(|method| class.code(method).is_ok_and(|code| code.is_none_or(stores_plain)))
}

fn is_local(insn: &Insn, op: u8, slot: u16) -> bool {
    insn.op == op && insn.local() == Some(slot)
}

/// Whether the instruction is reached only through the `back` ones before it.
pub(crate) fn is_straight(code: &Code, at: usize, back: usize) -> bool {
    at >= back && !code.insns.iter().flat_map(targets).any(|target| target > at - back && target <= at)
}

pub(crate) fn targets(insn: &Insn) -> impl Iterator<Item = usize> {
    let cases = insn.switch().into_iter().flat_map(|it| it.cases.iter().map(|case| case.1).chain([it.default]));
    insn.jump_target().into_iter().chain(cases)
}
