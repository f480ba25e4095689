//! The order of the survey: first all tests at once in their scratch copies, then one by one those that need more.

use std::sync::Mutex;
use std::time::Duration;

use firsthand_worker::{AccessKind, Footprint, Stages};

use crate::host::{Attempt, Call, Host, Setback, World};
use crate::roster::{Roster, TestId};
use crate::schedule::share;
use crate::survey::{self, Fit, Survey};
use crate::{Result, lock};

/// After so many groups in a row were refused, each at the cost of a JVM, the others are not tried at once.
const MOST_REFUSALS: usize = 3;

/// Surveys those of the tests that can be used.
pub fn survey(
    hosts: &mut [Host<'_>],
    roster: &Roster<'_>,
    mut tests: Vec<TestId>,
    patience: Duration,
    stages: Stages<'_>,
) -> Result<Survey> {
    let mut survey = Survey::new(roster, hosts[0].blueprint.mutants);
    tests.retain(|test| survey.profiles[*test as usize].fit == Fit::Unknown);
    tests.iter().for_each(|test| survey.profiles[*test as usize].fit = Fit::Jvm);
    let entry = |test: &TestId| &roster.get(*test).selectors[0].entry;
    // The slow ones come first, so that no worker waits for them at the end.
    let (slow, quick): (Vec<_>, Vec<_>) = tests.iter().partition(|test| roster.get(**test).is_slow());
    let groups = Vec::from_iter(slow.chunks(1).chain(quick.chunk_by(|one, other| entry(one) == entry(other))));

    let tick = stages("Running the tests", Some(groups.len()));
    let survey = Mutex::new(survey);
    // Says whether the guard has let the group run.
    let take_group = |host: &mut Host<'_>, group: &[TestId]| -> Result<bool> {
        let Some(showings) = unless_refused(survey::of_group(host, roster, group, patience))? else {
            return Ok(false);
        };
        showings.iter().for_each(|showing| lock(&survey).add(showing));
        tick();
        Ok(true)
    };
    let deferred = Mutex::new(Vec::new());
    let refusals_in_a_row = Mutex::new(0);
    share(
        hosts,
        &groups,
        |_, _| Footprint::default(),
        |host, group| {
            let is_worth_a_try = *lock(&refusals_in_a_row) < MOST_REFUSALS;
            if is_worth_a_try && take_group(host, group)? {
                *lock(&refusals_in_a_row) = 0;
            } else {
                *lock(&refusals_in_a_row) += 1;
                lock(&deferred).push(*group);
            }
            Ok(())
        },
    )?;

    // What these use is not known yet, so nothing else runs beside them.
    let mut deferred = std::mem::take(&mut *lock(&deferred));
    deferred.sort_unstable();
    hosts[0].is_watching = true;
    for group in &deferred {
        take_group(&mut hosts[0], group)?;
    }
    hosts[0].is_watching = false;
    let mut survey = survey.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
    if !deferred.is_empty() {
        hosts[0].restart();
        compare_forks(hosts, &survey, &deferred.concat(), patience)?;
    }
    if !hosts[0].blueprint.supervisor.project().module_path.is_empty() {
        compare_with_modules(&hosts[0], &mut survey, &tests, patience, stages)?;
    }
    Ok(survey)
}

/// `None` if the guard has stopped it.
pub fn unless_refused<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(done) => Ok(Some(done)),
        Err(Setback::Error(error)) => Err(error),
        Err(Setback::Refused { .. } | Setback::WorldLost) => Ok(None),
    }
}

/// Finds out from one test whether each fork has files and ports of its own, so that such tests can run at once.
fn compare_forks(hosts: &mut [Host<'_>], survey: &Survey, tests: &[TestId], patience: Duration) -> Result<()> {
    let Some(second) = hosts.get_mut(1) else { return Ok(()) };
    let (supervisor, baselines) = (second.blueprint.supervisor, &second.blueprint.baselines);
    let has_fork_number = supervisor.uses_fork_number();
    let shared_by = |lane: usize, test: TestId| -> Footprint {
        let permit = baselines.permit(lane, [test]);
        permit
            .effects()
            .filter(|access| !matches!(access.kind, AccessKind::Create | AccessKind::Start))
            .cloned()
            .collect()
    };
    let sharing = tests.iter().find(|test| !shared_by(0, **test).accesses.is_empty());
    let Some(&test) = sharing.filter(|_| has_fork_number && supervisor.fork_number(1) != 1) else { return Ok(()) };
    baselines.tell_forks_apart(true);
    second.is_watching = true;
    let time = survey.time_for([test], patience);
    unless_refused(second.survey(World::Cold, &[survey.call(test)], 1, time))?;
    second.is_watching = false;
    second.restart();
    baselines.tell_forks_apart(!shared_by(0, test).meets(&shared_by(1, test)));
    Ok(())
}

/// Worlds have no modules. A test that meets other mutants on the module path, as through a service that only a
/// module provides, gets JVMs that have it.
fn compare_with_modules(
    host: &Host<'_>,
    survey: &mut Survey,
    tests: &[TestId],
    patience: Duration,
    stages: Stages<'_>,
) -> Result<()> {
    let in_worlds = |test: &&TestId| matches!(survey.profiles[**test as usize].fit, Fit::Warm | Fit::Cold);
    let calls: Vec<Call> = tests.iter().filter(in_worlds).map(|test| survey.call(*test)).collect();
    if calls.is_empty() {
        return Ok(());
    }
    let _stage = stages("Running the tests on the module path", None);
    let mut modular = host.flat();
    modular.is_watching = true;
    let time = survey.time_for(calls.iter().map(|call| call.test), patience);
    match unless_refused(modular.survey(World::Warm, &calls, 1, time))?.flatten() {
        Some(surveyed) => survey.add_differences(calls, surveyed),
        None => calls.iter().for_each(|call| survey.profiles[call.test as usize].fit = Fit::Jvm),
    }
    Ok(())
}
