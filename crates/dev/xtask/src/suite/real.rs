//! The suites of four real projects, downloaded and compiled on first use.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use firsthand_testkit::{Jdk, files, maven, run};

use super::debian::Archive;
use super::{Framework, Suite, compile_for_java_8, test_source_names};

pub const NAMES: [&str; 4] = ["joda-time", "commons-collections", "commons-lang", "commons-math"];

/// The packages of commons-math that the benchmark runs: numeric loops that take about 20 s of CPU time in all.
/// They were chosen by that time alone, before any agent was measured on them.
const HOT_MATH: [&str; 4] = ["analysis", "linear", "special", "transform"];

#[derive(Debug, Hash)]
struct Recipe {
    archive: Archive,
    package: &'static str,
    framework: Framework,
    libraries: &'static [&'static str],
    encoding: &'static str,
    /// Test sources that need JMH or JUnit Pioneer.
    left_out: &'static [&'static str],
    /// Arguments for a JVM that finishes the build, as the project's POM does.
    after_compiling: &'static str,
    /// How the names of the classes to run end.
    test_suffix: &'static str,
    jvm_options: &'static [&'static str],
}

const EASYMOCK: &str = "org.easymock:easymock:5.1.0";

const fn recipe(archive: Archive, package: &'static str) -> Recipe {
    Recipe {
        archive,
        package,
        framework: Framework::JUnit4 { threads: 1 },
        libraries: &[],
        encoding: "UTF-8",
        left_out: &[],
        after_compiling: "",
        test_suffix: "Test",
        jvm_options: &[],
    }
}

/// In the order of [`NAMES`].
const RECIPES: [Recipe; 4] = [
    Recipe {
        libraries: &["org.joda:joda-convert:2.2.2"],
        after_compiling: "-Dorg.joda.time.DateTimeZone.Provider=org.joda.time.tz.UTCProvider \
            org.joda.time.tz.ZoneInfoCompiler -src src/main/java/org/joda/time/tz/src \
            -dst target/classes/org/joda/time/tz/data \
            africa antarctica asia australasia europe northamerica southamerica etcetera backward",
        test_suffix: ".TestAllPackages",
        jvm_options: &["-Djava.locale.providers=COMPAT", "-Duser.timezone=Europe/London"],
        ..recipe(
            Archive {
                package: "libjoda-time-java",
                version: "2.10.14",
                sha256: "600ab9a000b7c8ab4cb24e0fbd5c5ee6c4be46b97c55f90004df3cd1c56bd0b5",
            },
            "org.joda.time",
        )
    },
    Recipe {
        libraries: &[EASYMOCK, "org.apache.commons:commons-lang3:3.12.0"],
        ..recipe(
            Archive {
                package: "libcommons-collections4-java",
                version: "4.2",
                sha256: "e6b25f22128d2b5e6181d9736f313103e079366013f853061aba16e8d4feb729",
            },
            "org.apache.commons.collections4",
        )
    },
    Recipe {
        framework: Framework::Jupiter,
        libraries: &[EASYMOCK, "com.google.code.findbugs:jsr305:3.0.2", "org.hamcrest:hamcrest:2.2"],
        encoding: "ISO-8859-1",
        left_out: &[
            "DateFormatUtilsTest",
            "DateUtilsTest",
            "FastDateFormatTest",
            "FastDateFormat_PrinterTest",
            "FastDatePrinterTest",
            "HashSetvBitSetTest",
            "StringUtilsContainsTest",
        ],
        jvm_options: &[
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
        ],
        ..recipe(
            Archive {
                package: "libcommons-lang3-java",
                version: "3.12.0",
                sha256: "f7c22574707611b63bae19ff17f59e24cdd32e2b0e61a50ec9b1b525fbc909d1",
            },
            "org.apache.commons.lang3",
        )
    },
    recipe(
        Archive {
            package: "commons-math3",
            version: "3.6.1",
            sha256: "16d940c11c48793214915b72201c35719acd1cb40278066b3c090165550fd992",
        },
        "org.apache.commons.math3",
    ),
];

/// The whole suite of one of [`NAMES`].
pub fn suite(name: &str) -> Result<Suite> {
    let index = NAMES.iter().position(|known| *known == name);
    let recipe =
        &RECIPES[index.with_context(|| format!("no suite is called {name}; there are {}", NAMES.join(", ")))?];
    let mut libraries = recipe.framework.jars();
    if !recipe.libraries.is_empty() {
        libraries.extend(maven::resolve(recipe.libraries));
    }
    let root = files::cached("suites", &format!("{name}-{}", files::fingerprint(recipe)), |root| {
        eprintln!("Downloading and compiling {name}");
        recipe.build(root, &libraries);
    });
    let mut test_class_names = test_source_names(&root);
    test_class_names.retain(|class| class.ends_with(recipe.test_suffix) && !is_base_class(class));
    let Recipe { package, framework, encoding, .. } = *recipe;
    let jvm_options = recipe.jvm_options.iter().map(|option| (*option).to_owned()).collect();
    Ok(Suite { name: name.to_owned(), root, package, framework, libraries, encoding, jvm_options, test_class_names })
}

/// The hot part of commons-math, with its test classes spread over `threads`.
pub fn hot_math(name: &str, threads: u8) -> Result<Suite> {
    let mut math = suite("commons-math")?;
    math.test_class_names
        .retain(|class| HOT_MATH.iter().any(|hot| class.starts_with(&format!("{}.{hot}.", math.package))));
    Ok(Suite { name: name.to_owned(), framework: Framework::JUnit4 { threads }, ..math })
}

/// The POMs of commons-collections and commons-math exclude these, though not all of them are abstract.
fn is_base_class(class: &str) -> bool {
    class.contains("collections4") && (class.contains(".Abstract") || class.ends_with(".BulkTest"))
        || class.ends_with("AbstractTest")
}

impl Recipe {
    fn build(&self, root: &Path, libraries: &[PathBuf]) {
        self.archive.unpack(root);
        let classes = root.join("target/classes");
        self.compile(&root.join("src/main"), libraries, &classes);
        if !self.after_compiling.is_empty() {
            let mut java = Jdk::system().java();
            run(java.current_dir(root).arg("-cp").arg(&classes).args(self.after_compiling.split(' '))).success();
        }
        self.compile(&root.join("src/test"), &[&[classes], libraries].concat(), &root.join("target/test-classes"));
    }

    fn compile(&self, source_set: &Path, libraries: &[PathBuf], output: &Path) {
        let (left_out, sources): (Vec<_>, Vec<_>) = files::with_extension(&source_set.join("java"), "java")
            .into_iter()
            .partition(|file| self.left_out.iter().any(|name| file.file_stem() == Some(name.as_ref())));
        for file in left_out {
            std::fs::remove_file(file).expect("a file that was just unpacked can be removed");
        }
        compile_for_java_8(&sources, libraries, output, self.encoding);
        for resources in ["java", "resources"] {
            files::copy_tree(&source_set.join(resources), output, |file| file.extension() != Some("java".as_ref()));
        }
    }
}
