//! Finds the source file of each class.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use firsthand_analysis::SourceFile;
use firsthand_report::{Notice, Severity};
use rayon::prelude::*;

use crate::inputs::Inputs;
use crate::output::shown;

/// `None` for a file that is under no source root of its project.
pub fn locate(files: &[SourceFile], inputs: &Inputs) -> Vec<Option<PathBuf>> {
    let roots = |file: &SourceFile| inputs.roots[file.root].sources.iter();
    let by_package = |file| roots(file).map(|root| root.join(&file.name)).find(|path| path.is_file());
    let mut found: Vec<_> = files.par_iter().map(by_package).collect();

    // Kotlin, and javac if asked, take files whose folder is not their package's.
    let mut listings = HashMap::new();
    for (file, found) in files.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
        let wanted = Path::new(&file.name);
        let mut namesakes = Vec::new();
        for root in roots(file) {
            let listing = listings.entry(root).or_insert_with(|| by_name(root));
            namesakes.extend(wanted.file_name().and_then(|name| listing.get(name)).into_iter().flatten().cloned());
        }
        let likeness = |path: &PathBuf| path.iter().rev().zip(wanted.iter().rev()).take_while(|(a, b)| a == b).count();
        let best = namesakes.iter().map(likeness).max();
        namesakes.retain(|path| Some(likeness(path)) == best);
        *found = namesakes.pop().filter(|_| namesakes.is_empty());
    }
    found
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

fn by_name(root: &Path) -> HashMap<OsString, Vec<PathBuf>> {
    let mut files = HashMap::<_, Vec<_>>::new();
    for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().flatten() {
        if entry.file_type().is_file() {
            files.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
        }
    }
    files
}
