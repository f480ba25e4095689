//! What a finding says, in every format.

use firsthand_analysis::{Analysis, CauseKind, Finding, FindingKind, Fold, MethodId, Reach, ScopeRef};

use crate::phrase::{Named, Phrase};
use crate::text::{count, some_of};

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
    let instead = analysis[id].cause.as_ref().and_then(|cause| Some((cause.kind, *cause.instead.first()?)));
    let how = match instead {
        Some((kind, other)) => {
            let name =
                if kind == CauseKind::Overloading { member(analysis, other) } else { analysis.source_name(other) };
            Phrase::from("tests call ") + Phrase::name(name, Named::Method(other)) + " instead"
        }
        None if finding.kind == FindingKind::OnlyInPassing => "reached only by the tests of other classes".into(),
        None => "reached only through other code".into(),
    };
    let branches = analysis[id].branch_counts();
    match branches[Reach::Missed] {
        0 => how,
        missed => how + format!("; {missed} of {} never ran", count(branches.total(), "branch")),
    }
}

fn sibling_advice(analysis: &Analysis<'_>, id: MethodId) -> Option<Phrase> {
    let sibling = analysis.sibling(id)?;
    let start = |twin| Phrase::from("its sibling in ") + class_of(analysis, twin);
    Some(match sibling.tests.first() {
        Some(test) => {
            let name = Phrase::name(test_name(analysis, test.scope), Named::Test(test.scope));
            start(test.twin) + if test.direct { " is tested: adapt " } else { " runs in " } + name
        }
        None => start(*analysis.families[sibling.family].twins.first()?) + " ran",
    })
}

/// Where to start on any method, be it a finding or not. `beside` is a test of its class.
pub fn advice_on(analysis: &Analysis<'_>, id: MethodId, beside: Option<ScopeRef>) -> Option<Phrase> {
    sibling_advice(analysis, id).or_else(|| advice(analysis, id, beside, analysis[id].reach().ran()))
}

fn advice(analysis: &Analysis<'_>, id: MethodId, beside: Option<ScopeRef>, ran: bool) -> Option<Phrase> {
    let method = &analysis[id];
    let home = beside.and_then(|test| {
        let class = analysis.traces.scope(test).class.rsplit('.').next()?.split('$').next()?;
        Some(Phrase::from("add a test to ") + Phrase::name(class, Named::TestClass(test)))
    });
    let start = home.clone().unwrap_or_else(|| "add a test".into());
    if !ran {
        return match method.is_package_local() {
            true => Some(Phrase::from("it is not public: ") + start + ", or delete it if nothing uses it"),
            false => home,
        };
    }
    // Where no line is missed, the lines with a branch that is.
    let mut lines: Vec<_> = method.lines.iter().filter(|line| method.reach_of(line) == Reach::Missed).collect();
    let (one, several) = if lines.is_empty() {
        ("takes the other way at line", "takes the other ways at lines")
    } else {
        ("reaches line", "reaches lines")
    };
    if lines.is_empty() {
        lines.extend(method.lines.iter().filter(|line| line.branches[Reach::Missed] > 0));
    }
    let numbers = some_of(lines.iter().map(|line| line.number.to_string()), NAMES_SHOWN);
    let call = if method.accessible { "calls it and " } else { "" };
    Some(match lines.len() {
        0 => start + " that calls it",
        1 => start + format!(" that {call}{one} {numbers}"),
        _ => start + format!(" that {call}{several} {numbers}"),
    })
}

fn others(analysis: &Analysis<'_>, finding: &Finding) -> Option<Phrase> {
    let rest = Some(&finding.methods[1..]).filter(|rest| !rest.is_empty())?.iter();
    Some(match finding.fold? {
        Fold::UntouchedClass => "nothing else in its class ran either".into(),
        Fold::Method => Phrase::from("also in ") + Phrase::some_of(rest.map(|id| class_of(analysis, *id)), NAMES_SHOWN),
        Fold::Class => {
            let members = rest.map(|id| Phrase::name(member(analysis, *id), Named::Method(*id)));
            Phrase::from("also ") + Phrase::some_of(members, NAMES_SHOWN)
        }
    })
}

/// A method, by the name of its class.
fn class_of(analysis: &Analysis<'_>, id: MethodId) -> Phrase {
    Phrase::name(&analysis.classes[id.class].source_name, Named::Method(id))
}

/// A method without its class: `add(Item)`.
pub fn member(analysis: &Analysis<'_>, id: MethodId) -> String {
    let name = analysis.source_name(id);
    let rest = name.strip_prefix(&analysis.classes[id.class].source_name).and_then(|rest| rest.strip_prefix('.'));
    rest.unwrap_or(&name).to_owned()
}

/// `CartTest.addsAnItem`. Spock mangles its methods' names, so there it is the name that the framework shows.
pub fn test_name(analysis: &Analysis<'_>, scope: ScopeRef) -> String {
    let test = analysis.traces.scope(scope);
    name_of_test(&test.class, &test.method, &test.name)
}

pub(crate) fn name_of_test(class: &str, method: &str, shown: &str) -> String {
    let class = class.rsplit('.').next().unwrap_or_default().replace('$', ".");
    match method {
        "" => class,
        method if method.starts_with('$') => format!("{class} \"{shown}\""),
        method => format!("{class}.{method}"),
    }
}
