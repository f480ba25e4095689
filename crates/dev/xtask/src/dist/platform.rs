//! The platforms that the plugins carry native files for.

#[derive(Debug)]
pub struct Platform {
    /// The folder in the plugins' jars, which the launcher's `Jvm.platform` must agree with.
    pub name: &'static str,
    /// Rust's name for it.
    pub triple: &'static str,
}

/// The oldest glibc that the files run on: that of CentOS 7 and of most JDK builds.
const GLIBC: &str = "2.17";

static ALL: [Platform; 6] = [
    Platform { name: "linux-x86_64", triple: "x86_64-unknown-linux-gnu" },
    Platform { name: "linux-aarch64", triple: "aarch64-unknown-linux-gnu" },
    Platform { name: "linux-x86_64-musl", triple: "x86_64-unknown-linux-musl" },
    Platform { name: "macos-aarch64", triple: "aarch64-apple-darwin" },
    Platform { name: "macos-x86_64", triple: "x86_64-apple-darwin" },
    Platform { name: "windows-x86_64", triple: "x86_64-pc-windows-gnu" },
];

pub static NAMES: [&str; 6] = [ALL[0].name, ALL[1].name, ALL[2].name, ALL[3].name, ALL[4].name, ALL[5].name];

impl Platform {
    /// `name` is one of [`NAMES`].
    pub fn named(name: &str) -> &'static Platform {
        ALL.iter().find(|platform| platform.name == name).expect("the command line takes only known platforms")
    }

    /// The command line, then the agent.
    pub fn files(&self) -> [&'static str; 2] {
        match self.name.split('-').next() {
            Some("windows") => ["firsthand.exe", "firsthand_agent.dll"],
            Some("macos") => ["firsthand", "libfirsthand_agent.dylib"],
            _ => ["firsthand", "libfirsthand_agent.so"],
        }
    }

    /// What `cargo zigbuild --target` takes.
    pub fn zig_target(&self) -> String {
        if self.triple.ends_with("linux-gnu") { format!("{}.{GLIBC}", self.triple) } else { self.triple.to_owned() }
    }

    pub fn is_musl(&self) -> bool {
        self.triple.ends_with("musl")
    }

    /// Whether conda-forge has its standard library. The others compile it from source.
    pub fn has_prebuilt_std(&self) -> bool {
        !self.is_musl() && !self.triple.contains("windows")
    }

    pub fn with_prebuilt_std() -> impl Iterator<Item = &'static Platform> {
        ALL.iter().filter(|platform| platform.has_prebuilt_std())
    }
}
