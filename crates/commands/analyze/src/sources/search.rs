//! Finds a source file by its package and name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::text;

/// Each of `wanted` is a name such as `shop/Cart.java`, and the roots to look under.
pub fn find(wanted: &[(&str, &[PathBuf])]) -> Vec<Option<PathBuf>> {
    // The name comes from a class file, and must not lead out of the roots.
    let is_plain = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let by_package = |(name, roots): &(&str, &[PathBuf])| {
        roots.iter().filter(|_| is_plain(name)).map(|root| root.join(name)).find(|path| path.is_file())
    };
    let mut found: Vec<_> = wanted.par_iter().map(by_package).collect();

    // Kotlin, and javac if asked, take files whose folder is not their package's.
    let mut listings = HashMap::new();
    for ((name, roots), found) in wanted.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
        let mut namesakes = Vec::new();
        for root in *roots {
            let listing = listings.entry(root).or_insert_with(|| by_name(root));
            namesakes
                .extend(Path::new(name).file_name().and_then(|name| listing.get(name)).into_iter().flatten().cloned());
        }
        *found = choose(name, namesakes);
    }
    found
}

/// The one that declares the package, and of several the one whose folders are most like it.
fn choose(name: &str, mut namesakes: Vec<PathBuf>) -> Option<PathBuf> {
    let package = name.rsplit_once('/').map_or("", |(folders, _)| folders).replace('/', ".");
    namesakes.sort();
    namesakes.dedup();
    namesakes.retain(|path| text::read(path, None).text.is_none_or(|text| declared_package(&text) == package));
    let likeness =
        |path: &PathBuf| path.iter().rev().zip(Path::new(name).iter().rev()).take_while(|(a, b)| a == b).count();
    let best = namesakes.iter().map(likeness).max();
    namesakes.retain(|path| Some(likeness(path)) == best);
    namesakes.pop().filter(|_| namesakes.is_empty())
}

/// Scala chains several clauses, and a package object is one more.
fn declared_package(source: &str) -> String {
    let uncommented = source.split("/*").enumerate().map(|(at, part)| match part.split_once("*/") {
        _ if at == 0 => part,
        after => after.map_or("", |(_, code)| code),
    });
    let code = uncommented.collect::<Vec<_>>().join(" ");
    let clauses = code.lines().filter_map(|line| {
        let mut words = line.split(|c: char| c.is_whitespace() || ";{/".contains(c)).filter(|word| !word.is_empty());
        words.next().filter(|word| *word == "package" && !line.trim_start().starts_with("//"))?;
        words.find(|word| *word != "object")
    });
    clauses.collect::<Vec<_>>().join(".").replace('`', "")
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
