//! What the probes of a run mean with today's class files.
//!
//! Probes keep their numbers, but for those of a class whose file differs, which get a new range after all others.

mod lines;

use firsthand_classfile::{Insn, MethodRef};
use firsthand_rundata::{Call, CoarseMethod, InlinedLine, InlinedProbes, Mark, RecordedClass};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::lines::new_line;
use crate::compare::{Body, Comparison};
use crate::program::{ClassId, MethodId};
use crate::runs::{Fate, IndexedRun, ProbeMap};

pub struct Translation<'p> {
    comparison: &'p Comparison<'p>,
    /// For each old probe, up to the last that does not stay.
    targets: Vec<Target>,
    /// The methods whose probes have to be worked out for each execution.
    rearranged: Vec<Rearranged<'p>>,
    /// The records that are not as they were, by their position in the run. `None` for one that is gone.
    pub classes: FxHashMap<usize, Option<RecordedClass>>,
    pub calls: FxHashMap<usize, Call>,
    pub inlined: FxHashMap<usize, InlinedLine>,
    pub inlined_probes: FxHashMap<usize, InlinedProbes>,
}

#[derive(Debug, Clone, Copy)]
enum Target {
    Stays,
    Moved(u32),
    /// A position in [`Translation::rearranged`].
    Rearranged(u32),
    /// Its method is gone or replaced.
    Gone,
    /// It has no exact counterpart, because of a difference in this class.
    Lost(ClassId),
}

struct Rearranged<'p> {
    method: MethodId,
    map: ProbeMap<'p>,
    first_probe: u32,
    new_first_probe: u32,
}

/// One set of hits, translated.
#[derive(Debug, Default)]
pub struct Translated {
    /// Ascending.
    pub probes: Vec<u32>,
    /// The edited methods in which it kept to what is the same.
    pub spared: Vec<MethodId>,
    /// A class for which `probes` are not exact.
    pub inexact: Option<ClassId>,
}

impl<'p> Translation<'p> {
    pub fn new(comparison: &'p Comparison<'p>, indexed: &IndexedRun<'_>) -> Self {
        let mut translation = Self {
            comparison,
            targets: Vec::new(),
            rearranged: Vec::new(),
            classes: FxHashMap::default(),
            calls: FxHashMap::default(),
            inlined: FxHashMap::default(),
            inlined_probes: FxHashMap::default(),
        };
        let run = indexed.run;
        let mut next_probe = firsthand_rundata::MAX_PROBES;
        for (position, class) in indexed.classes.iter().enumerate() {
            if let Some(class) = class.filter(|class| !comparison.is_untouched(*class)) {
                let record = translation.add_class(&run.classes[position], class, next_probe);
                next_probe += record.as_ref().map_or(0, |record| record.planned_probes + record.marks.len() as u32);
                translation.classes.insert(position, record);
            }
        }
        let calls = run.calls.par_iter().enumerate().filter(|(_, call)| translation.concerns(call));
        let calls: Vec<_> = calls.map(|(position, call)| (position, translation.call(call))).collect();
        for (position, call) in calls {
            let old = &run.calls[position];
            let call = translation.unless_lost(old.probe, &old.caller.class, call);
            translation.calls.extend(call.map(|call| (position, call)));
        }
        for (position, old) in run.inlined.iter().enumerate() {
            let Some(class) = translation.touched(&old.class) else { continue };
            let line = new_line(comparison, comparison.old[class].methods(), old.line, |_| true);
            let line = translation.unless_lost(old.probe, &old.class, line);
            translation.inlined.extend(line.map(|line| (position, InlinedLine { line, ..old.clone() })));
        }
        for (position, old) in run.inlined_probes.iter().enumerate() {
            let Some(class) = translation.touched(&old.class) else { continue };
            let probes = translation.stand_in(old, class);
            let probes = translation.unless_lost(old.probe, &old.class, probes);
            translation.inlined_probes.extend(probes.map(|probes| (position, probes)));
        }
        translation
    }

    pub fn translate(&self, probes: &[u32]) -> Translated {
        let mut translated = Translated { probes: Vec::with_capacity(probes.len()), ..Translated::default() };
        let mut rearranged = Vec::new();
        for &probe in probes {
            match self.targets.get(probe as usize).copied().unwrap_or(Target::Stays) {
                Target::Stays => translated.probes.push(probe),
                Target::Moved(new_probe) => translated.probes.push(new_probe),
                Target::Rearranged(position) if !rearranged.contains(&position) => rearranged.push(position),
                Target::Rearranged(_) | Target::Gone => {}
                Target::Lost(class) => translated.inexact = Some(class),
            }
        }
        let mut changed = Vec::new();
        for Rearranged { method, map, first_probe, new_first_probe } in
            rearranged.iter().map(|at| &self.rearranged[*at as usize])
        {
            match map.fate(|probe| probes.binary_search(&(first_probe + probe as u32)).is_ok()) {
                Fate::Same(new_probes) => {
                    translated.probes.extend(new_probes.iter().map(|probe| new_first_probe + probe))
                }
                Fate::Inexact => translated.inexact = Some(self.comparison.old.class_of(*method)),
                Fate::Changed => changed.push(*method),
            }
            translated.spared.push(*method);
        }
        translated.spared.retain(|method| !changed.contains(method));
        translated.probes.sort_unstable();
        translated
    }

    fn touched(&self, class: &str) -> Option<ClassId> {
        self.comparison.old.find(class).filter(|class| !self.comparison.is_untouched(*class))
    }

    fn set(&mut self, probe: u32, target: Target) {
        self.targets.resize(self.targets.len().max(probe as usize + 1), Target::Stays);
        self.targets[probe as usize] = target;
    }

    fn unless_lost<T>(&mut self, probe: u32, class: &str, record: Option<T>) -> Option<T> {
        if let Some(class) = self.touched(class).filter(|_| record.is_none()) {
            self.set(probe, Target::Lost(class));
        }
        record
    }

    fn add_class(&mut self, old: &RecordedClass, class: ClassId, first_probe: u32) -> Option<RecordedClass> {
        let comparison = self.comparison;
        for probe in 0..old.planned_probes + old.marks.len() as u32 {
            self.set(old.first_probe + probe, Target::Gone);
        }
        let new_class = &comparison.new[comparison.new_class(class)?];
        let has_plan =
            comparison.old[class].plan().is_some_and(|plan| plan.total_probes == old.planned_probes as usize);
        let mut new = RecordedClass {
            name: new_class.name().into(),
            id: old.id.map(|_| new_class.checksum),
            first_probe,
            planned_probes: new_class.plan().filter(|_| has_plan).map_or(0, |plan| plan.total_probes as u32),
            marks: Vec::new(),
            coarse: Vec::new(),
            refused: old.refused.clone(),
        };
        if has_plan {
            comparison.old[class].methods().for_each(|method| self.add_method(method, old.first_probe, first_probe));
        } else {
            (0..old.planned_probes).for_each(|probe| self.set(old.first_probe + probe, Target::Lost(class)));
        }
        let renamed = |name: &str, descriptor: &str| {
            comparison.renamed_method(&MethodRef {
                class: old.name.clone(),
                name: name.into(),
                descriptor: descriptor.into(),
            })
        };
        for method in &old.coarse {
            let MethodRef { name, descriptor, .. } = renamed(&method.name, &method.descriptor);
            new.coarse.push(CoarseMethod { name, descriptor, detail: method.detail });
        }
        for (probe, mark) in (old.first_probe + old.planned_probes..).zip(&old.marks) {
            let declared = comparison.old[class].declared(mark.signature());
            let methods =
                comparison.old[class].methods().filter(|method| declared.is_none_or(|declared| declared == *method));
            let line = mark.line.and_then(|line| new_line(comparison, methods, line, |_| true));
            if line.is_some() != mark.line.is_some() {
                self.set(probe, Target::Lost(class));
                continue;
            }
            self.set(probe, Target::Moved(first_probe + new.planned_probes + new.marks.len() as u32));
            let MethodRef { name, descriptor, .. } = renamed(&mark.name, &mark.descriptor);
            new.marks.push(Mark { name, descriptor, line });
        }
        Some(new)
    }

    fn add_method(&mut self, method: MethodId, first_probe: u32, new_first_probe: u32) {
        let Some(map) = ProbeMap::of(self.comparison, method) else { return };
        if map.is_renumbering() {
            for ((probe, _), (new_probe, _)) in map.old.probes().zip(map.new.probes()) {
                self.set(first_probe + probe as u32, Target::Moved(new_first_probe + new_probe as u32));
            }
        } else {
            for (probe, _) in map.old.probes() {
                self.set(first_probe + probe as u32, Target::Rearranged(self.rearranged.len() as u32));
            }
            self.rearranged.push(Rearranged { method, map, first_probe, new_first_probe });
        }
    }

    fn concerns(&self, call: &Call) -> bool {
        let methods = call.callees.iter().chain([&call.caller]).map(|method| &method.class);
        methods
            .chain(call.receiver.as_deref())
            .chain(call.declared_type.as_deref())
            .any(|class| self.touched(class).is_some())
    }

    fn call(&self, old: &Call) -> Option<Call> {
        let comparison = self.comparison;
        let mut line = old.line;
        if let Some((old_line, caller)) = old.line.zip(self.touched(&old.caller.class).and_then(|_| comparison.old.find_method(&old.caller)))
            // Whoever has entered a changed caller is not carried.
            && matches!(comparison.body(caller), Body::Same)
        {
            line = Some(new_line(comparison, [caller], old_line, Insn::is_invoke)?);
        }
        Some(Call {
            probe: old.probe,
            caller: comparison.renamed_method(&old.caller).into(),
            line,
            declared_type: old.declared_type.as_ref().map(|class| comparison.renamed_class(class).into()),
            receiver: old.receiver.as_ref().map(|class| comparison.renamed_class(class).into()),
            callees: old.callees.iter().map(|callee| comparison.renamed_method(callee).into()).collect(),
            via: old.via,
        })
    }

    fn stand_in(&self, old: &InlinedProbes, class: ClassId) -> Option<InlinedProbes> {
        let comparison = self.comparison;
        let old_class = Some(&comparison.old[class]).filter(|class| class.checksum == old.class_id)?;
        let plans = &old_class.plan()?.methods;
        let new_probe = |probe: &u32| {
            let position =
                |plan: &firsthand_probes::MethodPlan| plan.probes().position(|(number, _)| number == *probe as usize);
            let (plan, position) = plans.iter().find_map(|plan| Some((plan, position(plan)?)))?;
            let map = ProbeMap::of(comparison, old_class.method_at(plan.method)).filter(ProbeMap::is_renumbering)?;
            map.new.probes().nth(position).map(|(number, _)| number as u32)
        };
        Some(InlinedProbes {
            class_id: comparison.new[comparison.new_class(class)?].checksum,
            planned: old.planned.iter().map(new_probe).collect::<Option<_>>()?,
            ..old.clone()
        })
    }
}
