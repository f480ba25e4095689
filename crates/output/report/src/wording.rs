//! What a finding says, in every format.

mod advice;
mod changed_lines;
mod gaps;

use firsthand_analysis::{Analysis, Finding, FindingKind, Fold, Gap, MethodId, Minor, Missing};

pub use self::advice::advice_on;
pub(crate) use self::advice::advice_on_gap;
pub(crate) use self::changed_lines::{ChangedLines, line_ranges};
pub use self::gaps::describe_gap;
use crate::causes::how_reached;
use crate::phrase::{Named, Phrase};
pub(crate) use crate::source_words::{member, name_of_test, test_name};
use crate::text::count;

#[derive(Debug)]
pub struct Wording {
    /// The first method as the source names it, or a handler's route.
    pub subject: String,
    /// The worst that it lacks.
    pub problem: Phrase,
    /// Where to start.
    pub advice: Option<Phrase>,
    /// What else the method lacks.
    pub more: Option<Phrase>,
    /// The other methods of a folded finding.
    pub others: Option<Phrase>,
}

const NAMES_SHOWN: usize = 3;

impl Wording {
    pub fn of(analysis: &Analysis<'_>, finding: &Finding) -> Self {
        let id = finding.methods[0];
        let worst = finding.gaps.first();
        Self {
            subject: Self::subject_of(analysis, id),
            problem: problem(analysis, finding, worst),
            advice: advice_on_gap(analysis, finding, worst),
            more: more(finding),
            others: others(analysis, finding),
        }
    }

    pub(crate) fn subject_of(analysis: &Analysis<'_>, id: MethodId) -> String {
        analysis[id].route().map_or_else(|| analysis.source_name(id), str::to_owned)
    }
}

/// That of one gap, with what holds for its whole finding.
pub(crate) fn problem(analysis: &Analysis<'_>, finding: &Finding, gap: Option<&Gap>) -> Phrase {
    let how = || how_reached(analysis, finding.methods[0]).unwrap_or_default();
    let has_stand_in = analysis[finding.methods[0]].cause.as_ref().is_some_and(|cause| !cause.instead.is_empty());
    let mut problem = match gap {
        None if has_stand_in => how(),
        None => "reached only by the tests of other classes".into(),
        Some(Gap { missing: Missing::Method, .. }) => never_ran(finding).into(),
        Some(gap) if finding.kind == FindingKind::IndirectGap && has_stand_in => describe_gap(gap) + "; " + how(),
        Some(gap) => describe_gap(gap),
    };
    problem = problem
        + match (finding.minor == Some(Minor::Unused), finding.is_uncalled) {
            (true, true) => "; nothing calls it",
            (true, false) => "; only unused code calls it",
            // Its sibling shows what it is there for.
            (false, true) if finding.kind != FindingKind::UntestedSibling => "; API that nothing in the project calls",
            (false, _) => "",
        };
    match finding.minor.and_then(label) {
        Some(label) => Phrase::from(format!("{label}; ")) + problem,
        None => problem,
    }
}

/// `None` where the name or the problem says it already.
fn label(minor: Minor) -> Option<&'static str> {
    match minor {
        Minor::Benchmark => Some("benchmark"),
        Minor::Example => Some("example"),
        Minor::TestSupport => Some("test support"),
        Minor::Generated => Some("generated"),
        Minor::StartUp => Some("start-up"),
        Minor::Deprecated => Some("deprecated"),
        Minor::Defensive => Some("defensive"),
        Minor::Logging => Some("only logs"),
        Minor::Main | Minor::Boilerplate | Minor::Unused => None,
    }
}

fn never_ran(finding: &Finding) -> String {
    match (finding.missed_branches, finding.missed_lines) {
        (0, 0) => "never ran".to_owned(),
        (0, lines) => format!("never ran, {}", count(lines, "line")),
        (branches, _) => format!("never ran, {}", count(branches, "branch")),
    }
}

/// The next gap, and how many follow.
fn more(finding: &Finding) -> Option<Phrase> {
    let [worst, next, rest @ ..] = &finding.gaps[..] else { return None };
    if next.is_minor() && !worst.is_minor() {
        return None;
    }
    let place = next.line.filter(|line| worst.line != Some(*line)).map(|line| format!("at line {line}, "));
    let next = Phrase::from(format!("and {}", place.unwrap_or_default())) + describe_gap(next);
    let noun = if finding.kind == FindingKind::Survivor { "more survivor" } else { "more gap" };
    Some(if rest.is_empty() { next } else { next + format!(" ({})", count(rest.len(), noun)) })
}

fn others(analysis: &Analysis<'_>, finding: &Finding) -> Option<Phrase> {
    let rest = &finding.methods[1..];
    if rest.is_empty() {
        return None;
    }
    let name = |id: &MethodId| {
        let is_neighbour = id.class == finding.methods[0].class && analysis[*id].route().is_none();
        let name = if is_neighbour { member(analysis, *id) } else { Wording::subject_of(analysis, *id) };
        Phrase::name(name, Named::Method(*id))
    };
    Some(match finding.fold? {
        Fold::UntouchedClass => "nothing else in its class ran either".into(),
        Fold::Method => {
            let classes = rest.iter().map(|id| advice::class_of(analysis, *id));
            Phrase::from("also in ") + Phrase::some_of(classes, NAMES_SHOWN)
        }
        Fold::Class => Phrase::from("also ") + Phrase::some_of(rest.iter().map(name), NAMES_SHOWN),
        Fold::SameGap => Phrase::from("likewise in ") + Phrase::some_of(rest.iter().map(name), NAMES_SHOWN),
    })
}
