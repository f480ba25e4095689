//! Removes folders, whatever a test has done to them.

use std::fs;
use std::path::Path;

/// Also where a test has taken away a folder's permissions. Links are not followed.
pub fn remove_tree(folder: &Path) -> std::io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        open_tree(folder);
        fs::remove_dir_all(folder)
    })
}

fn open_tree(folder: &Path) {
    open_folder(folder);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            open_tree(&entry.path());
        }
    }
}

/// Lets its owner list and change it.
pub fn open_folder(folder: &Path) {
    #[cfg(unix)]
    if folder
        .symlink_metadata()
        .is_ok_and(|found| found.is_dir() && std::os::unix::fs::MetadataExt::mode(&found) & 0o700 != 0o700)
    {
        let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    }
    #[cfg(not(unix))]
    let _ = folder;
}
