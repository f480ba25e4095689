//! Measures whole processes, and what they leave on disk.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::files;
use wait4::Wait4;

pub const MEGABYTE: f64 = 1e6;

/// Repeated runs of one command: seconds of wall and CPU time, and peak resident megabytes.
#[derive(Debug, Default)]
pub struct Runs {
    pub wall: Series,
    pub cpu: Series,
    pub memory: Series,
}

/// The same of one run.
#[derive(Debug, Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub memory: f64,
}

impl Cost {
    /// Runs `command`, whose output goes to `log`.
    pub fn of(command: &mut Command, log: &Path) -> Result<Self> {
        let output = File::create(log).with_context(|| format!("cannot create {}", log.display()))?;
        command.stdout(output.try_clone()?).stderr(output);
        let start = Instant::now();
        let usage = command.spawn()?.wait4()?;
        let wall = start.elapsed().as_secs_f64();
        ensure!(usage.status.success(), "a measured run ended with {}; see {}", usage.status, log.display());
        let cpu = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Ok(Self { wall, cpu, memory: usage.rusage.maxrss as f64 / MEGABYTE })
    }
}

impl Runs {
    /// Adds one run of `command`, whose output goes to `log`.
    pub fn add(&mut self, command: &mut Command, log: &Path) -> Result<()> {
        self.push(Cost::of(command, log)?);
        Ok(())
    }

    pub fn push(&mut self, cost: Cost) {
        self.wall.push(cost.wall);
        self.cpu.push(cost.cpu);
        self.memory.push(cost.memory);
    }

    pub fn cells(&self) -> [String; 3] {
        [self.wall.summary(3), self.cpu.summary(2), self.memory.summary(0)]
    }
}

/// The headings of [`Runs::cells`].
pub const HEADINGS: [&str; 3] = ["wall, s", "CPU, s", "peak memory, MB"];

#[derive(Debug, Default)]
pub struct Series(Vec<f64>);

impl Series {
    pub fn push(&mut self, value: f64) {
        self.0.push(value);
    }

    pub fn median(&self) -> f64 {
        crate::table::median(self.0.iter().copied())
    }

    /// The median, then the least and the most.
    pub fn summary(&self, digits: usize) -> String {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        format!("{:.digits$} ({:.digits$}–{:.digits$})", self.median(), sorted[0], sorted[sorted.len() - 1])
    }
}

pub fn megabytes_in(folder: &Path) -> Result<f64> {
    let mut bytes = 0;
    for file in files::walk(folder) {
        bytes += file.metadata()?.len();
    }
    Ok(bytes as f64 / MEGABYTE)
}

#[cfg(test)]
mod tests {
    use super::Series;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(Series(vec![9.0, 1.0, 2.0]).summary(1), "2.0 (1.0–9.0)");
        assert_eq!(Series(vec![9.0, 1.0, 2.0, 3.0]).summary(1), "2.5 (1.0–9.0)");
    }
}
