//! Gives each piece of recorded work its owner and the methods that it entered.

use std::collections::BTreeSet;

use firsthand_classfile::{ClassName, Insn, op};
use firsthand_rundata::{Dependency, Detail, Ending, Footprints, Run, Scope, ScopeId, ScopeKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ownership::outermost_classes;
use super::probes::ProbeMap;
use crate::program::{ClassId, FieldId, MethodId, Program};
use crate::reachable;

/// The name of the scope that carries code which ran once, in a test that is not carried.
pub const RUN_ONCE: &str = "Static initialisers";

pub struct IndexedRun<'r> {
    pub run: &'r Run,
    pub footprints: &'r Footprints,
    /// The outermost classes.
    pub units: Vec<ClassName>,
    /// That of each scope in the run's order, and then the initialisers and the retired work.
    pub work: Vec<Work<'r>>,
    /// For each of the footprints' dependencies.
    pub used: Vec<Used>,
    /// For each recorded class; `None` for one that no class file has.
    pub classes: Vec<Option<ClassId>>,
    /// For each probe of a class.
    method_of_probe: Vec<Option<MethodId>>,
    /// For the probe of each call.
    callers: FxHashMap<u32, MethodId>,
    /// Where each class's probes start. Several loaders may have changed it in different ways.
    first_probes: FxHashMap<ClassId, Vec<u32>>,
    /// For each unit, the scopes in which its contexts started.
    pub contexts: Vec<Vec<ScopeId>>,
    /// All that any of the work entered, ascending.
    pub entered: Vec<MethodId>,
}

/// What a scope or a static initialiser did.
#[derive(Debug)]
pub struct Work<'r> {
    pub owner: Owner,
    pub scope: Option<&'r Scope>,
    /// Ascending.
    pub probes: &'r [u32],
    /// Positions in [`IndexedRun::used`].
    pub dependencies: &'r [u32],
    /// Ascending.
    pub methods: Vec<MethodId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// A position in [`IndexedRun::units`].
    Unit(usize),
    /// All that use the context which starts in this scope.
    Context(ScopeId),
    /// A test that is in no class, as Cucumber's are.
    Classless,
    /// The whole JVM: discovery, an engine, or a thread that no test can claim.
    Outside,
    Initialiser(ClassId),
    /// A scope that is no longer in the run, but has built state for those that are.
    Retired,
    /// It is made anew with each carried run.
    Nobody,
}

/// A dependency in terms of the old class files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Used {
    Method(MethodId),
    Class(ClassId),
    Reflected(ClassId),
    Other,
}

impl<'r> IndexedRun<'r> {
    /// `None` if the run cannot vouch for any test.
    pub fn new(program: &Program<'_>, run: &'r Run) -> Option<Self> {
        let footprints = run.footprints.as_ref().filter(|footprints| footprints.gaps.is_empty())?;
        if run.ending != Ending::Complete || !was_recorded_with(program, run, footprints) {
            return None;
        }
        let find =
            |name: &str, id: Option<u64>| id.map_or_else(|| program.find(name), |id| program.find_exact(name, id));
        let mut indexed = Self {
            run,
            footprints,
            units: Vec::new(),
            work: Vec::new(),
            used: footprints.dependencies.par_iter().map(|dependency| resolve(program, dependency)).collect(),
            classes: run.classes.iter().map(|class| find(&class.name, class.id)).collect(),
            method_of_probe: Vec::new(),
            callers: FxHashMap::default(),
            first_probes: FxHashMap::default(),
            contexts: Vec::new(),
            entered: Vec::new(),
        };
        indexed.add_scopes(program);
        indexed.add_other_work(program);
        indexed.find_contexts();
        Some(indexed)
    }

    /// Fills in the methods, which takes the code of all the classes that ran.
    pub fn find_methods(&mut self, program: &Program<'_>) {
        self.classes.par_iter().flatten().for_each(|class| _ = program[*class].plan());
        let unseen = self.index_probes(program);
        self.callers = self
            .run
            .calls
            .par_iter()
            .filter_map(|call| Some((call.probe, program.find_method(&call.caller)?)))
            .collect();
        let mut work = std::mem::take(&mut self.work);
        work.par_iter_mut().for_each(|work| work.methods = self.methods_of(program, work, &unseen));
        let mut is_entered = vec![false; program.method_count()];
        for method in work.iter().flat_map(|work| &work.methods) {
            is_entered[method.0 as usize] = true;
        }
        self.entered =
            (0..is_entered.len() as u32).map(MethodId).filter(|method| is_entered[method.0 as usize]).collect();
        self.work = work;
    }

    pub fn method_of(&self, probe: u32) -> Option<MethodId> {
        self.method_of_probe.get(probe as usize).copied().flatten()
    }

    /// The method of test code in which a call's probe stands.
    pub fn caller_of(&self, probe: u32) -> Option<MethodId> {
        self.callers.get(&probe).copied()
    }

    /// For each instruction of a method that the work entered. `None` if it has no planned probes, as in test code.
    pub fn may_have_run(&self, program: &Program<'_>, work: &Work<'_>, method: MethodId) -> Option<Vec<bool>> {
        let fired = |probe: usize| self.has_fired(work, program.class_of(method), probe);
        let plan = program.plan_of(method).filter(|plan| plan.probes().any(|(probe, _)| fired(probe)))?;
        Some(ProbeMap::may_have_run(plan, fired))
    }

    /// Whether the work may have read a field in a method that it entered, and which reads that.
    pub fn may_have_read(&self, program: &Program<'_>, work: &Work<'_>, method: MethodId, field: FieldId) -> bool {
        let Some((ran, code)) = self.may_have_run(program, work, method).zip(program.code_of(method)) else {
            return true;
        };
        let pool = &program.file_of(method).pool;
        let is_read = |insn: &Insn| {
            let named = || pool.member(insn.constant()?).ok();
            let names_field = || named().is_some_and(|member| member.name == program[field].name());
            insn.op == op::INVOKEDYNAMIC || (insn.op == op::GETFIELD && names_field())
        };
        code.insns.iter().zip(ran).any(|(insn, ran)| ran && is_read(insn))
    }

    /// Whether the work hit a probe, which is given by its number in its class's plan.
    fn has_fired(&self, work: &Work<'_>, class: ClassId, probe: usize) -> bool {
        let mut firsts = self.first_probes.get(&class).into_iter().flatten();
        firsts.any(|first| work.probes.binary_search(&(first + probe as u32)).is_ok())
    }

    pub fn dependencies_of(&self, work: &Work<'r>) -> impl Iterator<Item = &'r Dependency> + use<'r> {
        let footprints = self.footprints;
        work.dependencies.iter().map(move |position| &footprints.dependencies[*position as usize])
    }

    pub fn used_by(&self, work: &Work<'r>) -> impl Iterator<Item = Used> {
        work.dependencies.iter().map(|position| self.used[*position as usize])
    }

    /// The units for which a scope works.
    pub fn units_of(&self, owner: Owner) -> Vec<usize> {
        match owner {
            Owner::Unit(unit) => vec![unit],
            Owner::Context(scope) => {
                (0..self.units.len()).filter(|unit| self.contexts[*unit].contains(&scope)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn add_scopes(&mut self, program: &Program<'_>) {
        let run = self.run;
        let contexts: BTreeSet<_> = self.footprints.dependencies.iter().filter_map(context_of).collect();
        let is_test_class = |name: &str| program.find_binary(name).is_some_and(|class| program[class].is_test_code);
        let mut numbers = FxHashMap::default();
        for ((scope, set), outermost) in run.scopes.iter().zip(outermost_classes(run, is_test_class)) {
            let owner = match outermost {
                _ if contexts.contains(&scope.id) && scope.kind == ScopeKind::Fixture && scope.id != ScopeId::ROOT => {
                    Owner::Context(scope.id)
                }
                Some(name) => Owner::Unit(*numbers.entry(name).or_insert_with_key(|name| {
                    self.units.push(name.clone());
                    self.units.len() - 1
                })),
                None if scope.kind == ScopeKind::Test => Owner::Classless,
                None if scope.name == RUN_ONCE => Owner::Nobody,
                None => Owner::Outside,
            };
            let probes = set.map_or(&[][..], |set| &run.hit_sets[set]);
            let dependencies = self.footprints.of_scopes.get(&scope.id).map_or(&[][..], Vec::as_slice);
            self.work.push(Work { owner, scope: Some(scope), probes, dependencies, methods: Vec::new() });
        }
    }

    fn add_other_work(&mut self, program: &Program<'_>) {
        let work = |owner, probes, dependencies| Work { owner, scope: None, probes, dependencies, methods: Vec::new() };
        for initialiser in &self.footprints.initialisers {
            let owner = program.find(&initialiser.class).map_or(Owner::Nobody, Owner::Initialiser);
            self.work.push(work(owner, &initialiser.probes, &initialiser.dependencies));
        }
        for retired in &self.footprints.retired {
            self.work.push(work(Owner::Retired, &retired.probes, &retired.dependencies));
        }
    }

    fn find_contexts(&mut self) {
        self.contexts = vec![Vec::new(); self.units.len()];
        if !self.work.iter().any(|work| matches!(work.owner, Owner::Context(_))) {
            return;
        }
        let named_by = |scope: ScopeId| self.footprints.of(scope).filter_map(context_of);
        for work in &self.work {
            if let (Owner::Unit(unit), Some(scope)) = (work.owner, work.scope) {
                let known = std::mem::take(&mut self.contexts[unit]);
                self.contexts[unit] = reachable(known.into_iter().chain(named_by(scope.id)), named_by);
            }
        }
    }

    /// Gives the methods that have no probes at all, so that anybody may have entered them.
    fn index_probes(&mut self, program: &Program<'_>) -> Vec<MethodId> {
        let mut unseen = Vec::new();
        for (recorded, class) in self.run.classes.iter().zip(&self.classes) {
            let Some(id) = *class else { continue };
            let class = &program[id];
            let plan = class.plan().filter(|plan| plan.total_probes == recorded.planned_probes as usize);
            let mut methods = vec![None; recorded.planned_probes as usize];
            for method in plan.iter().flat_map(|plan| &plan.methods) {
                method.probes().for_each(|(probe, _)| methods[probe] = Some(class.method_at(method.method)));
            }
            // Another tool may have moved code into a method of its own.
            let has_foreign_mark = recorded.marks.iter().any(|mark| class.declared(mark.signature()).is_none());
            methods.extend(recorded.marks.iter().map(|mark| class.declared(mark.signature())));
            let first = recorded.first_probe as usize;
            self.method_of_probe.resize(self.method_of_probe.len().max(first + methods.len()), None);
            self.method_of_probe[first..first + methods.len()].copy_from_slice(&methods);
            if plan.is_some() {
                self.first_probes.entry(id).or_default().push(recorded.first_probe);
            }
            let has_unknown_plan = plan.is_none() && recorded.planned_probes > 0;
            if recorded.refused.is_some() || has_foreign_mark || has_unknown_plan {
                unseen.extend(class.methods());
            }
            let without_probes = recorded.coarse.iter().filter(|method| method.detail == Detail::Nothing);
            unseen.extend(without_probes.filter_map(|method| class.declared(method.signature())));
        }
        unseen
    }

    fn methods_of(&self, program: &Program<'_>, work: &Work<'r>, unseen: &[MethodId]) -> Vec<MethodId> {
        let mut methods = Vec::new();
        for method in work.probes.iter().filter_map(|probe| self.method_of(*probe)) {
            if methods.last() != Some(&method) {
                methods.push(method);
            }
        }
        for used in self.used_by(work) {
            if let Used::Method(method) = used {
                methods.push(method);
            }
        }
        match work.owner {
            Owner::Nobody => return Vec::new(),
            Owner::Initialiser(class) => methods.extend(program[class].initialiser()),
            Owner::Unit(_) | Owner::Context(_) => methods.extend(unseen),
            _ => {}
        }
        methods.sort_unstable();
        methods.dedup();
        methods
    }
}

impl Work<'_> {
    pub fn has_entered(&self, method: MethodId) -> bool {
        self.methods.binary_search(&method).is_ok()
    }
}

pub fn context_of(dependency: &Dependency) -> Option<ScopeId> {
    if let Dependency::Context(scope) = dependency { Some(*scope) } else { None }
}

fn resolve(program: &Program<'_>, dependency: &Dependency) -> Used {
    let used = match dependency {
        Dependency::TestMethod(method) => program.find_method(method).map(Used::Method),
        Dependency::Class(name) => program.find(name).map(Used::Class),
        Dependency::Reflected(name) => program.find(name).map(Used::Reflected),
        _ => None,
    };
    used.unwrap_or(Used::Other)
}

fn was_recorded_with(program: &Program<'_>, run: &Run, footprints: &Footprints) -> bool {
    let is_known = |name: &str, id: u64| program.find_exact(name, id).is_some();
    run.classes.iter().all(|class| class.id.is_none_or(|id| is_known(&class.name, id)))
        && footprints.test_classes.iter().all(|class| is_known(&class.name, class.id))
}
