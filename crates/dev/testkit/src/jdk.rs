//! Finding JDKs.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::files;

/// An installed JDK.
#[derive(Debug, Clone)]
pub struct Jdk {
    home: PathBuf,
    feature: u32,
}

impl Jdk {
    /// The JDK that tests run on: the feature version in `FIRSTHAND_TEST_JDK` if set, else [`Jdk::system`].
    pub fn current() -> Jdk {
        match env::var("FIRSTHAND_TEST_JDK").ok().filter(|value| !value.is_empty()) {
            Some(value) => Jdk::version(
                value.parse().unwrap_or_else(|_| panic!("FIRSTHAND_TEST_JDK is `{value}`; give a number such as 21")),
            ),
            None => Jdk::system(),
        }
    }

    /// The JDK of `JAVA_HOME`, else of the `javac` on `PATH`. Tools such as Maven and the Kotlin compiler run on it.
    pub fn system() -> Jdk {
        let on_path = || {
            env::split_paths(&env::var_os("PATH")?).find_map(|folder| {
                let javac = folder.join(format!("javac{EXE_SUFFIX}")).canonicalize().ok()?;
                Jdk::at(javac.ancestors().nth(2)?)
            })
        };
        env::var_os("JAVA_HOME")
            .and_then(|home| Jdk::at(Path::new(&home)))
            .or_else(on_path)
            .expect("no JDK in JAVA_HOME or on PATH; install JDK 17 or newer")
    }

    /// The JDK with this feature version (8, 11, 17…); see [`Jdk::find`].
    pub fn version(feature: u32) -> Jdk {
        Jdk::find(feature).unwrap_or_else(|| {
            panic!(
                "JDK {feature} is not installed; set FIRSTHAND_JDK_{feature} to its home, \
                 or run `cargo xtask matrix --jdk {feature}` to install it"
            )
        })
    }

    /// Looks in `FIRSTHAND_JDK_<N>`, `JAVA_HOME_<N>_X64`, `JAVA_HOME`, the usual install folders and
    /// [`Jdk::toolchain_folder`].
    pub fn find(feature: u32) -> Option<Jdk> {
        let matching = |home: &Path| Jdk::at(home).filter(|jdk| jdk.feature == feature);
        for variable in [format!("FIRSTHAND_JDK_{feature}"), format!("JAVA_HOME_{feature}_X64")] {
            if let Some(home) = env::var_os(&variable) {
                let jdk = matching(Path::new(&home));
                assert!(jdk.is_some(), "{variable} is {}, which holds no JDK {feature}", home.display());
                return jdk;
            }
        }
        let user = env::home_dir().unwrap_or_default();
        let shared = ["/usr/lib/jvm", "/usr/java", "/Library/Java/JavaVirtualMachines", r"C:\Program Files\Java"];
        let private = [".sdkman/candidates/java", ".jdks"].map(|folder| user.join(folder));
        let mut homes: Vec<_> = (shared.map(PathBuf::from).into_iter().chain(private))
            .flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()))
            .collect();
        homes.sort();
        let java_home = env::var_os("JAVA_HOME").map(PathBuf::from);
        java_home.into_iter().chain(homes).chain([Jdk::toolchain_folder(feature)]).find_map(|home| matching(&home))
    }

    /// Where `cargo xtask matrix` installs this version.
    pub fn toolchain_folder(feature: u32) -> PathBuf {
        files::cache().join("jdks").join(feature.to_string())
    }

    /// Accepts a plain home, a conda prefix and a macOS bundle.
    fn at(folder: &Path) -> Option<Jdk> {
        [folder.join("lib/jvm"), folder.join("Contents/Home"), folder.to_owned()].into_iter().find_map(|home| {
            let javac = home.join(format!("bin/javac{EXE_SUFFIX}"));
            javac.exists().then(|| feature_of(&home, &javac)).flatten().map(|feature| Jdk { home, feature })
        })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// 8, 11, 17…
    pub fn feature(&self) -> u32 {
        self.feature
    }

    /// The path of `java`, `javac`, `jar`…
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(format!("{name}{EXE_SUFFIX}"))
    }

    /// A `java` command without arguments.
    pub fn java(&self) -> Command {
        Command::new(self.tool("java"))
    }
}

fn feature_of(home: &Path, javac: &Path) -> Option<u32> {
    let number = |version: &str| {
        version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    match fs::read_to_string(home.join("release")) {
        Ok(release) => number(release.split_once("JAVA_VERSION=\"")?.1),
        // Some builds of JDK 8 come without the file, and with nothing newer in its place.
        Err(_) if home.join("lib/tools.jar").exists() => Some(8),
        Err(_) => {
            let output = Command::new(javac).arg("-version").output().ok()?;
            number(String::from_utf8_lossy(&output.stdout).strip_prefix("javac ")?)
        }
    }
}
