//! Finds the methods that are there to change static state. A test that called one would change what the next finds.

use firsthand_analysis::binary_name;
use firsthand_classfile::{MemberRef, access, op};
use firsthand_sequences::{Member, declared_method};
use firsthand_testwriter::read::Bytecode;

const MAX_CALL_DEPTH: usize = 3;
const SETTER_PREFIXES: [&str; 9] =
    ["set", "add", "put", "remove", "clear", "register", "reset", "compareAndSet", "getAndSet"];

/// A method that gives something is taken to fill a cache at most, unless its name says otherwise.
pub fn is_static_setter(bytecode: &Bytecode<'_>, member: &Member) -> bool {
    let Some(class) = bytecode.get(&member.owner) else { return false };
    let method = class.methods.iter().find(|method| method.name() == member.name);
    let is_static = method.is_some_and(|method| method.is(access::STATIC));
    let is_suspect = if member.descriptor.ends_with(")V") {
        !member.is_constructor() && (is_static || has_setter_name(&member.name))
    } else {
        is_static && has_setter_name(&member.name) && !member.is_field()
    };
    is_suspect && writes_static_state(bytecode, member, 0)
}

fn has_setter_name(name: &str) -> bool {
    SETTER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn writes_static_state(bytecode: &Bytecode<'_>, member: &Member, depth: usize) -> bool {
    if depth >= MAX_CALL_DEPTH {
        return false;
    }
    let Some(class) = bytecode.get(&member.owner) else { return false };
    let Some(method) = declared_method(class, &member.name, &member.descriptor) else { return false };
    let Ok(Some(code)) = class.code(method) else { return false };
    let mut references: Vec<(u8, MemberRef<'_>)> = Vec::new();
    for insn in &code.insns {
        if let Some(reference) = firsthand_sequences::referenced_member(&class.pool, insn) {
            references.push((insn.op, reference));
        }
    }
    let reads_static_of = |class: &str| {
        let descriptor = format!("L{class};");
        references.iter().any(|(opcode, field)| *opcode == op::GETSTATIC && field.descriptor == descriptor)
    };
    references.iter().any(|(opcode, callee)| match *opcode {
        op::PUTSTATIC => true,
        op::INVOKESTATIC if callee.descriptor.ends_with(")V") => {
            let callee = Member::new(&binary_name(callee.owner), callee.name, callee.descriptor);
            writes_static_state(bytecode, &callee, depth + 1)
        }
        op::INVOKEVIRTUAL | op::INVOKEINTERFACE => {
            has_setter_name(callee.name) && method.is(access::STATIC) && reads_static_of(callee.owner)
        }
        _ => false,
    })
}
