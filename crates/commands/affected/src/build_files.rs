//! The files that say how a build starts its tests. A run's description holds only while they stay the same.

use std::fs;
use std::path::{Path, PathBuf};

use firsthand_project::paths::relative;
use firsthand_project::{digest, private_digest};

const NAMES: [&str; 4] = ["pom.xml", "maven.config", "jvm.config", "gradle.properties"];
const ENDINGS: [&str; 4] = [".gradle", ".gradle.kts", ".versions.toml", ".lockfile"];
/// Any source in these may configure a test task.
const BUILD_LOGIC: [&str; 2] = ["buildSrc", "build-logic"];
const GENERATED: [&str; 3] = ["target", "build", "node_modules"];
/// A `src` without any of these may hold modules.
const SOURCE_SETS: [&str; 3] = ["main", "test", "commonMain"];
/// So many levels of folders without a build file may lie between a module and its parent.
const MAX_GAP: usize = 3;

/// Of all modules, as any may change another's class path. It is a private one, as they may hold a password.
pub fn digest(root: &Path) -> u64 {
    let of_file = |file: &PathBuf| {
        let content = digest::of_bytes(&fs::read(file).unwrap_or_default());
        digest::mix(&[digest::of_text(&relative(file, root)), content])
    };
    let mut files = Vec::new();
    find(root, 0, &mut files);
    private_digest::of(digest::sum(files.iter().map(of_file)))
}

fn find(folder: &Path, gap: usize, found: &mut Vec<PathBuf>) {
    let entries = entries_of(folder);
    let is_build_file = |entry: &&Entry| {
        let is_named_so = NAMES.contains(&&*entry.name) || ENDINGS.iter().any(|end| entry.name.ends_with(end));
        is_named_so && entry.path.is_file()
    };
    let own: Vec<_> = entries.iter().filter(is_build_file).map(|entry| entry.path.clone()).collect();
    let gap = if own.is_empty() { gap + 1 } else { 0 };
    found.extend(own);
    for entry in entries.iter().filter(|entry| entry.is_folder && gap <= MAX_GAP) {
        let is_hidden = entry.name.starts_with('.') && entry.name != ".mvn";
        if is_hidden || GENERATED.contains(&&*entry.name) && !entry.path.join("pom.xml").exists() {
            continue;
        }
        let holds_sources = entry.name == "src" && SOURCE_SETS.iter().any(|set| entry.path.join(set).is_dir());
        if !holds_sources {
            find(&entry.path, gap, found);
        } else if folder.iter().any(|name| BUILD_LOGIC.iter().any(|logic| name == *logic)) {
            find_all(&entry.path, found);
        }
    }
}

fn find_all(folder: &Path, found: &mut Vec<PathBuf>) {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    found.extend(entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path));
}

struct Entry {
    name: String,
    path: PathBuf,
    /// A link is none.
    is_folder: bool,
}

fn entries_of(folder: &Path) -> Vec<Entry> {
    let describe = |entry: fs::DirEntry| Entry {
        name: entry.file_name().to_string_lossy().into_owned(),
        path: entry.path(),
        is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_build_files_of_every_module_count_and_sources_and_outputs_do_not() {
        let root = tempfile::tempdir().unwrap();
        let changes_digest = |file: &&str| {
            let before = digest(root.path());
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "new").unwrap();
            digest(root.path()) != before
        };
        let counted = [
            "pom.xml",
            ".mvn/maven.config",
            "parent/pom.xml",
            "services/billing/api/build.gradle.kts",
            "src/core/pom.xml",
            "gradle/libs.versions.toml",
            "buildSrc/src/main/kotlin/Versions.kt",
        ];
        assert_eq!(counted.iter().find(|file| !changes_digest(file)), None);
        let others = [
            "README.md",
            "parent/src/main/java/Cart.java",
            "parent/src/test/resources/sample/pom.xml",
            "target/classes/pom.xml",
            ".gradle/init.gradle",
            "buildSrc/build/src/Accessors.kt",
        ];
        assert_eq!(others.into_iter().find(changes_digest), None);
    }
}
