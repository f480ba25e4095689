//! Finds a source file by its package and name.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use firsthand_analysis::SourceFile;
use firsthand_project::paths::shown;
use firsthand_report::{Notice, Severity};
use rayon::prelude::*;

use crate::inputs::Inputs;
use crate::source_text;

#[derive(Debug)]
pub struct Query<'q> {
    /// Such as `shop/Cart.java`.
    pub name: &'q str,
    /// The folders to look under.
    pub roots: &'q [PathBuf],
}

/// `None` for a file that is under no source root of its project.
pub fn locate(files: &[SourceFile], inputs: &Inputs) -> Vec<Option<PathBuf>> {
    let queries: Vec<Query<'_>> =
        files.iter().map(|file| Query { name: &file.name, roots: &inputs.roots[file.root].sources }).collect();
    find(&queries)
}

/// A source root that does not exist is worth a word only if a file was looked for in it in vain.
pub fn missing_roots(files: &[SourceFile], found: &[Option<PathBuf>], inputs: &Inputs) -> Vec<Notice> {
    let mut searched_in_vain = BTreeSet::new();
    for (file, path) in files.iter().zip(found) {
        if path.is_none() {
            searched_in_vain.extend(&inputs.roots[file.root].sources);
        }
    }
    let notice = |root: &PathBuf| {
        let message = format!("{} does not exist, and some sources were not found; correct --sources", shown(root));
        Notice::new(Severity::Warning, "missing_sources", message)
    };
    searched_in_vain.into_iter().filter(|root| !root.exists()).map(notice).collect()
}

/// One answer for each query.
pub fn find(queries: &[Query<'_>]) -> Vec<Option<PathBuf>> {
    let mut found: Vec<Option<PathBuf>> = queries.par_iter().map(in_folder_of_package).collect();

    // Kotlin, and javac if asked, take files whose folder is not their package's.
    let mut listings = HashMap::new();
    for (query, path) in queries.iter().zip(&mut found) {
        if path.is_some() {
            continue;
        }
        let Some(file_name) = Path::new(query.name).file_name() else { continue };
        let mut namesakes = Vec::new();
        for root in query.roots {
            let listing = listings.entry(root).or_insert_with(|| by_name(root));
            namesakes.extend(listing.get(file_name).cloned().unwrap_or_default());
        }
        *path = choose(query.name, namesakes);
    }
    found
}

fn in_folder_of_package(query: &Query<'_>) -> Option<PathBuf> {
    // The name comes from a class file, and must not lead out of the roots.
    let is_plain = Path::new(query.name).components().all(|part| matches!(part, Component::Normal(_)));
    if !is_plain {
        return None;
    }
    query.roots.iter().map(|root| root.join(query.name)).find(|path| path.is_file())
}

/// The one that declares the package, and of several the one whose folders are most like it.
fn choose(name: &str, mut namesakes: Vec<PathBuf>) -> Option<PathBuf> {
    let package = name.rsplit_once('/').map_or("", |(folders, _)| folders).replace('/', ".");
    namesakes.sort();
    namesakes.dedup();
    namesakes.retain(|path| source_text::read(path, None).text.is_none_or(|text| declared_package(&text) == package));

    let shared_last_parts = |path: &PathBuf| {
        let from_the_end = path.iter().rev().zip(Path::new(name).iter().rev());
        from_the_end.take_while(|(found, wanted)| found == wanted).count()
    };
    let most = namesakes.iter().map(shared_last_parts).max();
    namesakes.retain(|path| Some(shared_last_parts(path)) == most);
    if namesakes.len() == 1 { namesakes.pop() } else { None }
}

/// Scala chains several clauses, and a package object is one more.
fn declared_package(source: &str) -> String {
    let code = without_block_comments(source);
    let clauses: Vec<&str> = code.lines().filter_map(package_clause).collect();
    clauses.join(".").replace('`', "")
}

fn without_block_comments(source: &str) -> String {
    let mut parts = source.split("/*");
    let mut code = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        code.push(' ');
        if let Some((_comment, after)) = part.split_once("*/") {
            code.push_str(after);
        }
    }
    code
}

fn package_clause(line: &str) -> Option<&str> {
    if line.trim_start().starts_with("//") {
        return None;
    }
    let ends_word = |letter: char| letter.is_whitespace() || ";{/".contains(letter);
    let mut words = line.split(ends_word).filter(|word| !word.is_empty());
    if words.next() != Some("package") {
        return None;
    }
    words.find(|word| *word != "object")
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

#[cfg(test)]
mod tests {
    use super::declared_package;

    #[test]
    fn the_package_is_read_in_each_language() {
        let sources = [
            "/* A\npackage of tools. */ package a.b; class C {}",
            "@file:JvmName(\"C\")\n// package x\npackage a.`b` // why",
            "package a\npackage object b {",
        ];
        assert_eq!(sources.map(declared_package), ["a.b"; 3]);
        assert_eq!(declared_package("class C {}"), "");
    }
}
