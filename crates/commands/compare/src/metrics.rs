//! The coverage and the mutation score of a suite, by class and in all.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, Counts, Input, MethodId, Reach, Totals, analyse};
use firsthand_mutants::Verdict;
use firsthand_rundata::{Scope, ScopeKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::evaluator::{Evaluator, top_level_class};
use crate::health::CheckedTest;
use crate::mutation::Verdicts;

#[derive(Debug)]
pub struct SuiteMetrics {
    /// By the name of each top-level class.
    pub classes: BTreeMap<String, Metrics>,
    pub total: Metrics,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
pub struct Metrics {
    /// Test methods; of a class, those that call it directly.
    pub tests: u32,
    /// The time that those take.
    pub seconds: f64,
    pub lines: Counter,
    pub branches: Counter,
    /// As JaCoCo counts them, which leaves out what an exception has cut short.
    pub jacoco_lines: Counter,
    pub jacoco_branches: Counter,
    /// Direct API coverage.
    pub direct: Counter,
    pub mutants: Counter,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counter {
    pub covered: u32,
    pub total: u32,
}

impl SuiteMetrics {
    pub fn of(evaluator: &Evaluator<'_>, analysis: &Analysis<'_>, verdicts: &Verdicts, tests: &[CheckedTest]) -> Self {
        let class_files = evaluator.context.classes;
        let exec = analysis.exec(class_files);
        let jacoco_input = Input { classes: class_files, recordings: &[], exec: &exec, xml: &[] };
        let jacoco = analyse(&jacoco_input, evaluator.analysis_options);

        let mut classes = BTreeMap::new();
        for (position, methods) in analysis.methods_by_file().iter().enumerate() {
            let file = &analysis.files[position];
            let jacoco_file = jacoco.files.iter().find(|other| other.name == file.name).unwrap_or(file);
            let callers = direct_callers(analysis, methods);
            let test_methods: BTreeSet<_> = callers.iter().map(|test| (&test.class, &test.method)).collect();
            let metrics = Metrics {
                tests: test_methods.len() as u32,
                seconds: seconds_of(callers),
                ..Metrics::of_coverage(&file.totals, &jacoco_file.totals)
            };
            classes.insert(top_level_class(analysis, position), metrics);
        }
        let scopes = analysis.traces.scopes().map(|(_, scope, _)| scope);
        let total = Metrics {
            tests: tests.iter().filter(|checked| checked.is_sound()).count() as u32,
            seconds: seconds_of(scopes.filter(|scope| scope.kind == ScopeKind::Test)),
            ..Metrics::of_coverage(&analysis.totals, &jacoco.totals)
        };
        let mut metrics = Self { classes, total };
        metrics.count_mutants(verdicts);
        metrics
    }

    fn count_mutants(&mut self, verdicts: &Verdicts) {
        for (mutant, verdict) in verdicts {
            if matches!(verdict, Verdict::Error { .. } | Verdict::Refused { .. }) {
                continue;
            }
            self.total.mutants.count(verdict.is_detected());
            if let Some(class) = self.classes.get_mut(&mutant.top_level_class) {
                class.mutants.count(verdict.is_detected());
            }
        }
    }
}

/// The invocations of tests that call one of these methods themselves.
fn direct_callers<'a>(analysis: &'a Analysis<'_>, methods: &[MethodId]) -> Vec<&'a Scope> {
    let visits = methods.iter().flat_map(|method| &analysis[*method].visits);
    let traces: BTreeSet<usize> = visits.filter(|visit| visit.is_direct()).map(|visit| visit.trace()).collect();
    let scopes = traces.into_iter().flat_map(|trace| analysis.traces.all[trace].scopes());
    scopes.map(|scope| analysis.traces.scope(scope)).filter(|scope| scope.kind == ScopeKind::Test).collect()
}

fn seconds_of<'s>(tests: impl IntoIterator<Item = &'s Scope>) -> f64 {
    // Not `sum`, which gives -0.0 for no tests.
    let mut seconds = 0.0;
    for test in tests {
        seconds += test.micros as f64 / 1e6;
    }
    seconds
}

impl Metrics {
    pub fn mutation_score_per_test(&self) -> Option<f64> {
        if self.tests == 0 {
            return None;
        }
        Some(self.mutants.ratio()? / f64::from(self.tests))
    }

    fn of_coverage(totals: &Totals, jacoco: &Totals) -> Self {
        Self {
            lines: Counter::of(totals.lines),
            branches: Counter::of(totals.branches),
            jacoco_lines: Counter::of(jacoco.lines),
            jacoco_branches: Counter::of(jacoco.branches),
            direct: Counter { covered: totals.api_lines[Reach::Direct], total: totals.api_lines.total() },
            ..Self::default()
        }
    }
}

impl Counter {
    /// `None` for 0 of 0.
    pub fn ratio(self) -> Option<f64> {
        (self.total > 0).then(|| f64::from(self.covered) / f64::from(self.total))
    }

    fn of(counts: Counts) -> Self {
        Self { covered: counts.ran(), total: counts.total() }
    }

    fn count(&mut self, is_covered: bool) {
        self.total += 1;
        self.covered += u32::from(is_covered);
    }
}
