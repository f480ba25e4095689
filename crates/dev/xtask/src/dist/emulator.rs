//! Other platforms on a Debian machine: Windows under Wine, ARM under QEMU, and musl through its loader.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::{files, run};

use super::platform::Platform;
use super::toolchain::{Toolchain, conda};
use crate::shell;

pub const MUSL_LOADER: &str = "/lib/ld-musl-x86_64.so.1";
const WINDOWS_JDK: &str = "21.0.10";
const ARM_PACKAGES: [&str; 5] = ["openjdk-17-jre-headless", "libc6", "libstdc++6", "libgcc-s1", "zlib1g"];

/// Rust's standard library imports this from Windows 10 on, and Wine 8 lacks it.
const PROCESS_PRNG: &str = "unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long length) { return SystemFunction036(to, length); }
int _DllMainCRTStartup(void) { return 1; }
";

#[derive(Debug)]
pub struct Emulator {
    /// What a program of that platform is started with.
    launcher: Vec<OsString>,
    pub java: Option<PathBuf>,
    pub path_separator: &'static str,
}

impl Emulator {
    pub fn set_up(platform: &Platform) -> Result<Emulator> {
        let require = |program: &str, package: &str| {
            ensure!(shell::is_installed(program), "{} needs {program}; install Debian's {package}", platform.name);
            Ok(OsString::from(program))
        };
        if platform.is_musl() {
            require(MUSL_LOADER, "musl")?;
            // The command line is linked statically, which the loader cannot start.
            return Ok(Emulator { launcher: vec!["env".into()], java: None, path_separator: ":" });
        }
        if platform.name.starts_with("linux") {
            let qemu = require("qemu-aarch64", "qemu-user")?;
            let root = arm_root();
            let java = root.join("usr/lib/jvm/java-17-openjdk-arm64/bin/java");
            let launcher = vec![qemu, "-L".into(), root.into()];
            return Ok(Emulator { launcher, java: Some(java), path_separator: ":" });
        }
        let wine = require("wine", "wine and wine64")?;
        let jdk = conda(&format!("windows-jdk-{WINDOWS_JDK}"), &[format!("openjdk={WINDOWS_JDK}")], |install| {
            install.args(["--platform", "win-64"]).env("CONDA_OVERRIDE_WIN", "10");
        });
        let prefix = format!("WINEPREFIX={}", wine_prefix(&Toolchain::install()?).display());
        let launcher = vec!["env".into(), prefix.into(), "WINEDEBUG=-all".into(), wine];
        Ok(Emulator { launcher, java: Some(jdk.join("Library/lib/jvm/bin/java.exe")), path_separator: ";" })
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]).arg(program);
        command
    }
}

fn wine_prefix(toolchain: &Toolchain) -> PathBuf {
    files::cached("cross", "wine", |prefix| {
        eprintln!("Setting up Wine in {}", prefix.display());
        let mut boot = Command::new("wine");
        boot.args(["wineboot", "--init"]).env("WINEPREFIX", prefix).env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        run(&mut boot).success();
        let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            files::write(&prefix.join("prng.c"), PROCESS_PRNG);
            let mut zig = toolchain.zig();
            zig.current_dir(prefix).args(["cc", "-target", "x86_64-windows-gnu", "-O2", "-shared", "prng.c"]);
            run(zig.args(["-nostdlib", "-ladvapi32", "-o"]).arg(library)).success();
        }
    })
}

/// Goes through apt with lists of its own, so that its mirrors apply and nothing on the system changes.
fn arm_root() -> PathBuf {
    let packages = files::cached("cross", "arm64-packages", |folder| {
        eprintln!("Downloading Debian's JRE for ARM into {}", folder.display());
        files::create_folder(&folder.join("lists/partial"));
        let apt = |arguments: &[&str]| {
            let mut apt = Command::new("apt-get");
            apt.current_dir(folder).args(["-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"]);
            apt.args(["-oDir::State::status=/dev/null", "-oDir::Cache::pkgcache=", "-oDir::Cache::srcpkgcache="]);
            run(apt.arg(format!("-oDir::State::lists={}/lists", folder.display())).args(arguments)).success();
        };
        apt(&["update"]);
        apt(&[&["download"], &ARM_PACKAGES[..]].concat());
    });
    files::cached("cross", "arm64-root", |root| {
        for package in files::with_extension(&packages, "deb") {
            run(Command::new("dpkg").arg("-x").arg(package).arg(root)).success();
        }
        // The JRE's settings are links into /etc, which would lead to the host's.
        for link in files::walk(&root.join("usr/lib/jvm/java-17-openjdk-arm64")) {
            let inside = fs::read_link(&link).ok().and_then(|target| Some(root.join(target.strip_prefix("/").ok()?)));
            if let Some(file) = inside.filter(|file| file.is_file()) {
                fs::remove_file(&link).and_then(|()| fs::copy(file, &link)).expect("the cache can be written");
            }
        }
    })
}
