//! Reads the class files of folders and jars.

use std::path::PathBuf;

use firsthand_classfile::ClassFile;
use firsthand_project::ClassRoots;
use firsthand_worker::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Of several with one name, the first. Those that cannot be parsed are left out.
pub fn read(roots: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let roots = ClassRoots::open(roots)?;
    let mut entries = roots.list()?;
    let mut seen = FxHashSet::default();
    entries.retain(|entry| {
        !entry.file.starts_with("META-INF/") && entry.file != "module-info.class" && seen.insert(entry.file.clone())
    });
    let files = entries.par_iter().map(|entry| entry.read()).collect::<firsthand_project::Result<Vec<_>>>()?;
    Ok(files.into_par_iter().filter(|bytes| ClassFile::parse(bytes).is_ok()).collect())
}

/// For files that [`read`] or the analysis has accepted.
pub fn parse<'b>(files: impl IndexedParallelIterator<Item = &'b [u8]>) -> Vec<ClassFile<'b>> {
    files.map(|bytes| ClassFile::parse(bytes).expect("these have been read before")).collect()
}
