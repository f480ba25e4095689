//! The cost of a process together with all that it starts. It reads Linux's `/proc`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use anyhow::Result;

use crate::bench::measure::{MEGABYTE, Runs};

const INTERVAL: Duration = Duration::from_millis(250);
const PAGE_BYTES: f64 = 4096.0;
/// Ids are used again, so parents that were read at different moments can form a cycle.
const MAX_ANCESTORS: usize = 64;

/// Seconds, and the most megabytes that were resident at one time.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub wall: f64,
    pub memory: f64,
}

impl Usage {
    /// Runs the command, and prints its cost at once, under the name `run`.
    pub fn printed(run: &str, command: &mut Command, log: &Path) -> Result<Self> {
        let mut runs = Runs::default();
        let is_over = AtomicBool::new(false);
        let sampled = thread::scope(|scope| {
            let sampler = scope.spawn(|| {
                let mut peak = 0;
                while !is_over.load(Ordering::Relaxed) {
                    peak = peak.max(pages_of_descendants());
                    thread::sleep(INTERVAL);
                }
                peak
            });
            let ran = runs.add(command, log);
            is_over.store(true, Ordering::Relaxed);
            ran.map(|()| sampler.join().expect("the sampler does not panic"))
        })?;
        let memory = (sampled as f64 * PAGE_BYTES / MEGABYTE).max(runs.memory.median());
        let wall = runs.wall.median();
        println!("- {run}: {wall:.1} s, {:.0} s of CPU, {memory:.0} MB", runs.cpu.median());
        Ok(Self { wall, memory })
    }
}

struct Process {
    id: u32,
    parent: u32,
    resident_pages: u64,
}

impl Process {
    /// `None` for any other entry of `/proc`, and for a process that has ended.
    fn read(entry: fs::DirEntry) -> Option<Self> {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (_, after_name) = stat.rsplit_once(") ")?;
        let fields: Vec<&str> = after_name.split(' ').collect();
        Some(Self { id, parent: fields.get(1)?.parse().ok()?, resident_pages: fields.get(21)?.parse().ok()? })
    }
}

fn pages_of_descendants() -> u64 {
    let Ok(entries) = fs::read_dir("/proc") else { return 0 };
    let processes: Vec<Process> = entries.flatten().filter_map(Process::read).collect();
    let parents: BTreeMap<u32, u32> = processes.iter().map(|process| (process.id, process.parent)).collect();
    let is_descendant = |process: &&Process| {
        let ancestors = std::iter::successors(Some(process.parent), |id| parents.get(id).copied());
        ancestors.take(MAX_ANCESTORS).any(|id| id == std::process::id())
    };
    processes.iter().filter(is_descendant).map(|process| process.resident_pages).sum()
}
