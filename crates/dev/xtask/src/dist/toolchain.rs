//! Cross builds: Rust from conda-forge, with Zig as C compiler and linker.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{files, run};

use super::platform::Platform;
use crate::shell;

const RUST: &str = "1.94.0";
const ZIG: &str = "0.15.2";
const ZIGBUILD: &str = "0.24.0";

#[derive(Debug)]
pub struct Toolchain {
    rust: PathBuf,
    zig: PathBuf,
}

impl Toolchain {
    /// Installs it into the user's cache folder, unless it is there.
    pub fn install() -> Result<Toolchain> {
        ensure!(
            cfg!(target_os = "linux"),
            "the cross builds run on Linux; `cargo xtask install` builds for this machine"
        );
        let mut packages = vec![format!("rust={RUST}"), format!("rust-src={RUST}")];
        packages.extend(Platform::with_prebuilt_std().map(|platform| format!("rust-std-{}={RUST}", platform.triple)));
        let rust = conda(&format!("rust-{RUST}"), &packages, |_| {});
        let zig = files::cached("cross", &format!("zig-{ZIG}"), |folder| {
            eprintln!("Installing Zig {ZIG} in {}", folder.display());
            let created = run(Command::new("python3").args(["-m", "venv"]).arg(folder.join("prefix")));
            assert!(created.code == Some(0), "Zig needs Python's venv module (Debian: python3-venv)\n{created}");
            let packages = [format!("cargo-zigbuild=={ZIGBUILD}"), format!("ziglang=={ZIG}")];
            run(Command::new(folder.join("prefix/bin/pip")).args(["install", "--quiet"]).args(packages)).success();
        });
        Ok(Toolchain { rust, zig: zig.join("prefix") })
    }

    /// Builds the command line and the agent, and copies them into `folder`.
    pub fn build(&self, platform: &Platform, folder: &Path) -> Result<()> {
        let target = files::target().join("cross");
        let mut cargo = Command::new(self.rust.join("bin/cargo"));
        cargo.current_dir(files::workspace()).args(["zigbuild", "--release", "--locked", "--target"]);
        cargo.arg(platform.zig_target()).arg("--target-dir").arg(&target);
        cargo.args(["--package", "firsthand-cli", "--package", "firsthand-agent"]);
        if !platform.has_prebuilt_std() {
            cargo.arg("-Zbuild-std=std,panic_unwind");
        }

        // The Cargo that started us has left its own toolchain in the environment.
        for (name, _) in env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("RUST")) {
            cargo.env_remove(name);
        }
        cargo.env_remove("CARGO").env_remove("LD_LIBRARY_PATH");
        let mut path = vec![self.zig.join("bin"), self.rust.join("bin")];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        // Only -Zbuild-std needs this, but build scripts watch it, and would run again from one platform to the next.
        cargo.env("PATH", env::join_paths(path)?).env("RUSTC_BOOTSTRAP", "1");
        if platform.is_musl() {
            // A library cannot be linked statically.
            cargo.env("RUSTFLAGS", "-C target-feature=-crt-static");
        }
        if platform.triple.contains("apple") {
            cargo.env("CARGO_ENCODED_RUSTFLAGS", without_apples_sdk(&target.join("apple")).join("\x1f"));
        }
        shell::run(&mut cargo)?;

        files::create_folder(folder);
        for name in platform.files() {
            let built = target.join(platform.triple).join("release").join(name);
            fs::copy(&built, folder.join(name)).with_context(|| format!("cannot copy {}", built.display()))?;
        }
        Ok(())
    }

    /// Zig's own command line.
    pub fn zig(&self) -> Command {
        let mut python = Command::new(self.zig.join("bin/python3"));
        python.args(["-m", "ziglang"]);
        python
    }
}

/// `ctrlc` needs only a semaphore of libSystem, but its bindings also name two libraries that Zig does not know. Empty
/// descriptions stand in for them, so the link fails if a symbol of theirs is ever used, and neither is loaded.
fn without_apples_sdk(folder: &Path) -> [String; 3] {
    for (file, library) in [
        ("libobjc.tbd", "/usr/lib/libobjc.A.dylib"),
        (
            "Foundation.framework/Foundation.tbd",
            "/System/Library/Frameworks/Foundation.framework/Versions/C/Foundation",
        ),
    ] {
        let targets = "targets: [ x86_64-macos, arm64-macos ]";
        files::write(
            &folder.join(file),
            format!("--- !tapi-tbd\ntbd-version: 4\n{targets}\ninstall-name: '{library}'\n...\n"),
        );
    }
    let folder = folder.display();
    [format!("-Lnative={folder}"), format!("-Lframework={folder}"), "-Clink-arg=-Wl,-dead_strip_dylibs".to_owned()]
}

/// The prefix that holds these packages of conda-forge.
pub fn conda(name: &str, packages: &[String], adapt: impl FnOnce(&mut Command)) -> PathBuf {
    let folder = files::cached("cross", name, |folder| {
        assert!(shell::is_installed("micromamba"), "{name} comes from conda-forge; put micromamba on PATH");
        eprintln!("Installing {name} in {}", folder.display());
        let mut install = shell::micromamba_create(&folder.join("prefix"));
        adapt(install.args(packages));
        run(&mut install).success();
    });
    folder.join("prefix")
}
