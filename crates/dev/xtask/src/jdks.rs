//! Installs the JDKs that tests and benchmarks need.

use std::env::consts;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use firsthand_testkit::{Jdk, files};

use crate::shell;

/// A test of the Gradle plugin runs its tests on this JDK, as a toolchain.
pub const TOOLCHAIN: u32 = 8;

/// From conda-forge if micromamba is there, else Temurin's build.
pub fn find_or_install(feature: u32) -> Result<Jdk> {
    if let Some(jdk) = Jdk::find(feature) {
        return Ok(jdk);
    }
    let folder = Jdk::toolchain_folder(feature);
    eprintln!("Installing JDK {feature} in {}", folder.display());
    let installed = if shell::is_installed("micromamba") {
        shell::run(shell::micromamba_create(&folder).arg(package(feature)))
    } else {
        download_temurin(feature, &folder)
    };
    installed.with_context(|| format!("install JDK {feature} and set FIRSTHAND_JDK_{feature} to its home"))?;
    Ok(Jdk::version(feature))
}

/// The builds that the matrix is known to pass on; any other version gets its newest.
fn package(feature: u32) -> String {
    match feature {
        8 => "openjdk=8.0.472".into(),
        11 => "openjdk=11.0.30".into(),
        21 => "openjdk=21.0.10".into(),
        _ => format!("openjdk={feature}"),
    }
}

fn download_temurin(feature: u32, folder: &Path) -> Result<()> {
    let system = if consts::OS == "macos" { "mac" } else { consts::OS };
    let processor = if consts::ARCH == "x86_64" { "x64" } else { consts::ARCH };
    let url = format!(
        "https://api.adoptium.net/v3/binary/latest/{feature}/ga/{system}/{processor}/jdk/hotspot/normal/eclipse"
    );

    let download = files::scratch();
    let archive = download.path().join("jdk");
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--silent", "--show-error", "--location", "--connect-timeout", "30", "--output"]);
    shell::run(curl.arg(&archive).arg(url))?;
    files::create_folder(folder);
    shell::run(Command::new("tar").arg("-xf").arg(&archive).arg("--strip-components=1").current_dir(folder))
}
