//! Makes methods and constructors tell `Watch.java` when they are entered and left.

use firsthand_classfile::{
    ClassFile, Code, CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, access, op,
};
use firsthand_testwriter::syntax::type_of;

use crate::Member;
use crate::classes::call_ours;

const OBJECT: &str = "java/lang/Object";
/// The receiver, the member, the array twice, an index and a wide value.
const STACK: u16 = 7;

/// An instance method, under the name of the watched class.
pub fn watch_method(class: &mut ClassFile<'_>, method: usize, subject: &str) -> Result<()> {
    hook(class, method, subject, true)
}

/// A constructor or a static method. One that tests cannot call is hooked only to know that its object is busy.
pub fn watch_maker(class: &mut ClassFile<'_>, method: usize, is_callable: bool) -> Result<()> {
    hook(class, method, &firsthand_analysis::binary_name(class.name()), is_callable)
}

/// Overrides a method of a library's class with one that passes the call on, and returns its position.
pub fn add_passing(class: &mut ClassFile<'_>, inherited: &Member) -> Result<usize> {
    let (name, descriptor) = (&*inherited.name, &*inherited.descriptor);
    let (signature, owner) = (MethodDescriptor::parse(descriptor)?, class.super_name().unwrap_or(OBJECT).to_owned());
    let callee = class.pool.add_member(Constant::Method, MemberRef { owner: &owner, name, descriptor })?;
    let mut insns = vec![load("L;", 0)];
    insns.extend(with_slots(&signature, 1).map(|(ty, slot)| load(ty, slot)));
    insns.push(Insn::new(op::INVOKESPECIAL, Operand::Pool(callee)));
    insns.push(Insn::simple(MethodDescriptor::typed(op::IRETURN, signature.returns)));
    let slots = signature.parameter_slots() as u16 + 1;
    let code = Code::straight(slots + 1, slots, insns);
    class.add_method(access::PUBLIC | access::BRIDGE | access::SYNTHETIC, name, descriptor, &code)
}

fn hook(class: &mut ClassFile<'_>, method: usize, owner: &str, is_callable: bool) -> Result<()> {
    let member = class.methods[method].clone();
    let Some(code) = class.code(&member)? else { return Ok(()) };
    let (signature, is_static) = (MethodDescriptor::parse(member.descriptor())?, member.is(access::STATIC));
    let (is_constructor, pool) = (member.name() == "<init>", &mut class.pool);
    let chain = if is_constructor { chaining_call(&code, pool) } else { None };
    if is_constructor && chain.is_none() {
        return Ok(());
    }
    let mut editor = CodeEditor::new(&code, STACK);
    let slot = editor.add_local(pool.add_class(OBJECT)?);
    let ticket = || load("L;", slot);

    let is_maker = is_static || is_constructor;
    let mut entry = Vec::from_iter((!is_maker).then(|| load("L;", 0)));
    entry.push(text(pool, &format!("{owner} {} {}", member.name(), member.descriptor()))?);
    match is_callable {
        true => entry.extend(arguments(pool, &signature, u16::from(!is_static))?),
        false => entry.push(Insn::simple(op::ACONST_NULL)),
    }
    entry.push(match is_maker {
        true => watch(pool, "enterMaker", "(S[O)O")?,
        false => watch(pool, "enter", "(OS[O)O")?,
    });
    entry.push(Insn::new(op::ASTORE, Operand::Local(slot)));
    editor.on_entry(entry);

    let mut exit = match signature.returns {
        "V" => vec![Insn::simple(op::ACONST_NULL)],
        "J" | "D" => vec![Insn::simple(op::DUP2)],
        _ => vec![Insn::simple(op::DUP)],
    };
    exit.extend(boxing(pool, signature.returns)?); // .., result, boxed result
    exit.extend([ticket(), watch(pool, "returned", "(OO)V")?]); // .., result
    (0..code.insns.len()).filter(|at| code.insns[*at].is_return()).for_each(|at| editor.before(at, exit.clone()));

    let thrown = [Insn::simple(op::DUP), ticket(), watch(pool, "threw", "(Ljava/lang/Throwable;O)V")?];
    if let Some((at, callee)) = &chain {
        editor.before(*at, [ticket(), text(pool, callee)?, watch(pool, "chain", "(OS)V")?]);
        // No handler may cover that call, and code after it would count as part of it.
        editor.on_fall_through(at + 1, [ticket(), load("L;", 0), watch(pool, "born", "(OO)V")?]);
        editor.on_throw(0..*at, thrown.clone());
    }
    editor.on_throw(chain.map_or(0, |(at, _)| at + 1)..code.insns.len(), thrown);
    editor.apply(class, method)
}

/// Where a constructor calls `super` or `this`, and which. `None` if it does so in several places, as Groovy's can.
fn chaining_call(code: &Code, pool: &Pool<'_>) -> Option<(usize, String)> {
    let (mut unmade, mut found) = (0, Vec::new());
    for (at, insn) in code.insns.iter().enumerate() {
        let callee = insn.constant().filter(|_| insn.op == op::INVOKESPECIAL).and_then(|it| pool.member(it).ok());
        match callee.filter(|callee| callee.name == "<init>") {
            Some(_) if unmade > 0 => unmade -= 1,
            Some(it) => found.push((at, format!("{} <init> {}", it.owner.replace('/', "."), it.descriptor))),
            None => unmade += u32::from(insn.op == op::NEW),
        }
    }
    found.pop().filter(|_| found.is_empty())
}

/// Leaves an `Object[]` of them on the stack.
pub fn arguments(pool: &mut Pool<'_>, signature: &MethodDescriptor<'_>, first_slot: u16) -> Result<Vec<Insn>> {
    let array = Insn::new(op::ANEWARRAY, Operand::Pool(pool.add_class(OBJECT)?));
    let mut insns = vec![Insn::push(signature.parameters.len() as i16), array];
    for (at, (ty, slot)) in (0..).zip(with_slots(signature, first_slot)) {
        insns.extend([Insn::simple(op::DUP), Insn::push(at), load(ty, slot)]); // .., array, array, index, value
        insns.extend(boxing(pool, ty)?);
        insns.push(Insn::simple(op::AASTORE)); // .., array
    }
    Ok(insns)
}

pub fn with_slots<'d>(signature: &MethodDescriptor<'d>, mut next: u16) -> impl Iterator<Item = (&'d str, u16)> {
    signature.parameters.iter().map(move |ty| {
        let after = next + MethodDescriptor::slots(ty) as u16;
        (*ty, std::mem::replace(&mut next, after))
    })
}

fn boxing(pool: &mut Pool<'_>, ty: &str) -> Result<Option<Insn>> {
    let class = match ty {
        _ if ty.len() > 1 || ty == "V" => return Ok(None),
        "I" => "Integer".to_owned(),
        "C" => "Character".to_owned(),
        _ => firsthand_testwriter::syntax::capitalised(&type_of(ty)),
    };
    let (owner, descriptor) = (&format!("java/lang/{class}"), &format!("({ty})Ljava/lang/{class};"));
    let method = pool.add_member(Constant::Method, MemberRef { owner, name: "valueOf", descriptor })?;
    Ok(Some(Insn::new(op::INVOKESTATIC, Operand::Pool(method))))
}

pub fn load(ty: &str, slot: u16) -> Insn {
    Insn::new(MethodDescriptor::typed(op::ILOAD, ty), Operand::Local(slot))
}

fn text(pool: &mut Pool<'_>, text: &str) -> Result<Insn> {
    let letters = pool.add_utf8(text)?;
    Ok(Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(letters))?)))
}

/// In `shorthand`, `O` stands for `Object` and `S` for `String`.
fn watch(pool: &mut Pool<'_>, name: &str, shorthand: &str) -> Result<Insn> {
    let descriptor = shorthand.replace('O', "Ljava/lang/Object;").replace('S', "Ljava/lang/String;");
    call_ours(pool, "Watch", name, &descriptor)
}
