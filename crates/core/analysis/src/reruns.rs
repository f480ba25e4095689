//! Finds the attempts that belong to one test, which a build tool or TestNG ran again after a failure.
//!
//! Suites may hold a test twice, and tests may share a name, so equal names alone prove nothing. Surefire and Gradle
//! start a rerun from the top, as a new **round**: an outermost container with all that is in it. A round that repeats
//! something that failed is a rerun, and so is each test that it repeats along with that.

use std::collections::BTreeMap;
use std::path::Path;

use firsthand_rundata::{Framework, Outcome, Run, Scope, ScopeId, ScopeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Recording, ScopeRef};

/// The place of a scope among the attempts at its test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    /// The one whose outcome is the test's. Mostly it is the only one.
    Decisive,
    /// It is decisive and passed, and an earlier one failed.
    Flaky,
    /// It counts for coverage, but not as a test.
    Superseded,
}

/// The attempts that are not just [`Attempt::Decisive`].
pub(crate) fn find(recordings: &[Recording]) -> FxHashMap<ScopeRef, Attempt> {
    // The JVMs of one run, such as Gradle's `test` task, write into one folder.
    let mut runs = BTreeMap::<Option<&Path>, Vec<usize>>::new();
    for (number, recording) in recordings.iter().enumerate() {
        runs.entry(Path::new(&recording.location).parent()).or_default().push(number);
    }
    let mut attempts = FxHashMap::default();
    for mut jvms in runs.into_values() {
        if !jvms.iter().any(|jvm| has_failure(&recordings[*jvm].run)) {
            continue;
        }
        jvms.sort_by_key(|jvm| recordings[*jvm].run.started_unix_millis);
        let mut latest = FxHashMap::default();
        for round in jvms.into_iter().flat_map(|jvm| rounds(jvm, &recordings[jvm].run)) {
            add_round(round, &mut latest, &mut attempts);
        }
    }
    attempts
}

fn has_failure(run: &Run) -> bool {
    !run.retried.is_empty() || run.scopes.iter().any(|(scope, _)| scope.outcome == Outcome::Failed)
}

/// What stays the same when a test or container runs again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'r> {
    is_test: bool,
    class: &'r str,
    name: &'r str,
    selector: &'r str,
    /// How many of this name came before it in its round.
    namesakes: usize,
}

impl<'r> Identity<'r> {
    fn of(scope: &'r Scope) -> Self {
        // The Platform's unique id says it all, and a display name may hold an identity hash.
        let name = if scope.framework == Framework::JUnitPlatform { "" } else { &scope.name };
        let is_test = scope.kind == ScopeKind::Test;
        Self { is_test, class: &scope.class, name, selector: &scope.selector, namesakes: 0 }
    }
}

struct Execution<'r> {
    place: ScopeRef,
    identity: Identity<'r>,
    outcome: Outcome,
    retried_by_testng: bool,
}

/// The latest attempt at a test.
struct Latest {
    place: ScopeRef,
    failed: bool,
    any_failed: bool,
    retried_by_testng: bool,
}

fn rounds(recording: usize, run: &Run) -> Vec<Vec<Execution<'_>>> {
    let retried = FxHashSet::from_iter(&run.retried);
    let mut rounds: Vec<Vec<Execution<'_>>> = Vec::new();
    let mut round_of = FxHashMap::<ScopeId, usize>::default();
    let mut namesakes = FxHashMap::<(usize, Identity<'_>), usize>::default();
    for (position, (scope, _)) in run.scopes.iter().enumerate() {
        if scope.framework == Framework::None {
            continue;
        }
        let round = round_of.get(&scope.parent).copied().unwrap_or(rounds.len());
        rounds.resize_with(rounds.len().max(round + 1), Vec::new);
        round_of.insert(scope.id, round);

        let retried_by_testng = retried.contains(&scope.id);
        let earlier = namesakes.entry((round, Identity::of(scope))).or_default();
        let identity = Identity { namesakes: *earlier, ..Identity::of(scope) };
        if !retried_by_testng {
            *earlier += 1;
        }
        let place = ScopeRef { recording, position };
        rounds[round].push(Execution { place, identity, outcome: scope.outcome, retried_by_testng });
    }
    rounds
}

fn add_round<'r>(
    round: Vec<Execution<'r>>,
    latest: &mut FxHashMap<Identity<'r>, Latest>,
    attempts: &mut FxHashMap<ScopeRef, Attempt>,
) {
    let is_rerun = round.iter().any(|execution| latest.get(&execution.identity).is_some_and(|before| before.failed));
    for Execution { place, identity, outcome, retried_by_testng } in round {
        let failed = outcome == Outcome::Failed;
        let mut any_failed = failed || retried_by_testng;
        if let Some(before) = latest.get(&identity).filter(|before| is_rerun || before.retried_by_testng) {
            if outcome == Outcome::Skipped {
                attempts.insert(place, Attempt::Superseded);
                continue;
            }
            attempts.insert(before.place, Attempt::Superseded);
            any_failed |= before.any_failed;
            if any_failed && outcome == Outcome::Passed {
                attempts.insert(place, Attempt::Flaky);
            }
        }
        latest.insert(identity, Latest { place, failed, any_failed, retried_by_testng });
    }
}
