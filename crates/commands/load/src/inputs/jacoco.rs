//! The files of `--jacoco`, told apart by their content.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use firsthand_jacoco::{Error as JacocoError, MAX_XML_BYTES, Report};
use firsthand_report::{Notice, Severity};
use firsthand_worker::{Error, Result};

use super::Inputs;

pub fn read(files: &[PathBuf], inputs: &mut Inputs) -> Result<()> {
    for file in files {
        let refusal = |cause: &dyn std::fmt::Display| Error::Input(format!("cannot use {}: {cause}", file.display()));
        let bytes = read_limited(file).map_err(Error::io("read", file))?;
        let bytes = bytes.ok_or_else(|| refusal(&"it is larger than 1 GiB, the limit; give each module's own file"))?;
        if bytes.is_empty() {
            let message = format!("{} is empty; JaCoCo fills it when its JVM exits normally", file.display());
            inputs.notices.push(Notice::new(Severity::Incomplete, "empty_jacoco", message));
        }
        match inputs.exec.read(&bytes) {
            Ok(()) => {}
            Err(JacocoError::NotExec) => match Report::from_xml(&bytes) {
                Ok(report) => inputs.xml.push(report),
                Err(JacocoError::NotXml) => {
                    return Err(refusal(
                        &"it is neither JaCoCo's execution data nor its XML; give jacoco.exec or jacoco.xml",
                    ));
                }
                Err(cause) => return Err(refusal(&cause)),
            },
            Err(cause) => return Err(refusal(&cause)),
        }
    }
    if files.is_empty() || names_a_class(inputs) {
        return Ok(());
    }
    let files = files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
    let message = format!("there is no data for any class of {} in {files}", inputs.class_roots());
    if inputs.recordings.is_empty() {
        return Err(Error::Input(format!("{message}; give the data of this project's tests")));
    }
    inputs.notices.push(Notice::new(Severity::Note, "unrelated_jacoco", message));
    Ok(())
}

fn read_limited(path: &Path) -> std::io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() > MAX_XML_BYTES {
        return Ok(None);
    }
    // A pipe has no length.
    let length = file.take(MAX_XML_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= MAX_XML_BYTES).then_some(bytes))
}

fn names_a_class(inputs: &Inputs) -> bool {
    let in_xml = inputs.xml.iter().flat_map(|report| &report.packages).flat_map(|package| &package.classes);
    let names: std::collections::HashSet<_> =
        inputs.exec.classes().map(|(_, name, _)| name).chain(in_xml.map(|class| &*class.name)).collect();
    let mut classes =
        inputs.classes.iter().filter_map(|class| firsthand_classfile::ClassFile::parse(&class.bytes).ok());
    classes.any(|class| names.contains(class.name()))
}
