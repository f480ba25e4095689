//! `cargo xtask dist`: the plugins with the native files of every platform, in a Maven repository folder.

pub mod emulate;
mod guests;
mod licenses;
mod platform;
mod repository;
mod toolchain;

use std::path::PathBuf;

use anyhow::Result;
use firsthand_testkit::files;

pub use self::platform::NAMES;
use self::platform::Platform;
use self::toolchain::Toolchain;

pub fn run(names: &[String], natives_only: bool) -> Result<()> {
    let platforms: Vec<_> = names.iter().map(|name| Platform::named(name)).collect();
    let toolchain = Toolchain::install()?;
    // What an earlier run built for another platform may be of older sources.
    files::remove_folder(&natives());
    for platform in &platforms {
        eprintln!("=== {}", platform.name);
        toolchain.build(platform, &natives().join(platform.name))?;
    }
    licenses::write(&natives().join("LICENSES.txt"))?;
    if !natives_only {
        repository::publish(&natives(), &platforms, &repository())?;
        println!("The Maven repository is {}", repository().display());
    }
    Ok(())
}

/// Holds a folder for each platform, as the plugins' jars do.
fn natives() -> PathBuf {
    files::target().join("dist/natives")
}

fn repository() -> PathBuf {
    files::target().join("dist/repository")
}
