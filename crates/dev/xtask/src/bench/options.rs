//! What `cargo xtask bench` is told.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
pub struct Options {
    #[arg(long, value_name = "N", default_value = "5")]
    pub rounds: NonZeroUsize,
    /// The largest heap of all test JVMs, such as 512m [default: the JVM's]
    #[arg(long, value_name = "SIZE")]
    pub heap: Option<String>,
    /// A Maven project to measure beside the suites. For `affected` and `mutation`, a Git checkout that builds with
    /// `mvn test`; for `findings`, one with a recording (repeatable)
    #[arg(long, value_name = "DIR")]
    pub project: Vec<PathBuf>,
    /// How many of each project's last commits `affected` replays
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub commits: usize,
    /// `affected` times a full run under JaCoCo at every Nth commit, and holds those between against the last one
    #[arg(long, value_name = "N", default_value = "1")]
    pub jacoco_every: NonZeroUsize,
    /// How many killed mutants `affected` applies, in equal shares of the projects as far as each has so many
    #[arg(long, value_name = "N", default_value = "1000")]
    pub mutants: NonZeroUsize,
    /// How long `affected` looks for a project's share of those, before the other projects make up for the rest
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    pub mutate_seconds: u64,
    /// How many builds `affected` runs at once
    #[arg(long, value_name = "N", default_value = "1")]
    pub jobs: NonZeroUsize,
    /// How many random survivors of each suite `verdicts` settles, and how many random kills
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub sample: usize,
}

/// A project goes by the name of its folder.
pub fn name_of(project: &Path) -> String {
    let absolute = std::path::absolute(project).unwrap_or_else(|_| project.to_owned());
    absolute.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
