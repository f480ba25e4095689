//! Gathers the tests of one class in as few files as their fixtures allow.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{class_names, test_name};
use super::{Entry, file};
use crate::adapt::{Draft, Form};
use crate::read::Candidate;
use crate::syntax::text_of;

#[derive(Debug)]
pub struct Laid {
    /// The binary name.
    pub class: String,
    pub text: String,
    /// The position of each of its drafts, and the name of that one's test unless it is a subclass.
    pub tests: Vec<(usize, Option<String>)>,
}

struct Group<'a> {
    class: &'a str,
    /// What all its drafts must have alike.
    frame: String,
    /// The text of each member, by its name and parameters.
    support: BTreeMap<String, String>,
    drafts: Vec<usize>,
}

pub fn lay_out(drafts: &[(&Candidate, &Draft<'_>)], is_taken: &dyn Fn(&str) -> bool) -> Vec<Laid> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (at, (candidate, draft)) in drafts.iter().enumerate() {
        let signature = |it: &crate::syntax::Node| format!("{}{:?}", it.name(), it.target().map(|it| &it.parameters));
        let support: BTreeMap<_, _> = draft.support().iter().map(|it| (signature(it), text_of(it))).collect();
        let (class, frame) = (&*candidate.class, frame(draft));
        let agrees =
            |group: &Group<'_>| support.iter().all(|(name, text)| group.support.get(name).is_none_or(|it| it == text));
        match groups.iter_mut().find(|group| group.class == class && group.frame == frame && agrees(group)) {
            Some(group) => {
                group.support.extend(support);
                group.drafts.push(at);
            }
            None => groups.push(Group { class, frame, support, drafts: vec![at] }),
        }
    }
    groups.sort_by_key(|group| (group.class, std::cmp::Reverse(group.drafts.len())));
    let mut used = BTreeSet::new();
    let lay = |group: &Group<'_>| {
        let form = drafts[group.drafts[0]].1.form;
        // Names that differ only in case are one file on some systems.
        let class = class_names(group.class, form)
            .find(|it| !is_taken(it) && used.insert(it.to_lowercase()))
            .unwrap_or_default();
        // Candidates whose tests have come out alike share one.
        let mut shared: Vec<(Vec<String>, Vec<usize>)> = Vec::new();
        for &at in &group.drafts {
            let body: Vec<_> = drafts[at].1.body.iter().map(text_of).collect();
            match shared.iter_mut().find(|(other, _)| *other == body) {
                Some((_, sharers)) => sharers.push(at),
                None => shared.push((body, vec![at])),
            }
        }
        let mut names: Vec<String> = Vec::new();
        for (_, sharers) in &shared {
            let best = test_name(drafts[sharers[0]].1, &Vec::from_iter(sharers.iter().map(|at| drafts[*at].0)));
            let mut numbered = (1..).map(|number| if number == 1 { best.clone() } else { format!("{best}{number}") });
            names.extend(numbered.find(|name| !names.contains(name)));
        }
        let named = || shared.iter().map(|(_, sharers)| sharers).zip(&names);
        let text =
            file(&class, &Vec::from_iter(named().map(|(sharers, name)| Entry { draft: drafts[sharers[0]].1, name })));
        let tests = named().flat_map(|(sharers, name)| {
            sharers.iter().map(move |at| (*at, (form != Form::Subclass).then(|| name.clone())))
        });
        Laid { class, text, tests: tests.collect() }
    };
    groups.iter().map(lay).collect()
}

fn frame(draft: &Draft<'_>) -> String {
    let origin = &draft.origin;
    let base =
        if draft.form == Form::Subclass { &origin.scope.name } else { origin.scope.base.map_or("", |it| &it.ty) };
    let fixture: Vec<_> = draft.fixture.iter().chain(&draft.annotations).map(text_of).collect();
    format!("{:?}", (draft.form == Form::Pinned, origin.starter, base, &origin.style.indent, fixture))
}
