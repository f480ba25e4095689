//! Takes the mutants that no test notices into the list.

use rustc_hash::FxHashMap;

use super::fold;
use super::related::TestClasses;
use crate::model::Cost;
use crate::{Analysis, Finding, FindingKind, Gap, MethodId, Missing, SurvivingChange};

#[derive(Debug)]
pub struct Survivor {
    pub method: MethodId,
    pub line: Option<u32>,
    pub change: SurvivingChange,
    /// 1 is as much as a plain line that never ran.
    pub weight: f64,
}

impl Analysis<'_> {
    /// Replaces any earlier ones. They come most harmful first, and those of one method make one finding.
    pub fn set_survivors(&mut self, survivors: Vec<Survivor>) {
        let mut findings = fold::unfold(std::mem::take(&mut self.findings));
        findings.retain(|finding| finding.kind != FindingKind::Survivor);
        let mut gaps_by_method = FxHashMap::<_, Vec<_>>::default();
        for Survivor { method, line, change, weight } in survivors {
            let gap = Gap::new(method, line, Missing::Survivor(change), Cost::of(weight));
            gaps_by_method.entry(method).or_default().push(gap);
        }
        let test_classes = TestClasses::new(self);
        for (method, gaps) in gaps_by_method {
            findings.push(Finding {
                gaps,
                beside: test_classes.named_for(&self.classes[method.class]),
                minor: self.minor(method),
                ..Finding::new(FindingKind::Survivor, method)
            });
        }
        self.findings = fold::rank(self, findings);
    }
}
