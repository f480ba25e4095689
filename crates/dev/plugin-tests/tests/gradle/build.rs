//! A copy of an example, and what Gradle does with it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use firsthand_project::{Launch, RunFolder};
use firsthand_testkit::gradle::{self, Gradle, RELEASES, Release};
use firsthand_testkit::{Outcome, Profile, files, maven, plugin, run};
use serde_json::Value;
use tempfile::TempDir;

/// How many tests the shop has.
pub const TESTS: u64 = 11;

pub const REFUNDS: &str =
    "GiftCard card = new GiftCard(9); card.charge(9); card.refund(4); assertEquals(4, card.balance());";

const JUNIT: [&str; 2] =
    ["org.junit.jupiter:junit-jupiter:5.13.4", "org.junit.platform:junit-platform-launcher:1.13.4"];

/// A project in the Groovy DSL whose tests can run.
pub const JAVA_PROJECT: &str = "apply plugin: 'java-library'
dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.13.4'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.13.4'
}
tasks.withType(Test).configureEach { useJUnitPlatform() }
";

/// Gradle's home for all tests. Its daemon ends by itself soon after the last of them.
pub static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    let home = files::cache().join("gradle-home");
    let properties = "org.gradle.jvmargs=-Xmx1g -XX:MaxMetaspaceSize=1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n\
                      org.gradle.daemon.idletimeout=90000\norg.gradle.vfs.watch=false\norg.gradle.welcome=never\n";
    files::write(&home.join("gradle.properties"), properties);
    home
});

/// The plugin with this profile's native files. The oldest Gradle builds it, as it does a release.
pub static PLUGIN: LazyLock<PathBuf> = LazyLock::new(|| {
    let natives = files::scratch();
    let repository = files::target().join("tmp/gradle-repository");
    plugin::stage_natives(&Profile::current(), natives.path());
    files::remove_folder(&repository);
    let mut build = RELEASES[0].get().plugin_build(natives.path());
    build.args(["validatePlugins", "publish"]).arg(gradle::property("repositoryDir", &repository));
    run(in_our_home(&mut build)).success();
    repository
});

/// Gradle does not know Maven's mirrors and proxies, so Maven downloads, and Gradle reads its local repository.
static LIBRARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let jars = maven::resolve(&JUNIT);
    jars[0].ancestors().nth("org/junit/jupiter/junit-jupiter/5.13.4/jar".split('/').count()).unwrap().to_owned()
});

/// Builds take turns, since a second one at the same time would start a daemon of its own.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn in_our_home(command: &mut Command) -> &mut Command {
    command.env("GRADLE_USER_HOME", &*HOME).env("LC_ALL", "C.UTF-8").env_remove("FIRSTHAND_SKIP")
}

/// A repository as either DSL declares it.
pub fn repository(folder: &Path) -> String {
    format!("maven {{ url = uri(\"{}\") }}", folder.display().to_string().replace('\\', "/"))
}

pub struct Build {
    _scratch: TempDir,
    root: PathBuf,
    pub gradle: Gradle,
    is_offline: bool,
}

impl Build {
    pub fn shop() -> Build {
        Build::of("shop", "shop")
    }

    pub fn of(example: &str, folder: &str) -> Build {
        let scratch = files::scratch();
        let root = scratch.path().join(folder);
        let made =
            |file: &Path| file.iter().any(|part| ["target", "build", ".gradle"].iter().any(|name| part == *name));
        files::copy_tree(&files::workspace().join("examples").join(example), &root, |file| !made(file));
        for script in
            files::walk(&root).iter().filter(|file| file.file_name().unwrap().to_string_lossy().contains(".gradle"))
        {
            let text = files::read(script).replace("mavenLocal()", &repository(&PLUGIN));
            files::write(script, text.replace("mavenCentral()", &repository(&LIBRARIES)));
        }
        Build { _scratch: scratch, root, gradle: Release::current().get(), is_offline: true }
    }

    /// An empty project with another plugin beside ours. It is built online, since such a plugin's libraries have
    /// variants, which Maven does not download.
    pub fn with_plugin(id: &str, artifact: &str) -> Build {
        let build = Build { is_offline: false, ..Build::shop() };
        files::remove_folder(&build.path("src"));
        let ours = repository(&PLUGIN);
        let version = plugin::VERSION;
        let settings = format!(
            "pluginManagement {{
                repositories {{ {ours}; mavenCentral(); google() }}
                resolutionStrategy.eachPlugin {{ if (requested.id.id == '{id}') useModule('{artifact}') }}
            }}"
        );
        let script = format!(
            "plugins {{ id '{id}'; id 'dev.firsthand' version '{version}' }}\nrepositories {{ mavenCentral() }}"
        );
        build.write("settings.gradle", &settings).write("build.gradle", &script);
        build
    }

    /// `examples/library` in the Groovy DSL, which compiles faster, with these projects and without any rule.
    pub fn library(projects: &[&str]) -> Build {
        let build = Build::of("library", "library");
        let settings = files::read(&build.path("settings.gradle.kts"));
        for script in files::with_extension(&build.root, "kts") {
            std::fs::remove_file(script).unwrap();
        }
        let names: Vec<_> = projects.iter().map(|name| format!("'{name}'")).collect();
        build.write("settings.gradle", &settings.replace(r#""fines", "loans""#, &names.join(", ")));
        build.write("build.gradle", &format!("plugins {{ id 'dev.firsthand' version '{}' }}\n", plugin::VERSION));
        for project in projects {
            build.write(&format!("{project}/build.gradle"), JAVA_PROJECT);
        }
        build.append("loans/build.gradle", "dependencies { api project(':fines') }");
        build
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, file: &str, text: &str) -> &Build {
        files::write(&self.path(file), text);
        self
    }

    pub fn append(&self, file: &str, text: &str) -> &Build {
        self.write(file, &format!("{}\n{text}\n", files::read(&self.path(file))))
    }

    /// Adds to the root project's script.
    pub fn configure(&self, text: &str) -> &Build {
        self.append("build.gradle", text)
    }

    /// Replaces text that must be there.
    pub fn edit(&self, file: &str, old: &str, new: &str) -> &Build {
        let text = files::read(&self.path(file));
        assert!(text.contains(old), "{file} has no {old}");
        self.write(file, &text.replacen(old, new, 1))
    }

    pub fn remove(&self, file: &str) -> &Build {
        std::fs::remove_file(self.path(file)).unwrap();
        self
    }

    /// Adds a class `shop.NAME` to a source set. Its one test has this body.
    pub fn add_test(&self, set: &str, name: &str, body: &str) -> &Build {
        let source = format!(
            "package shop;\nimport static org.junit.jupiter.api.Assertions.*;\n\
             class {name} {{ @org.junit.jupiter.api.Test void holds() {{ {body} }} }}"
        );
        self.write(&format!("src/{set}/java/shop/{name}.java"), &source)
    }

    /// Runs Gradle with these words. Gradle 9 gets the configuration cache, so that every test sees both modes.
    pub fn gradle(&self, words: &str) -> Outcome {
        self.gradle_with(words, |gradle| gradle)
    }

    pub fn gradle_with(&self, words: &str, adapt: impl FnOnce(&mut Command) -> &mut Command) -> Outcome {
        let mut gradle = self.gradle.command();
        in_our_home(&mut gradle).current_dir(&self.root).args(self.is_offline.then_some("--offline"));
        gradle.args((!words.contains("--warning-mode")).then_some("--warning-mode=fail"));
        gradle.args((self.gradle.major() > 8).then_some("-Dorg.gradle.configuration-cache=true"));
        let _turn = turn();
        run(adapt(gradle.args(words.split(' '))))
    }

    pub fn report(&self) -> Value {
        files::read_json(&self.path("build/firsthand/report.json"))
    }

    pub fn has_report(&self) -> bool {
        self.path("build/firsthand/report.json").exists()
    }

    /// What `firsthand prepare` was told about a run of the root project.
    pub fn description(&self, run: &str) -> Value {
        files::read_json(&self.path(&format!("build/firsthand/runs/{run}/project.json")))
    }

    /// The part of that which lies in the state folder.
    pub fn launch(&self, run: &str) -> Launch {
        let project = RunFolder::at(&self.path(&format!("build/firsthand/runs/{run}"))).project(None).unwrap();
        project.require_launch().unwrap();
        project.launch
    }
}

/// The class of a method's entry, such as `direct`. The method is named `Class.method`, without its package.
#[track_caller]
pub fn reach<'r>(report: &'r Value, method: &str) -> &'r str {
    let name = |entry: &Value| format!(".{}.{}", entry["class"].as_str().unwrap(), entry["name"].as_str().unwrap());
    let found = report["methods"].as_array().unwrap().iter().find(|entry| name(entry).ends_with(&format!(".{method}")));
    found.map_or("absent", |entry| entry["reach"].as_str().unwrap())
}

#[track_caller]
pub fn assert_says(outcome: &Outcome, parts: &[&str]) {
    for part in parts {
        assert!(outcome.stdout.contains(part), "no `{part}` in {outcome}");
    }
}

/// Asserts that the build's output has exactly one line from us, and that it contains `text`.
#[track_caller]
pub fn assert_one_line(outcome: &Outcome, text: &str) {
    let all = outcome.stdout.lines().chain(outcome.stderr.lines());
    let ours: Vec<_> = all.filter(|line| line.contains("Firsthand:") || line.starts_with("firsthand:")).collect();
    assert!(matches!(ours[..], [line] if line.contains(text)), "{outcome}");
}

/// Asserts that the build failed, with all of these in its errors.
#[track_caller]
pub fn assert_failed(outcome: &Outcome, parts: &[&str]) {
    assert!(outcome.code == Some(1) && parts.iter().all(|part| outcome.stderr.contains(part)), "{outcome}");
}
