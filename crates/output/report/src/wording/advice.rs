//! The cheapest way to close a gap.

use firsthand_analysis::{
    Analysis, Finding, FindingKind, Gap, Method, MethodId, Minor, Missing, Reach, ScopeRef, Trigger, Visit,
};

use super::gaps::{goal, numbered};
use crate::causes::cause_advice;
use crate::phrase::{Named, Phrase};
use crate::source_words::test_name;

/// Where to start on one of a finding's gaps.
pub(crate) fn advice_on_gap(analysis: &Analysis<'_>, finding: &Finding, gap: Option<&Gap>) -> Option<Phrase> {
    let id = finding.methods[0];
    let method = &analysis[id];
    let Some(gap) = gap.filter(|gap| gap.missing != Missing::Method) else {
        if finding.minor == Some(Minor::Unused) {
            return Some(Phrase::from("delete it, or ") + add_a_test(analysis, finding.beside));
        }
        return advice_on(analysis, id, finding.beside);
    };
    // Of a lambda that never ran, a test can only have run the place where it is made.
    let holder = if analysis[gap.method].reach().ran() { gap.method } else { id };
    let nearest = || analysis.test_that_ran(holder, gap.line);
    if finding.kind == FindingKind::Survivor {
        let beside = finding.beside.or_else(nearest);
        return Some(add_a_test(analysis, beside) + " that checks what this line does");
    }
    if finding.kind == FindingKind::IndirectGap && method.handler.is_none() && method.callback.is_none() {
        return Some(add_a_test(analysis, finding.beside) + " that calls it and " + goal(gap));
    }
    let nearest = nearest();
    let is_direct = nearest.and_then(|test| analysis.visit_of(test, id)).is_some_and(Visit::is_direct);
    let test = nearest.map(|test| Phrase::name(test_name(analysis, test), Named::Test(test)));
    Some(match (&method.handler, test) {
        (Some(handler), test) => {
            let what = if handler.trigger == Trigger::Request { "a request" } else { "a message" };
            let send = Phrase::from(format!("send it {what} that ")) + goal(gap);
            test.into_iter().fold(send, |send, test| send + ", starting from " + test)
        }
        (None, Some(test)) if is_direct => test + " calls it: add a case that " + goal(gap),
        (None, Some(test)) => test + " reaches it: add a case that " + goal(gap),
        (None, None) => add_a_test(analysis, finding.beside) + " that " + goal(gap),
    })
}

/// Where to start on any method, be it a finding or not. `beside` is a test of its class.
pub fn advice_on(analysis: &Analysis<'_>, id: MethodId, beside: Option<ScopeRef>) -> Option<Phrase> {
    let method = &analysis[id];
    let is_driven_from_outside = method.handler.is_some() || method.callback.is_some();
    let by_cause = || cause_advice(analysis, id);
    if let Some(advice) = sibling_advice(analysis, id).or_else(|| by_cause().filter(|_| is_driven_from_outside)) {
        return Some(advice);
    }
    let add_a_test = add_a_test(analysis, beside);
    if !method.reach().ran() {
        return match analysis.classes[id.class].is_open_to_tests(method) {
            false => Some(Phrase::from("it is not public: ") + add_a_test + " that runs a caller"),
            true if beside.is_some() => Some(add_a_test),
            true => Some(add_a_test + " that calls it"),
        };
    }
    Some(match lines_to_reach(method) {
        Some(goal) if method.accessible && !is_driven_from_outside => add_a_test + format!(" that calls it and {goal}"),
        Some(goal) => add_a_test + format!(" that {goal}"),
        None => by_cause().unwrap_or(add_a_test + " that calls it"),
    })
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

/// `add a test to CartTest`, given a test of `shop.CartTest$Empty`.
fn add_a_test(analysis: &Analysis<'_>, beside: Option<ScopeRef>) -> Phrase {
    let Some(test) = beside else { return "add a test".into() };
    let without_package = analysis.traces.scope(test).class.without_package();
    let outermost = without_package.split('$').next().unwrap_or_default();
    Phrase::from("add a test to ") + Phrase::name(outermost, Named::TestClass(test))
}

/// `reaches line 18`, for a method that ran.
fn lines_to_reach(method: &Method) -> Option<String> {
    let missed = method.lines.iter().filter(|line| method.reach_of(line) == Reach::Missed);
    let missed: Vec<_> = missed.map(|line| line.number).collect();
    let partly_run = method.lines.iter().filter(|line| line.branches[Reach::Missed] > 0);
    let partly_run: Vec<_> = partly_run.map(|line| line.number).collect();
    match (missed.len(), partly_run.len()) {
        (0, 0) => None,
        (0, 1) => Some(format!("takes the other way at {}", numbered(&partly_run))),
        (0, _) => Some(format!("takes the other ways at {}", numbered(&partly_run))),
        _ => Some(format!("reaches {}", numbered(&missed))),
    }
}

/// A method, by the name of its class.
pub(super) fn class_of(analysis: &Analysis<'_>, id: MethodId) -> Phrase {
    Phrase::name(&analysis.classes[id.class].source_name, Named::Method(id))
}
