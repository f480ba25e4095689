//! What the folders of a module hold.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use walkdir::WalkDir;

/// Whether any folder holds a class file or a source file. One that cannot be read may.
pub fn holds_code(folders: &[PathBuf]) -> bool {
    let is_code = |file: &Path| {
        // `package-info` and `module-info` are none.
        let is_descriptor = file.file_name().is_some_and(|name| name.to_string_lossy().contains('-'));
        let extension = file.extension().unwrap_or_default();
        !is_descriptor && ["class", "java", "kt", "groovy", "scala"].iter().any(|known| extension == *known)
    };
    let folders = folders.iter().filter(|folder| folder.is_dir());
    let mut entries = folders.flat_map(|folder| WalkDir::new(folder).follow_links(true));
    entries.any(|entry| entry.map_or(true, |entry| is_code(entry.path())))
}

/// As paths inside the folder, with slashes.
pub fn class_files(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
    let inside =
        |entry: walkdir::DirEntry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/"));
    entries.filter_map(inside).filter(|file| file.ends_with(".class")).collect()
}

pub fn existing(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    for folder in folders {
        if folder.exists() && !found.contains(folder) {
            found.push(folder.clone());
        }
    }
    found
}
