//! `cargo xtask fuzz`.

use std::path::Path;

use anyhow::{Context, Result};
use firsthand_testkit::{Jdk, compile, files};

use crate::shell;

/// The targets in `fuzz/targets`.
pub const NAMES: [&str; 5] = ["class_file", "run_file", "jacoco_exec", "jacoco_xml", "agent_options"];

pub fn run(names: &[String], seconds: u32) -> Result<()> {
    if !shell::is_installed("cargo-fuzz") {
        shell::run(shell::cargo().args(["install", "--locked", "cargo-fuzz"]))?;
    }
    for name in names {
        let corpus = files::workspace().join("fuzz/corpus").join(name);
        seed(name, &corpus);
        let mut fuzzer = shell::cargo();
        // The parsers are safe Rust, so a sanitizer would find nothing, and without one stable Rust will do.
        fuzzer.args(["fuzz", "run", "--sanitizer=none", "--codegen-units=16", name]).arg(&corpus).arg("--");
        fuzzer.args([&format!("-max_total_time={seconds}"), "-timeout=20", "-max_len=32768", "-print_final_stats=1"]);
        shell::run(&mut fuzzer).with_context(|| format!("{name} failed; any input at fault is in fuzz/artifacts"))?;
    }
    Ok(())
}

/// Starts each target from the tests' fixtures.
fn seed(name: &str, corpus: &Path) {
    let fixtures = |owner: &str| files::workspace().join("crates/core").join(owner).join("tests/fixtures");
    let copy = |owner, extension: &str| {
        files::copy_tree(&fixtures(owner), corpus, |file| file.extension().is_some_and(|own| own == extension));
    };
    files::create_folder(corpus);
    match name {
        "class_file" => {
            let sources = |folder| files::walk(&fixtures("jacoco").join(folder));
            compile::java(&Jdk::system(), &[sources("java8"), sources("java17")].concat(), &[], corpus, &[]);
            compile::kotlin(&sources("kotlin"), &[], corpus, &[]);
        }
        "run_file" => copy("rundata", "fhrun"),
        "jacoco_exec" => copy("jacoco", "exec"),
        "jacoco_xml" => copy("jacoco", "xml"),
        _ => copy("project", "json"),
    }
}
