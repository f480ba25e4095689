//! Follows a change from the code that built some state to those who read it, and on to what they built.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_rundata::ScopeId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::direct::Hit;
use super::{JudgedRun, Reasons};
use crate::code::Place;
use crate::impact::{Effect, Mark, Marks};
use crate::program::{ClassId, FieldId, MethodId};
use crate::runs::{Owner, Used};
use crate::state::pollution::Pollution;
use crate::state::{Access, Build, BuildKind, Routine, is_static};
use crate::{Member, Reason};

/// The static places that a test may now leave in another state. That reaches the tests of other JVMs too, since the
/// next run may put them together.
pub type Polluted = BTreeMap<Place, Arc<Reason>>;

/// The state of one run that may now be different.
pub struct Stale {
    /// For each build.
    has_changed: Vec<bool>,
    marks: Marks,
    /// For each field of objects, who wrote to it.
    of_objects: FxHashMap<FieldId, Vec<(Access, Mark)>>,
    contexts: BTreeMap<ScopeId, Reason>,
    properties: Option<Mark>,
    defaults: Option<Mark>,
    polluted: Polluted,
    /// Whether the verdicts have yet to take all this into account.
    is_news: bool,
}

impl Stale {
    pub fn new(builds: usize) -> Self {
        Self {
            has_changed: vec![false; builds],
            marks: Marks::default(),
            of_objects: FxHashMap::default(),
            contexts: BTreeMap::new(),
            properties: None,
            defaults: None,
            polluted: Polluted::new(),
            is_news: false,
        }
    }
}

impl JudgedRun<'_> {
    pub fn has_changed(&self, build: usize) -> bool {
        self.stale.has_changed[build]
    }

    pub fn add_pollution(&mut self, pollution: &Pollution) {
        let reason = Arc::new(Reason::Changed(pollution.cause.clone()));
        let field = match pollution.place {
            Place::Field(field) if !is_static(self.change.facts, pollution.place) => field,
            place => return self.pollute(place, &reason),
        };
        let holders = self.state.sharing.holders.of(self.change.facts.program.owner_of(field));
        let roots: Vec<_> = holders.iter().copied().filter(|root| root.field() == pollution.through).collect();
        if !roots.is_empty() {
            self.add_to_objects(field, Access { roots, constructs: true }, &reason, Effect::Pollution);
        }
    }

    /// Goes on until nothing more changes in this run, and gives what is polluted by then.
    pub fn spread(&mut self, polluted: &Polluted, routine: &Routine) -> Polluted {
        for (place, reason) in polluted {
            self.pollute(*place, reason);
        }
        loop {
            if std::mem::take(&mut self.stale.is_news) {
                self.find_stale_hits();
            }
            let waiting =
                self.state.builds.par_iter().enumerate().filter(|(position, _)| !self.stale.has_changed[*position]);
            let changed: Vec<_> =
                waiting.filter_map(|(position, build)| Some((position, self.reason_of(build)?))).collect();
            if changed.is_empty() {
                return self.stale.polluted.clone();
            }
            for (build, reason) in changed {
                self.add_changed_build(build, &reason, routine);
            }
        }
    }

    pub(super) fn offer_stale(&self, reasons: &mut Reasons) {
        for (position, (work, verdict)) in self.run.work.iter().zip(&self.verdicts).enumerate() {
            let looked_at = || {
                let class =
                    |used| if let Used::Reflected(class) = used { self.stale.marks.of_class(class) } else { None };
                self.run.used_by(work).find_map(class)
            };
            let mark = verdict.stale_hits.first().map(|hit| &hit.mark).or_else(looked_at);
            self.offer_to_owner(work.owner, mark.map(|mark| &mark.reason), reasons);
            // A connection that one test of a context opens serves them all.
            if let Some(reason) = verdict.input.as_deref().filter(|reason| matches!(reason, Reason::UsesSocket(_))) {
                for context in &self.state.sharing.group_of(position).contexts {
                    reasons.offer(self.run.units_of(Owner::Context(*context)), Some(reason));
                }
            }
        }
        for (context, reason) in &self.stale.contexts {
            reasons.offer(self.run.units_of(Owner::Context(*context)), Some(reason));
        }
        reasons.offer(0..self.run.units.len(), self.stale.defaults.as_ref().map(|mark| &*mark.reason));
    }

    fn reason_of(&self, build: &Build) -> Option<Arc<Reason>> {
        let verdict = &self.verdicts[build.work];
        let facts = self.change.facts;
        let is_in_build = |hit: &&Hit| build.methods.binary_search(&hit.method).is_ok();
        let mut hits = verdict.hits.iter().chain(&verdict.stale_hits).filter(is_in_build);
        let reason = |hit: &Hit| Arc::clone(&hit.mark.reason);
        if build.kind == BuildKind::Restored {
            return hits
                .find(|hit| hit.mark.effect == Effect::Code && !self.is_gone_with_its_change(hit.method))
                .map(reason);
        }
        if build.kind == BuildKind::Leak {
            // Were stale values to count here too, a few careless tests would tie all others together.
            let in_code = hits.find(|hit| hit.mark.effect == Effect::Code).map(reason);
            return in_code.or(verdict.input.clone().filter(|reason| !reason.cannot_be_judged()));
        }
        // That new code changes a shared object, and that this build is of a shared one, are both only possible.
        let is_of_statics = build.places.iter().any(|place| is_static(facts, *place) && build.fills(facts, *place));
        let mut hits = hits.filter(|hit| is_of_statics || hit.mark.effect != Effect::Pollution);
        if let Some(hit) = hits.clone().find(|hit| hit.mark.effect > Effect::Reflection) {
            return Some(reason(hit));
        }
        let by_reflection = hits.next().map(reason).or(verdict.looked_at.clone());
        let by_reflection =
            by_reflection.filter(|_| build.methods.iter().any(|method| facts.uses(*method).may_use_reflection));
        // The record of an initialiser has just its own inputs.
        let has_read_input = matches!(self.run.work[build.work].owner, Owner::Initialiser(_))
            || build.methods.iter().any(|method| facts.uses(*method).may_read_input);
        by_reflection.or(verdict.input.clone().filter(|_| has_read_input))
    }

    /// A deleted test no longer changes what it used to put back.
    fn is_gone_with_its_change(&self, method: MethodId) -> bool {
        let comparison = self.change.comparison;
        let is_tear_down = self.change.facts.uses(method).cleans_up(0);
        comparison.new_class(comparison.old.class_of(method)).is_none()
            || (comparison.new_method(method).is_none() && !is_tear_down)
    }

    fn add_changed_build(&mut self, position: usize, reason: &Arc<Reason>, routine: &Routine) {
        self.stale.has_changed[position] = true;
        let build = &self.state.builds[position];
        let Build { work, kind, .. } = *build;
        // An edit of the code that makes a routine change is found as pollution.
        let matters = |place: &Place| !routine.has(*place) || build.fills(self.change.facts, *place);
        for place in Vec::from_iter(build.places.iter().copied().filter(matters)) {
            let group = self.state.sharing.group_of(work);
            match place {
                Place::Context => {
                    for context in &group.contexts {
                        self.stale.contexts.entry(*context).or_insert_with(|| reason.through_context());
                    }
                }
                Place::Field(field) if !is_static(self.change.facts, place) => {
                    let access = self.state.sharing.access_of_writer(self.change.facts.program, group, field);
                    self.add_to_objects(field, access, reason, Effect::Values);
                }
                _ if matches!(kind, BuildKind::Leak | BuildKind::Restored) => self.pollute(place, reason),
                _ => self.add_static(place, reason),
            }
        }
        if let BuildKind::Initialiser(class) = kind {
            self.add_class(class, reason);
        }
    }

    fn pollute(&mut self, place: Place, reason: &Arc<Reason>) {
        if let std::collections::btree_map::Entry::Vacant(entry) = self.stale.polluted.entry(place) {
            entry.insert(Arc::clone(reason));
            self.add_static(place, reason);
        }
    }

    fn add_static(&mut self, place: Place, reason: &Reason) {
        self.stale.is_news = true;
        let in_jdk = || Mark::new(reason.through(None), Effect::Values);
        match place {
            Place::Field(field) => self.stale.marks.add_field(field, &self.mark_for(field, reason)),
            Place::SystemProperties => _ = self.stale.properties.get_or_insert_with(in_jdk),
            Place::JdkDefaults => _ = self.stale.defaults.get_or_insert_with(in_jdk),
            Place::Context => {}
        }
    }

    fn add_to_objects(&mut self, field: FieldId, access: Access, reason: &Reason, effect: Effect) {
        let mut writers = self.stale.of_objects.get(&field).into_iter().flatten();
        if !writers.any(|(known, mark)| *known == access && mark.effect >= effect) {
            let mark = self.mark_for(field, reason).with(effect);
            self.stale.of_objects.entry(field).or_default().push((access, mark));
            self.stale.is_news = true;
        }
    }

    /// An initialiser may now throw, which fails every use of its class.
    fn add_class(&mut self, class: ClassId, reason: &Reason) {
        let program = self.change.facts.program;
        let initialiser = Member { class: program[class].binary_name(), name: "<clinit>".to_owned() };
        let is_edited = reason.cause() == Some(&crate::Cause::Method(initialiser.clone()));
        let mark =
            Mark::new(if is_edited { reason.clone() } else { reason.through(Some(initialiser)) }, Effect::Values);
        let marks = &mut self.stale.marks;
        program[class]
            .fields()
            .filter(|field| program[*field].is(access::STATIC))
            .for_each(|field| marks.add_field(field, &mark));
        let initialised = program
            .subtypes(program[class].name())
            .iter()
            .filter(|other| **other == class || !program[class].file.is(access::INTERFACE));
        initialised.flat_map(|class| program[*class].methods()).for_each(|method| marks.add_method(method, &mark));
        // The JDK keeps the constants of an enum, and gives them out with no code of the project.
        if program[class].file.is(access::ENUM) {
            marks.add_class(program, class, &mark);
        }
        self.change.reflection.mark(class, &mark, marks);
        self.stale.is_news = true;
    }

    fn mark_for(&self, field: FieldId, reason: &Reason) -> Mark {
        let program = self.change.facts.program;
        let member =
            Member { class: program[program.owner_of(field)].binary_name(), name: program[field].name().to_owned() };
        Mark::new(reason.through(Some(member)), Effect::Values)
    }

    fn find_stale_hits(&mut self) {
        let Self { change, run, state, stale, verdicts, .. } = self;
        let facts = change.facts;
        let of_statics = |method: MethodId| {
            let of_properties = stale.properties.as_ref().filter(|_| facts.uses(method).reads_properties);
            let mark = stale.marks.of_method(facts, method);
            mark.filter(|mark| mark.effect > Effect::Reflection).or(of_properties).or(mark)
        };
        let concerned = run.entered.par_iter().filter_map(|method| {
            let reads = facts.uses(*method).reads.iter().copied();
            let of_objects: Vec<_> = reads.filter(|field| stale.of_objects.contains_key(field)).collect();
            let mark = of_statics(*method);
            (mark.is_some() || !of_objects.is_empty()).then_some((*method, (mark, of_objects)))
        });
        let concerned: FxHashMap<_, _> = concerned.collect();
        verdicts.par_iter_mut().enumerate().for_each(|(position, verdict)| {
            let mut known = FxHashMap::default();
            let mut of_object = |field: &FieldId| {
                *known.entry(*field).or_insert_with(|| {
                    let mut reader =
                        state.sharing.access(state.sharing.group_of(position), facts.program.owner_of(*field));
                    // An initialiser has only the objects that it makes or reads from static fields.
                    reader.constructs |= matches!(run.work[position].owner, Owner::Initialiser(_));
                    let met = stale.of_objects[field].iter().filter(|(writer, _)| writer.meets(&reader));
                    met.map(|(_, mark)| mark).min_by_key(|mark| Reverse(mark.effect))
                })
            };
            verdict.stale_hits.clear();
            for &method in &run.work[position].methods {
                let Some((mark, fields)) = concerned.get(&method) else { continue };
                let strong = mark.filter(|mark| mark.effect > Effect::Reflection);
                // The way that it took shows whether it had an object of a class that it does not construct.
                let has_read = |field: FieldId| {
                    state.sharing.group_of(position).constructs(facts.program.owner_of(field))
                        || run.may_have_read(facts.program, &run.work[position], method, field)
                };
                let of_read_object = |field: &FieldId| of_object(field).filter(|_| has_read(*field));
                let of_objects = || fields.iter().filter_map(of_read_object).min_by_key(|mark| Reverse(mark.effect));
                let mark = strong.or_else(of_objects).or(*mark);
                verdict.stale_hits.extend(mark.map(|mark| Hit { method, mark: mark.clone() }));
            }
        });
    }
}
