//! Judges mutants with the tests of one project, on several workers.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use firsthand_analysis::{Analysis, MethodId, Reach};
use firsthand_mutants::{Mutant, TestName, Unfit};
use firsthand_worker::Supervisor;
use rustc_hash::FxHashSet;

use crate::blueprint::{Blueprint, Part};
use crate::host::Host;
use crate::judge::{Court, Lessons, Readers, Ruling};
use crate::roster::TestId;
use crate::schema::Slot;
use crate::suite::Suite;
use crate::survey::{self, Fit, SLOW_MICROS, Survey};
use crate::{Error, Result, Settings, lock};

pub struct Hearing<'h> {
    pub analysis: &'h Analysis<'h>,
    pub suite: &'h Suite<'h>,
    pub settings: &'h Settings<'h>,
    /// By method. The slot of each is its position plus one.
    pub mutants: &'h [&'h Mutant],
    /// Is told each ruling, with the mutant's position. A second one replaces the first.
    pub ruled: &'h (dyn Fn(usize, Ruling) -> Result<()> + Sync),
}

impl Hearing<'_> {
    /// Returns the tests that could not be used.
    pub fn hold(&self, lessons: Lessons) -> Result<Vec<(TestId, Unfit)>> {
        let Suite { project, code, roster, .. } = self.suite;
        let supervisor = Supervisor::open(project)?;
        let blueprint = self.blueprint(&supervisor)?;
        let workers = self.settings.threads.min(self.mutants.len().div_ceil(20));
        let mut hosts: Vec<_> = (0..workers).map(|_| Host::new(&blueprint)).collect();
        let survey = self.survey(&mut hosts)?;
        let (readers, patience) = (Readers::new(self.analysis, code, roster), self.settings.patience);
        let lessons = Mutex::new(lessons);
        let court =
            Court { blueprint: &blueprint, code, roster, readers: &readers, survey: &survey, patience, lessons };

        let needs_jvm = |test: &TestId| survey.profiles[*test as usize].fit == Fit::Jvm;
        let for_jvm: Vec<_> = (0..roster.tests.len() as TestId).filter(needs_jvm).collect();
        if !for_jvm.is_empty() {
            let _stage = (self.settings.stages)("Running the other tests in JVMs of their own", None);
            court.passing_with_neighbours(&for_jvm)?;
            // That is a fault of the set-up, and the verdicts that came of it would outlive its repair.
            let unfit = court.unfit();
            let has_usable = survey.profiles.iter().any(|it| matches!(it.fit, Fit::Warm | Fit::Cold))
                || for_jvm.iter().any(|test| unfit.iter().all(|it| it.0 != *test));
            let mut failures = unfit.into_iter().filter(|_| !has_usable);
            if let Some((test, Unfit::FailsAgain { failure })) =
                failures.find(|it| matches!(it.1, Unfit::FailsAgain { .. }))
            {
                let TestName { class, method, .. } = &roster.get(test).name;
                return Err(Error::NoTestRuns { test: format!("{class}.{method}"), failure });
            }
        }
        let is_unsurveyed = |test: &TestId| needs_jvm(test) && !survey.profiles[*test as usize].is_surveyed;
        let has_unsurveyed = for_jvm.iter().any(is_unsurveyed);
        let reached = (0..self.mutants.len()).filter(|at| survey.exposures[at + 1].is_reached);
        let reached: FxHashSet<MethodId> = reached.map(|at| self.mutants[at].method).collect();
        let unsurveyed = |at: usize| {
            let Mutant { method, mutation } = self.mutants[at];
            let mut lines = self.analysis[*method].lines.iter().filter(|line| Some(line.number) == mutation.line);
            let has_run = lines.next().is_none_or(|line| self.analysis[*method].reach_of(line) != Reach::Missed);
            // The survey misses code that runs only while a whole suite is put together.
            let is_missed = !reached.contains(method) && roster.entering_themselves([*method]).is_empty();
            let is_unknown = is_missed || blueprint.too_large.contains(&(at as Slot + 1));
            if !has_run || !(has_unsurveyed || is_unknown) {
                return Vec::new();
            }
            roster.entering([*method]).into_iter().filter(|test| is_unknown || is_unsurveyed(test)).collect()
        };

        let mut open: Vec<_> = (0..self.mutants.len()).collect();
        let detectors = Mutex::new(BTreeMap::new());
        while !open.is_empty() {
            let tick = (self.settings.stages)("Trying mutants", Some(open.len()));
            let by_method = open.chunk_by(|a, b| self.mutants[*a].method == self.mutants[*b].method);
            share(&mut hosts, &Vec::from_iter(by_method.flat_map(|all| all.chunks(16))), |host, batch| {
                batch.iter().try_for_each(|&at| {
                    let ruling = court.judge(host, at as Slot + 1, self.mutants[at], unsurveyed(at))?;
                    lock(&detectors).insert(at, ruling.by);
                    tick();
                    (self.ruled)(at, ruling)
                })
            })?;
            // A test may have shown itself flaky only after it had detected some.
            let unfit: FxHashSet<_> = court.unfit().into_iter().map(|(test, _)| test).collect();
            open.clear();
            open.extend(
                lock(&detectors).iter().filter(|(_, by)| by.is_some_and(|it| unfit.contains(&it))).map(|it| *it.0),
            );
        }
        Ok(court.unfit())
    }

    fn blueprint<'w>(&self, supervisor: &'w Supervisor) -> Result<Blueprint<'w>> {
        let Suite { code, roster, files, own_classes, .. } = self.suite;
        let mut by_class = vec![Vec::new(); code.classes.len()];
        (1..).zip(self.mutants).for_each(|(slot, it)| by_class[it.method.class].push((slot, &it.mutation)));
        let part = |&at: &usize| {
            let mutants = std::mem::take(&mut by_class[at]);
            Part { class: code.classes[at], bytes: files[at], is_test: at >= code.first_test, mutants }
        };
        let parts: Vec<_> = own_classes.iter().map(part).collect();
        Blueprint::new(supervisor, &parts, roster.tests.iter().map(|test| &test.selectors))
    }

    fn survey(&self, hosts: &mut [Host<'_>]) -> Result<Survey> {
        let roster = &self.suite.roster;
        let mut survey = Survey::new(roster, self.mutants.len());
        let mut tests = roster.entering(self.mutants.iter().map(|mutant| mutant.method));
        tests.retain(|test| survey.profiles[*test as usize].fit == Fit::Unknown);
        tests.iter().for_each(|test| survey.profiles[*test as usize].fit = Fit::Jvm);
        let entry = |test: &TestId| &roster.get(*test).selectors[0].entry;
        // The slow ones come first, so that no worker waits for them at the end.
        let (slow, quick): (Vec<_>, Vec<_>) = tests.iter().partition(|test| roster.get(**test).micros > SLOW_MICROS);
        let groups: Vec<_> = slow.chunks(1).chain(quick.chunk_by(|one, other| entry(one) == entry(other))).collect();
        let (tick, survey) = ((self.settings.stages)("Running the tests", Some(groups.len())), Mutex::new(survey));
        share(hosts, &groups, |host, group| {
            let findings = survey::of_group(host, roster, group, self.settings.patience)?;
            findings.iter().for_each(|finding| lock(&survey).add(finding));
            tick();
            Ok(())
        })?;
        Ok(survey.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}

/// Each host takes the next piece of work when it is free. After an error none is taken.
fn share<'b, T: Sync>(
    hosts: &mut [Host<'b>],
    pieces: &[T],
    work: impl Fn(&mut Host<'b>, &T) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take_all = |host: &mut Host<'b>| {
        let mut taken = std::iter::from_fn(|| pieces.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.try_for_each(|piece| work(host, piece)).inspect_err(|_| next.store(pieces.len(), Ordering::Relaxed))
    };
    thread::scope(|scope| {
        let threads: Vec<_> = hosts.iter_mut().map(|host| scope.spawn(|| take_all(host))).collect();
        threads.into_iter().try_for_each(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
