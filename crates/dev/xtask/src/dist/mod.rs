//! `cargo xtask dist`: the plugins with the native files of every platform, in a Maven repository folder.

pub mod central;
pub mod emulate;
mod emulator;
mod folders;
mod hosting;
mod licenses;
mod platform;
mod repository;
mod toolchain;

use anyhow::Result;
use firsthand_testkit::files;

use self::hosting::Hosting;
pub use self::platform::NAMES;
use self::platform::Platform;
use self::toolchain::Toolchain;

pub fn run(names: &[String], natives_only: bool) -> Result<()> {
    let platforms: Vec<_> = names.iter().map(|name| Platform::named(name)).collect();
    let hosting = Hosting::from_environment()?;
    let toolchain = Toolchain::install()?;
    let natives = folders::natives();
    // What an earlier run built for another platform may be of older sources.
    files::remove_folder(&natives);
    for platform in &platforms {
        eprintln!("=== {}", platform.name);
        toolchain.build(platform, &natives.join(platform.name))?;
    }
    licenses::write(&natives.join("LICENSES.txt"))?;
    if !natives_only {
        let repository = folders::repository();
        repository::publish(&natives, &platforms, hosting.as_ref(), &repository)?;
        println!("The Maven repository is {}", repository.display());
    }
    Ok(())
}
