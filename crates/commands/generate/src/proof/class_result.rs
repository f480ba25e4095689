//! Puts together what the search has found for one target with what the proof has left of it.

use std::collections::BTreeMap;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_sequences::{GeneratedClass, Member, TestCase, TestCaseWriter};
use firsthand_testwriter::TestFile;
use firsthand_testwriter::prove::TestTrace;

use crate::class_search::SearchResult;
use crate::results::{ClassResult, Defect, ProvenTest, TestName, member_of};

pub struct ProvenClasses<'p> {
    pub search: &'p SearchResult,
    pub writer: &'p TestCaseWriter<'p>,
    pub regression: &'p GeneratedClass,
    pub defects: &'p GeneratedClass,
    pub rejections: &'p GeneratedClass,
}

impl ProvenClasses<'_> {
    /// `file_of` has no file for a class without tests.
    pub fn result(
        &self,
        analysis: &Analysis<'_>,
        trace: Option<&TestTrace>,
        file_of: &dyn Fn(&GeneratedClass) -> Option<TestFile>,
    ) -> ClassResult {
        let search = self.search;
        let tests = self.proven_tests();
        ClassResult {
            class: search.target.class.clone(),
            file: file_of(self.regression),
            closed_findings: self.closed_findings(analysis, &tests, trace),
            findings: search.target.findings.len(),
            tests,
            defects: self.proven_defects(),
            failing_files: [self.defects, self.rejections].into_iter().filter_map(file_of).collect(),
            dropped: self.dropped(),
            refusals: self.refusals(),
            open_probes: search.open_probes,
            live_mutants: search.live_mutants,
            steps: search.steps,
            environment_uses: search.guard_notes.environment_uses.clone(),
            obstacle: search.obstacle.clone(),
        }
    }

    fn proven_tests(&self) -> Vec<ProvenTest> {
        let mut proven = Vec::new();
        for (number, test) in &self.regression.tests {
            let draft = &self.search.tests[*number];
            proven.push(ProvenTest {
                method: self.writer.name_of(&test.test_case),
                statements: TestCase::count_statements(&test.test_case.statements),
                lines: draft.lines.iter().copied().collect(),
                probes: draft.probes,
                direct_calls: draft.direct_calls.clone(),
                kills: draft.kills.iter().map(|mutant| self.search.mutants[mutant - 1].clone()).collect(),
            });
        }
        proven
    }

    /// Those whose tests do fail, the worst first.
    fn proven_defects(&self) -> Vec<Defect> {
        let mut proven = Vec::new();
        for class in [self.defects, self.rejections] {
            for (number, test) in &class.tests {
                let test = TestName { class: class.name.clone(), method: self.writer.name_of(&test.test_case) };
                proven.push(Defect { test, ..self.search.defects[*number].defect.clone() });
            }
        }
        proven.sort_by_key(Defect::rank);
        proven
    }

    /// The findings whose methods a new test calls directly: by the agent's trace, and without one by our own probes.
    fn closed_findings(
        &self,
        analysis: &Analysis<'_>,
        tests: &[ProvenTest],
        trace: Option<&TestTrace>,
    ) -> Vec<MethodId> {
        let is_called = |method: Member| match trace {
            Some(trace) => trace.shows_call_of(&method.to_method_ref()),
            None => tests.iter().any(|test| test.direct_calls.contains(&method)),
        };
        let findings = self.search.target.findings.iter().copied();
        findings.filter(|finding| is_called(member_of(*finding, analysis))).collect()
    }

    /// What the search has met, and what only a whole test has.
    fn refusals(&self) -> BTreeMap<String, String> {
        let mut refusals = self.search.guard_notes.refusals.clone();
        for (number, what) in &self.regression.refused {
            refusals.entry(self.search.tests[*number].test_case.name.clone()).or_insert(what.clone());
        }
        for (number, what) in self.defects.refused.iter().chain(&self.rejections.refused) {
            refusals.entry(self.search.defects[*number].defect.method.clone()).or_insert(what.clone());
        }
        refusals
    }

    /// How many tests were given up, by the reason. A rejection that cannot be shown is no loss.
    fn dropped(&self) -> BTreeMap<String, usize> {
        let mut dropped = BTreeMap::new();
        for (reason, count) in &self.regression.dropped {
            *dropped.entry(reason.to_string()).or_default() += count;
        }
        for (reason, count) in &self.defects.dropped {
            *dropped.entry(format!("would show a defect, but {reason}")).or_default() += count;
        }
        dropped
    }
}
