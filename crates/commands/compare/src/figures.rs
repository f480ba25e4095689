//! The numbers of a suite, and what it alone covers and kills.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, Counts, Input, Reach, Totals, analyse};
use firsthand_mutants::Verdict;
use firsthand_rundata::ScopeKind;
use firsthand_worker::Test;
use serde::{Deserialize, Serialize};

use crate::measure::MutantKey;
use crate::{Gauge, Health, Measured};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub covered: u32,
    pub total: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Figures {
    /// The sound test methods; of a class, those that call it directly.
    pub tests: u32,
    pub seconds: f64,
    pub lines: Share,
    pub branches: Share,
    /// The same as JaCoCo counts them, which leaves out what an exception has cut short.
    pub jacoco_lines: Share,
    pub jacoco_branches: Share,
    /// Direct API coverage.
    pub direct: Share,
    pub mutants: Share,
}

/// What no other suite covers or kills.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Alone {
    pub lines: u32,
    pub branches: u32,
    pub direct: u32,
    pub mutants: u32,
}

impl Share {
    /// `None` for 0 of 0.
    pub fn ratio(self) -> Option<f64> {
        (self.total > 0).then(|| f64::from(self.covered) / f64::from(self.total))
    }

    fn ran(counts: Counts) -> Self {
        Self { covered: counts.ran(), total: counts.total() }
    }
}

impl Figures {
    pub fn mutation_score_per_test(&self) -> Option<f64> {
        self.mutants.ratio().filter(|_| self.tests > 0).map(|score| score / f64::from(self.tests))
    }

    fn of(own: &Totals, jacoco: &Totals) -> Self {
        let [lines, branches, jacoco_lines, jacoco_branches] =
            [own.lines, own.branches, jacoco.lines, jacoco.branches].map(Share::ran);
        let direct = Share { covered: own.api_lines[Reach::Direct], total: own.api_lines.total() };
        Self { lines, branches, jacoco_lines, jacoco_branches, direct, ..Self::default() }
    }
}

impl Alone {
    pub fn less(self, other: Self) -> Self {
        Self {
            lines: self.lines.saturating_sub(other.lines),
            branches: self.branches.saturating_sub(other.branches),
            direct: self.direct.saturating_sub(other.direct),
            mutants: self.mutants.saturating_sub(other.mutants),
        }
    }
    pub fn sum<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        all.into_iter().fold(Self::default(), |sum, it| Self {
            lines: sum.lines + it.lines,
            branches: sum.branches + it.branches,
            direct: sum.direct + it.direct,
            mutants: sum.mutants + it.mutants,
        })
    }
}

/// The class that a source file is named for.
pub fn class_of(analysis: &Analysis<'_>, file: usize) -> String {
    let name = &analysis.files[file].name;
    name.rsplit_once('.').map_or(&**name, |it| it.0).replace('/', ".")
}

impl Gauge<'_> {
    /// By class, and in all.
    pub(crate) fn figures(
        &self,
        analysis: &Analysis<'_>,
        verdicts: &BTreeMap<MutantKey, Verdict>,
        tests: &[(Test, Health)],
    ) -> (BTreeMap<String, Figures>, Figures) {
        let exec = analysis.exec(self.context.classes);
        let jacoco =
            analyse(&Input { classes: self.context.classes, recordings: &[], exec: &exec, xml: &[] }, self.options);
        let (mut classes, mut total) = (BTreeMap::new(), Figures::of(&analysis.totals, &jacoco.totals));
        for (file, methods) in analysis.methods_by_file().iter().enumerate() {
            let own = &analysis.files[file];
            let twin = jacoco.files.iter().find(|it| it.name == own.name).unwrap_or(own);
            let visits = methods.iter().flat_map(|id| &analysis[*id].visits).filter(|it| it.is_direct());
            let traces = BTreeSet::from_iter(visits.map(|it| it.trace()));
            let scopes =
                traces.iter().flat_map(|it| analysis.traces.all[*it].scopes()).map(|it| analysis.traces.scope(it));
            let callers = Vec::from_iter(scopes.filter(|it| it.kind == ScopeKind::Test));
            let tests = BTreeSet::from_iter(callers.iter().map(|it| (&it.class, &it.method))).len() as u32;
            let seconds = callers.iter().map(|it| it.micros as f64 / 1e6).sum::<f64>() + 0.0;
            classes
                .insert(class_of(analysis, file), Figures { tests, seconds, ..Figures::of(&own.totals, &twin.totals) });
        }
        for (key, verdict) in
            verdicts.iter().filter(|it| !matches!(it.1, Verdict::Error { .. } | Verdict::Refused { .. }))
        {
            for figures in classes.get_mut(&key.0).into_iter().chain([&mut total]) {
                figures.mutants.total += 1;
                figures.mutants.covered += u32::from(verdict.is_detected());
            }
        }
        total.tests = tests.iter().filter(|it| it.1 == Health::Sound).count() as u32;
        let timed = analysis.traces.scopes().filter(|it| it.1.kind == ScopeKind::Test);
        total.seconds = timed.map(|it| it.1.micros as f64 / 1e6).sum::<f64>() + 0.0;
        (classes, total)
    }

    /// By class, what the first of the suites has and none of the others.
    pub fn alone(&self, suites: &mut [&mut Measured]) -> BTreeMap<String, Alone> {
        let lengths = Vec::from_iter(suites.iter().map(|it| it.recordings.len()));
        let mut recordings = Vec::from_iter(suites.iter_mut().flat_map(|it| std::mem::take(&mut it.recordings)));
        let (with, without) = (self.analysis(&recordings), self.analysis(&recordings[lengths[0]..]));
        let mut classes = BTreeMap::new();
        for (file, (with_it, without_it)) in with.files.iter().zip(&without.files).enumerate() {
            let more = |part: &dyn Fn(&Totals) -> u32| part(&with_it.totals).saturating_sub(part(&without_it.totals));
            let (lines, branches) = (more(&|it| it.lines.ran()), more(&|it| it.branches.ran()));
            classes.insert(
                class_of(&with, file),
                Alone { lines, branches, direct: more(&|it| it.api_lines[Reach::Direct]), mutants: 0 },
            );
        }
        for key in suites[0].kills.keys().filter(|key| suites[1..].iter().all(|it| !it.kills.contains_key(key))) {
            classes.entry(key.0.clone()).or_default().mutants += 1;
        }
        drop((with, without));
        suites
            .iter_mut()
            .zip(lengths)
            .for_each(|(suite, length)| suite.recordings = recordings.drain(..length).collect());
        classes
    }
}
