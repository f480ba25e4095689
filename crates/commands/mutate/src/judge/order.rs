//! Which tests to try first.

use firsthand_analysis::MethodId;

use super::Court;
use crate::lock;
use crate::roster::TestId;

/// This many are chosen for their promise alone. The rest stand by class, so that they share its set-up.
const FAVOURITES: usize = 16;

/// Those that detected a mutant nearby, the latest first; then those that call the method; and cheap ones before dear.
pub fn best_first(court: &Court<'_>, method: MethodId, mut tests: Vec<TestId>) -> Vec<TestId> {
    let killers = lock(&court.lessons).killers.get(&method.class).cloned().unwrap_or_default();
    let in_method = killers.iter().rev().filter(|(killed, _)| *killed == method);
    let nearby: Vec<_> = in_method.chain(killers.iter().rev()).map(|(_, test)| *test).take(64).collect();
    let micros = |test: TestId| court.survey.profiles[test as usize].micros;
    let dearness = |test: TestId| dearness(court, test);
    tests.sort_by_cached_key(|&test| {
        let recency = nearby.iter().position(|it| *it == test).unwrap_or(usize::MAX);
        (dearness(test), recency, !court.roster.calls_directly(test, method), micros(test))
    });
    if let Some(rest) = tests.get_mut(FAVOURITES..) {
        rest.sort_by_key(|&test| (dearness(test), test));
    }
    tests
}

/// Up to a few milliseconds it is 0, and it rises by one for each factor of four.
pub fn dearness(court: &Court<'_>, test: TestId) -> u32 {
    (court.survey.profiles[test as usize].micros / 4_000 + 1).ilog2().div_ceil(2)
}
