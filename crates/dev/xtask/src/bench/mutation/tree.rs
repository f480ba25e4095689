//! The cost of a process together with all that it starts. It reads Linux's `/proc`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::bench::measure::{MEGABYTE, Runs};

const INTERVAL: Duration = Duration::from_millis(250);
const PAGE_BYTES: f64 = 4096.0;

/// Seconds, and the most megabytes that were resident at one time.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub memory: f64,
}

impl Usage {
    pub fn of(command: &mut Command, log: &Path) -> Result<Self> {
        let (mut runs, is_over) = (Runs::default(), AtomicBool::new(false));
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
        Ok(Self { wall: runs.wall.median(), cpu: runs.cpu.median(), memory })
    }
}

fn pages_of_descendants() -> u64 {
    let process = |entry: fs::DirEntry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        Some((id, (fields.get(1)?.parse::<u32>().ok()?, fields.get(21)?.parse::<u64>().ok()?)))
    };
    let all: BTreeMap<_, _> = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(process).collect();
    let is_ours = |parent: u32| {
        std::iter::successors(Some(parent), |id| Some(all.get(id)?.0)).take(64).any(|id| id == std::process::id())
    };
    all.values().filter(|(parent, _)| is_ours(*parent)).map(|(_, pages)| pages).sum()
}
