//! The expressions that were seen to give an instance of a candidate's class.

use std::collections::BTreeMap;

use firsthand_worker::{Starter, Status};

use super::Search;
use super::templates::Templates;
use crate::Result;
use crate::adapt::Origin;
use crate::read::Candidate;
use crate::syntax::{Kind, Node, Role, package_of, text_of};
use crate::write::probe_file;
use firsthand_testwriter::prove::{TrialResult, TrialSource};

const MAX_INSTANCES: usize = 6;
const MAX_OWNERS: usize = 2;

pub struct Instances {
    /// By the class, and the file whose values they prefer.
    found: BTreeMap<(String, usize), Vec<Node>>,
    /// By the class, what the guard has refused to some expression.
    pub refused: BTreeMap<String, String>,
}

/// A class to get an instance of, for one file's tests.
struct Need<'a> {
    candidate: &'a Candidate,
    origin: &'a Origin<'a>,
}

impl Instances {
    pub fn find(search: &Search<'_>, candidates: &[Candidate], templates: &Templates<'_>) -> Result<Self> {
        let mut needs = BTreeMap::new();
        for candidate in candidates {
            for (origin, _) in templates.of(candidate).filter(|(_, template)| template.is_some() || candidate.refuses) {
                needs.entry((candidate.class.clone(), near(origin))).or_insert(Need { candidate, origin });
            }
        }
        let (keys, needs): (Vec<_>, Vec<_>) = needs.into_iter().unzip();
        let builder = |at: usize| search.builder(needs[at].candidate, near(needs[at].origin));
        let class = |at: usize| &needs[at].candidate.class;

        let own = (0..needs.len()).map(|at| (at, class(at).clone(), builder(at).instances(class(at))));
        let mut refused = BTreeMap::new();
        let mut found = probe(search, &needs, own.collect(), &mut refused)?;
        // What has no constructor for tests to call may be handed out by another object, which may be handed out too.
        let lacking: Vec<_> = (0..needs.len()).filter(|at| found[*at].is_empty()).collect();
        let of_owners =
            lacking.iter().flat_map(|&at| builder(at).owners(class(at)).into_iter().map(move |owner| (at, owner)));
        let of_owners: Vec<_> =
            of_owners.map(|(at, owner)| (at, owner.clone(), builder(at).instances(&owner))).collect();
        let whose: Vec<usize> = of_owners.iter().map(|(at, ..)| *at).collect();
        let mut handed_out = BTreeMap::<usize, Vec<Node>>::new();
        for (at, owners) in whose.into_iter().zip(probe(search, &needs, of_owners, &mut refused)?) {
            let calls = owners.iter().take(MAX_OWNERS).flat_map(|owner| builder(at).handed_out(class(at), owner));
            handed_out.entry(at).or_default().extend(calls);
        }
        let whose: Vec<usize> = handed_out.keys().copied().collect();
        let questions = handed_out.into_iter().map(|(at, calls)| (at, class(at).clone(), calls));
        for (at, instances) in whose.into_iter().zip(probe(search, &needs, questions.collect(), &mut refused)?) {
            found[at] = instances;
        }
        Ok(Self { found: keys.into_iter().zip(found).collect(), refused })
    }

    pub fn of(&self, candidate: &Candidate, origin: &Origin<'_>) -> &[Node] {
        self.found.get(&(candidate.class.clone(), near(origin))).map_or(&[], Vec::as_slice)
    }
}

pub fn near(origin: &Origin<'_>) -> usize {
    origin.scope.classes[0].place.unit
}

/// For each need, class and expressions: the first few of those that give that class.
fn probe(
    search: &Search<'_>,
    needs: &[Need<'_>],
    questions: Vec<(usize, String, Vec<Node>)>,
    refused: &mut BTreeMap<String, String>,
) -> Result<Vec<Vec<Node>>> {
    let sources = questions.iter().flat_map(|(at, _, expressions)| {
        expressions.iter().map(|it| {
            TrialSource::new(package_of(&needs[*at].candidate.class), Starter::Call, |class| probe_file(class, it))
        })
    });
    let mut results =
        search.harness.run_trials("Finding ways to build the objects", &sources.collect::<Vec<_>>())?.into_iter();
    let answer = |(_, class, expressions): (usize, String, Vec<Node>)| {
        let mut good: Vec<(bool, Node)> = Vec::new();
        for (expression, tried) in expressions.into_iter().zip(results.by_ref()) {
            let TrialResult::Ran { here, .. } = &*tried else { continue };
            if let Status::Refused(what) = &here.status {
                refused.entry(class.clone()).or_insert(what.clone());
            }
            let seen =
                here.seen.first().filter(|_| here.status == Status::Passed).and_then(|it| it.value.class.as_deref());
            if let Some(seen) = seen.filter(|seen| search.types.is_subtype(seen, &class))
                && good.iter().all(|(_, other)| text_of(other) != text_of(&expression))
            {
                good.push((seen != class, expression));
            }
        }
        // Among those that are about as simple, the order in which they were thought of decides.
        good.sort_by_cached_key(|(is_subclass, it)| {
            (*is_subclass, it.contains(|it| it.kind == Kind::Null), it.with_role(Role::Argument).count())
        });
        good.into_iter().take(MAX_INSTANCES).map(|(_, expression)| expression).collect()
    };
    Ok(questions.into_iter().map(answer).collect())
}
