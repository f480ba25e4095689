//! Installs the programs that a task needs, with the system's package manager.

use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use firsthand_testkit::Tool;

use crate::shell;

struct Manager {
    program: &'static str,
    /// What comes before an installation.
    refresh: Option<&'static str>,
    install: &'static str,
    /// For each of [`Tool::ALL`].
    packages: [&'static str; 4],
    needs_root: bool,
}

const MANAGERS: [Manager; 6] = [
    Manager {
        program: "apt-get",
        refresh: Some("update -qq"),
        install: "install -qq --no-install-recommends",
        packages: ["chromium", "chromium-driver", "lcov", "npm"],
        needs_root: true,
    },
    Manager {
        program: "dnf",
        refresh: None,
        install: "install -y",
        packages: ["chromium", "chromedriver", "lcov", "npm"],
        needs_root: true,
    },
    Manager {
        program: "pacman",
        refresh: None,
        install: "-S --needed --noconfirm",
        packages: ["chromium", "chromium", "lcov", "npm"],
        needs_root: true,
    },
    Manager {
        program: "apk",
        refresh: None,
        install: "add",
        packages: ["chromium", "chromium-chromedriver", "lcov", "npm"],
        needs_root: true,
    },
    Manager {
        program: "brew",
        refresh: None,
        install: "install",
        packages: ["google-chrome", "chromedriver", "lcov", "node"],
        needs_root: false,
    },
    Manager {
        program: "choco",
        refresh: None,
        install: "install --yes --no-progress",
        packages: ["googlechrome", "chromedriver", "lcov", "nodejs-lts"],
        needs_root: false,
    },
];

/// Does nothing if all are there. Otherwise it says what it runs, and if it cannot, what the user must.
pub fn install_missing(tools: &[Tool]) -> Result<()> {
    let missing = missing_among(tools);
    if missing.is_empty() {
        return Ok(());
    }
    let names = listed(&missing, |tool| tool.name().to_owned());
    let variables = listed(&missing, Tool::variable);
    let Some(manager) = MANAGERS.iter().find(|manager| shell::is_installed(manager.program)) else {
        bail!("this task needs {names}; put that on PATH, or set {variables}");
    };
    let sudo = manager.needs_root && !is_root();
    let lines = manager.lines(&missing, sudo);
    let advice = format!("this task needs {names}; run `{}`, or set {variables}", lines.join(" && "));
    // Without a terminal, sudo cannot ask for a password.
    ensure!(!sudo || io::stdin().is_terminal() || succeeds("sudo -n true"), "{advice}");
    for line in &lines {
        eprintln!("This task needs {names}. Running: {line}");
        shell::run(&mut command(line)).context(advice.clone())?;
    }
    ensure!(missing_among(tools).is_empty(), "{names} cannot be found after the installation; set {variables}");
    Ok(())
}

impl Manager {
    fn lines(&self, tools: &[Tool], sudo: bool) -> Vec<String> {
        let wanted = Tool::ALL.iter().zip(self.packages).filter(|(tool, _)| tools.contains(tool));
        let mut packages: Vec<_> = wanted.map(|(_, package)| package).collect();
        packages.dedup();
        let install = format!("{} {}", self.install, packages.join(" "));
        let start = format!("{}{}", if sudo { "sudo " } else { "" }, self.program);
        self.refresh.into_iter().chain([&*install]).map(|words| format!("{start} {words}")).collect()
    }
}

fn missing_among(tools: &[Tool]) -> Vec<Tool> {
    tools.iter().copied().filter(|tool| tool.find().is_none()).collect()
}

fn listed(tools: &[Tool], word: impl Fn(Tool) -> String) -> String {
    tools.iter().copied().map(word).collect::<Vec<_>>().join(", ")
}

fn is_root() -> bool {
    command("id -u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

fn succeeds(line: &str) -> bool {
    command(line).output().is_ok_and(|output| output.status.success())
}

fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

#[cfg(test)]
mod tests {
    use super::{MANAGERS, Tool};

    #[test]
    fn only_what_is_missing_is_installed_and_each_package_once() {
        let [apt, _, pacman, ..] = &MANAGERS;
        let lcov = ["sudo apt-get update -qq", "sudo apt-get install -qq --no-install-recommends lcov"];
        assert_eq!(apt.lines(&[Tool::Genhtml], true), lcov);
        assert_eq!(pacman.lines(&Tool::ALL, false), ["pacman -S --needed --noconfirm chromium lcov npm"]);
    }
}
