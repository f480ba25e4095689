//! The programs that some tests need besides Rust, a JDK and the build tools. `cargo xtask test` installs them.

use std::env;
use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Chromium,
    Chromedriver,
    Genhtml,
    /// With Node.js, for the type check of the report's scripts.
    Npm,
}

impl Tool {
    pub const ALL: [Tool; 4] = [Tool::Chromium, Tool::Chromedriver, Tool::Genhtml, Tool::Npm];

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The environment variable that names its file.
    pub fn variable(self) -> String {
        format!("FIRSTHAND_{}", self.name().to_uppercase())
    }

    /// Looks in [`Tool::variable`] if that is set, else on `PATH` and where its installers put it.
    pub fn find(self) -> Option<PathBuf> {
        if let Some(file) = env::var_os(self.variable()).filter(|file| !file.is_empty()) {
            return Some(PathBuf::from(file)).filter(|file| file.is_file());
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let files = self.names().iter().map(|name| format!("{name}{EXE_SUFFIX}"));
        let on_path = files.flat_map(|file| env::split_paths(&path).map(move |folder| folder.join(&file)));
        on_path.chain(self.places().iter().map(PathBuf::from)).find(|file| file.is_file())
    }

    pub fn path(self) -> PathBuf {
        self.find().unwrap_or_else(|| {
            panic!("cannot find {}; `cargo xtask test` installs it, or set {} to it", self.name(), self.variable())
        })
    }

    pub fn command(self) -> Command {
        // Windows does not start a Perl script by itself.
        if cfg!(windows) && self == Tool::Genhtml {
            let mut perl = Command::new("perl");
            perl.arg(self.path());
            return perl;
        }
        Command::new(self.path())
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Tool::Chromium => &["chromium", "chromium-browser", "google-chrome", "chrome"],
            Tool::Chromedriver => &["chromedriver"],
            Tool::Genhtml => &["genhtml"],
            Tool::Npm => &["npm"],
        }
    }

    fn places(self) -> &'static [&'static str] {
        match self {
            Tool::Chromium => &[
                "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                "/Applications/Chromium.app/Contents/MacOS/Chromium",
                r"C:\Program Files\Google\Chrome\Application\chrome.exe",
            ],
            Tool::Chromedriver => &[],
            Tool::Genhtml => &[r"C:\ProgramData\chocolatey\lib\lcov\tools\bin\genhtml"],
            Tool::Npm => &[r"C:\Program Files\nodejs\npm.cmd"],
        }
    }
}
