//! What `firsthand baseline` makes of an analysis, and what it says about that.

use firsthand_analysis::Analysis;
use firsthand_gates::{Baseline, unknown_classes};

use crate::notices::{Notice, why_unknown};
use crate::text::count;

#[derive(Debug)]
pub struct BaselineUpdate {
    pub new: Baseline,
    /// The baseline that was pruned, if any.
    old: Option<Baseline>,
}

impl BaselineUpdate {
    /// Today's gaps, or those of `to_prune` that are still open. The error says how the data is incomplete.
    pub fn of(analysis: &Analysis<'_>, notices: &[Notice], to_prune: Option<Baseline>) -> Result<Self, String> {
        if let Some(notice) = notices.iter().find(|notice| notice.blocks_rules()) {
            return Err(format!("a baseline needs complete data, but {}", notice.message));
        }
        if let Some(class) = unknown_classes(analysis).first() {
            let class = &analysis.classes[*class].name;
            let cause = why_unknown(notices, class);
            return Err(format!("a baseline needs complete data, but {class} is unknown: {cause}"));
        }
        let new = match &to_prune {
            Some(old) => old.pruned(analysis),
            None => Baseline::of(analysis),
        };
        Ok(Self { new, old: to_prune })
    }

    /// Whether the file has to be written.
    pub fn is_change(&self) -> bool {
        self.old.as_ref() != Some(&self.new)
    }

    pub fn summary(&self, file: &str) -> String {
        let methods = count(self.new.len(), "method");
        match &self.old {
            None => format!("wrote the gaps of {methods} to {file}; commit it, and only new gaps will fail a rule"),
            Some(old) if *old == self.new => format!("nothing to prune in {file}, which has the gaps of {methods}"),
            Some(old) => {
                format!("pruned {file}: {} closed, {methods} left", count(old.closed_in(&self.new), "method"))
            }
        }
    }
}
