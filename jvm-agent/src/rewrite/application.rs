//! Gives an application class its probes, and records what they mean.

use firsthand_classfile::{ClassFile, Constant};
use firsthand_probes::{ClassPlan, Position, class_id};
use firsthand_rundata::{CoarseMethod, Detail, Mark, Record, RecordedClass};

use super::planned::{self, JACOCO_INIT, PlannedMethod};
use super::probing::{self, Place, Refusal};
use super::{after_jacoco, after_other_tools};
use crate::footprint;
use crate::requests::Requests;
use crate::run_file::RunFile;
use crate::slots::Slot;

/// `files` are the application's class files of this name.
pub fn rewrite(
    class: ClassFile<'_>,
    origin: Option<Origin<'_>>,
    files: &[Vec<u8>],
    requests: &Requests,
    run_file: &RunFile,
) -> Result<Vec<u8>, Refusal> {
    let aligned = align(&class, origin, files)?;
    let mut record = empty_record(class.name());
    record.id = aligned.id;
    record.planned_probes = aligned.planned_probes as u32;
    let mut instrumenter = Instrumenter { class, run_file, record, numbers: Vec::new() };
    for method in &aligned.methods {
        instrumenter.instrument(method, aligned.is_changed)?;
    }
    requests.watch_handlers(&mut instrumenter.class);
    footprint::watch_initialiser(&mut instrumenter.class);
    instrumenter.finish()
}

/// The record of a class that gets no probes.
pub fn refusal(name: &str, cause: String) -> Record {
    Record::Class(RecordedClass { refused: Some(cause), ..empty_record(name) })
}

/// The class file that a loaded class came from.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'file> {
    id: u64,
    /// The file, if JaCoCo has rewritten it on the way.
    before_jacoco: Option<&'file [u8]>,
}

pub fn origin<'file>(class: &ClassFile<'_>, bytes: &[u8], files: &'file [Vec<u8>]) -> Option<Origin<'file>> {
    if files.iter().any(|file| file == bytes) {
        // JaCoCo's offline mode rewrites the file itself, and puts the original back before any report.
        if planned::is_instrumented_by_jacoco(class) {
            return None;
        }
        return Some(Origin { id: class_id(bytes), before_jacoco: None });
    }
    // JaCoCo leaves the id of what it was given in the class.
    let mut origins = files.iter().map(|file| Origin { id: class_id(file), before_jacoco: Some(file) });
    origins.find(|origin| class.pool.constants().contains(&Constant::Long(origin.id as i64)))
}

/// The methods of a loaded class, in terms of the plan of its class file.
struct Aligned {
    /// `None` if no file's plan fits.
    id: Option<u64>,
    planned_probes: usize,
    methods: Vec<PlannedMethod>,
    /// Whether a tool other than JaCoCo has changed it.
    is_changed: bool,
}

fn align(class: &ClassFile<'_>, origin: Option<Origin<'_>>, files: &[Vec<u8>]) -> Result<Aligned, Refusal> {
    if let Some(origin) = origin
        && let Some(aligned) = align_with_origin(class, origin)?
    {
        return Ok(aligned);
    }
    // Takes the file whose plan fits the most methods, and of equal ones the first.
    let fitting = |aligned: &Aligned| aligned.methods.iter().filter(|method| !method.probes.is_empty()).count();
    match files.iter().rev().filter_map(|file| align_changed(class, file)).max_by_key(fitting) {
        Some(aligned) => Ok(aligned),
        None => without_plan(class),
    }
}

/// `None` if another tool has changed the class after JaCoCo.
fn align_with_origin(class: &ClassFile<'_>, origin: Origin<'_>) -> Result<Option<Aligned>, Refusal> {
    let aligned = |planned_probes, methods| Aligned { id: Some(origin.id), planned_probes, methods, is_changed: false };
    if let Some(file) = origin.before_jacoco {
        let original = ClassFile::parse(file)?;
        let plan = ClassPlan::new(&original)?;
        return Ok(after_jacoco::align(&original, &plan, class).map(|methods| aligned(plan.total_probes, methods)));
    }
    let plan = ClassPlan::new(class)?;
    let mut methods = Vec::new();
    for method_plan in plan.methods {
        let probes = planned::probes_of(&method_plan).collect();
        methods.push(PlannedMethod { method: method_plan.method, code: method_plan.code, probes });
    }
    Ok(Some(aligned(plan.total_probes, methods)))
}

fn align_changed(class: &ClassFile<'_>, file: &[u8]) -> Option<Aligned> {
    let original = ClassFile::parse(file).ok()?;
    // JaCoCo's offline mode will put another file in its place.
    if planned::is_instrumented_by_jacoco(&original) {
        return None;
    }
    let plan = ClassPlan::new(&original).ok()?;
    let methods = after_other_tools::align(&original, &plan, class)?;
    Some(Aligned { id: Some(class_id(file)), planned_probes: plan.total_probes, methods, is_changed: true })
}

fn without_plan(class: &ClassFile<'_>) -> Result<Aligned, Refusal> {
    let mut methods = Vec::new();
    for (method, member) in class.methods.iter().enumerate() {
        if member.name() != JACOCO_INIT
            && let Some(code) = class.code(member)?
        {
            methods.push(PlannedMethod { method, code, probes: Vec::new() });
        }
    }
    Ok(Aligned { id: None, planned_probes: 0, methods, is_changed: true })
}

/// A class while its methods get their probes.
struct Instrumenter<'a> {
    class: ClassFile<'a>,
    run_file: &'a RunFile,
    record: RecordedClass,
    /// Each slot, with its probe's number in the class.
    numbers: Vec<(Slot, usize)>,
}

impl Instrumenter<'_> {
    fn instrument(&mut self, method: &PlannedMethod, is_class_changed: bool) -> Result<(), Refusal> {
        if self.insert_planned(method)? {
            return Ok(());
        }
        let detail = self.insert_marks(method)?;
        let has_all_that_it_can = is_class_changed && method.probes.is_empty() && detail == Detail::Lines;
        if !has_all_that_it_can {
            let member = &self.class.methods[method.method];
            let name = member.name().to_owned();
            let descriptor = member.descriptor().to_owned();
            self.record.coarse.push(CoarseMethod { name, descriptor, detail });
        }
        Ok(())
    }

    /// Says whether the method has planned probes, and room for them.
    fn insert_planned(&mut self, method: &PlannedMethod) -> Result<bool, Refusal> {
        if method.probes.is_empty() {
            return Ok(false);
        }
        let places: Vec<Place> = method.probes.iter().map(|probe| Place::At(probe.position)).collect();
        let Some(first) = self.insert_if_fits(method, &places)? else { return Ok(false) };
        for (offset, probe) in method.probes.iter().enumerate() {
            self.numbers.push((first.plus(offset), probe.number));
        }
        Ok(true)
    }

    /// Records a method by its lines, else by its entry, else not at all.
    fn insert_marks(&mut self, method: &PlannedMethod) -> Result<Detail, Refusal> {
        let member = &self.class.methods[method.method];
        let entry_mark =
            Mark { name: member.name().to_owned(), descriptor: member.descriptor().to_owned(), line: None };
        let mut places = vec![Place::Entry];
        let mut marks = vec![entry_mark.clone()];
        for entry in method.code.line_entries() {
            places.push(Place::At(Position::Before(entry.at)));
            marks.push(Mark { line: Some(entry.line), ..entry_mark.clone() });
        }
        for (detail, count) in [(Detail::Lines, places.len()), (Detail::Entry, 1)] {
            let Some(first) = self.insert_if_fits(method, &places[..count])? else { continue };
            for (offset, mark) in marks.into_iter().take(count).enumerate() {
                self.numbers.push((first.plus(offset), self.probe_count()));
                self.record.marks.push(mark);
            }
            return Ok(detail);
        }
        Ok(Detail::Nothing)
    }

    fn insert_if_fits(&mut self, method: &PlannedMethod, places: &[Place]) -> Result<Option<Slot>, Refusal> {
        match probing::insert(&mut self.class, method.method, &method.code, places, self.run_file) {
            Ok(first) => Ok(Some(first)),
            Err(refusal) if refusal.is_for_size() => Ok(None),
            Err(refusal) => Err(refusal),
        }
    }

    /// Marks are numbered after the planned probes.
    fn probe_count(&self) -> usize {
        self.record.planned_probes as usize + self.record.marks.len()
    }

    /// Gives the probes their numbers in the run file, and writes the class's record.
    fn finish(mut self) -> Result<Vec<u8>, Refusal> {
        let bytes = self.class.to_bytes()?;
        let mut slots = self.run_file.slots();
        self.record.first_probe = slots.reserve_probes(self.probe_count()).ok_or(Refusal::NoSlots)?;
        for (slot, number) in self.numbers {
            slots.assign(slot, self.record.first_probe + number as u32);
        }
        drop(slots);
        self.run_file.write(&Record::Class(self.record));
        Ok(bytes)
    }
}

fn empty_record(name: &str) -> RecordedClass {
    RecordedClass {
        name: name.into(),
        id: None,
        first_probe: 0,
        planned_probes: 0,
        marks: Vec::new(),
        coarse: Vec::new(),
        refused: None,
    }
}
