//! Compiles the Java runtime that the agent carries.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    let in_java_home = env::var_os("JAVA_HOME").map(|home| PathBuf::from(home).join("bin")).filter(|bin| bin.is_dir());
    let javac = in_java_home.map_or_else(|| PathBuf::from("javac"), |bin| bin.join("javac"));
    let sources =
        std::fs::read_dir("runtime/java/lang").expect("the runtime's sources").flatten().map(|entry| entry.path());
    // Without line numbers, debuggers step over the runtime.
    let options = ["--release", "8", "-g:none", "-Xlint:all,-options", "-Werror", "-proc:none", "-d"];
    match Command::new(&javac).args(options).arg(out).args(sources).status() {
        Ok(status) => assert!(status.success(), "{} failed; building needs JDK 17 or newer", javac.display()),
        Err(error) => panic!("cannot start {}: {error}; install JDK 17 or newer, or set JAVA_HOME", javac.display()),
    }
}
