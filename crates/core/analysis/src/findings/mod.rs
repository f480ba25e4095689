//! The one ranked list of what is worth a test.
//!
//! Every branch that never ran is in it, unless the user has silenced its method. What keeps the list useful is its order.

mod boilerplate;
mod cost;
mod fold;
mod gaps;
mod helpers;
mod kind;
mod likeness;
mod minor;
mod quotes;
mod related;
mod score;
mod survivors;
mod usage;

use rayon::prelude::*;

use self::gaps::ClassGaps;
use self::quotes::ReadSource;
pub use self::quotes::SourceText;
use self::related::{Relations, TestClasses};
use self::score::Scorer;
pub use self::survivors::Survivor;
use crate::hierarchy::Hierarchy;
use crate::{Analysis, Change, Class, Finding, FindingKind, MethodId, Missing, purpose};

/// What is left of the score of code that is in no source folder. Mostly the build has generated it.
const WITHOUT_SOURCE: f64 = 0.4;

/// And of a branch that the source does not show. Often it is a compiler's, or an inline function's.
const WITHOUT_WORDS: f64 = 0.75;

/// `changes` has one entry for each file, or none if the analysis is of all code.
pub(crate) fn find(analysis: &Analysis<'_>, hierarchy: &Hierarchy, changes: &[Change]) -> Vec<Finding> {
    let (relations, scorer) = rayon::join(|| Relations::new(analysis, hierarchy), || Scorer::new(analysis, hierarchy));
    let test_classes = TestClasses::new(analysis);
    let of_class = |(position, class): (usize, &Class)| {
        let change = changes.get(class.file).unwrap_or(&Change::None);
        let mut findings = Vec::new();
        for mut gaps in ClassGaps::new(analysis, position, change).by_method() {
            let id = gaps.method;
            let Some(kind) = kind::of(analysis, &relations, &gaps) else { continue };
            gaps.branches.sort_unstable();
            let mut finding = Finding {
                gaps: gaps.gaps,
                branches: gaps.branches,
                missed_lines: gaps.untested.lines,
                missed_branches: gaps.untested.branches,
                beside: test_classes.named_for(class),
                ..Finding::new(kind, id)
            };
            scorer.rate(&mut finding);
            findings.push(finding);
        }
        findings
    };
    let reported = analysis.classes.par_iter().enumerate().filter(|(_, class)| class.is_reported());
    fold::rank(analysis, reported.flat_map_iter(of_class).collect())
}

impl Analysis<'_> {
    /// Gives the findings the words of their sources, and ranks down those whose folders say that they are not the
    /// product. `paths` has the path within the project of each of [`Analysis::files`]. `read` is asked only for those
    /// that have something to quote.
    pub fn consult_sources(&mut self, paths: &[Option<String>], read: ReadSource<'_>) {
        purpose::assign(&mut self.classes, |class| paths[class.file].as_deref());
        let mut findings = fold::unfold(std::mem::take(&mut self.findings));
        for finding in &mut findings {
            finding.minor = self.minor(finding.methods[0]).or(finding.minor);
            if paths[self.file_of(finding.methods[0])].is_none() {
                finding.importance *= WITHOUT_SOURCE;
            }
        }
        quotes::add(self, &mut findings, read);
        for finding in &mut findings {
            quotes::merge_repeats(finding);
            for gap in finding.gaps.iter_mut().filter(|gap| matches!(gap.missing, Missing::Branches { .. })) {
                gap.cost.weight *= WITHOUT_WORDS;
            }
            finding.put_worst_first();
        }
        self.findings = fold::rank(self, findings);
    }

    /// Those about a method or a lambda in it, folded or not. Its survivors are a finding of their own.
    pub fn findings_of(&self, id: MethodId) -> impl Iterator<Item = &Finding> {
        let is_about =
            move |finding: &&Finding| finding.methods[0] == id || finding.gaps.iter().any(|gap| gap.method == id);
        self.each_finding().filter(is_about)
    }
}

impl FindingKind {
    /// Whether a test that calls the method itself closes the finding.
    pub fn asks_for_a_call(self) -> bool {
        !matches!(self, Self::Survivor | Self::MissedBranch)
    }
}
