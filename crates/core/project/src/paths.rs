//! Paths as they are compared and shown.

use std::fs;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use crate::error::{Result, io_error};

/// Without `..`, so that paths can be compared. A link is followed only where `..` leads out of it.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path).map_err(io_error("locate", path))?.components() {
        if part != Component::ParentDir {
            plain.push(part);
            continue;
        }
        if plain.is_symlink() {
            plain = fs::canonicalize(&plain).map_err(io_error("locate", path))?;
        }
        plain.pop();
    }
    Ok(plain)
}

/// Relative to `base` if it lies inside, and with `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let inside = path.strip_prefix(base).ok().filter(|rest| !rest.as_os_str().is_empty());
    inside.unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A path as the user would type it here.
pub fn shown(path: &Path) -> String {
    static HERE: std::sync::LazyLock<PathBuf> =
        std::sync::LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    relative(path, &HERE)
}

pub fn all_absolute(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    paths.iter().map(|path| absolute(path)).collect()
}

/// Without links, as the guard and the agent compare paths. A path that does not exist stays as it is.
pub fn real_path(path: &Path) -> PathBuf {
    let Ok(real) = fs::canonicalize(path) else { return path.to_owned() };
    // Java knows nothing of the prefix that Windows adds.
    real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map_or(real.clone(), PathBuf::from)
}
