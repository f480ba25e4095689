//! Judges mutants with the tests of one project, on several workers.

use std::collections::BTreeMap;
use std::sync::Mutex;

use firsthand_analysis::{MethodId, Reach};
use firsthand_mutants::{Mutant, Unfit};
use firsthand_worker::{Context, Footprint, Supervisor};
use rustc_hash::FxHashSet;

use crate::blueprint::{Blueprint, Part};
use crate::host::Host;
use crate::judge::{Court, Lessons, Readers, Recorded, Ruling};
use crate::roster::TestId;
use crate::schedule::share;
use crate::schema::Slot;
use crate::suite::Suite;
use crate::survey::Fit;
use crate::surveying::{survey, unless_refused};
use crate::{Result, Settings, lock, steadiness};

/// So many mutants of a method go to one worker, which then knows the tests that kill them.
const BATCH: usize = 16;

pub struct Hearing<'h> {
    pub context: Context<'h>,
    pub suite: &'h Suite<'h>,
    pub settings: &'h Settings<'h>,
    /// By method. The slot of each is its position plus one.
    pub mutants: &'h [&'h Mutant],
    /// Is told each ruling, with the mutant's position. A second one replaces the first.
    pub ruled: &'h (dyn Fn(usize, Ruling) -> Result<()> + Sync),
    /// Is told each test that cannot be used, before the mutants that it had detected are judged again.
    pub left_out: &'h (dyn Fn(TestId, Unfit) -> Result<()> + Sync),
}

impl Hearing<'_> {
    pub fn hold(&self, lessons: Lessons) -> Result<()> {
        let Suite { project, code, roster, .. } = self.suite;
        let supervisor = Supervisor::open(project)?;
        let blueprint = self.blueprint(&supervisor)?;
        let workers = self.settings.threads.min(self.mutants.len().div_ceil(20));
        let mut hosts = Vec::from_iter((0..workers).map(|lane| Host::new(&blueprint, lane)));
        let tests = roster.entering(self.mutants.iter().map(|mutant| mutant.method));
        let survey = survey(&mut hosts, roster, tests, self.settings.patience, self.context.stages)?;
        let court = Court {
            blueprint: &blueprint,
            code,
            roster,
            readers: &Readers::new(self.context.analysis, code, roster),
            survey: &survey,
            patience: self.settings.patience,
            has_effects: blueprint.baselines.has_effects(),
            lessons: Mutex::new(lessons),
        };
        let needs_jvm = |test: &TestId| survey.profiles[*test as usize].fit == Fit::Jvm;
        let for_jvm = Vec::from_iter((0..roster.tests.len() as TestId).filter(needs_jvm));
        if !for_jvm.is_empty() {
            let _stage = (self.context.stages)("Running the other tests in JVMs of their own", None);
            court.passing_with_neighbours(&hosts[0], &for_jvm)?;
        }
        self.judge_all(&court, &mut hosts)
    }

    fn judge_all<'b>(&self, court: &Court<'_>, hosts: &mut [Host<'b>]) -> Result<()> {
        let is_reached = |at: &usize| court.survey.exposures[at + 1].is_reached;
        let reached =
            FxHashSet::from_iter((0..self.mutants.len()).filter(is_reached).map(|at| self.mutants[at].method));
        let baselines = &court.blueprint.baselines;
        let footprint = |batch: &&[usize], lane: usize| match court.has_effects {
            true => baselines.permit(lane, self.suite.roster.entering([self.mutants[batch[0]].method])),
            false => Footprint::default(),
        };
        let detectors = Mutex::new(BTreeMap::new());
        let mut left_out = FxHashSet::default();
        let mut open = Vec::from_iter(0..self.mutants.len());
        while !open.is_empty() {
            let tick = (self.context.stages)("Trying mutants", Some(open.len()));
            let by_method = open.chunk_by(|one, other| self.mutants[*one].method == self.mutants[*other].method);
            let batches = Vec::from_iter(by_method.flat_map(|all| all.chunks(BATCH)));
            share(hosts, &batches, footprint, |host, batch| {
                for &at in *batch {
                    let ruling =
                        court.judge(host, at as Slot + 1, self.mutants[at], &self.recorded(court, at, &reached))?;
                    lock(&detectors).insert(at, ruling.by);
                    tick();
                    (self.ruled)(at, ruling)?;
                }
                Ok(())
            })?;
            drop(tick);

            let killers = FxHashSet::from_iter(lock(&detectors).values().flatten().copied());
            self.find_flaky_tests(court, hosts, &killers)?;
            for (test, why) in court.unfit() {
                if left_out.insert(test) {
                    (self.left_out)(test, why)?;
                }
            }
            let has_lost_its_killer =
                |(_, by): &(&usize, &Option<TestId>)| by.is_some_and(|test| left_out.contains(&test));
            open = lock(&detectors).iter().filter(has_lost_its_killer).map(|(at, _)| *at).collect();
        }
        Ok(())
    }

    /// Repeats the killers that have ever behaved oddly, in JVMs that no mutant has touched. Where one test is flaky,
    /// the cause is often shared, so then all killers are.
    fn find_flaky_tests(&self, court: &Court<'_>, hosts: &mut [Host<'_>], killers: &FxHashSet<TestId>) -> Result<()> {
        loop {
            let doubted = court.take_doubted(killers);
            if doubted.is_empty() {
                return Ok(());
            }
            let tick = (self.context.stages)("Repeating tests that may be flaky", Some(doubted.len()));
            hosts.iter_mut().for_each(Host::restart);
            let footprint = |test: &TestId, lane: usize| court.blueprint.baselines.permit(lane, [*test]);
            share(hosts, &doubted, footprint, |host, &test| {
                let time = court.survey.time_for([test], court.patience);
                let call = court.survey.call(test);
                let mut is_flaky = unless_refused(steadiness::is_flaky(host, call, time))?;
                if is_flaky.is_none() {
                    host.is_watching = true;
                    is_flaky = unless_refused(steadiness::is_flaky(host, call, time))?;
                    host.is_watching = false;
                }
                if is_flaky == Some(true) {
                    lock(&court.lessons).demoted.insert(test, Fit::None(Unfit::Flaky));
                }
                tick();
                Ok(())
            })?;
        }
    }

    /// `reached` are the methods in which the survey has met any mutant.
    fn recorded(&self, court: &Court<'_>, at: usize, reached: &FxHashSet<MethodId>) -> Recorded {
        let Mutant { method, mutation } = self.mutants[at];
        let roster = &self.suite.roster;
        let line = self.context.analysis[*method].lines.iter().find(|line| Some(line.number) == mutation.line);
        if line.is_some_and(|line| self.context.analysis[*method].reach_of(line) == Reach::Missed) {
            return Recorded::default();
        }
        // The survey misses code that runs only while a whole suite is put together.
        let is_missed = !reached.contains(method) && roster.entering_themselves([*method]).is_empty();
        let is_unknown = is_missed || court.blueprint.too_large.contains(&(at as Slot + 1));
        let is_unsurveyed = |test: &TestId| {
            let profile = &court.survey.profiles[*test as usize];
            is_unknown || (profile.fit == Fit::Jvm && !profile.is_surveyed)
        };
        let tests = roster.entering([*method]);
        Recorded { unsurveyed: tests.iter().copied().filter(is_unsurveyed).collect(), tests }
    }

    fn blueprint<'w>(&self, supervisor: &'w Supervisor) -> Result<Blueprint<'w>> {
        let Suite { code, roster, files, own_classes, .. } = self.suite;
        let mut by_class = vec![Vec::new(); code.classes.len()];
        for (slot, mutant) in (1..).zip(self.mutants) {
            by_class[mutant.method.class].push((slot, &mutant.mutation));
        }
        let part = |&at: &usize| {
            let mutants = std::mem::take(&mut by_class[at]);
            Part { class: code.classes[at], bytes: files[at], is_test: at >= code.first_test, mutants }
        };
        let parts = Vec::from_iter(own_classes.iter().map(part));
        let tests = roster.tests.iter().map(|test| &test.selectors);
        let blueprint = Blueprint::new(supervisor, &parts, tests, self.settings.code)?;
        Ok(Blueprint { mutants: self.mutants.len(), ..blueprint })
    }
}
