//! Proves that calling a method changes nothing, and ends.
//!
//! The proof is narrow on purpose: no store outside local variables, no lock, no loop, no recursion, and no call whose
//! target is in doubt. What it refuses is called on copies instead.

use firsthand_classfile::{ClassFile, Code, Insn, MemberRef, access, op};
use firsthand_testwriter::read::Bytecode;

use crate::inspect::{class_chain, declared_method, jump_targets, only_predecessor, referenced_member};

const MAX_CALL_DEPTH: usize = 6;
/// Their `size` and `isEmpty` run no code of the project.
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
    Hierarchy { classes: class_chain(bytecode, class).collect() }.is_pure_method(0, name, descriptor, 0)
}

/// The receiver's class and its superclasses. A level is a position among them.
struct Hierarchy<'h> {
    classes: Vec<&'h ClassFile<'h>>,
}

/// A method that is being checked.
struct Body<'b> {
    class: &'b ClassFile<'b>,
    code: &'b Code,
    /// Whether local variable 0 is `this` throughout.
    has_this: bool,
    call_depth: usize,
}

impl Hierarchy<'_> {
    /// The method is looked for from that level up.
    fn is_pure_method(&self, level: usize, name: &str, descriptor: &str, call_depth: usize) -> bool {
        for class in self.classes.iter().skip(level) {
            let Some(method) = declared_method(class, name, descriptor) else { continue };
            if call_depth >= MAX_CALL_DEPTH || method.is(access::SYNCHRONIZED) {
                return false;
            }
            let Ok(Some(code)) = class.code(method) else { return false };
            let overwrites_this = code.insns.iter().any(|insn| accesses_first_local(insn, op::ASTORE));
            let body =
                Body { class, code: &code, has_this: !method.is(access::STATIC) && !overwrites_this, call_depth };
            return code.handlers.is_empty()
                && (0..code.insns.len()).all(|position| self.is_pure_insn(&body, position));
        }
        false
    }

    fn is_pure_insn(&self, body: &Body<'_>, position: usize) -> bool {
        let insn = &body.code.insns[position];
        let pool = &body.class.pool;
        match insn.op {
            op::PUTFIELD | op::PUTSTATIC | op::IASTORE..=op::SASTORE | op::MONITORENTER | op::INVOKEDYNAMIC => false,
            // Another class might not be initialised yet.
            op::GETSTATIC => referenced_member(pool, insn).is_some_and(|field| self.level_of(field.owner).is_some()),
            op::NEW => insn.constant().is_some_and(|class| pool.class_name(class).is_ok_and(is_jdk_exception)),
            _ if insn.is_invoke() => {
                referenced_member(pool, insn).is_some_and(|callee| self.is_pure_call(body, position, callee))
            }
            _ => jump_targets(insn).into_iter().all(|target| target > position),
        }
    }

    fn is_pure_call(&self, body: &Body<'_>, position: usize, callee: MemberRef<'_>) -> bool {
        let opcode = body.code.insns[position].op;
        // Without arguments, the instruction before the call has pushed its receiver.
        let receiver = if callee.descriptor.starts_with("()") { only_predecessor(body.code, position) } else { None };
        let is_on_this = body.has_this && receiver.is_some_and(|load| accesses_first_local(load, op::ALOAD));
        let is_pure_from = |level| self.is_pure_method(level, callee.name, callee.descriptor, body.call_depth + 1);
        match (opcode, self.level_of(callee.owner)) {
            (op::INVOKESPECIAL, None) => {
                is_jdk_exception(callee.owner) && ["()V", "(Ljava/lang/String;)V"].contains(&callee.descriptor)
            }
            (op::INVOKESTATIC, None) => {
                callee.owner == "java/lang/Math" && ["min", "max", "abs"].contains(&callee.name)
            }
            (op::INVOKESTATIC, Some(level)) => is_pure_from(level),
            (op::INVOKESPECIAL, Some(level)) if is_on_this => is_pure_from(level),
            (_, Some(level)) if is_on_this => self.dispatch_level(level, callee.name).is_some_and(is_pure_from),
            _ => {
                ["size", "isEmpty"].contains(&callee.name)
                    && receiver.is_some_and(|load| reads_plain_collection(body.class, load))
            }
        }
    }

    /// Where the look-up of a virtual call on `this` starts. `None` if that is in doubt.
    fn dispatch_level(&self, level: usize, name: &str) -> Option<usize> {
        let mut overloads = self.classes[level].methods.iter().filter(|method| method.name() == name);
        if overloads.all(|method| method.is(access::PUBLIC | access::PROTECTED)) {
            return Some(0);
        }
        // Only its package can override such a method, so anything below that has its name may or may not.
        let mut methods_below = self.classes[..level].iter().flat_map(|class| &class.methods);
        if methods_below.any(|method| method.name() == name) { None } else { Some(level) }
    }

    fn level_of(&self, internal_name: &str) -> Option<usize> {
        self.classes.iter().position(|class| class.name() == internal_name)
    }
}

fn is_jdk_exception(internal_name: &str) -> bool {
    internal_name.starts_with("java/") && internal_name.ends_with("Exception")
}

fn accesses_first_local(insn: &Insn, opcode: u8) -> bool {
    insn.op == opcode && insn.local() == Some(0)
}

/// Whether an instruction reads a final field of its class that only ever gets a new collection of the JDK.
fn reads_plain_collection(class: &ClassFile<'_>, insn: &Insn) -> bool {
    let Some(field) = member_if(op::GETFIELD, class, insn) else { return false };
    let is_final = class.fields.iter().any(|declared| declared.name() == field.name && declared.is(access::FINAL));
    if field.owner != class.name() || !is_final {
        return false;
    }
    class.methods.iter().all(|method| match class.code(method) {
        Ok(Some(code)) => stores_only_plain_collections(class, &code, field),
        Ok(None) => true,
        Err(_) => false,
    })
}

fn stores_only_plain_collections(class: &ClassFile<'_>, code: &Code, field: MemberRef<'_>) -> bool {
    for (position, insn) in code.insns.iter().enumerate() {
        if member_if(op::PUTFIELD, class, insn) != Some(field) {
            continue;
        }
        let constructor = only_predecessor(code, position).and_then(|value| member_if(op::INVOKESPECIAL, class, value));
        let collection = constructor.and_then(|constructor| constructor.owner.strip_prefix("java/util/"));
        if !collection.is_some_and(|name| PLAIN_COLLECTIONS.contains(&name)) {
            return false;
        }
    }
    true
}

/// The member that an instruction names, if it has this opcode.
fn member_if<'c>(opcode: u8, class: &'c ClassFile<'_>, insn: &Insn) -> Option<MemberRef<'c>> {
    if insn.op == opcode { referenced_member(&class.pool, insn) } else { None }
}
