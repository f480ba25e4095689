//! The expressions that were seen to give an instance of a candidate's class.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use firsthand_classfile::ClassName;
use firsthand_testwriter::prove::{TrialResult, TrialSource};
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::{Kind, Node, text_of};
use firsthand_worker::{Result, Starter, Status};

use super::inputs::SearchInputs;
use super::templates::Templates;
use crate::adapt::Origin;
use crate::candidates::Candidate;
use crate::write::expression_source;

const MAX_INSTANCES: usize = 6;
const MAX_OWNERS: usize = 2;

#[derive(Default)]
pub struct Instances {
    found: BTreeMap<Need, Vec<Node>>,
    /// By the class, what the guard has refused to some expression.
    pub refused: BTreeMap<ClassName, String>,
}

/// A class to get an instance of, for the tests of one file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    class: ClassName,
    unit: usize,
}

impl Need {
    fn new(candidate: &Candidate, origin: &Origin<'_>) -> Self {
        Self { class: candidate.class.clone(), unit: origin.class.unit() }
    }
}

/// Expressions that are meant to give a `class`: the needed one, or one that may hand that out.
struct Expressions<'n> {
    need: &'n Need,
    class: ClassName,
    nodes: Vec<Node>,
}

impl Instances {
    pub fn find(inputs: &SearchInputs<'_>, candidates: &[Candidate], templates: &Templates<'_>) -> Result<Self> {
        let mut needs = BTreeSet::new();
        for candidate in candidates {
            for template in templates.of(candidate) {
                if template.draft.is_some() || candidate.only_throws {
                    needs.insert(Need::new(candidate, &template.origin));
                }
            }
        }
        let mut instances = Self::default();
        let direct = needs.iter().map(|need| constructions(inputs, need, &need.class)).collect();
        instances.add_working(inputs, direct)?;

        // What has no constructor for tests to call may be handed out by another object.
        let mut owners = Vec::new();
        for need in needs.iter().filter(|need| instances.found[need].is_empty()) {
            let classes = inputs.factory(&need.class, need.unit).owners(&need.class);
            owners.extend(classes.iter().map(|owner| constructions(inputs, need, owner)));
        }
        let owners = instances.working(inputs, owners)?;
        instances.add_working(inputs, handed_out_by(inputs, &owners))?;
        Ok(instances)
    }

    pub fn of(&self, candidate: &Candidate, origin: &Origin<'_>) -> &[Node] {
        self.found.get(&Need::new(candidate, origin)).map_or(&[], Vec::as_slice)
    }

    fn add_working(&mut self, inputs: &SearchInputs<'_>, lists: Vec<Expressions<'_>>) -> Result<()> {
        for list in self.working(inputs, lists)? {
            self.found.insert(list.need.clone(), list.nodes);
        }
        Ok(())
    }

    /// Runs all expressions, and leaves in each list the first few that give its class.
    fn working<'n>(&mut self, inputs: &SearchInputs<'_>, lists: Vec<Expressions<'n>>) -> Result<Vec<Expressions<'n>>> {
        let mut sources = Vec::new();
        for list in &lists {
            let package = list.need.class.package();
            for node in &list.nodes {
                sources.push(TrialSource::new(package, Starter::Call, |class| expression_source(class, node)));
            }
        }
        let mut results = inputs.harness.run_trials("Finding ways to build the objects", &sources)?.into_iter();
        let mut working = Vec::new();
        for list in lists {
            let own_results: Vec<Rc<TrialResult>> = results.by_ref().take(list.nodes.len()).collect();
            if let Some(what) = own_results.iter().find_map(|result| refusal(result)) {
                self.refused.entry(list.class.clone()).or_insert(what.to_owned());
            }
            working.push(Expressions { nodes: simplest_working(&list, &own_results, inputs.types), ..list });
        }
        Ok(working)
    }
}

fn constructions<'n>(inputs: &SearchInputs<'_>, need: &'n Need, class: &str) -> Expressions<'n> {
    Expressions { need, class: class.into(), nodes: inputs.factory(&need.class, need.unit).instances(class) }
}

/// One list for each need. Its `owners` stand together.
fn handed_out_by<'n>(inputs: &SearchInputs<'_>, owners: &[Expressions<'n>]) -> Vec<Expressions<'n>> {
    let mut lists = Vec::new();
    for of_need in owners.chunk_by(|left, right| left.need == right.need) {
        let need = of_need[0].need;
        let factory = inputs.factory(&need.class, need.unit);
        let instances = of_need.iter().flat_map(|list| list.nodes.iter().take(MAX_OWNERS));
        let nodes = instances.flat_map(|owner| factory.handed_out(&need.class, owner)).collect();
        lists.push(Expressions { need, class: need.class.clone(), nodes });
    }
    lists
}

/// Among those that are about as simple, the order in the list decides.
fn simplest_working(list: &Expressions<'_>, results: &[Rc<TrialResult>], types: &Types<'_>) -> Vec<Node> {
    let mut working = Vec::new();
    let mut texts = BTreeSet::new();
    for (node, result) in list.nodes.iter().zip(results) {
        if let Some(class) = class_given(result)
            && types.is_subtype(class, &list.class)
            && texts.insert(text_of(node))
        {
            let is_subclass = class != list.class;
            working.push((node, is_subclass));
        }
    }
    working.sort_by_cached_key(|(node, is_subclass)| {
        (*is_subclass, node.contains(|inner| inner.kind == Kind::Null), node.argument_count())
    });
    working.into_iter().take(MAX_INSTANCES).map(|(node, _)| node.clone()).collect()
}

fn class_given(result: &TrialResult) -> Option<&str> {
    match result {
        TrialResult::Ran { here, .. } if here.status == Status::Passed => here.seen.first()?.value.class.as_deref(),
        _ => None,
    }
}

fn refusal(result: &TrialResult) -> Option<&str> {
    let TrialResult::Ran { here, .. } = result else { return None };
    let Status::Refused(what) = &here.status else { return None };
    Some(what)
}
