//! The options of `firsthand compare`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::value_parser;
use firsthand_project::paths;
use firsthand_worker::{Error, Result, Timeout};

#[derive(Debug, clap::Args)]
#[group(id = "compare")]
pub struct Options {
    /// A folder of test sources or classes, or a jar, under a name of your choice (repeatable)
    #[arg(long, value_name = "NAME=DIR", required = true, value_parser = parse_suite)]
    pub suite: Vec<NamedSuite>,
    /// Measure only these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub class: Vec<String>,
    /// Write the few tests of this suite that add coverage or kills to the others
    #[arg(long, value_name = "NAME")]
    pub keep: Option<String>,
    /// Where those go [default: kept-tests in the first --data]
    #[arg(long, value_name = "DIR", requires = "keep")]
    pub out: Option<PathBuf>,
    /// How often each test is run, to tell those that fail or flake
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(1..=100))]
    pub runs: u8,
    #[command(flatten)]
    pub timeout: Timeout,
    /// How many JVMs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
}

#[derive(Debug, Clone)]
pub struct NamedSuite {
    pub name: String,
    pub path: PathBuf,
}

fn parse_suite(text: &str) -> std::result::Result<NamedSuite, &'static str> {
    match text.split_once('=') {
        Some((name, path)) if !name.trim().is_empty() && !path.trim().is_empty() => {
            Ok(NamedSuite { name: name.trim().to_owned(), path: path.trim().into() })
        }
        _ => Err("write it as NAME=DIR, such as manual=src/test/java"),
    }
}

impl Options {
    /// Refuses a suite that is named twice or does not exist, and a `--keep` that names none.
    pub fn check(&self) -> Result<()> {
        for (position, NamedSuite { name, path }) in self.suite.iter().enumerate() {
            if self.position_of(name) != Some(position) {
                return Err(Error::Input(format!(
                    "the suite {name} is named twice; give each suite a name of its own"
                )));
            }
            if !path.exists() {
                return Err(Error::Input(format!(
                    "the suite {name} is in {}, which does not exist; name a folder of test sources or classes",
                    path.display()
                )));
            }
        }
        self.suite_to_keep()?;
        Ok(())
    }

    /// Refuses a folder for the kept tests that overlaps a suite.
    pub fn check_out(&self, out: &Path) -> Result<()> {
        let absolute_out = paths::absolute(out)?;
        for suite in &self.suite {
            let folder = paths::absolute(&suite.path)?;
            if absolute_out.starts_with(&folder) || folder.starts_with(&absolute_out) {
                return Err(Error::Input(format!(
                    "--out {} lies in a suite, or holds one; give a folder of its own",
                    out.display()
                )));
            }
        }
        Ok(())
    }

    /// The position of the suite that `--keep` names.
    pub(crate) fn suite_to_keep(&self) -> Result<Option<usize>> {
        let Some(name) = &self.keep else { return Ok(None) };
        if let Some(position) = self.position_of(name) {
            return Ok(Some(position));
        }
        let names: Vec<&str> = self.suite.iter().map(|suite| suite.name.as_str()).collect();
        Err(Error::Input(format!("--keep {name} names no suite; give one of {}", names.join(", "))))
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.suite.iter().position(|suite| suite.name.eq_ignore_ascii_case(name.trim()))
    }
}
