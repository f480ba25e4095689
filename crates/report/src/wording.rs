//! What a finding says, in every format.

use firsthand_analysis::{Analysis, CauseKind, Finding, FindingKind, Fold, MethodId, Reach, ScopeRef};

use crate::text::{count, some_of};

pub(crate) struct Wording {
    /// The first method, as the source names it.
    pub subject: String,
    pub problem: String,
    /// Where to start.
    pub advice: Option<String>,
    /// The other methods of a folded finding.
    pub others: Option<String>,
}

const NAMES_SHOWN: usize = 3;

impl Wording {
    pub fn of(analysis: &Analysis<'_>, finding: &Finding) -> Self {
        let id = finding.methods[0];
        let ran = matches!(finding.kind, FindingKind::IndirectGap | FindingKind::OnlyInPassing);
        let problem = if ran { indirect(analysis, finding) } else { never_ran(finding) };
        Self {
            subject: analysis.source_name(id),
            problem: if finding.deprecated { format!("deprecated; {problem}") } else { problem },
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

fn indirect(analysis: &Analysis<'_>, finding: &Finding) -> String {
    let id = finding.methods[0];
    let instead = analysis[id].cause.as_ref().and_then(|cause| Some((cause.kind, *cause.instead.first()?)));
    let how = match instead {
        Some((CauseKind::Overloading, overload)) => format!("tests call {} instead", member(analysis, overload)),
        Some((_, other)) => format!("tests call {} instead", analysis.source_name(other)),
        None if finding.kind == FindingKind::OnlyInPassing => "reached only by the tests of other classes".to_owned(),
        None => "reached only through other code".to_owned(),
    };
    let branches = analysis[id].branch_counts();
    match branches[Reach::Missed] {
        0 => how,
        missed => format!("{how}; {missed} of {} never ran", count(branches.total(), "branch")),
    }
}

fn sibling_advice(analysis: &Analysis<'_>, id: MethodId) -> Option<String> {
    let sibling = analysis.sibling(id)?;
    let class = |twin: MethodId| &analysis.classes[twin.class].source_name;
    Some(match sibling.tests.first() {
        Some(test) if test.direct => {
            format!("its sibling in {} is tested: adapt {}", class(test.twin), test_name(analysis, test.scope))
        }
        Some(test) => format!("its sibling in {} runs in {}", class(test.twin), test_name(analysis, test.scope)),
        None => format!("its sibling in {} ran", class(*analysis.families[sibling.family].twins.first()?)),
    })
}

/// Where to start on any method, be it a finding or not. `beside` is a test of its class.
pub(crate) fn advice_on(analysis: &Analysis<'_>, id: MethodId, beside: Option<ScopeRef>) -> Option<String> {
    sibling_advice(analysis, id).or_else(|| advice(analysis, id, beside, analysis[id].reach().ran()))
}

fn advice(analysis: &Analysis<'_>, id: MethodId, beside: Option<ScopeRef>, ran: bool) -> Option<String> {
    let method = &analysis[id];
    let home = beside.and_then(|test| analysis.traces.scope(test).class.rsplit('.').next()?.split('$').next());
    let start = home.map_or_else(|| "add a test".to_owned(), |class| format!("add a test to {class}"));
    if !ran {
        return match method.is_package_local() {
            true => Some(format!("it is not public: {start}, or delete it if nothing uses it")),
            false => home.map(|_| start),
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
        0 => format!("{start} that calls it"),
        1 => format!("{start} that {call}{one} {numbers}"),
        _ => format!("{start} that {call}{several} {numbers}"),
    })
}

fn others(analysis: &Analysis<'_>, finding: &Finding) -> Option<String> {
    let rest = Some(&finding.methods[1..]).filter(|rest| !rest.is_empty())?.iter();
    Some(match finding.fold? {
        Fold::UntouchedClass => "nothing else in its class ran either".to_owned(),
        Fold::Method => {
            let classes = rest.map(|id| analysis.classes[id.class].source_name.clone());
            format!("also in {}", some_of(classes, NAMES_SHOWN))
        }
        Fold::Class => format!("also {}", some_of(rest.map(|id| member(analysis, *id)), NAMES_SHOWN)),
    })
}

/// A method without its class: `add(Item)`.
fn member(analysis: &Analysis<'_>, id: MethodId) -> String {
    let name = analysis.source_name(id);
    let rest = name.strip_prefix(&analysis.classes[id.class].source_name).and_then(|rest| rest.strip_prefix('.'));
    rest.unwrap_or(&name).to_owned()
}

/// `CartTest.addsAnItem`. Spock mangles its methods' names, so there it is the name that the framework shows.
fn test_name(analysis: &Analysis<'_>, scope: ScopeRef) -> String {
    let test = analysis.traces.scope(scope);
    let class = test.class.rsplit('.').next().unwrap_or_default().replace('$', ".");
    match &*test.method {
        "" => class,
        method if method.starts_with('$') => format!("{class} \"{}\"", test.name),
        method => format!("{class}.{method}"),
    }
}
