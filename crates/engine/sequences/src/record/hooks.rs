//! Makes methods and constructors tell `CallRecorder.java` when they are entered and left.
//!
//! On entry a method gets a token for its invocation, which it keeps in a new local variable and hands back at each exit.

use firsthand_analysis::binary_name;
use firsthand_classfile::{
    ClassFile, Code, CodeEditor, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, access, op,
};

use crate::emit::{self, load_reference, load_string};
use crate::inspect::referenced_member;
use crate::model::Member;

/// The receiver, the member, the array twice, an index and a wide value.
const EXTRA_STACK: u16 = 7;

/// An instance method, under the name of the recorded class.
pub fn hook_method(class: &mut ClassFile<'_>, method: usize, recorded_class: &str) -> Result<()> {
    hook(class, method, recorded_class, true)
}

/// A constructor or a static method. One that tests cannot call is hooked only to know that its object is busy.
pub fn hook_creator(class: &mut ClassFile<'_>, method: usize, is_replayable: bool) -> Result<()> {
    hook(class, method, &binary_name(class.name()), is_replayable)
}

/// Overrides a method of a library's class with one that passes the call on, and gives its position.
pub fn add_forwarding_override(class: &mut ClassFile<'_>, inherited: &Member) -> Result<usize> {
    let Member { name, descriptor, .. } = inherited;
    let superclass = class.super_name().unwrap_or(emit::OBJECT).to_owned();
    let insns = emit::forward_to_super(&mut class.pool, MemberRef { owner: &superclass, name, descriptor })?;
    let slots = MethodDescriptor::parse(descriptor)?.parameter_slots() as u16 + 1;
    let code = Code::straight(slots + 1, slots, insns);
    class.add_method(access::PUBLIC | access::BRIDGE | access::SYNTHETIC, name, descriptor, &code)
}

fn hook(class: &mut ClassFile<'_>, position: usize, owner: &str, is_replayable: bool) -> Result<()> {
    let method = class.methods[position].clone();
    let Some(code) = class.code(&method)? else { return Ok(()) };
    let descriptor = MethodDescriptor::parse(method.descriptor())?;
    let is_constructor = method.name() == "<init>";
    let chaining = if is_constructor { ChainingCall::find(&code, &class.pool) } else { None };
    if is_constructor && chaining.is_none() {
        return Ok(());
    }
    let mut editor = CodeEditor::new(&code, EXTRA_STACK);
    let token_slot = editor.add_local(class.pool.add_class(emit::OBJECT)?);
    let mut hooks = Hooks { pool: &mut class.pool, token_slot };

    let is_static = method.is(access::STATIC);
    let arguments = if is_replayable {
        emit::parameter_array(hooks.pool, &descriptor, u16::from(!is_static))?
    } else {
        vec![Insn::simple(op::ACONST_NULL)]
    };
    let member = format!("{owner} {} {}", method.name(), method.descriptor());
    editor.on_entry(hooks.on_entry(&member, arguments, is_static || is_constructor)?);

    let on_return = hooks.on_return(descriptor.returns)?;
    for (position, insn) in code.insns.iter().enumerate() {
        if insn.is_return() {
            editor.before(position, on_return.clone());
        }
    }

    let on_throw = hooks.on_throw()?;
    let mut body_start = 0;
    if let Some(chaining) = chaining {
        body_start = chaining.position + 1;
        editor.before(chaining.position, hooks.before_chaining(&chaining.constructor)?);
        // No handler may cover that call, and code after it would count as part of it.
        editor.on_fall_through(body_start, hooks.after_chaining()?);
        editor.on_throw(0..chaining.position, on_throw.clone());
    }
    editor.on_throw(body_start..code.insns.len(), on_throw);
    editor.apply(class, position)
}

/// Makes the code of each hook.
struct Hooks<'p, 'f> {
    pool: &'p mut Pool<'f>,
    token_slot: u16,
}

impl Hooks<'_, '_> {
    /// `arguments` pushes their array.
    fn on_entry(&mut self, member: &str, arguments: Vec<Insn>, is_creator: bool) -> Result<Vec<Insn>> {
        let mut insns = if is_creator { Vec::new() } else { vec![load_reference(0)] };
        insns.push(load_string(self.pool, member)?);
        insns.extend(arguments);
        insns.push(if is_creator { self.call("enterCreator", "(S[O)O")? } else { self.call("enter", "(OS[O)O")? });
        insns.push(Insn::new(op::ASTORE, Operand::Local(self.token_slot)));
        Ok(insns)
    }

    fn on_return(&mut self, result_descriptor: &str) -> Result<Vec<Insn>> {
        let mut insns = vec![Insn::simple(match result_descriptor {
            "V" => op::ACONST_NULL,
            "J" | "D" => op::DUP2,
            _ => op::DUP,
        })];
        insns.extend(emit::boxing(self.pool, result_descriptor)?); // .., result, boxed result
        insns.extend([self.token(), self.call("returned", "(OO)V")?]); // .., result
        Ok(insns)
    }

    fn on_throw(&mut self) -> Result<[Insn; 3]> {
        Ok([Insn::simple(op::DUP), self.token(), self.call("threw", "(Ljava/lang/Throwable;O)V")?])
    }

    fn before_chaining(&mut self, constructor: &str) -> Result<[Insn; 3]> {
        Ok([self.token(), load_string(self.pool, constructor)?, self.call("beforeChaining", "(OS)V")?])
    }

    fn after_chaining(&mut self) -> Result<[Insn; 3]> {
        Ok([self.token(), load_reference(0), self.call("afterChaining", "(OO)V")?])
    }

    fn token(&self) -> Insn {
        load_reference(self.token_slot)
    }

    /// In `shorthand`, `O` stands for `Object` and `S` for `String`.
    fn call(&mut self, name: &str, shorthand: &str) -> Result<Insn> {
        let descriptor = shorthand.replace('O', "Ljava/lang/Object;").replace('S', "Ljava/lang/String;");
        emit::call_runtime(self.pool, "CallRecorder", name, &descriptor)
    }
}

/// A constructor's call of `super` or `this`.
struct ChainingCall {
    position: usize,
    /// Its class, name and descriptor with spaces between.
    constructor: String,
}

impl ChainingCall {
    /// `None` if there are several, as in Groovy's constructors.
    fn find(code: &Code, pool: &Pool<'_>) -> Option<Self> {
        let mut uninitialized_objects = 0;
        let mut found = Vec::new();
        for (position, insn) in code.insns.iter().enumerate() {
            if insn.op == op::NEW {
                uninitialized_objects += 1;
            } else if insn.op == op::INVOKESPECIAL
                && let Some(callee) = referenced_member(pool, insn)
                && callee.name == "<init>"
            {
                if uninitialized_objects > 0 {
                    uninitialized_objects -= 1;
                } else {
                    let constructor = format!("{} <init> {}", binary_name(callee.owner), callee.descriptor);
                    found.push(Self { position, constructor });
                }
            }
        }
        if found.len() == 1 { found.pop() } else { None }
    }
}
