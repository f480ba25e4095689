//! What a finding says, in every format.

use firsthand_analysis::{Analysis, CauseKind, Finding, FindingKind, Fold, Method, MethodId, Reach, ScopeRef};

use crate::phrase::{Named, Phrase, some_of};
pub(crate) use crate::source_words::{member, name_of_test, test_name};
use crate::text::count;

#[derive(Debug)]
pub struct Wording {
    /// The first method, as the source names it.
    pub subject: String,
    pub problem: Phrase,
    /// Where to start.
    pub advice: Option<Phrase>,
    /// The other methods of a folded finding.
    pub others: Option<Phrase>,
}

const NAMES_SHOWN: usize = 3;

impl Wording {
    pub fn of(analysis: &Analysis<'_>, finding: &Finding) -> Self {
        let id = finding.methods[0];
        let ran = matches!(finding.kind, FindingKind::IndirectGap | FindingKind::OnlyInPassing);
        let problem = if ran { indirect(analysis, finding) } else { never_ran(finding).into() };
        Self {
            subject: analysis.source_name(id),
            problem: if finding.deprecated { Phrase::from("deprecated; ") + problem } else { problem },
            advice: advice_on(analysis, id, finding.beside),
            others: others(analysis, finding),
        }
    }
}

fn never_ran(finding: &Finding) -> String {
    match (finding.missed_branches, finding.missed_lines) {
        (0, 0) => "never ran".to_owned(),
        (0, lines) => format!("never ran, {}", count(lines, "line")),
        (branches, _) => format!("never ran, {}", count(branches, "branch")),
    }
}

fn indirect(analysis: &Analysis<'_>, finding: &Finding) -> Phrase {
    let id = finding.methods[0];
    let how = if let Some(cause) = &analysis[id].cause
        && let Some(&called) = cause.instead.first()
    {
        let is_overload = cause.kind == CauseKind::Overloading;
        let name = if is_overload { member(analysis, called) } else { analysis.source_name(called) };
        Phrase::from("tests call ") + Phrase::name(name, Named::Method(called)) + " instead"
    } else if finding.kind == FindingKind::OnlyInPassing {
        "reached only by the tests of other classes".into()
    } else {
        "reached only through other code".into()
    };
    let branches = analysis[id].branch_counts();
    match branches[Reach::Missed] {
        0 => how,
        missed => how + format!("; {missed} of {} never ran", count(branches.total(), "branch")),
    }
}

/// Where to start on any method, be it a finding or not. `beside` is a test of its class.
pub fn advice_on(analysis: &Analysis<'_>, id: MethodId, beside: Option<ScopeRef>) -> Option<Phrase> {
    if let Some(advice) = sibling_advice(analysis, id) {
        return Some(advice);
    }
    let method = &analysis[id];
    let add_a_test = match beside {
        Some(test) => Phrase::from("add a test to ") + outermost_test_class(analysis, test),
        None => Phrase::from("add a test"),
    };
    if method.reach().ran() {
        Some(add_a_test + what_a_test_must_do(method))
    } else if method.is_package_local() {
        Some(Phrase::from("it is not public: ") + add_a_test + ", or delete it if nothing uses it")
    } else if beside.is_some() {
        Some(add_a_test)
    } else {
        None
    }
}

fn sibling_advice(analysis: &Analysis<'_>, id: MethodId) -> Option<Phrase> {
    let sibling = analysis.sibling(id)?;
    let its_sibling = |twin| Phrase::from("its sibling in ") + class_of(analysis, twin);
    let Some(test) = sibling.tests.first() else {
        let twin = *analysis.families[sibling.family].twins.first()?;
        return Some(its_sibling(twin) + " ran");
    };
    let verb = if test.direct { " is tested: adapt " } else { " runs in " };
    Some(its_sibling(test.twin) + verb + Phrase::name(test_name(analysis, test.scope), Named::Test(test.scope)))
}

/// `CartTest` for a test of `shop.CartTest$Empty`.
fn outermost_test_class(analysis: &Analysis<'_>, test: ScopeRef) -> Phrase {
    let without_package = analysis.traces.scope(test).class.without_package();
    let outermost = without_package.split('$').next().unwrap_or_default();
    Phrase::name(outermost, Named::TestClass(test))
}

/// ` that calls it and reaches line 18`, for a method that ran.
fn what_a_test_must_do(method: &Method) -> String {
    let missed: Vec<_> = method.lines.iter().filter(|line| method.reach_of(line) == Reach::Missed).collect();
    let partly_run: Vec<_> = method.lines.iter().filter(|line| line.branches[Reach::Missed] > 0).collect();
    let goal = match (missed.len(), partly_run.len()) {
        (0, 0) => return " that calls it".to_owned(),
        (0, 1) => "takes the other way at line",
        (0, _) => "takes the other ways at lines",
        (1, _) => "reaches line",
        _ => "reaches lines",
    };
    let lines = if missed.is_empty() { partly_run } else { missed };
    let numbers = some_of(lines.iter().map(|line| line.number.to_string()), NAMES_SHOWN);
    let call = if method.accessible { "calls it and " } else { "" };
    format!(" that {call}{goal} {numbers}")
}

fn others(analysis: &Analysis<'_>, finding: &Finding) -> Option<Phrase> {
    let rest = &finding.methods[1..];
    if rest.is_empty() {
        return None;
    }
    Some(match finding.fold? {
        Fold::UntouchedClass => "nothing else in its class ran either".into(),
        Fold::Method => {
            let classes = rest.iter().map(|id| class_of(analysis, *id));
            Phrase::from("also in ") + Phrase::some_of(classes, NAMES_SHOWN)
        }
        Fold::Class => {
            let members = rest.iter().map(|id| Phrase::name(member(analysis, *id), Named::Method(*id)));
            Phrase::from("also ") + Phrase::some_of(members, NAMES_SHOWN)
        }
    })
}

/// A method, by the name of its class.
fn class_of(analysis: &Analysis<'_>, id: MethodId) -> Phrase {
    Phrase::name(&analysis.classes[id.class].source_name, Named::Method(id))
}
