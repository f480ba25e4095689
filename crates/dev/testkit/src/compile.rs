//! Compilers. Each takes source files and a class path, adds class files to `output`, and panics on an error.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Jdk, class_path, files, maven, run};

/// The version of the Kotlin compiler, which its plugins have to match.
pub const KOTLIN: &str = "2.2.21";
pub const GROOVY: &str = "4.0.32";

/// Runs `jdk`'s javac with debug information and UTF-8; `options` come last and so can undo both.
pub fn java(jdk: &Jdk, sources: &[PathBuf], libraries: &[PathBuf], output: &Path, options: &[&str]) {
    files::create_folder(output);
    // An argument file, since a real project's sources do not fit on a command line.
    let scratch = files::scratch();
    let listing = scratch.path().join("sources");
    let quoted = sources.iter().map(|file| format!("\"{}\"\n", file.display().to_string().replace('\\', r"\\")));
    files::write(&listing, quoted.collect::<String>());

    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8"]);
    if !options.iter().any(|option| option.starts_with("-g:")) {
        javac.arg("-g");
    }
    javac.arg("-cp").arg(class_path(libraries.iter().map(PathBuf::as_path).chain([output])));
    run(javac.arg("-d").arg(output).args(options).arg(format!("@{}", listing.display()))).success();
}

/// Runs a version of the Eclipse compiler with debug information; `options` have to name the Java version.
pub fn ecj(version: &str, sources: &[PathBuf], output: &Path, options: &[&str]) {
    ecj_on(&Jdk::system(), version, sources, output, options);
}

/// Like [`ecj`], on a JDK whose library the sources need.
pub fn ecj_on(jdk: &Jdk, version: &str, sources: &[PathBuf], output: &Path, options: &[&str]) {
    with_cache(&format!("ecj {version}"), sources, &[], output, options, |classes| {
        let compiler = maven::artifact(&format!("org.eclipse.jdt:ecj:{version}"));
        let mut ecj = tool(jdk, &[compiler], "org.eclipse.jdt.internal.compiler.batch.Main");
        run(ecj.args(["-g", "-nowarn", "-encoding", "UTF-8", "-d"]).arg(classes).args(options).args(sources)).success();
    });
}

/// What Kotlin code needs at run time.
pub fn kotlin_runtime() -> Vec<PathBuf> {
    kotlin_runtime_of(KOTLIN)
}

pub fn kotlin_runtime_of(version: &str) -> Vec<PathBuf> {
    maven::resolve(&[&format!("org.jetbrains.kotlin:kotlin-stdlib:{version}")])
}

/// Compiles Kotlin for Java 8. Java files among `sources` are read but not compiled. The result is cached.
pub fn kotlin(sources: &[PathBuf], libraries: &[PathBuf], output: &Path, options: &[&str]) {
    kotlin_of(KOTLIN, sources, libraries, output, options);
}

/// Like [`kotlin`], with another version of the compiler.
pub fn kotlin_of(version: &str, sources: &[PathBuf], libraries: &[PathBuf], output: &Path, options: &[&str]) {
    with_cache(version, sources, libraries, output, options, |classes| {
        let compiler = maven::resolve(&[&format!("org.jetbrains.kotlin:kotlin-compiler-embeddable:{version}")]);
        let mut kotlinc = tool(&Jdk::system(), &compiler, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
        kotlinc.args(["-no-stdlib", "-no-reflect", "-jvm-target", "1.8", "-cp"]);
        kotlinc.arg(class_path(libraries.iter().chain(&kotlin_runtime_of(version))));
        run(kotlinc.arg("-d").arg(classes).args(options).args(sources)).success();
    });
}

/// What Groovy code needs at run time.
pub fn groovy_runtime() -> Vec<PathBuf> {
    groovy_runtime_of(GROOVY)
}

pub fn groovy_runtime_of(version: &str) -> Vec<PathBuf> {
    let group = if version.starts_with(['2', '3']) { "org.codehaus.groovy" } else { "org.apache.groovy" };
    maven::resolve(&[&format!("{group}:groovy:{version}")])
}

/// Compiles Groovy for Java 8, with the Groovy in `libraries` if there is one (Spock brings its own). The result is
/// cached.
pub fn groovy(sources: &[PathBuf], libraries: &[PathBuf], output: &Path, options: &[&str]) {
    groovy_of(GROOVY, sources, libraries, output, options);
}

/// Like [`groovy`], with another version. From 5 on, Groovy compiles for Java 11 or later.
pub fn groovy_of(version: &str, sources: &[PathBuf], libraries: &[PathBuf], output: &Path, options: &[&str]) {
    with_cache(version, sources, libraries, output, options, |classes| {
        let target = if version.starts_with(['2', '3', '4']) { "1.8" } else { "17" };
        let jars = [libraries, &groovy_runtime_of(version)].concat();
        let mut groovyc = tool(&Jdk::system(), &jars, &format!("-Dgroovy.target.bytecode={target}"));
        groovyc.args(["org.codehaus.groovy.tools.FileSystemCompiler", "--encoding", "UTF-8", "-d"]);
        run(groovyc.arg(classes).args(options).args(sources)).success();
    });
}

fn tool(jdk: &Jdk, jars: &[PathBuf], first_argument: &str) -> Command {
    let mut java = jdk.java();
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(class_path(jars)).arg(first_argument);
    java
}

/// Keys on names and contents, never on folders, since each scratch project lies somewhere else.
fn with_cache(
    compiler: &str,
    sources: &[PathBuf],
    libraries: &[PathBuf],
    output: &Path,
    options: &[&str],
    compile: impl FnOnce(&Path),
) {
    let (folders, jars): (Vec<_>, Vec<_>) = libraries.iter().partition(|entry| entry.is_dir());
    let inputs: Vec<_> = (sources.iter().cloned().chain(folders.iter().flat_map(|folder| files::walk(folder))))
        .map(|file| (file.file_name().map(ToOwned::to_owned), files::checked(fs::read(&file), "read", &file)))
        .collect();
    // An option may name one of the folders, as Kotlin's -Xfriend-paths does.
    let portable = |option: &&str| {
        folders.iter().fold(option.to_string(), |option, folder| option.replace(&*folder.to_string_lossy(), ""))
    };
    let key = files::fingerprint((compiler, inputs, jars, options.iter().map(portable).collect::<Vec<_>>()));
    let entry = files::cached("compiled", &key, |folder| compile(&folder.join("classes")));
    files::copy_tree(&entry.join("classes"), output, |_| true);
}
