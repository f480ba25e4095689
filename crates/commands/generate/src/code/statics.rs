//! Methods that are there to change static state. A test that called one would change what the next test finds.

use firsthand_analysis::binary_name;
use firsthand_classfile::{access, op};
use firsthand_sequences::Member;
use firsthand_testwriter::read::Bytecode;

const MAX_DEPTH: usize = 3;
const CHANGES: [&str; 9] = ["set", "add", "put", "remove", "clear", "register", "reset", "compareAndSet", "getAndSet"];

/// A method that gives something is taken to fill a cache at most, unless its name says otherwise.
pub fn changes_statics(bytecode: &Bytecode<'_>, member: &Member) -> bool {
    let is_setter = CHANGES.iter().any(|start| member.name.starts_with(start));
    let owner = bytecode.get(&member.owner);
    let method = owner.and_then(|it| it.methods.iter().find(|it| it.name() == member.name));
    let is_static = method.is_some_and(|it| it.is(access::STATIC));
    let is_suspect = match member.descriptor.ends_with(")V") {
        true => !member.is_constructor() && (is_static || is_setter),
        false => is_static && is_setter && !member.is_field(),
    };
    is_suspect && writes(bytecode, [&member.owner, &member.name, &member.descriptor], 0)
}

fn writes(bytecode: &Bytecode<'_>, [owner, name, descriptor]: [&str; 3], depth: usize) -> bool {
    let Some(class) = bytecode.get(owner).filter(|_| depth < MAX_DEPTH) else { return false };
    let method = class.methods.iter().find(|it| (it.name(), it.descriptor()) == (name, descriptor));
    let Some((method, code)) = method.and_then(|it| Some((it, class.code(it).ok()??))) else { return false };
    let members = code.insns.iter().filter_map(|insn| Some((insn.op, class.pool.member(insn.constant()?).ok()?)));
    let members = Vec::from_iter(members);
    let is_held = |class: &str| {
        let is_it = |descriptor: &str| descriptor.strip_prefix('L').and_then(|it| it.strip_suffix(';')) == Some(class);
        method.is(access::STATIC) && members.iter().any(|(op, field)| *op == op::GETSTATIC && is_it(field.descriptor))
    };
    members.iter().any(|(opcode, it)| match *opcode {
        op::PUTSTATIC => true,
        op::INVOKESTATIC if it.descriptor.ends_with(")V") => {
            writes(bytecode, [&binary_name(it.owner), it.name, it.descriptor], depth + 1)
        }
        op::INVOKEVIRTUAL | op::INVOKEINTERFACE => {
            CHANGES.iter().any(|start| it.name.starts_with(start)) && is_held(it.owner)
        }
        _ => false,
    })
}
