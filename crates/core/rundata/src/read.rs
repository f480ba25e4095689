//! Puts the records of a run file together.

use crate::container::{self, ReadError, Stop};
use crate::numbering::NamesOfCalls;
use crate::scope_records::ScopeRecords;
use crate::{
    Call, Dependency, Ending, Footprints, FrameworkMethod, HitSet, Initialiser, InlinedLine, InlinedProbes, MAX_PROBES,
    Record, RecordedClass, Retired, Scope, ScopeId,
};

/// All that one JVM recorded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub java_version: String,
    pub started_unix_millis: u64,
    pub ended_unix_millis: Option<u64>,
    /// Anything but [`Ending::Complete`] means that tests may be missing.
    pub ending: Ending,
    pub warnings: Vec<String>,
    pub classes: Vec<RecordedClass>,
    pub calls: Vec<Call>,
    pub framework_methods: Vec<FrameworkMethod>,
    pub inlined: Vec<InlinedLine>,
    pub inlined_probes: Vec<InlinedProbes>,
    /// The attempts that TestNG gave up in order to try again.
    pub retried: Vec<ScopeId>,
    /// Ascending probe numbers. Scopes with equal hits mostly share a set, and some sets belong to no scope.
    pub hit_sets: Vec<Vec<u32>>,
    /// By ascending id, each with the position of its hits in `hit_sets` if it had any. A parent may be missing.
    pub scopes: Vec<(Scope, Option<usize>)>,
    /// `None` if the agent was one that records none.
    pub footprints: Option<Footprints>,
}

/// What a probe stands for. `class` and the unnamed numbers give positions in the lists of the [`Run`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Planned { class: usize, probe: usize },
    Mark { class: usize, mark: usize },
    Call(usize),
    Inlined(usize),
    InlinedProbes(usize),
}

/// Looks up the meaning of probes.
#[derive(Debug)]
pub struct Meanings<'r> {
    run: &'r Run,
    /// For each probe, 0 or the 1-based position of its owner among the classes, calls, inlined lines and probes.
    owners: Vec<u32>,
}

impl Run {
    /// Reads as much as is intact: a cut or damaged file gives a run whose `ending` says so.
    pub fn read(file: &[u8]) -> Result<Self, ReadError> {
        let mut run = Self {
            java_version: String::new(),
            started_unix_millis: 0,
            ended_unix_millis: None,
            ending: Ending::Cut,
            warnings: Vec::new(),
            classes: Vec::new(),
            calls: Vec::new(),
            framework_methods: Vec::new(),
            inlined: Vec::new(),
            inlined_probes: Vec::new(),
            retried: Vec::new(),
            hit_sets: Vec::new(),
            scopes: Vec::new(),
            footprints: None,
        };
        let mut scopes = ScopeRecords::new();
        let mut names = NamesOfCalls::default();
        let mut class_probes = 0;
        let in_range = |end: u64| if end <= u64::from(MAX_PROBES) { Ok(()) } else { Err(Stop::Damaged) };
        let read = container::for_each_record(container::body(file)?, |record| {
            match record {
                Record::Start { unix_millis, java_version } => {
                    run.started_unix_millis = unix_millis;
                    run.java_version = java_version;
                }
                Record::Class(class) => {
                    let count = u64::from(class.planned_probes) + class.marks.len() as u64;
                    class_probes += count;
                    in_range(class_probes.max(u64::from(class.first_probe) + count))?;
                    run.classes.push(class);
                }
                Record::Call(call) => {
                    in_range(u64::from(call.probe) + 1)?;
                    run.calls.push(call.shared());
                }
                Record::CallMethod(method) => names.add_method(method),
                Record::CallClass(class) => names.add_class(class),
                Record::NumberedCall(call) => {
                    in_range(u64::from(call.probe) + 1)?;
                    run.calls.push(names.look_up(&call).ok_or(Stop::Damaged)?);
                }
                Record::Inlined(line) => {
                    in_range(u64::from(line.probe) + 1)?;
                    run.inlined.push(line);
                }
                Record::InlinedProbes(inlined) => {
                    in_range(u64::from(inlined.probe) + 1)?;
                    run.inlined_probes.push(inlined);
                }
                Record::FrameworkMethod(method) => run.framework_methods.push(method),
                Record::Retried(scope) => run.retried.push(scope),
                Record::HitSet(set) => run.hit_sets.push(probes_of(set)?),
                Record::Scope(scope) => scopes.add(scope),
                Record::Hits { scope, set } if (set as usize) < run.hit_sets.len() => {
                    scopes.add_hits(scope, set as usize)
                }
                Record::Hits { .. } => return Err(Stop::Damaged),
                Record::Warning(text) => run.warnings.push(text),
                Record::FootprintsStart if run.footprints.is_some() => return Err(Stop::Damaged),
                Record::FootprintsStart => run.footprints = Some(Footprints::default()),
                Record::FootprintGap(text) => run.started_footprints()?.gaps.push(text),
                Record::TestClass(class) => run.started_footprints()?.test_classes.push(class),
                Record::Dependency(dependency) => run.started_footprints()?.dependencies.push(dependency),
                Record::Uses { scope, dependencies } => {
                    scopes.add_uses(scope, positions_in(run.started_footprints()?, dependencies)?);
                }
                Record::Initialiser { class, probes, dependencies } => {
                    let footprints = run.started_footprints()?;
                    let dependencies = positions_in(footprints, dependencies)?;
                    footprints.initialisers.push(Initialiser { class, probes: probes_of(probes)?, dependencies });
                }
                Record::Retired { probes, dependencies } => {
                    let footprints = run.started_footprints()?;
                    let dependencies = positions_in(footprints, dependencies)?;
                    footprints.retired.push(Retired { probes: probes_of(probes)?, dependencies });
                }
                Record::Left { dependency, digest } => {
                    match run.started_footprints()?.dependencies.get_mut(dependency as usize) {
                        Some(Dependency::Input(input)) => input.left = Some(digest),
                        _ => return Err(Stop::Damaged),
                    }
                }
                Record::End { unix_millis, ending } => {
                    run.ended_unix_millis = Some(unix_millis);
                    run.ending = ending;
                }
            }
            Ok(())
        });
        let joined = scopes.join(&mut run.hit_sets);
        run.scopes = joined.scopes;
        if let Some(footprints) = &mut run.footprints {
            footprints.of_scopes = joined.uses;
        }
        match joined.end.and(read) {
            Ok(()) => {}
            Err(Stop::Cut) => run.ending = Ending::Cut,
            Err(Stop::Damaged) => run.ending = Ending::Damaged,
        }
        Ok(run)
    }

    fn started_footprints(&mut self) -> Result<&mut Footprints, Stop> {
        self.footprints.as_mut().ok_or(Stop::Damaged)
    }

    /// Where a scope stands in `scopes`.
    pub fn position(&self, id: ScopeId) -> Option<usize> {
        self.scopes.binary_search_by_key(&id, |(scope, _)| scope.id).ok()
    }

    pub fn meanings(&self) -> Meanings<'_> {
        let classes =
            self.classes.iter().map(|class| (class.first_probe, class.planned_probes as usize + class.marks.len()));
        let singles = self.calls.iter().map(|call| call.probe).chain(self.inlined.iter().map(|line| line.probe));
        let singles = singles.chain(self.inlined_probes.iter().map(|inlined| inlined.probe));
        let mut owners = Vec::new();
        for (owner, (first, count)) in (1..).zip(classes.chain(singles.map(|probe| (probe, 1)))) {
            let range = first as usize..first as usize + count;
            owners.resize(owners.len().max(range.end), 0);
            owners[range].fill(owner);
        }
        Meanings { run: self, owners }
    }
}

impl Meanings<'_> {
    pub fn of(&self, probe: u32) -> Option<Meaning> {
        let owner = (*self.owners.get(probe as usize)? as usize).checked_sub(1)?;
        let Run { classes, calls, inlined, .. } = self.run;
        let first_inlined = classes.len() + calls.len();
        Some(match classes.get(owner) {
            Some(class) => match (probe - class.first_probe).checked_sub(class.planned_probes) {
                None => Meaning::Planned { class: owner, probe: (probe - class.first_probe) as usize },
                Some(mark) => Meaning::Mark { class: owner, mark: mark as usize },
            },
            None if owner < first_inlined => Meaning::Call(owner - classes.len()),
            None if owner < first_inlined + inlined.len() => Meaning::Inlined(owner - first_inlined),
            None => Meaning::InlinedProbes(owner - first_inlined - inlined.len()),
        })
    }
}

fn positions_in(footprints: &Footprints, dependencies: HitSet) -> Result<Vec<u32>, Stop> {
    let positions = probes_of(dependencies)?;
    let is_known = positions.last().is_none_or(|last| (*last as usize) < footprints.dependencies.len());
    if is_known { Ok(positions) } else { Err(Stop::Damaged) }
}

fn probes_of(HitSet(mut probes): HitSet) -> Result<Vec<u32>, Stop> {
    let mut sum: u32 = 0;
    for probe in &mut probes {
        sum = sum.saturating_add(*probe);
        *probe = sum;
    }
    if sum < MAX_PROBES { Ok(probes) } else { Err(Stop::Damaged) }
}
