//! Libraries from Maven repositories, resolved by the user's own `mvn` so that its mirrors and proxies apply.
//!
//! Coordinates are `group:artifact:version` or `group:artifact:version:classifier`.

use std::env;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::{Jdk, files, run};

/// The artifacts with all that they depend on, in class path order.
pub fn resolve(coordinates: &[&str]) -> Vec<PathBuf> {
    class_path_of(coordinates, true)
}

/// One jar, without its dependencies.
pub fn artifact(coordinates: &str) -> PathBuf {
    class_path_of(&[coordinates], false).remove(0)
}

/// JUnit 4, which also runs JUnit 3 tests; for [`crate::Jvm::junit4`].
pub fn junit4() -> Vec<PathBuf> {
    resolve(&["junit:junit:4.13.2"])
}

/// JUnit 5 with its parameterized tests, Vintage engine and console launcher; for [`crate::Jvm::junit5`].
pub fn junit5() -> Vec<PathBuf> {
    vec![artifact("org.junit.platform:junit-platform-console-standalone:1.13.4")]
}

/// `mvn` in batch mode on [`Jdk::system`], tuned for short builds.
pub fn command() -> Command {
    let mut command = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" });
    let options = env::var("MAVEN_OPTS").unwrap_or_default();
    command.args(["--batch-mode", "-Dstyle.color=never"]).env("JAVA_HOME", Jdk::system().home());
    command.env("MAVEN_OPTS", format!("-XX:TieredStopAtLevel=1 {options}"));
    command
}

fn class_path_of(coordinates: &[&str], transitive: bool) -> Vec<PathBuf> {
    let pom = pom(coordinates, transitive);
    let folder = resolved(&pom);
    let jars = jars_listed_in(&folder);
    if jars.iter().all(|jar| jar.exists()) {
        return jars;
    }
    // The local repository was emptied since.
    files::remove_folder(&folder);
    jars_listed_in(&resolved(&pom))
}

/// The folder of the cache that has the class path of this POM.
fn resolved(pom: &str) -> PathBuf {
    files::cached("class-paths", &files::fingerprint(pom), |folder| {
        // Maven 3.8 does not guard its local repository against a second process.
        let _lock = files::lock("maven");
        files::write(&folder.join("pom.xml"), pom);
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
        run(command().current_dir(folder).args(["--quiet", goal, "-Dmdep.outputFile=class-path"])).success();
    })
}

fn jars_listed_in(folder: &std::path::Path) -> Vec<PathBuf> {
    env::split_paths(files::read(&folder.join("class-path")).trim()).collect()
}

fn pom(coordinates: &[&str], transitive: bool) -> String {
    let mut pom = String::from(
        "<project><modelVersion>4.0.0</modelVersion><groupId>dev.firsthand</groupId>\
         <artifactId>class-path</artifactId><version>0</version><dependencies>\n",
    );
    for coordinate in coordinates {
        let parts: Vec<_> = coordinate.split(':').collect();
        assert!(matches!(parts.len(), 3 | 4), "`{coordinate}` is not group:artifact:version[:classifier]");
        pom.push_str("<dependency>");
        for (tag, value) in ["groupId", "artifactId", "version", "classifier"].iter().zip(parts) {
            write!(pom, "<{tag}>{value}</{tag}>").expect("a string takes any text");
        }
        if !transitive {
            pom.push_str(
                "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>",
            );
        }
        pom.push_str("</dependency>\n");
    }
    pom + "</dependencies></project>\n"
}
