//! The run file, and the numbers that it gives to probes and hit sets.

use std::fs::File;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use firsthand_project::{RunFolder, Secrets};
use firsthand_rundata::{Ending, HitSet, Record, Scope, ScopeId, Writer};
use rustc_hash::FxHashMap;

use crate::locks::lock;
use crate::slots::{Slot, Slots};
use crate::stderr::print_error;

/// A killed JVM loses at most this much, and the time of one write.
const FLUSH_PERIOD: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct RunFile {
    slots: Mutex<Slots>,
    /// `None` once the file has ended, or cannot be written.
    file: Mutex<Option<Writer<File>>>,
    hit_sets: Mutex<HitSets>,
    secrets: Secrets,
}

#[derive(Debug, Default)]
struct HitSets {
    /// By a hash that is long enough to stand for the set.
    numbers: FxHashMap<[u64; 2], u32>,
    scratch: Vec<u8>,
}

impl RunFile {
    pub fn create(folder: &RunFolder, secrets: Secrets) -> Result<Arc<Self>, String> {
        let file = folder.create_run_file(unix_millis()).map_err(|error| error.to_string())?;
        let writer =
            Writer::new(file).map_err(|error| format!("cannot write in {}: {error}", folder.path().display()))?;
        Ok(Arc::new(Self {
            slots: Mutex::default(),
            file: Mutex::new(Some(writer)),
            hit_sets: Mutex::default(),
            secrets,
        }))
    }

    pub fn start(self: &Arc<Self>, java_version: &str) {
        self.write(&Record::Start { unix_millis: unix_millis(), java_version: java_version.to_owned() });
        let run_file = Arc::clone(self);
        // A thread that the JVM does not know, so no test can see it. Without it the file is still written at the end.
        let _ = std::thread::Builder::new().name("firsthand".into()).stack_size(256 << 10).spawn(move || {
            loop {
                std::thread::sleep(FLUSH_PERIOD);
                run_file.with_file(Writer::flush);
            }
        });
    }

    pub fn end(&self, ending: Ending) {
        self.write(&Record::End { unix_millis: unix_millis(), ending });
        self.with_file(Writer::flush);
        *lock(&self.file) = None;
    }

    pub fn slots(&self) -> MutexGuard<'_, Slots> {
        lock(&self.slots)
    }

    pub fn write(&self, record: &Record) {
        self.with_file(|file| file.push(record));
    }

    /// A parameterized test is named after its arguments, and the file lies in the build folder.
    pub fn write_scope(&self, mut scope: Scope) {
        if scope.has_free_name()
            && let Some(concealed) = self.secrets.conceal(&scope.name)
        {
            scope.name = concealed;
        }
        self.write(&Record::Scope(scope));
    }

    pub fn warn(&self, text: String) {
        self.write(&Record::Warning(text));
    }

    /// Takes a slot for one probe, and writes the record that says what it means.
    pub fn single_probe(&self, meaning: impl FnOnce(u32) -> Record) -> Option<Slot> {
        let mut slots = self.slots();
        let slot = slots.allocate_for_test_code()?;
        let probe = slots.reserve_probes(1)?;
        slots.assign(slot, probe);
        drop(slots);
        self.write(&meaning(probe));
        Some(slot)
    }

    pub fn write_hits(&self, scope: ScopeId, hits: &[Slot]) {
        if hits.is_empty() {
            return;
        }
        let HitSets { numbers, scratch } = &mut *lock(&self.hit_sets);
        scratch.clear();
        scratch.extend(hits.iter().flat_map(|slot| slot.number().to_le_bytes()));
        let hash = xxhash_rust::xxh3::xxh3_128(scratch);
        let next = numbers.len() as u32;
        let set = *numbers.entry([hash as u64, (hash >> 64) as u64]).or_insert(next);
        if set == next {
            let slots = self.slots();
            let mut probes: Vec<u32> = hits.iter().filter_map(|slot| slots.probe(*slot)).collect();
            drop(slots);
            probes.sort_unstable();
            probes.dedup();
            self.write(&Record::HitSet(HitSet::new(&probes)));
        }
        self.write(&Record::Hits { scope, set });
    }

    /// After a failed write the file is left without its end record, which marks it as incomplete.
    fn with_file(&self, action: impl FnOnce(&mut Writer<File>) -> std::io::Result<()>) {
        let mut file = lock(&self.file);
        if let Some(Err(error)) = file.as_mut().map(action) {
            *file = None;
            print_error(&format!("recording stopped, the tests go on: cannot write the run file: {error}"));
        }
    }
}

fn unix_millis() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}
