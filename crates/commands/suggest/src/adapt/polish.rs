//! Makes a draft read as if someone had written it for the new receiver.

use std::collections::BTreeSet;

use firsthand_analysis::camel_case_words;

use super::Draft;
use super::checks::is_check;
use crate::syntax::{Kind, Node, SymbolKind, make, simple_name, text_of};

/// Removes the variables that nothing reads any more, and the checks that have become copies of each other.
pub fn tidy(draft: &mut Draft<'_>) {
    let is_unused = |draft: &Draft<'_>, at: usize| {
        let (statement, later) = (&draft.body[at], &draft.body[at + 1..]);
        let is_read = |variable: Option<usize>| later.iter().any(|it| it.contains(|name| name.variable() == variable));
        let acts = |call: &Node| call.receiver().and_then(Node::variable).is_some_and(|id| is_read(Some(id)));
        statement.kind == Kind::Variable
            && !statement.contains(acts)
            && !draft.origin.focus.is_in(statement)
            && !is_read(statement.id())
    };
    for at in (0..draft.body.len()).rev() {
        if is_unused(draft, at) {
            draft.body.remove(at);
        }
    }
    let mut seen = BTreeSet::new();
    // One that uses a variable may mean something else the second time, as `iterator.next()` does.
    let is_stateless = |check: &Node| !check.contains(|it| it.names(SymbolKind::LocalVariable));
    draft.body.retain(|it| !(is_check(it) && is_stateless(it)) || seen.insert(text_of(it)));
}

/// Gives each of the new expressions a variable, if it stands in several places.
pub fn name_repeats(draft: &mut Draft<'_>, new: &[Node]) {
    let mut done = BTreeSet::new();
    for expression in new.iter().filter(|it| matches!(it.kind, Kind::Call | Kind::New)) {
        let text = text_of(expression);
        let is_it = |node: &Node| node.kind == expression.kind && node.ty == expression.ty && text_of(node) == text;
        let checks = || draft.body.iter().filter(|it| it.definition().is_none());
        let is_repeated = checks().flat_map(Node::all).filter(|it| is_it(it)).count() > 1;
        let Some(first) = draft.body.iter().position(|it| it.definition().is_none() && it.contains(is_it)) else {
            continue;
        };
        if !is_repeated || expression.contains(|it| it.names(SymbolKind::LocalVariable)) || !done.insert(text.clone()) {
            continue;
        }
        let local = make::local(1 + done.len(), &free_name(draft, expression), &expression.ty);
        for statement in draft.body.iter_mut().filter(|it| it.definition().is_none()) {
            statement.edit(&mut |node| {
                if is_it(node) {
                    node.replace(make::name(&local));
                }
            });
        }
        let (origin, ty) = (&draft.origin, draft.origin.scope.types.declared(&expression.ty, None));
        let place = draft.body[..first].iter().rposition(|it| !is_check(it)).map_or(0, |at| at + 1);
        draft
            .body
            .insert(place, make::declaration(origin.style.local_modifiers(), ty, &local, Some(expression.clone())));
    }
}

/// After the one constant that it is made with, else after its class.
fn free_name(draft: &Draft<'_>, expression: &Node) -> String {
    let constants: Vec<_> =
        expression.all().filter(|it| it.kind == Kind::Name && it.names(SymbolKind::Field)).collect();
    let noun = noun(&expression.ty);
    let by_constant = match &constants[..] {
        [only] if !only.name().contains('_') => {
            Some(only.name().to_lowercase() + &noun[..1].to_uppercase() + &noun[1..])
        }
        _ => None,
    };
    let is_free = |name: &String| !draft.body.iter().any(|it| it.contains(|node| node.name() == name));
    let numbered = (2..).map(|number| format!("{noun}{number}"));
    by_constant.into_iter().chain([noun.clone()]).chain(numbered).find(is_free).unwrap_or_default()
}

/// `giftCard` for `shop.GiftCard`.
pub fn variable_name(class: &str) -> String {
    let name = simple_name(class).trim_start_matches(|c: char| c.is_ascii_digit());
    let is_lone_capital = |word: &&str| word.chars().all(char::is_uppercase);
    let acronym = camel_case_words(name).into_iter().take_while(is_lone_capital).count();
    let lowered = acronym.max(usize::from(name.starts_with(char::is_uppercase)));
    let name: String =
        name.chars().take(lowered).flat_map(char::to_lowercase).chain(name.chars().skip(lowered)).collect();
    if lowered == 0 || KEYWORDS.split(' ').any(|word| word == name) { "subject".to_owned() } else { name }
}

/// `card` for `shop.GiftCard`.
pub fn noun(class: &str) -> String {
    let name = variable_name(class);
    let last_word = camel_case_words(&name).pop().filter(|word| word.starts_with(char::is_uppercase));
    let last = last_word.map_or(name.clone(), variable_name);
    if last.is_ascii() { last } else { "subject".to_owned() }
}

/// Those that a class's name may end in.
const KEYWORDS: &str = "assert boolean break byte case catch char class const continue default double enum final float \
    for import int interface long native new null package private public return short static super switch this throw try void";

#[cfg(test)]
mod tests {
    #[test]
    fn a_variable_is_named_for_its_class() {
        let classes = ["a.GiftCard", "a.UTCDateTimeZone", "a.B$URL", "a.B$1", "a.UseCase"];
        assert_eq!(classes.map(super::variable_name), ["giftCard", "utcDateTimeZone", "url", "subject", "useCase"]);
        assert_eq!(classes.map(super::noun), ["card", "zone", "url", "subject", "subject"]);
    }
}
