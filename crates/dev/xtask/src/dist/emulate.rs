//! `cargo xtask emulate`: the native files of other platforms must give the report that this machine gives.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use firsthand_testkit::{Project, files, maven, run};
use serde_json::Value;

use super::emulator::{Emulator, MUSL_LOADER};
use super::folders;
use super::platform::Platform;

pub const NAMES: [&str; 3] = ["windows-x86_64", "linux-aarch64", "linux-x86_64-musl"];

/// The keys of the report that hold neither times nor the order of the tests.
const COMPARED: [&str; 6] = ["complete", "notices", "totals", "methods", "files", "findings"];
const TESTS: [&str; 5] =
    ["shop.CartTest", "shop.CreditCardTest", "shop.ExpressShippingTest", "shop.GiftCardTest", "shop.PercentOffTest"];

pub fn run_all(names: &[String]) -> Result<()> {
    let project = shop();
    let recording = project.prepare();
    recording.jvm().junit5(&TESTS).run().success();
    let expected = recording.report();
    for name in names {
        let natives = folders::natives().join(name);
        ensure!(natives.is_dir(), "there are no native files for {name}; run `cargo xtask dist` first");
        // Windows gives this name to the agent in the system's code page, not as UTF-8.
        let scratch = files::scratch();
        let root = scratch.path().join("ein Lädchen, 1");
        files::copy_tree(project.root(), &root, |file| !file.to_string_lossy().contains("firsthand-"));
        files::copy_tree(&natives, &root.join("natives"), |_| true);
        let report = record_and_report(Platform::named(name), &root)?;
        for key in COMPARED {
            ensure!(report[key] == expected[key], "on {name}, `{key}` is {}, not {}", report[key], expected[key]);
        }
        ensure!(report["tests"]["count"] == expected["tests"]["count"], "{name} recorded other tests");
        println!("{name}: {} tests, and the same report as on this machine", report["tests"]["count"]);
    }
    Ok(())
}

fn shop() -> Project {
    let mut project = Project::builder().libraries(maven::junit5()).javac_options(&["--release", "17"]);
    for set in ["main", "test"] {
        for source in files::walk(&files::workspace().join("examples/shop/src").join(set)) {
            let name = format!("shop/{}", source.file_name().unwrap_or_default().display());
            let text = files::read(&source);
            project = if set == "main" { project.main(&name, &text) } else { project.test(&name, &text) };
        }
    }
    project.compile()
}

fn record_and_report(platform: &Platform, root: &Path) -> Result<Value> {
    let emulator = Emulator::set_up(platform)?;
    let [cli, agent] = platform.files().map(|name| root.join("natives").join(name));
    let in_root = |mut command: Command| {
        command.current_dir(root).env("LC_ALL", "C.UTF-8");
        command
    };
    let firsthand = |arguments: &str| {
        let mut command = in_root(emulator.command(&cli));
        command.args(arguments.split(' ')).args(["--data", "target/data"]);
        command
    };

    let mut prepare =
        firsthand("prepare --classes target/classes --test-classes target/test-classes --sources src/main");
    let mut java = match &emulator.java {
        Some(java) => in_root(emulator.command(java)),
        // Without a JVM of that platform, all that can be shown of the agent is that its symbols resolve.
        None => {
            run(Command::new(MUSL_LOADER).arg("--list").arg(agent)).success();
            prepare.arg("--agent").arg(firsthand_testkit::agent());
            in_root(firsthand_testkit::Jdk::system().java())
        }
    };
    let option = run(&mut prepare).success().stdout;
    let class_path = [PathBuf::from("target/classes"), "target/test-classes".into()].into_iter().chain(maven::junit5());
    let class_path: Vec<_> = class_path.map(|entry| entry.display().to_string()).collect();
    java.args([option.trim_end(), "-Xverify:all", "-cp", &class_path.join(emulator.path_separator)]);
    java.args(["org.junit.platform.console.ConsoleLauncher", "execute"]);
    run(java.args(TESTS.map(|class| format!("--select-class={class}")))).success();

    let summary = run(&mut firsthand("report --json target/report.json")).success();
    ensure!(summary.stdout.contains(" src/main/shop/GiftCard.java:"), "the summary lacks a finding: {summary}");
    let verdict = run(&mut firsthand("check --min-line-coverage 100%"));
    ensure!(verdict.code == Some(1), "a rule that cannot hold did not fail: {verdict}");
    Ok(files::read_json(&root.join("target/report.json")))
}
