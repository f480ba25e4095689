//! Commands whose output the user watches.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{Profile, files};

/// Runs `command` on our own terminal; fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {program}; is it installed and on PATH?"))?;
    let arguments: Vec<_> = command.get_args().take(4).map(|argument| argument.to_string_lossy()).collect();
    ensure!(status.success(), "`{program} {}` ended with {status}", arguments.join(" "));
    Ok(())
}

/// Whether `program` can be started.
pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

/// Installs the packages of conda-forge that are added as arguments.
pub fn micromamba_create(prefix: &Path) -> Command {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
    micromamba
}

/// `cargo test`, after one build of everything. Selecting a package instead would compile its dependencies again,
/// with other features.
pub fn cargo_test() -> Result<Command> {
    run(cargo().args(["build", "--workspace", "--all-targets"]))?;
    let mut test = cargo();
    test.args(["test", "--workspace", "--no-fail-fast"]);
    Profile::current().mark_built(&mut test);
    Ok(test)
}

/// Cargo in the root of the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(files::workspace());
    cargo
}
