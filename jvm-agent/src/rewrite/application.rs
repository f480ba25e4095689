//! Gives an application class its probes, and records what they mean.

use firsthand_classfile::{ClassFile, Code, Constant};
use firsthand_probes::{ClassPlan, Position, class_id};
use firsthand_rundata::{CoarseMethod, Detail, Mark, Record, RecordedClass};

use super::changed;
use super::probing::{self, Place, Refusal};
use super::twins::{self, JACOCO_INIT};
use crate::recording::{Log, Slot};

/// The class file that a loaded class came from.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'f> {
    id: u64,
    /// The file, if JaCoCo has rewritten it on the way.
    before_jacoco: Option<&'f [u8]>,
}

/// A method of the loaded class, and where its planned probes go.
#[derive(Debug)]
pub struct Planned {
    pub method: usize,
    pub code: Code,
    /// Each with its number in the class's plan. Empty if the plan does not fit this code.
    pub probes: Vec<(usize, Position)>,
}

pub fn origin<'f>(class: &ClassFile<'_>, bytes: &[u8], files: &'f [Vec<u8>]) -> Option<Origin<'f>> {
    if files.iter().any(|file| file == bytes) {
        // JaCoCo's offline mode rewrites the file itself, and puts the original back before any report.
        let is_offline = class.methods.iter().any(|method| method.name() == JACOCO_INIT);
        return (!is_offline).then(|| Origin { id: class_id(bytes), before_jacoco: None });
    }
    // JaCoCo leaves the id of what it was given in the class.
    let mut origins = files.iter().map(|file| Origin { id: class_id(file), before_jacoco: Some(file) });
    origins.find(|origin| class.pool.constants().contains(&Constant::Long(origin.id as i64)))
}

/// The methods of a loaded class, in terms of the plan of its class file.
struct Aligned {
    id: u64,
    planned_probes: usize,
    methods: Vec<Planned>,
    /// Whether a tool other than JaCoCo has changed it.
    is_changed: bool,
}

/// `files` are the application's class files of this name.
pub fn rewrite(
    mut class: ClassFile<'_>,
    origin: Option<Origin<'_>>,
    files: &[Vec<u8>],
    log: &Log,
) -> Result<Vec<u8>, Refusal> {
    let mut record = blank(class.name());
    let unchanged = origin.map(|origin| plan(&class, origin)).transpose()?.flatten();
    let aligned = unchanged.or_else(|| plan_changed(&class, files));
    let is_changed = aligned.as_ref().is_none_or(|aligned| aligned.is_changed);
    let methods = match aligned {
        Some(aligned) => {
            (record.id, record.planned_probes) = (Some(aligned.id), aligned.planned_probes as u32);
            aligned.methods
        }
        None => unplanned(&class)?,
    };
    // Each slot, with its probe's number in the class.
    let mut slots: Vec<(Slot, usize)> = Vec::new();
    for Planned { method, code, probes } in &methods {
        let places: Vec<Place> = probes.iter().map(|(_, position)| Some(*position)).collect();
        match if places.is_empty() { None } else { insert_if_fits(&mut class, *method, code, &places, log)? } {
            Some(first) => {
                slots.extend(probes.iter().enumerate().map(|(offset, (probe, _))| (first.plus(offset), *probe)))
            }
            None => {
                let detail = insert_marks(&mut class, *method, code, &mut record, &mut slots, log)?;
                let has_all_that_it_can = is_changed && places.is_empty() && detail == Detail::Lines;
                if !has_all_that_it_can {
                    let member = &class.methods[*method];
                    let (name, descriptor) = (member.name().to_owned(), member.descriptor().to_owned());
                    record.coarse.push(CoarseMethod { name, descriptor, detail });
                }
            }
        }
    }
    let bytes = class.to_bytes()?;
    let mut table = log.slots();
    record.first_probe = table.number(record.planned_probes as usize + record.marks.len()).ok_or(Refusal::NoSlots)?;
    slots.into_iter().for_each(|(slot, probe)| table.name(slot, record.first_probe + probe as u32));
    drop(table);
    log.write(&Record::Class(record));
    Ok(bytes)
}

pub fn refusal(name: &str, cause: String) -> Record {
    Record::Class(RecordedClass { refused: Some(cause), ..blank(name) })
}

fn blank(name: &str) -> RecordedClass {
    let (marks, coarse) = Default::default();
    RecordedClass { name: name.into(), id: None, first_probe: 0, planned_probes: 0, marks, coarse, refused: None }
}

/// `None` if another tool has changed the class after JaCoCo.
fn plan(class: &ClassFile<'_>, origin: Origin<'_>) -> Result<Option<Aligned>, Refusal> {
    if let Some(file) = origin.before_jacoco {
        let original = ClassFile::parse(file)?;
        let plan = ClassPlan::new(&original)?;
        return Ok(twins::align(&original, &plan, class).map(|methods| Aligned {
            id: origin.id,
            planned_probes: plan.total_probes,
            methods,
            is_changed: false,
        }));
    }
    let plan = ClassPlan::new(class)?;
    let methods = plan.methods.into_iter().map(|plan| {
        let probes = plan.probes().collect();
        Planned { method: plan.method, code: plan.code, probes }
    });
    Ok(Some(Aligned {
        id: origin.id,
        planned_probes: plan.total_probes,
        methods: methods.collect(),
        is_changed: false,
    }))
}

/// Takes the file whose plan fits the most methods.
fn plan_changed(class: &ClassFile<'_>, files: &[Vec<u8>]) -> Option<Aligned> {
    let align = |file: &Vec<u8>| {
        let original = ClassFile::parse(file).ok()?;
        // JaCoCo's offline mode will put another file in its place.
        if original.methods.iter().any(|method| method.name() == JACOCO_INIT) {
            return None;
        }
        let plan = ClassPlan::new(&original).ok()?;
        let methods = changed::align(&original, &plan, class)?;
        Some(Aligned { id: class_id(file), planned_probes: plan.total_probes, methods, is_changed: true })
    };
    let fitting = |aligned: &Aligned| aligned.methods.iter().filter(|method| !method.probes.is_empty()).count();
    files.iter().rev().filter_map(align).max_by_key(fitting)
}

fn unplanned(class: &ClassFile<'_>) -> Result<Vec<Planned>, Refusal> {
    let mut methods = Vec::new();
    for (method, member) in class.methods.iter().enumerate().filter(|(_, member)| member.name() != JACOCO_INIT) {
        methods.extend(class.code(member)?.map(|code| Planned { method, code, probes: Vec::new() }));
    }
    Ok(methods)
}

/// Records a method by its lines, else by its entry, else not at all.
fn insert_marks(
    class: &mut ClassFile<'_>,
    method: usize,
    code: &Code,
    record: &mut RecordedClass,
    slots: &mut Vec<(Slot, usize)>,
    log: &Log,
) -> Result<Detail, Refusal> {
    let (name, descriptor) = (class.methods[method].name().to_owned(), class.methods[method].descriptor().to_owned());
    let lines = code.line_entries().map(|entry| (Some(Position::Before(entry.at)), Some(entry.line)));
    let (places, lines): (Vec<Place>, Vec<_>) = [(None, None)].into_iter().chain(lines).unzip();
    for (detail, count) in [(Detail::Lines, places.len()), (Detail::Entry, 1)] {
        if let Some(first) = insert_if_fits(class, method, code, &places[..count], log)? {
            for (offset, line) in lines[..count].iter().enumerate() {
                slots.push((first.plus(offset), record.planned_probes as usize + record.marks.len()));
                record.marks.push(Mark { name: name.clone(), descriptor: descriptor.clone(), line: *line });
            }
            return Ok(detail);
        }
    }
    Ok(Detail::Nothing)
}

fn insert_if_fits(
    class: &mut ClassFile<'_>,
    method: usize,
    code: &Code,
    places: &[Place],
    log: &Log,
) -> Result<Option<Slot>, Refusal> {
    match probing::insert(class, method, code, places, log) {
        Err(refusal) if refusal.is_for_size() => Ok(None),
        inserted => inserted.map(Some),
    }
}
