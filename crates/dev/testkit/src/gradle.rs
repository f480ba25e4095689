//! Finding or installing Gradle, and building the Gradle plugin around the native files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{Jdk, Profile, declarations, files, plugin, run};

/// The releases that get installed: one of each major version that the plugin is tested on, the older first.
pub const RELEASES: [Release; 2] =
    [Release { major: 8, version: "8.11.1", last_jdk: 23 }, Release { major: 9, version: "9.3.1", last_jdk: 25 }];

/// The oldest Gradle that the plugin works on.
const OLDEST: Version = Version { major: 8, minor: 3 };

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    major: u32,
    minor: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Release {
    pub major: u32,
    version: &'static str,
    /// The newest JDK that it runs on.
    last_jdk: u32,
}

/// An installed Gradle, and a JDK that it runs on.
#[derive(Debug, Clone)]
pub struct Gradle {
    home: PathBuf,
    jdk: Jdk,
    version: Version,
}

/// Publishes the plugin, its sources, its Javadoc and its marker into a Maven repository folder. `natives` has one
/// folder for each platform. Installs Gradle if there is none.
pub fn publish(natives: &Path, repository: &Path) {
    let gradle = Gradle::any().unwrap_or_else(|| RELEASES[0].get());
    run(gradle.plugin_build(natives).args(["--no-daemon", "publish"]).arg(property("repositoryDir", repository)))
        .success();
}

/// Installs the plugin with release builds of the native files into the local Maven repository. False without Gradle.
pub fn install() -> bool {
    let Some(gradle) = Gradle::any() else { return false };
    let natives = files::scratch();
    plugin::stage_natives(&Profile::release(), natives.path());
    run(gradle.plugin_build(natives.path()).args(["--no-daemon", "publishToMavenLocal"])).success();
    true
}

/// `-Pname=path`.
pub fn property(name: &str, path: &Path) -> OsString {
    let mut option = OsString::from(format!("-P{name}="));
    option.push(std::path::absolute(path).expect("the current folder exists"));
    option
}

impl Release {
    /// The release that tests run on: that of the major version in `FIRSTHAND_TEST_GRADLE` if set, else the older.
    pub fn current() -> Release {
        match env::var("FIRSTHAND_TEST_GRADLE").ok().filter(|value| !value.is_empty()) {
            Some(value) => (RELEASES.into_iter().find(|release| release.major.to_string() == value))
                .unwrap_or_else(|| panic!("FIRSTHAND_TEST_GRADLE is `{value}`; give 8 or 9")),
            None => RELEASES[0],
        }
    }

    /// A Gradle of this major version, which is installed into the cache if there is none.
    pub fn get(self) -> Gradle {
        let Self { major, version, last_jdk } = self;
        assert!(self.jdk().is_some(), "Gradle {version} needs a JDK from 17 to {last_jdk}; install one, as JAVA_HOME");
        self.find().unwrap_or_else(|| {
            let folder = files::cached("gradle", version, |folder| self.install(folder));
            self.at(&folder).unwrap_or_else(|| panic!("{} holds no Gradle {major}; delete it", folder.display()))
        })
    }

    /// Looks in `FIRSTHAND_GRADLE_<major>`, the cache, `PATH`, and where SDKMAN and Gradle's wrapper install.
    fn find(self) -> Option<Gradle> {
        self.jdk()?;
        let variable = self.variable();
        if let Some(home) = env::var_os(&variable) {
            let gradle = self.at(Path::new(&home));
            assert!(gradle.is_some(), "{variable} is {}, which holds no Gradle {}", home.display(), self.major);
            return gradle;
        }
        let cached =
            Some(files::cache().join("gradle").join(self.version)).filter(|folder| folder.join(".complete").exists());
        let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .filter_map(|folder| Some(folder.join("gradle").canonicalize().ok()?.ancestors().nth(2)?.to_owned()))
            .collect::<Vec<_>>();
        let user = env::home_dir().unwrap_or_default();
        let wrapped = children(&user.join(".gradle/wrapper/dists")).into_iter().flat_map(|kind| children(&kind));
        let others = children(&user.join(".sdkman/candidates/gradle")).into_iter().chain(wrapped);
        cached.into_iter().chain(on_path).chain(others).find_map(|folder| self.at(&folder))
    }

    /// Accepts a plain home, a Homebrew keg, a conda prefix and a folder that a distribution was unpacked into.
    fn at(self, folder: &Path) -> Option<Gradle> {
        let below = [children(folder), children(&folder.join("share"))].concat();
        [folder.to_owned()].into_iter().chain(below).find_map(|home| {
            let version = version_of(&home).filter(|version| version.major == self.major && *version >= OLDEST)?;
            Some(Gradle { home, jdk: self.jdk()?, version })
        })
    }

    fn jdk(self) -> Option<Jdk> {
        let system = Some(Jdk::system()).filter(|jdk| (17..=self.last_jdk).contains(&jdk.feature()));
        system.or_else(|| Jdk::find(21)).or_else(|| Jdk::find(17))
    }

    fn variable(self) -> String {
        format!("FIRSTHAND_GRADLE_{}", self.major)
    }

    /// From conda-forge if micromamba is there, else the official distribution.
    fn install(self, folder: &Path) {
        let version = self.version;
        eprintln!("Installing Gradle {version} in {}", folder.display());
        let attempt = |command: &mut Command| match command.output() {
            Ok(output) if output.status.success() => Ok(()),
            Ok(output) => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
            Err(error) => Err(error.to_string()),
        };
        let mut conda = Command::new("micromamba");
        conda.args(["create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge", "--prefix"]);
        // It refuses a folder that exists.
        let prefix = folder.join("conda");
        let Err(from_conda) = attempt(conda.arg(&prefix).arg(format!("gradle={version}"))) else {
            let home = format!("gradle-{version}");
            return files::checked(fs::rename(prefix.join("share").join(&home), folder.join(home)), "move", &prefix);
        };
        let site = env::var("FIRSTHAND_GRADLE_DISTRIBUTIONS");
        let site = site.as_deref().unwrap_or("https://services.gradle.org/distributions");
        let url = format!("{site}/gradle-{version}-bin.zip");
        let zip = folder.join("gradle.zip");
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--silent", "--show-error", "--location", "--connect-timeout", "30", "--output"]);
        if let Err(from_site) = attempt(curl.arg(&zip).arg(&url)) {
            panic!(
                "cannot install Gradle {version} (micromamba: {from_conda}; curl: {from_site}); \
                 unpack {url} and set {} to that folder",
                self.variable()
            );
        }
        run(Command::new(Jdk::system().tool("jar")).current_dir(folder).arg("xf").arg(&zip)).success();
        files::checked(fs::remove_file(&zip), "remove", &zip);
    }
}

impl Gradle {
    /// Any Gradle that is installed. What an older one compiles runs on a newer one, so that comes first.
    pub fn any() -> Option<Gradle> {
        RELEASES.into_iter().find_map(Release::find)
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn jdk(&self) -> &Jdk {
        &self.jdk
    }

    pub fn major(&self) -> u32 {
        self.version.major
    }

    /// `gradle` with plain output.
    pub fn command(&self) -> Command {
        let mut command = Command::new(if cfg!(windows) { self.home.join("bin/gradle.bat") } else { "sh".into() });
        // `jar` unpacks the script without its permissions.
        command.args((!cfg!(windows)).then(|| self.home.join("bin/gradle")));
        command.arg("--console=plain").env("JAVA_HOME", self.jdk.home());
        command
    }

    /// The build of the plugin, without tasks. `natives` has one folder for each platform.
    pub fn plugin_build(&self, natives: &Path) -> Command {
        let mut command = self.command();
        let project = files::workspace().join("gradle-plugin");
        declarations::write_for_gradle(&project.join("build/generated/declarations"));
        command.current_dir(project);
        command.args(["--offline", "--quiet", "--exclude-task=declarations"]).arg(property("nativesDir", natives));
        command
    }
}

fn version_of(home: &Path) -> Option<Version> {
    children(&home.join("lib")).iter().find_map(|jar| {
        let version = jar.file_name()?.to_str()?.strip_prefix("gradle-core-api-")?;
        let mut numbers = version.split(['.', '-']).map(str::parse);
        Some(Version { major: numbers.next()?.ok()?, minor: numbers.next()?.ok()? })
    })
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
