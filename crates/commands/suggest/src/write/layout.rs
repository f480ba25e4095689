//! Gathers the tests of one class in as few files as their fixtures allow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::ClassName;
use firsthand_testwriter::syntax::{Node, text_of};
use firsthand_testwriter::write::numbered;
use firsthand_worker::Starter;

use super::class::{NamedDraft, class_source};
use super::names::{class_names, test_name};
use crate::adapt::{Draft, Form};
use crate::candidates::Candidate;

/// The draft that is to be a candidate's test.
#[derive(Debug, Clone, Copy)]
pub struct Chosen<'a> {
    /// The caller's number for it.
    pub id: usize,
    pub candidate: &'a Candidate,
    pub draft: &'a Draft<'a>,
}

#[derive(Debug)]
pub struct TestClass {
    pub name: ClassName,
    pub text: String,
    pub tests: Vec<PlacedTest>,
}

#[derive(Debug)]
pub struct PlacedTest {
    /// As in [`Chosen::id`].
    pub id: usize,
    /// `None` in a subclass, which inherits its tests.
    pub method: Option<String>,
}

pub fn lay_out(chosen: &[Chosen<'_>], is_taken: &dyn Fn(&str) -> bool) -> Vec<TestClass> {
    let mut groups = group(chosen);
    groups.sort_by_key(|group| (group.key.class, Reverse(group.tests.len())));
    let mut used_names = BTreeSet::new();
    let mut classes = Vec::new();
    for group in groups {
        // Names that differ only in case are one file on some systems.
        let is_free = |name: &String| !is_taken(name) && used_names.insert(name.to_lowercase());
        let name = class_names(group.key.class, group.tests[0].draft.form).find(is_free).unwrap_or_default();
        classes.push(write_class(name, &group.tests));
    }
    classes
}

/// The tests of one file.
struct Group<'a> {
    key: GroupKey<'a>,
    /// The text of each member, by its name and parameters.
    support: BTreeMap<String, String>,
    tests: Vec<Chosen<'a>>,
}

/// What all drafts in a file must have alike.
#[derive(PartialEq)]
struct GroupKey<'a> {
    class: &'a str,
    is_pinned: bool,
    starter: Starter,
    base: &'a str,
    indent: &'a str,
    fixture: Vec<String>,
}

impl<'a> GroupKey<'a> {
    fn of(Chosen { candidate, draft, .. }: Chosen<'a>) -> Self {
        let model = &draft.origin.class;
        Self {
            class: &candidate.class,
            is_pinned: draft.form == Form::Pinned,
            starter: draft.origin.starter,
            base: if draft.form == Form::Subclass {
                model.name.as_str()
            } else {
                model.base.map_or("", |base| &base.ty)
            },
            indent: &draft.origin.style.indent,
            fixture: draft.fixture.iter().chain(&draft.annotations).map(text_of).collect(),
        }
    }
}

fn group<'a>(chosen: &[Chosen<'a>]) -> Vec<Group<'a>> {
    let mut groups: Vec<Group<'a>> = Vec::new();
    for &test in chosen {
        let key = GroupKey::of(test);
        let support: BTreeMap<_, _> =
            test.draft.support().iter().map(|member| (signature(member), text_of(member))).collect();
        let has_no_clash = |group: &Group<'_>| {
            support.iter().all(|(signature, text)| group.support.get(signature).is_none_or(|other| other == text))
        };
        match groups.iter_mut().find(|group| group.key == key && has_no_clash(group)) {
            Some(group) => {
                group.support.extend(support);
                group.tests.push(test);
            }
            None => groups.push(Group { key, support, tests: vec![test] }),
        }
    }
    groups
}

fn signature(member: &Node) -> String {
    format!("{}{:?}", member.name(), member.target().map(|symbol| &symbol.parameters))
}

fn write_class(name: String, chosen: &[Chosen<'_>]) -> TestClass {
    let is_subclass = chosen[0].draft.form == Form::Subclass;
    let mut methods: Vec<NamedDraft<'_, '_>> = Vec::new();
    let mut tests = Vec::new();
    // Candidates whose tests have come out alike share one.
    for alike in with_equal_bodies(chosen) {
        let draft = alike[0].draft;
        let candidates: Vec<&Candidate> = alike.iter().map(|test| test.candidate).collect();
        let method = numbered(&test_name(draft, &candidates), |name| methods.iter().all(|other| other.name != name));
        for test in alike {
            tests.push(PlacedTest { id: test.id, method: if is_subclass { None } else { Some(method.clone()) } });
        }
        methods.push(NamedDraft { draft, name: method });
    }
    TestClass { text: class_source(&name, &methods), name: name.into(), tests }
}

/// In the order in which each body first comes.
fn with_equal_bodies<'a>(chosen: &[Chosen<'a>]) -> Vec<Vec<Chosen<'a>>> {
    let mut by_body: Vec<(Vec<String>, Vec<Chosen<'a>>)> = Vec::new();
    for &test in chosen {
        let body: Vec<String> = test.draft.body.iter().map(text_of).collect();
        match by_body.iter_mut().find(|(other_body, _)| *other_body == body) {
            Some((_, alike)) => alike.push(test),
            None => by_body.push((body, vec![test])),
        }
    }
    by_body.into_iter().map(|(_, alike)| alike).collect()
}
