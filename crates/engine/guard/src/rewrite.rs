//! Puts the calls of a hook into a class of the JDK.

use firsthand_classfile::{
    ClassFile, CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, Result, access, op,
};

use crate::hooks::{Action, Argument, Hook, SECURE_STREAM};

const GUARD: &str = "dev/firsthand/guard/Guard";
const NOTICING: &str = "dev/firsthand/guard/Noticing";
const OBJECT: &str = "Ljava/lang/Object;";
/// The most that the code of one action has on the stack.
const STACK: u16 = 4;

/// Says whether the class has any of the hook's methods.
pub fn put_into(hook: &Hook, class: &mut ClassFile<'_>) -> Result<bool> {
    let mut is_hooked = false;
    for position in 0..class.methods.len() {
        let method = class.methods[position].clone();
        let signature = format!("{}{}", method.name(), method.descriptor());
        let names_method =
            |wanted: &str| wanted == method.name() || (wanted.contains('(') && signature.starts_with(wanted));
        if !hook.methods.split(' ').any(names_method) {
            continue;
        }
        let Some(code) = class.code(&method)? else { continue };
        let owner = class.name().to_owned();
        let parameters = MethodDescriptor::parse(method.descriptor())?.parameters;
        let is_static = method.is(access::STATIC);
        let mut writer = Writer { pool: &mut class.pool, owner: &owner, parameters: &parameters, is_static };
        let mut editor = CodeEditor::new(&code, STACK);
        for action in hook.actions {
            let inserted = writer.action(*action)?;
            if !matches!(action, Action::Afterwards(..)) {
                editor.on_entry(inserted);
                continue;
            }
            for (at, insn) in code.insns.iter().enumerate() {
                if matches!(insn.op, op::RETURN | op::ARETURN) {
                    editor.before(at, inserted.clone());
                }
            }
        }
        editor.apply(class, position)?;
        is_hooked = true;
    }
    Ok(is_hooked)
}

/// The code that tells this method of `Noticing.java` what is being done.
pub fn noticing(pool: &mut Pool<'_>, name: &str, what: &str) -> Result<Vec<Insn>> {
    let text = pool.add_utf8(what)?;
    let push = Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(text))?));
    let method = MemberRef { owner: NOTICING, name, descriptor: "(Ljava/lang/String;)V" };
    Ok(vec![push, Insn::new(op::INVOKESTATIC, Operand::Pool(pool.add_member(Constant::Method, method)?))])
}

/// Writes code for one method.
struct Writer<'w, 'p> {
    pool: &'w mut Pool<'p>,
    owner: &'w str,
    /// Their descriptors.
    parameters: &'w [&'w str],
    is_static: bool,
}

impl Writer<'_, '_> {
    fn action(&mut self, action: Action) -> Result<Vec<Insn>> {
        match action {
            Action::Check(name, arguments) | Action::Afterwards(name, arguments) => {
                let mut code = Vec::new();
                let mut types = String::new();
                for argument in arguments {
                    code.extend(self.push(*argument)?);
                    types.push_str(if matches!(argument, Argument::Int(_)) { "I" } else { OBJECT });
                }
                code.push(self.call_guard(name, &format!("({types})V"))?);
                Ok(code)
            }
            Action::Redirect(parameter) => {
                let class = self.parameters[parameter - 1].trim_start_matches('L').trim_end_matches(';');
                Ok(vec![
                    self.local(op::ALOAD, parameter),
                    self.call_guard("redirect", &format!("({OBJECT}){OBJECT}"))?,
                    self.cast(class)?,
                    self.local(op::ASTORE, parameter),
                ])
            }
            Action::Notice(name, what) => noticing(self.pool, name, what),
        }
    }

    fn push(&mut self, argument: Argument) -> Result<Vec<Insn>> {
        Ok(match argument {
            Argument::This => vec![self.local(op::ALOAD, 0)],
            Argument::Object(parameter) => vec![self.local(op::ALOAD, parameter)],
            Argument::Int(parameter) => vec![self.local(op::ILOAD, parameter)],
            Argument::Returned => vec![Insn::simple(op::DUP)],
            Argument::Field => {
                let system = if self.owner.contains("Windows") { "Windows" } else { "Unix" };
                vec![self.local(op::ALOAD, 0), self.get_field("file", &format!("Lsun/nio/fs/{system}Path;"))?]
            }
            Argument::StreamEntry { stream, name } => {
                let owner = "sun/nio/fs/UnixDirectoryStream";
                let folder = MemberRef { owner, name: "directory", descriptor: "()Lsun/nio/fs/UnixPath;" };
                let folder =
                    Insn::new(op::INVOKEVIRTUAL, Operand::Pool(self.pool.add_member(Constant::Method, folder)?));
                let name = name.map_or(Insn::simple(op::ACONST_NULL), |name| self.local(op::ALOAD, name));
                vec![
                    self.local(op::ALOAD, stream),
                    self.cast(SECURE_STREAM)?,
                    self.get_field("ds", &format!("L{owner};"))?,
                    folder, // .., folder
                    name,   // .., folder, name
                    self.call_guard("within", &format!("({OBJECT}{OBJECT}){OBJECT}"))?,
                ]
            }
        })
    }

    /// The receiver is parameter 0.
    fn local(&self, opcode: u8, parameter: usize) -> Insn {
        let slot = match parameter.checked_sub(1) {
            None => 0,
            Some(earlier) => {
                let taken: usize = self.parameters[..earlier].iter().map(|kind| MethodDescriptor::slots(kind)).sum();
                usize::from(!self.is_static) + taken
            }
        };
        Insn::new(opcode, Operand::Local(slot as u16))
    }

    fn cast(&mut self, class: &str) -> Result<Insn> {
        Ok(Insn::new(op::CHECKCAST, Operand::Pool(self.pool.add_class(class)?)))
    }

    fn get_field(&mut self, name: &str, descriptor: &str) -> Result<Insn> {
        let field = self.pool.add_member(Constant::Field, MemberRef { owner: self.owner, name, descriptor })?;
        Ok(Insn::new(op::GETFIELD, Operand::Pool(field)))
    }

    fn call_guard(&mut self, name: &str, descriptor: &str) -> Result<Insn> {
        let method = self.pool.add_member(Constant::Method, MemberRef { owner: GUARD, name, descriptor })?;
        Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
    }
}
