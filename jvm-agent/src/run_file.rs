//! The run file, and the numbers that it gives to probes, dependencies and hit sets.

use std::fs::File;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, SystemTime};

use firsthand_project::{RunFolder, Secrets};
use firsthand_rundata::{Dependency, Ending, HitSet, Record, Scope, ScopeId, Writer};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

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
    /// By a hash that is long enough to stand for the dependency. Their count is the number of the next.
    dependencies: Mutex<FxHashMap<u128, Slot>>,
    /// The number of a dependency that every scope has from now on.
    of_later_scopes: OnceLock<u32>,
    gaps: Mutex<FxHashSet<String>>,
    secrets: Secrets,
}

#[derive(Debug, Default)]
struct HitSets {
    /// By a hash that is long enough to stand for the set.
    numbers: FxHashMap<[u64; 2], u32>,
    scratch: Vec<u32>,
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
            dependencies: Mutex::default(),
            of_later_scopes: OnceLock::new(),
            gaps: Mutex::default(),
            secrets,
        }))
    }

    pub fn start(self: &Arc<Self>, java_version: &str) {
        self.write(&Record::Start { unix_millis: unix_millis(), java_version: java_version.to_owned() });
        self.write(&Record::FootprintsStart);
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

    /// The slot that stands for a dependency. A new one gets its record.
    pub fn dependency(&self, dependency: Dependency) -> Option<Slot> {
        let hash = long_hash(&dependency);
        let mut known = lock(&self.dependencies);
        if let Some(slot) = known.get(&hash) {
            return Some(*slot);
        }
        let Some(slot) = self.slots().allocate_for_test_code() else {
            self.note_gap("the JVM reached the limit of 33 million probes".to_owned());
            return None;
        };
        self.write(&Record::Dependency(dependency));
        self.slots().assign_dependency(slot, known.len() as u32);
        known.insert(hash, slot);
        Some(slot)
    }

    /// Gives a dependency to each scope that still does any work. It keeps them from being judged, so one is enough.
    pub fn add_to_later_scopes(&self, dependency: Dependency) {
        let Some(slot) = self.dependency(dependency) else { return };
        if let Some(number) = self.slots().dependency(slot) {
            let _ = self.of_later_scopes.set(number);
        }
    }

    /// Says that the footprints lack something, so that no test is skipped on this run.
    pub fn note_gap(&self, text: String) {
        if lock(&self.gaps).insert(text.clone()) {
            self.write(&Record::FootprintGap(text));
        }
    }

    pub fn write_left(&self, input: Slot, digest: u64) {
        let Some(dependency) = self.slots().dependency(input) else { return };
        self.write(&Record::Left { dependency, digest });
    }

    pub fn write_initialiser(&self, class: &str, hits: &[Slot]) {
        let probes = HitSet::new(&self.numbers_of(hits, Slots::probe));
        let dependencies = HitSet::new(&self.numbers_of(hits, Slots::dependency));
        self.write(&Record::Initialiser { class: class.into(), probes, dependencies });
    }

    /// Dependencies stay out of the sets, which tests that run the same application code can then share.
    pub fn write_hits(&self, scope: ScopeId, hits: &[Slot]) {
        let HitSets { numbers, scratch } = &mut *lock(&self.hit_sets);
        scratch.clear();
        let mut dependencies = Vec::new();
        let slots = self.slots();
        for slot in hits {
            match slots.dependency(*slot) {
                Some(dependency) => dependencies.push(dependency),
                None => scratch.push(slot.number()),
            }
        }
        drop(slots);
        dependencies.extend(self.of_later_scopes.get().filter(|_| !hits.is_empty()));
        if !dependencies.is_empty() {
            dependencies.sort_unstable();
            self.write(&Record::Uses { scope, dependencies: HitSet::new(&dependencies) });
        }
        if scratch.is_empty() {
            return;
        }
        let hash = long_hash(scratch);
        let next = numbers.len() as u32;
        let set = *numbers.entry([hash as u64, (hash >> 64) as u64]).or_insert(next);
        if set == next {
            self.write(&Record::HitSet(HitSet::new(&self.numbers_of(hits, Slots::probe))));
        }
        self.write(&Record::Hits { scope, set });
    }

    /// In ascending order.
    fn numbers_of(&self, hits: &[Slot], number_of: impl Fn(&Slots, Slot) -> Option<u32>) -> Vec<u32> {
        let slots = self.slots();
        let mut numbers: Vec<u32> = hits.iter().filter_map(|slot| number_of(&slots, *slot)).collect();
        drop(slots);
        numbers.sort_unstable();
        numbers.dedup();
        numbers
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

fn long_hash(value: &impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

fn unix_millis() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}
