//! Which tests to try first.

use firsthand_analysis::MethodId;
use firsthand_project::lock;

use super::shared::Tester;
use crate::recorded_tests::TestId;

/// This many are chosen for their promise alone. The rest stand by class, so that they share its set-up.
const PRIORITISED_TESTS: usize = 16;

/// Cheap tests before expensive ones. Among equals, those that detected a mutant nearby, the latest first; then those
/// that call the method.
pub fn best_first(tester: &Tester<'_>, method: MethodId, mut tests: Vec<TestId>) -> Vec<TestId> {
    let killers = lock(&tester.killers).near(method);
    tests.sort_by_cached_key(|&test| {
        let recency = killers.iter().position(|killer| *killer == test).unwrap_or(usize::MAX);
        let is_indirect = !tester.tests.calls_directly(test, method);
        (cost_class(tester, test), recency, is_indirect, tester.infection.tests[test].warm_micros)
    });
    if let Some(rest) = tests.get_mut(PRIORITISED_TESTS..) {
        rest.sort_by_key(|&test| (cost_class(tester, test), test));
    }
    tests
}

/// Up to a few milliseconds it is 0, and it rises by one for each factor of four.
pub fn cost_class(tester: &Tester<'_>, test: TestId) -> u32 {
    (tester.infection.tests[test].warm_micros / 4_000 + 1).ilog2().div_ceil(2)
}
