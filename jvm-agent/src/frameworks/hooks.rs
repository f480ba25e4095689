//! Rewrites a class of a framework or executor so that it calls the runtime.

use firsthand_classfile::{ClassFile, Code, CodeEditor, Insn, Operand, Pool, Result, access, op};

use super::event::Event;
use super::hook_table::{Hook, THIS, Value, hooks_of};
use crate::runtime::{self, EVENTS};

pub fn is_hooked(class: &str) -> bool {
    !hooks_of(class).is_empty()
}

/// The class with its hooks.
pub fn hook(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut class = ClassFile::parse(bytes)?;
    for position in 0..class.methods.len() {
        let method = &class.methods[position];
        let mut hooks = Vec::new();
        for (method_name, descriptor_start, hook) in hooks_of(name) {
            if method.name() == *method_name && method.descriptor().starts_with(descriptor_start) {
                hooks.push(*hook);
            }
        }
        if hooks.is_empty() || method.is(access::BRIDGE) {
            continue;
        }
        let Some(code) = class.code(method)? else { continue };
        let mut editor = CodeEditor::new(&code, 4);
        for hook in hooks {
            insert(hook, &code, &mut editor, &mut class.pool)?;
        }
        editor.apply(&mut class, position)?;
    }
    class.to_bytes()
}

fn insert(hook: Hook, code: &Code, editor: &mut CodeEditor<'_>, pool: &mut Pool<'_>) -> Result<()> {
    match hook {
        Hook::Entry(event, values) => editor.on_entry(report(event, values, pool)?),
        Hook::Exit(event, values) => before_returns(&report(event, values, pool)?, code, editor),
        Hook::Submits(task) => editor.on_entry([push(task), task_event("taskSubmitted", pool)?]),
        Hook::CreatesTask => before_returns(&[push(THIS), task_event("taskCreated", pool)?], code, editor),
        Hook::IsTask => {
            let token = editor.add_local(pool.add_class("java/lang/Object")?);
            editor.on_entry([push(THIS), task_starts(pool)?, Insn::new(op::ASTORE, Operand::Local(token))]);
            before_returns(&[push(Value::Local(token)), task_event("taskEnds", pool)?], code, editor);
        }
        Hook::RunsTasks => {
            for (at, insn) in code.insns.iter().enumerate() {
                if calls_runnable(insn, pool) {
                    let starts = [Insn::simple(op::DUP), task_starts(pool)?, Insn::simple(op::SWAP)];
                    editor.before(at, starts); // .., token, task
                    editor.after(at, [task_event("taskEnds", pool)?]);
                }
            }
        }
    }
    Ok(())
}

fn before_returns(insns: &[Insn], code: &Code, editor: &mut CodeEditor<'_>) {
    for (at, insn) in code.insns.iter().enumerate() {
        if insn.is_return() {
            editor.before(at, insns.iter().cloned());
        }
    }
}

/// The code that reports an event. The runtime always takes three objects.
fn report(event: Event, values: &[Value], pool: &mut Pool<'_>) -> Result<Vec<Insn>> {
    let mut insns: Vec<Insn> = values.iter().copied().map(push).collect();
    insns.resize(3, Insn::simple(op::ACONST_NULL));
    insns.push(Insn::push(event as i16));
    insns.push(runtime::invoke(
        pool,
        EVENTS,
        "framework",
        "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;I)V",
    )?);
    Ok(insns)
}

fn push(value: Value) -> Insn {
    match value {
        Value::Local(slot) => Insn::new(op::ALOAD, Operand::Local(slot)),
        Value::Returned => Insn::simple(op::DUP),
    }
}

/// Takes the task, and gives the token for `taskEnds`.
fn task_starts(pool: &mut Pool<'_>) -> Result<Insn> {
    runtime::invoke(pool, EVENTS, "taskStarts", "(Ljava/lang/Object;)Ljava/lang/Object;")
}

fn task_event(method: &str, pool: &mut Pool<'_>) -> Result<Insn> {
    runtime::invoke(pool, EVENTS, method, "(Ljava/lang/Object;)V")
}

fn calls_runnable(insn: &Insn, pool: &Pool<'_>) -> bool {
    if insn.op != op::INVOKEINTERFACE {
        return false;
    }
    let callee = insn.constant().and_then(|index| pool.member(index).ok());
    callee.is_some_and(|callee| callee.owner == "java/lang/Runnable" && callee.name == "run")
}
