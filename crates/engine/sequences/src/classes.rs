//! The class folders of a worker: our own Java classes, and changed copies of the project's.

use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::ClassFile;
use firsthand_worker::{Error, Result, Supervisor};

const JAVA_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

/// A new class folder, with our own classes in it.
pub fn runtime(supervisor: &Supervisor) -> Result<PathBuf> {
    supervisor.folder_with(JAVA_CLASSES.iter().copied())
}

/// The JVM options that tell those classes how states are read.
pub fn state_options(subject: &str, ignored_fields: &[String]) -> [String; 2] {
    [format!("-Dfirsthand.subject={subject}"), format!("-Dfirsthand.ignoredFields={}", ignored_fields.join(","))]
}

/// The path and the bytes of a changed copy of a class.
pub fn rewrite<'a>(
    class: &ClassFile<'a>,
    change: impl FnOnce(&mut ClassFile<'a>) -> firsthand_classfile::Result<()>,
) -> Result<(String, Vec<u8>)> {
    let failed = |cause| Error::Rewrite { class: binary_name(class.name()), cause };
    let mut copy = class.clone();
    change(&mut copy).map_err(failed)?;
    Ok((format!("{}.class", copy.name()), copy.to_bytes().map_err(failed)?))
}
