//! Puts the calls of hooks into a class.

use firsthand_classfile::{
    ClassFile, Code, CodeEditor, Constant, Error, Insn, Member, MemberRef, MethodDescriptor, Operand, Result, access,
    op,
};

use super::event::{Event, Route};
use super::hook_table::{Hook, INITIALISER, Value, When, hooks_of};
use crate::runtime::{self, FOOTPRINT};

const STRING: &str = "Ljava/lang/String;";
/// The most that the code of one hook has on the stack.
const STACK: u16 = 5;

pub fn is_hooked(class: &str) -> bool {
    !hooks_of(class).is_empty()
}

/// The class with its hooks, or why it cannot have all that it must.
pub fn hook(name: &str, bytes: &[u8]) -> std::result::Result<Vec<u8>, String> {
    let hooks = hooks_of(name);
    let mut class = ClassFile::parse(bytes).map_err(|error| error.to_string())?;
    let has_place = |hook: &Hook| class.methods.iter().any(|method| fits(hook, method, &class));
    if let Some(lacking) = hooks.iter().find(|hook| hook.is_essential && !has_place(hook)) {
        return Err(format!("it has no `{}` as expected", lacking.methods));
    }
    put_into(&mut class, hooks).and_then(|()| class.to_bytes()).map_err(|error| error.to_string())
}

/// Makes the class's `<clinit>` say when it starts and ends. One without room for that is left as it is, and readers
/// then take it to have done all that its scope did.
pub fn watch_initialiser(class: &mut ClassFile<'_>) {
    let _ = put_into(class, INITIALISER);
}

fn put_into(class: &mut ClassFile<'_>, hooks: &[Hook]) -> Result<()> {
    for position in 0..class.methods.len() {
        let method = &class.methods[position];
        let own_hooks: Vec<&Hook> = hooks.iter().filter(|hook| fits(hook, method, class)).collect();
        if own_hooks.is_empty() {
            continue;
        }
        let method = method.clone();
        let Some(code) = class.code(&method)? else { continue };
        let mut editor = CodeEditor::new(&code, STACK);
        for hook in own_hooks {
            insert(hook, &method, &code, &mut editor, class)?;
        }
        editor.apply(class, position)?;
    }
    Ok(())
}

/// Whether the hook names the method, and finds its values there. Code that did not would fail verification.
fn fits(hook: &Hook, method: &Member<'_>, class: &ClassFile<'_>) -> bool {
    let names_method = |wanted: &str| {
        let descriptor_start = wanted.strip_prefix(method.name());
        descriptor_start.is_some_and(|start| method.descriptor().starts_with(start))
    };
    if !hook.methods.split(' ').any(names_method) || method.is(access::BRIDGE | access::ABSTRACT | access::NATIVE) {
        return false;
    }
    let is_static = method.is(access::STATIC);
    hook.values.iter().all(|value| match *value {
        Value::This => !is_static,
        Value::Field(name) => !is_static && descriptor_of_field(class, name).is_some(),
        Value::Returned => method.descriptor().ends_with(';'),
        Value::ClassName => true,
        Value::Parameter(_) | Value::Text | Value::Number(_) => load_parameter(*value, method).is_some(),
    })
}

fn insert(
    hook: &Hook,
    method: &Member<'_>,
    code: &Code,
    editor: &mut CodeEditor<'_>,
    class: &mut ClassFile<'_>,
) -> Result<()> {
    let mut values = Vec::new();
    for value in hook.values {
        values.push(push(*value, method, class)?);
    }
    if hook.when == When::Throw && hook.values == [Value::Text] {
        // A handler can read only the added variable.
        let kept = Operand::Local(editor.add_local(class.pool.add_class("java/lang/String")?));
        editor.on_entry(values.concat().into_iter().chain([Insn::new(op::ASTORE, kept.clone())]));
        values = vec![vec![Insn::new(op::ALOAD, kept)]];
    }
    let has_number = matches!(hook.values.last(), Some(Value::Number(_)));
    let number = if has_number { values.pop() } else { None };
    let report = report(hook.event, values, number, class)?;
    match hook.when {
        When::Entry => editor.on_entry(report),
        When::Throw => editor.on_throw(0..code.insns.len(), report),
        When::Exit => {
            for (at, _) in code.insns.iter().enumerate().filter(|(_, insn)| insn.is_return()) {
                editor.before(at, report.iter().cloned());
            }
        }
    }
    Ok(())
}

/// The call of the runtime, with null and 0 for the values that the event does not have.
fn report(
    event: Event,
    mut objects: Vec<Vec<Insn>>,
    number: Option<Vec<Insn>>,
    class: &mut ClassFile<'_>,
) -> Result<Vec<Insn>> {
    let (name, descriptor) = match event.route() {
        Route::End => return Ok(vec![runtime::invoke(&mut class.pool, FOOTPRINT, "end", "()V")?]),
        Route::Named => ("useNamed", "(Ljava/lang/Object;I)V"),
        Route::InScope => ("useInScope", "(Ljava/lang/Object;I)V"),
        Route::Plain => {
            objects.resize(2, vec![Insn::simple(op::ACONST_NULL)]);
            objects.push(number.unwrap_or_else(|| vec![Insn::push(0)]));
            ("use", "(Ljava/lang/Object;Ljava/lang/Object;II)V")
        }
    };
    let mut insns = objects.concat();
    insns.extend([Insn::push(event as i16), runtime::invoke(&mut class.pool, FOOTPRINT, name, descriptor)?]);
    Ok(insns)
}

fn push(value: Value, method: &Member<'_>, class: &mut ClassFile<'_>) -> Result<Vec<Insn>> {
    let this = Insn::new(op::ALOAD, Operand::Local(0));
    let owner = class.name().to_owned();
    Ok(match value {
        Value::This => vec![this],
        Value::Returned => vec![Insn::simple(op::DUP)],
        Value::ClassName => {
            let text = class.pool.add_utf8(&owner)?;
            vec![Insn::new(op::LDC, Operand::Pool(class.pool.add(Constant::String(text))?))]
        }
        Value::Field(name) => {
            let descriptor = descriptor_of_field(class, name).ok_or(Error::Malformed("field"))?;
            let field = MemberRef { owner: &owner, name, descriptor: &descriptor };
            vec![this, Insn::new(op::GETFIELD, Operand::Pool(class.pool.add_member(Constant::Field, field)?))]
        }
        Value::Parameter(_) | Value::Text | Value::Number(_) => {
            vec![load_parameter(value, method).ok_or(Error::Malformed("descriptor"))?]
        }
    })
}

/// `None` if the method has no such parameter, or one of another sort.
fn load_parameter(value: Value, method: &Member<'_>) -> Option<Insn> {
    let parameters = MethodDescriptor::parse(method.descriptor()).ok()?.parameters;
    let (position, opcode) = match value {
        Value::Parameter(number) => (number - 1, op::ALOAD),
        Value::Number(number) => (number - 1, op::ILOAD),
        _ => (parameters.iter().position(|parameter| *parameter == STRING)?, op::ALOAD),
    };
    if MethodDescriptor::typed(op::ILOAD, parameters.get(position)?) != opcode {
        return None;
    }
    let before: usize = parameters[..position].iter().map(|parameter| MethodDescriptor::slots(parameter)).sum();
    Some(Insn::new(opcode, Operand::Local(u16::from(!method.is(access::STATIC)) + before as u16)))
}

/// Only of an instance field that holds an object.
fn descriptor_of_field(class: &ClassFile<'_>, name: &str) -> Option<String> {
    let field = class.fields.iter().find(|field| field.name() == name && !field.is(access::STATIC))?;
    field.descriptor().starts_with('L').then(|| field.descriptor().to_owned())
}
