//! When findings lack the same, so that one test, repeated, closes them all.

use firsthand_conditions::Comparison;

use crate::unrun::PartEntry;
use crate::{Analysis, Effects, Finding, Gap, Missing};

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Likeness<'a> {
    Jump { comparison: &'a Comparison, is_jump: bool, effects: Effects },
    Catch { class: &'a str, effects: Effects },
    Lambda { source: String },
    Case { labels: String, missed_branches: u32 },
    Method { missed_branches: u32 },
}

impl<'a> Likeness<'a> {
    /// Holds between any methods: that of the worst gap, if no other is worth a word.
    pub fn of_only_gap(analysis: &'a Analysis<'_>, finding: &Finding) -> Option<Self> {
        let (worst, others) = finding.gaps.split_first()?;
        if !others.iter().all(Gap::is_minor) {
            return None;
        }
        if let Missing::Lambda { source } = &worst.missing {
            return Some(Self::Lambda { source: source.clone()? });
        }
        let code = analysis[worst.method].unrun.as_ref()?;
        let part = &code.parts[worst.part?];
        match &part.entry {
            &PartEntry::Jump { jump, is_jump } => {
                let comparison = &code.jumps[jump].comparison;
                comparison.left.has_name().then_some(Self::Jump { comparison, is_jump, effects: part.effects })
            }
            PartEntry::Catch { class } => Some(Self::Catch { class, effects: part.effects }),
            PartEntry::Case { .. } | PartEntry::Other => None,
        }
    }

    /// Holds only between namesakes in one file, as in the constants of an enum.
    pub fn of_copy(finding: &Finding) -> Option<Self> {
        let missed_branches = finding.missed_branches;
        match &finding.gaps.first()?.missing {
            Missing::Method => Some(Self::Method { missed_branches }),
            Missing::Case { labels } => Some(Self::Case { labels: labels.clone(), missed_branches }),
            _ => None,
        }
    }
}
