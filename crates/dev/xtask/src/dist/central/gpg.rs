//! Signs files with GnuPG's default key.

use std::env;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Maven's GPG plugin reads the same variable.
const PASSPHRASE: &str = "MAVEN_GPG_PASSPHRASE";

/// The detached signature of the file, as text.
pub fn sign(file: &Path) -> Result<Vec<u8>> {
    let mut command = Command::new("gpg");
    // The passphrase goes through a pipe, since other users can see a command line.
    command.args(["--batch", "--pinentry-mode", "loopback", "--passphrase-fd", "0"]);
    command.args(["--armor", "--output", "-", "--detach-sign"]).arg(file);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut gpg = command.spawn().context("cannot start gpg; is it installed and on PATH?")?;
    let mut input = gpg.stdin.take().expect("the input is a pipe");
    writeln!(input, "{}", env::var(PASSPHRASE).unwrap_or_default()).context("gpg ended early")?;
    drop(input);
    let output = gpg.wait_with_output()?;
    ensure!(output.status.success(), "gpg cannot sign {}; import a secret key, and set {PASSPHRASE}", file.display());
    Ok(output.stdout)
}
