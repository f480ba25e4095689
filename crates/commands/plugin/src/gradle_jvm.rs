//! What Gradle gives a test JVM beyond what the test task lists.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use firsthand_project::FORK_NUMBER;

use crate::protocol::TestJvm;

const DESCRIPTOR: &str = "module-info.class";
const PLATFORM_JARS: [&str; 3] = ["junit-platform-launcher", "junit-platform-engine", "junit-platform-commons"];

pub fn complete(jvm: &mut TestJvm) {
    let Some(gradle) = jvm.gradle.take() else { return };
    let options = &mut jvm.launch.jvm_options;
    if !options.iter().any(|option| option.starts_with("-Xmx")) {
        options.insert(0, "-Xmx512m".to_owned());
    }
    jvm.launch.properties.insert("org.gradle.test.worker".to_owned(), FORK_NUMBER.to_owned());
    let of_gradle = gradle.libraries.map(|folder| platform_of_gradle(&jvm.classpath, &folder)).unwrap_or_default();
    if gradle.runs_as_module {
        jvm.module_path = jvm.classpath.extract_if(.., |entry| is_module(entry)).chain(of_gradle).collect();
        options.push("--add-modules=ALL-MODULE-PATH".to_owned());
    } else {
        jvm.classpath.extend(of_gradle);
    }
}

/// Gradle 8 adds its own copy of each part of the platform that the build does not declare.
fn platform_of_gradle(class_path: &[PathBuf], libraries: &Path) -> Vec<PathBuf> {
    let is_named = |jar: &Path, name: &str| jar.file_name().unwrap_or_default().to_string_lossy().starts_with(name);
    let mut added = Vec::new();
    for name in PLATFORM_JARS.into_iter().filter(|name| !class_path.iter().any(|entry| is_named(entry, name))) {
        let own =
            [libraries.to_owned(), libraries.join("plugins")].into_iter().flat_map(fs::read_dir).flatten().flatten();
        added.extend(own.map(|entry| entry.path()).filter(|jar| is_named(jar, name)));
    }
    added
}

/// As Gradle decides it when it infers the module path.
fn is_module(entry: &Path) -> bool {
    if !entry.is_file() {
        return entry.join(DESCRIPTOR).is_file();
    }
    let Some(mut jar) = File::open(entry).ok().and_then(|file| zip::ZipArchive::new(file).ok()) else { return false };
    let is_descriptor =
        |name: &str| name == DESCRIPTOR || name.starts_with("META-INF/versions/") && name.ends_with(DESCRIPTOR);
    if jar.file_names().any(is_descriptor) {
        return true;
    }
    let manifest = jar.by_name("META-INF/MANIFEST.MF").ok().and_then(|file| io::read_to_string(file).ok());
    manifest.is_some_and(|text| text.lines().any(|line| line.starts_with("Automatic-Module-Name:")))
}
