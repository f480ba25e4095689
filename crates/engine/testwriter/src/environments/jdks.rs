//! Finds the other JDKs of this machine.

use std::cmp::Reverse;
use std::env::consts::EXE_SUFFIX;
use std::env::{self};
use std::fs;
use std::path::{Path, PathBuf};

/// Each holds a JDK in each of its folders.
const SYSTEM_FOLDERS: [&str; 6] = [
    "/usr/lib/jvm",
    "/usr/java",
    "/opt/java",
    "/Library/Java/JavaVirtualMachines",
    r"C:\Program Files\Java",
    r"C:\Program Files\Eclipse Adoptium",
];
/// Likewise, below the user's home.
const USER_FOLDERS: [&str; 5] =
    [".sdkman/candidates/java", ".jdks", ".gradle/jdks", ".asdf/installs/java", "Library/Java/JavaVirtualMachines"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstalledJdk {
    pub java: PathBuf,
    /// 8, 11, 17…
    pub feature: u32,
}

/// One of each feature version, the newest first.
pub fn installed() -> Vec<InstalledJdk> {
    // CI services name theirs as `JAVA_HOME_17_X64`.
    let variables = env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("JAVA_HOME"));
    let mut homes: Vec<PathBuf> = variables.map(|(_, home)| home.into()).collect();
    let user_home = env::home_dir().unwrap_or_default();
    let user_folders = USER_FOLDERS.map(|folder| user_home.join(folder));
    for folder in SYSTEM_FOLDERS.map(PathBuf::from).into_iter().chain(user_folders) {
        if folder.is_absolute()
            && let Ok(entries) = fs::read_dir(folder)
        {
            homes.extend(entries.flatten().map(|entry| entry.path()));
        }
    }
    homes.sort();
    let mut jdks: Vec<InstalledJdk> =
        homes.iter().filter_map(|home| jdk_at(home).or_else(|| jdk_at(&home.join("Contents/Home")))).collect();
    jdks.sort_by_key(|jdk| Reverse(jdk.feature));
    jdks.dedup_by_key(|jdk| jdk.feature);
    jdks
}

fn jdk_at(home: &Path) -> Option<InstalledJdk> {
    let java = home.join(format!("bin/java{EXE_SUFFIX}"));
    let release = fs::read_to_string(home.join("release")).ok().filter(|_| java.is_file())?;
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let feature =
        version.strip_prefix("1.").unwrap_or(version).split(|letter: char| !letter.is_ascii_digit()).next()?;
    Some(InstalledJdk { java, feature: feature.parse().ok()? })
}
