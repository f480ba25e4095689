//! Keeps generated calls from harming the machine. `docs/generate.md` says what it does not cover.
//!
//! The JDK's own classes are rewritten, at the few places that all files, sockets and processes go through. So it does
//! not matter whether a call comes from the project, from a library or by reflection.

mod hooks;

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use firsthand_classfile::{
    ClassFile, CodeEditor, Constant, Insn, MemberRef, MethodDescriptor, Operand, Pool, access, op, rename_constants,
};
use firsthand_worker::{Launch, Supervisor};

pub use crate::hooks::CLOCK;
use crate::hooks::{Check, HOOKS, Hook};

const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));
const COMPILED_AS: &str = "dev/firsthand/guard/Guard";
/// In the one package that every class loader and module sees.
const GUARD: &str = "java/lang/FirsthandGuard";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Worker(#[from] firsthand_worker::Error),
    #[error(
        "cannot guard {0} on this JDK, so no call is generated; give `firsthand prepare` an OpenJDK build with --java"
    )]
    Unguarded(String),
}

/// Guards every JVM that the supervisor starts from now on.
pub fn install(supervisor: &mut Supervisor) -> Result<(), Error> {
    let names = Vec::from_iter(BTreeSet::from_iter(HOOKS.iter().flat_map(|hook| hook.classes).copied()));
    let originals = of_jdk(supervisor, &names)?;
    let (mut files, mut is_hooked) = (Vec::new(), [false; HOOKS.len()]);
    for (name, bytes) in names.iter().zip(&originals).filter_map(|(name, bytes)| Some((name, bytes.as_ref()?))) {
        let mut rewritten = || {
            let mut class = ClassFile::parse(bytes)?;
            for (hook, is_hooked) in HOOKS.iter().zip(&mut is_hooked).filter(|it| it.0.classes.contains(name)) {
                *is_hooked |= hook.put_into(&mut class)?;
            }
            class.to_bytes()
        };
        files.push((format!("{name}.class"), rewritten().map_err(|_| Error::Unguarded(name.replace('/', ".")))?));
    }
    if let Some((hook, _)) = HOOKS.iter().zip(is_hooked).find(|(hook, is_hooked)| hook.is_essential && !is_hooked) {
        return Err(Error::Unguarded(hook.classes[0].replace('/', ".")));
    }
    let guard = CLASSES.iter().find(|(name, _)| name.strip_suffix(".class") == Some(COMPILED_AS));
    let guard = guard.and_then(|(_, bytes)| rename_constants(bytes, &[(COMPILED_AS, GUARD)]).ok());
    files.push((format!("{GUARD}.class"), guard.expect("the build has compiled the guard")));

    let (patch, scratch) = (supervisor.folder_with(files)?, supervisor.folder_with([("tmp/.keep", "")])?);
    let start = if supervisor.jdk() < 9 { "-Xbootclasspath/p:" } else { "--patch-module=java.base=" };
    supervisor.add_options(vec![
        format!("{start}{}", patch.display()),
        format!("-Dfirsthand.scratch={}", scratch.display()),
        format!("-Djava.io.tmpdir={}", scratch.join("tmp").display()),
        "-Djava.awt.headless=true".to_owned(),
        // There is no such class. On Windows and macOS the real one changes the system's settings by native calls.
        "-Djava.util.prefs.PreferencesFactory=refused.by.FirsthandGuard".to_owned(),
    ]);
    Ok(())
}

/// The code that makes the guard notice that something is done.
pub fn notice(pool: &mut Pool<'_>, what: &str) -> firsthand_classfile::Result<Vec<Insn>> {
    Check("notice", &[]).code(pool, what, &[])
}

fn of_jdk(supervisor: &Supervisor, names: &[&str]) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let (ahead, folder) = ([supervisor.folder_with(CLASSES.iter().copied())?], supervisor.folder()?);
    let mut jvm =
        supervisor.session(Launch { main: "dev.firsthand.guard.Copy", ahead: &ahead, ..Launch::default() })?;
    jvm.send(&[folder.to_string_lossy()]);
    jvm.send(names);
    jvm.answer::<bool>(Duration::from_secs(60)).map_err(|_| firsthand_worker::Error::NotStarted(jvm.last_words()))?;
    Ok((0..names.len()).map(|at| fs::read(folder.join(at.to_string())).ok()).collect())
}

impl Hook {
    /// Says whether the class has any of the methods.
    fn put_into(&self, class: &mut ClassFile<'_>) -> firsthand_classfile::Result<bool> {
        let mut is_hooked = false;
        for at in 0..class.methods.len() {
            let method = class.methods[at].clone();
            let whole = format!("{}{}", method.name(), method.descriptor());
            let is_named = |it: &str| it == method.name() || (it.contains('(') && whole.starts_with(it));
            let Some(code) = class.code(&method)?.filter(|_| self.methods.split(' ').any(is_named)) else { continue };
            let mut slots = vec![0, u16::from(!method.is(access::STATIC))];
            for parameter in MethodDescriptor::parse(method.descriptor())?.parameters {
                slots.push(slots[slots.len() - 1] + MethodDescriptor::slots(parameter) as u16);
            }
            let mut editor = CodeEditor::new(&code, 3);
            for check in self.checks {
                editor.on_entry(check.code(&mut class.pool, self.what, &slots)?);
            }
            editor.apply(class, at)?;
            is_hooked = true;
        }
        Ok(is_hooked)
    }
}

impl Check {
    fn code(self, pool: &mut Pool<'_>, what: &str, slots: &[u16]) -> firsthand_classfile::Result<Vec<Insn>> {
        let Self(name, operands) = self;
        let text = pool.add_utf8(what)?;
        let mut code = vec![Insn::new(op::LDC, Operand::Pool(pool.add(Constant::String(text))?))];
        code.extend(operands.iter().map(|at| Insn::new(op::ALOAD, Operand::Local(slots[*at]))));
        let descriptor = &format!("(Ljava/lang/String;{})V", "Ljava/lang/Object;".repeat(operands.len()));
        let method = pool.add_member(Constant::Method, MemberRef { owner: GUARD, name, descriptor })?;
        code.push(Insn::new(op::INVOKESTATIC, Operand::Pool(method)));
        Ok(code)
    }
}
