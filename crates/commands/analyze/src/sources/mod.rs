//! The source file of each class.

mod pages;
mod search;
pub mod text;

use std::collections::BTreeSet;
use std::path::PathBuf;

use firsthand_analysis::SourceFile;
use firsthand_report::{Notice, Severity};

pub use self::pages::OnDisk;
use crate::inputs::Inputs;
use firsthand_project::paths::shown;

/// `None` for a file that is under no source root of its project.
pub fn locate(files: &[SourceFile], inputs: &Inputs) -> Vec<Option<PathBuf>> {
    search::find(&Vec::from_iter(files.iter().map(|file| (&*file.name, &inputs.roots[file.root].sources[..]))))
}

/// A source root that does not exist is worth a word only if a file was looked for in it in vain.
pub fn missing_roots(files: &[SourceFile], found: &[Option<PathBuf>], inputs: &Inputs) -> Vec<Notice> {
    let lost = files.iter().zip(found).filter(|(_, found)| found.is_none());
    let roots: BTreeSet<_> = lost.flat_map(|(file, _)| &inputs.roots[file.root].sources).collect();
    let notice = |root: &PathBuf| {
        let message = format!("{} does not exist, and some sources were not found; correct --sources", shown(root));
        Notice::new(Severity::Warning, "missing_sources", message)
    };
    roots.into_iter().filter(|root| !root.exists()).map(notice).collect()
}
