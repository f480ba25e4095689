//! Follows shared objects through the code, to the methods that get at their fields.
//!
//! Probes do not tell a test's own object from a shared one of the same class. The way by which it came does.

use firsthand_classfile::{MethodDescriptor, access};
use rustc_hash::FxHashMap;

use super::call_tree::{self, Lambdas, may_reach};
use super::paths::{Paths, Step};
use crate::code::{Callee, Facts, Value};
use crate::program::{ClassId, FieldId, MethodId};

/// Indexes of some methods of a program.
pub struct Aliases<'a> {
    facts: &'a Facts<'a>,
    by_signature: FxHashMap<u64, Vec<MethodId>>,
    /// For each signature.
    call_sites: FxHashMap<u64, Vec<CallSite>>,
    readers: FxHashMap<FieldId, Vec<MethodId>>,
    lambdas: Lambdas,
    /// For the signature of each lambda's body, those of the interfaces' methods that it implements.
    implemented: FxHashMap<u64, Vec<u64>>,
    callbacks: Vec<MethodId>,
    /// Where a framework hands the objects of a context to the project.
    injected: Vec<Node>,
}

struct CallSite {
    caller: MethodId,
    callee: Callee,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    In(MethodId, Value),
    Field(FieldId),
    /// Of all the methods that such a call may end in.
    Parameter(Callee, Option<usize>),
    /// To all calls of this signature, which a lambda implements.
    ReturnedByLambda(u64),
    Library,
}

impl<'a> Aliases<'a> {
    pub fn new(facts: &'a Facts<'a>, methods: &[MethodId]) -> Self {
        let mut aliases = Self {
            facts,
            by_signature: FxHashMap::default(),
            call_sites: FxHashMap::default(),
            readers: FxHashMap::default(),
            lambdas: call_tree::lambdas(facts, methods),
            implemented: FxHashMap::default(),
            callbacks: Vec::new(),
            injected: Vec::new(),
        };
        for &method in methods {
            let uses = facts.uses(method);
            aliases.by_signature.entry(uses.signature).or_default().push(method);
            aliases.callbacks.extend(uses.is_callback.then_some(method));
            for &callee in &uses.calls {
                aliases.call_sites.entry(callee.signature).or_default().push(CallSite { caller: method, callee });
            }
            for &field in &uses.reads {
                aliases.readers.entry(field).or_default().push(method);
            }
            for lambda in &uses.lambdas {
                aliases.implemented.entry(lambda.body.signature).or_default().push(lambda.implements);
            }
        }
        aliases.injected = aliases.find_injected(methods);
        aliases
    }

    /// From each of the roots: a static field, or `None` for the contexts.
    pub fn follow(&self, roots: impl IntoIterator<Item = Option<FieldId>>) -> Paths {
        let mut nodes = Vec::new();
        let mut positions = FxHashMap::default();
        let mut positions_of = |found: Vec<Node>, nodes: &mut Vec<Node>| -> Vec<usize> {
            let position_of = |node: Node| {
                *positions.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    nodes.len() - 1
                })
            };
            found.into_iter().map(position_of).collect()
        };
        let mut paths = Paths::default();
        for root in roots {
            let start = root.map_or_else(|| self.injected.clone(), |field| vec![Node::Field(field)]);
            paths.starts.insert(root, positions_of(start, &mut nodes));
        }
        while let Some(&node) = nodes.get(paths.steps.len()) {
            paths.steps.push(Step {
                method: if let Node::In(method, _) = node { Some(method) } else { None },
                class: self.class_of(node),
                field: if let Node::In(_, Value::Owner(field)) = node { Some(field) } else { None },
                next: positions_of(self.after(node), &mut nodes),
            });
        }
        paths
    }

    /// That which an object must be of to get there.
    fn class_of(&self, node: Node) -> Option<ClassId> {
        let program = self.facts.program;
        match node {
            Node::In(_, Value::Receiver(field) | Value::Owner(field)) => Some(program.owner_of(field)),
            Node::In(method, Value::Local(0)) if !program[method].is(access::STATIC) => {
                // An interface has no constructor to show that an object of it was made.
                Some(program.class_of(method)).filter(|class| !program[*class].file.is(access::INTERFACE))
            }
            _ => None,
        }
    }

    fn after(&self, node: Node) -> Vec<Node> {
        match node {
            Node::In(_, Value::Receiver(field) | Value::Stored(field)) => vec![Node::Field(field)],
            Node::In(_, Value::GivenToLibrary) => vec![Node::Library],
            Node::In(method, Value::Argument { at, slot }) => {
                let callees = self.facts.uses(method).calls.iter().filter(|callee| callee.at == at);
                callees.map(|callee| Node::Parameter(Callee { at: 0, ..*callee }, slot)).collect()
            }
            Node::In(method, Value::Returned) => {
                let signature = self.facts.uses(method).signature;
                let sites = listed(&self.call_sites, &signature).iter();
                let sites = sites.filter(|site| may_reach(self.facts, site.callee, method));
                let as_lambda = listed(&self.implemented, &signature).iter().copied().map(Node::ReturnedByLambda);
                sites.map(CallSite::result).chain(as_lambda).collect()
            }
            Node::In(method, value) => self.facts.flows(method).after(value).map(|to| Node::In(method, to)).collect(),
            Node::ReturnedByLambda(signature) => {
                listed(&self.call_sites, &signature).iter().map(CallSite::result).collect()
            }
            Node::Field(field) => {
                listed(&self.readers, &field).iter().map(|reader| Node::In(*reader, Value::Read(field))).collect()
            }
            Node::Parameter(callee, slot) => {
                let targets = listed(&self.by_signature, &callee.signature).iter().copied();
                let targets = targets.filter(|target| may_reach(self.facts, callee, *target));
                let mut nodes: Vec<_> = targets.flat_map(|target| self.parameters(target, slot)).collect();
                if callee.may_be_lambda && slot != Some(0) {
                    nodes.extend(
                        listed(&self.lambdas, &callee.signature).iter().map(|body| Node::Parameter(*body, None)),
                    );
                }
                nodes
            }
            Node::Library => self.callbacks.iter().map(|callback| Node::In(*callback, Value::Local(0))).collect(),
        }
    }

    /// The one in this slot, or all.
    fn parameters(&self, method: MethodId, slot: Option<usize>) -> impl Iterator<Item = Node> + use<> {
        let member = &self.facts.program[method];
        let count = || {
            let declared = MethodDescriptor::parse(member.descriptor()).map_or(0, |parsed| parsed.parameter_slots());
            declared + usize::from(!member.is(access::STATIC))
        };
        let slots = slot.map_or_else(|| 0..count(), |slot| slot..slot + 1);
        slots.map(move |slot| Node::In(method, Value::Local(slot)))
    }

    /// The annotated fields and the parameters of tests, and the objects whose handlers and callbacks are called.
    fn find_injected(&self, methods: &[MethodId]) -> Vec<Node> {
        const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
        let program = self.facts.program;
        let is_injected = |field: &FieldId| {
            program[program.owner_of(*field)].is_test_code && program[*field].attribute(ANNOTATIONS).is_some()
        };
        let mut nodes: Vec<_> = self.readers.keys().copied().filter(is_injected).map(Node::Field).collect();
        nodes.push(Node::Library);
        for &method in methods {
            let is_annotated = program[method].attribute(ANNOTATIONS).is_some();
            if program.is_test_code(method) && (is_annotated || program[method].name() == "<init>") {
                nodes.extend(self.parameters(method, None));
            } else if is_annotated && !program[method].is(access::STATIC) {
                nodes.push(Node::In(method, Value::Local(0)));
            }
        }
        nodes
    }
}

impl CallSite {
    fn result(&self) -> Node {
        Node::In(self.caller, Value::Result(self.callee.at))
    }
}

fn listed<'m, Key: Eq + std::hash::Hash, Item>(lists: &'m FxHashMap<Key, Vec<Item>>, key: &Key) -> &'m [Item] {
    lists.get(key).map_or(&[], Vec::as_slice)
}
