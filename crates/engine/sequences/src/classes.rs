//! What the rewriters share: our own Java classes, and calls of them.

use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, Constant, Insn, MemberRef, Operand, Pool, op};
use firsthand_testwriter::read::Bytecode;
use firsthand_worker::Supervisor;

use crate::{Error, Result};

pub const PACKAGE: &str = "dev.firsthand.sequences";
const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));
/// Class files may be stale, and form a cycle.
const MAX_LINEAGE: usize = 64;

/// A new class folder, with our own classes in it.
pub fn runtime(supervisor: &Supervisor) -> Result<PathBuf> {
    supervisor.folder_with(CLASSES.iter().copied())
}

/// The JVM options that say how states are read.
pub fn reading(subject: &str, ignored_fields: &[String]) -> [String; 2] {
    [format!("-Dfirsthand.subject={subject}"), format!("-Dfirsthand.ignoredFields={}", ignored_fields.join(","))]
}

/// A class and its superclasses, as far as they are the application's.
pub fn class_chain<'b>(bytecode: &'b Bytecode<'_>, class: &str) -> impl Iterator<Item = &'b ClassFile<'b>> + use<'b> {
    let bytecode: &'b Bytecode<'b> = bytecode;
    let above = move |class: &&ClassFile<'_>| bytecode.get(&binary_name(class.super_name()?));
    std::iter::successors(bytecode.get(class), above).take(MAX_LINEAGE)
}

/// The path and the bytes of a changed copy of a class.
pub fn rewrite<'a>(
    class: &ClassFile<'a>,
    change: impl FnOnce(&mut ClassFile<'a>) -> firsthand_classfile::Result<()>,
) -> Result<(String, Vec<u8>)> {
    let (mut copy, class) = (class.clone(), binary_name(class.name()));
    match change(&mut copy).and_then(|()| copy.to_bytes()) {
        Ok(bytes) => Ok((format!("{}.class", copy.name()), bytes)),
        Err(cause) => Err(Error::Rewrite { class, cause }),
    }
}

/// `class` is a simple name in [`PACKAGE`].
pub fn call_ours(pool: &mut Pool<'_>, class: &str, name: &str, descriptor: &str) -> firsthand_classfile::Result<Insn> {
    let owner = &format!("{}/{class}", PACKAGE.replace('.', "/"));
    let method = pool.add_member(Constant::Method, MemberRef { owner, name, descriptor })?;
    Ok(Insn::new(op::INVOKESTATIC, Operand::Pool(method)))
}
