//! The few tests of one suite that bring all that it adds to others.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use firsthand_analysis::{Reach, binary_name};
use firsthand_rundata::{Meaning, ScopeKind};
use firsthand_worker::{Test, containers};

use crate::measure::MutantKey;
use crate::{Gauge, Health, Measured, Result, Suite, trim};

#[derive(Debug)]
pub struct Kept {
    /// Of the subset as it is written.
    pub measured: Measured,
    /// The sources, by their paths with `/`; none for a suite of classes.
    pub files: Vec<(String, String)>,
}

/// Something that a test can add.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    /// With its class. Probes prove lines and branches.
    Probe(String, usize),
    /// A class, one of its methods, and a line that is covered directly.
    Direct(usize, usize, u32),
    Kill(MutantKey),
}

impl Gauge<'_> {
    /// The gauge's options must keep the lines of each test.
    pub fn keep(&self, suite: &Measured, others: &[&Measured]) -> Result<Kept> {
        let mut open = self.units(suite);
        for known in others.iter().flat_map(|other| self.units(other).into_values()) {
            open.values_mut().for_each(|units| units.retain(|unit| !known.contains(unit)));
        }
        open.remove(&None);
        let mut chosen = BTreeSet::new();
        let best = |open: &BTreeMap<Option<usize>, BTreeSet<Unit>>| {
            open.iter().rev().max_by_key(|it| it.1.len()).map(|it| *it.0)
        };
        while let Some((test, new)) = best(&open).and_then(|it| open.remove_entry(&it)).filter(|it| !it.1.is_empty()) {
            open.values_mut().for_each(|units| units.retain(|unit| !new.contains(unit)));
            chosen.extend(test);
        }
        let tests = Vec::from_iter(chosen.iter().map(|at| suite.tests[*at].0.clone()));
        if !suite.suite.has_sources() {
            let sound = tests.into_iter().map(|it| (it, Health::Sound)).collect();
            return Ok(Kept {
                measured: self.with_tests(suite.suite.clone(), suite.ahead.clone(), sound)?,
                files: Vec::new(),
            });
        }
        let all = Vec::from_iter(suite.tests.iter().map(|it| &it.0));
        let files = trim::sources(self, &suite.suite, &tests, &all)?;
        let sources =
            files.iter().map(|(path, text)| (path.trim_end_matches(".java").to_owned(), text.clone())).collect();

        Ok(Kept {
            measured: self.measure(Suite { sources, files: files.len().max(1), ..Suite::empty(&suite.suite.path) })?,
            files,
        })
    }

    /// By the position of a test, or `None` for what no single test answers for.
    fn units(&self, suite: &Measured) -> BTreeMap<Option<usize>, BTreeSet<Unit>> {
        let analysis = self.analysis(&suite.recordings);
        let key = |it: &Test| (it.class.clone(), it.method.clone().unwrap_or_default());
        let numbers = HashMap::<_, _>::from_iter(suite.tests.iter().enumerate().map(|(at, it)| (key(&it.0), at)));
        let mut of_trace = vec![BTreeSet::new(); analysis.traces.all.len()];
        for id in analysis.methods().filter(|id| analysis[*id].is_api() && analysis[*id].reach() == Reach::Direct) {
            for (visit, lines) in analysis[id].passes().filter(|it| it.0.is_direct()) {
                of_trace[visit.trace()].extend(lines.iter().map(|it| Unit::Direct(id.class, id.method, it.1)));
            }
        }
        let measured = BTreeSet::from_iter(analysis.classes.iter().filter(|it| it.is_reported()).map(|it| &*it.name));
        let (mut all, mut scopes) = (BTreeMap::<_, BTreeSet<_>>::new(), analysis.traces.scopes());
        for run in suite.recordings.iter().map(|it| &it.run) {
            let (meanings, traces) =
                (run.meanings(), Vec::from_iter(scopes.by_ref().take(run.scopes.len()).map(|it| it.2)));
            let names = Vec::from_iter(
                run.classes.iter().map(|it| Some(binary_name(&it.name)).filter(|it| measured.contains(it.as_str()))),
            );
            let probe = |number: &u32| match meanings.of(*number)? {
                Meaning::Planned { class, probe } => Some(Unit::Probe(names[class].clone()?, probe)),
                _ => None,
            };
            // Each test has run by itself, so the set-up around it is its own.
            for (test, _) in run.scopes.iter().filter(|it| it.0.kind == ScopeKind::Test) {
                let units = all.entry(numbers.get(&(test.class.clone(), test.method.clone())).copied()).or_default();
                for at in [test].into_iter().chain(containers(run, test)).filter_map(|it| run.position(it.id)) {
                    units.extend(run.scopes[at].1.iter().flat_map(|set| &run.hit_sets[*set]).filter_map(probe));
                    units.extend(traces[at].iter().flat_map(|trace| &of_trace[*trace]).cloned());
                }
            }
        }
        suite.kills.iter().for_each(|(key, test)| _ = all.entry(*test).or_default().insert(Unit::Kill(key.clone())));
        all
    }
}
