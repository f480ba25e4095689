//! Which of the methods that one piece of work entered may have called which.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::code::{Callee, Facts};
use crate::program::{ClassId, MethodId};
use crate::reachable;
use crate::runs::{IndexedRun, Used, Work};

/// For the signature of each interface's method, the lambdas of one run that implement it.
pub type Lambdas = FxHashMap<u64, Vec<Callee>>;

pub struct Calls<'a> {
    facts: &'a Facts<'a>,
    lambdas: &'a Lambdas,
    run: &'a IndexedRun<'a>,
    work: &'a Work<'a>,
    /// The answers of [`Self::called_by`].
    known: RefCell<FxHashMap<MethodId, Vec<MethodId>>>,
    by_signature: FxHashMap<u64, Vec<MethodId>>,
    callbacks: Vec<MethodId>,
    /// Those of the application's classes that the work reflected on.
    reflected: Vec<MethodId>,
}

pub fn lambdas(facts: &Facts<'_>, methods: &[MethodId]) -> Lambdas {
    let mut lambdas = Lambdas::default();
    for lambda in methods.iter().flat_map(|method| &facts.uses(*method).lambdas) {
        lambdas.entry(lambda.implements).or_default().push(lambda.body);
    }
    lambdas
}

impl<'a> Calls<'a> {
    pub fn new(facts: &'a Facts<'a>, lambdas: &'a Lambdas, run: &'a IndexedRun<'a>, work: &'a Work<'a>) -> Self {
        let program = facts.program;
        let mut by_signature = FxHashMap::<_, Vec<_>>::default();
        for method in &work.methods {
            by_signature.entry(facts.uses(*method).signature).or_default().push(*method);
        }
        let callbacks = work.methods.iter().copied().filter(|method| facts.uses(*method).is_callback).collect();
        let mut reflected = Vec::new();
        for used in run.used_by(work) {
            if let Used::Reflected(class) = used {
                let supertypes = program[class].supertypes.iter().filter(|class| !program[**class].is_test_code);
                reflected.extend(
                    supertypes.flat_map(|class| program[*class].methods()).filter(|method| work.has_entered(*method)),
                );
            }
        }
        Self { facts, lambdas, run, work, known: RefCell::default(), by_signature, callbacks, reflected }
    }

    /// These methods and all that they may have called, ascending.
    pub fn tree(&self, roots: impl IntoIterator<Item = MethodId>) -> Vec<MethodId> {
        self.tree_without(roots, &[])
    }

    /// Like [`Self::tree`], but no call of the `excluded` methods is followed.
    pub fn tree_without(&self, roots: impl IntoIterator<Item = MethodId>, excluded: &[MethodId]) -> Vec<MethodId> {
        let mut tree =
            reachable(roots, |method| self.called_by(method).into_iter().filter(|callee| !excluded.contains(callee)));
        tree.sort_unstable();
        tree
    }

    pub fn targets(&self, callee: Callee) -> impl Iterator<Item = MethodId> {
        let lambdas =
            self.lambdas.get(&callee.signature).filter(|_| callee.may_be_lambda).into_iter().flatten().copied();
        lambdas.chain([callee]).flat_map(move |callee| {
            let candidates = self.by_signature.get(&callee.signature).into_iter().flatten().copied();
            candidates.filter(move |method| may_reach(self.facts, callee, *method))
        })
    }

    /// Those that have a call which names it.
    pub fn callers(&self, method: MethodId) -> impl Iterator<Item = MethodId> {
        let signature = self.facts.uses(method).signature;
        let is_call = move |callee: &Callee| callee.signature == signature && may_reach(self.facts, *callee, method);
        self.work.methods.iter().copied().filter(move |caller| self.facts.uses(*caller).calls.iter().any(is_call))
    }

    fn called_by(&self, method: MethodId) -> Vec<MethodId> {
        self.known.borrow_mut().entry(method).or_insert_with(|| self.find_called_by(method)).clone()
    }

    fn find_called_by(&self, method: MethodId) -> Vec<MethodId> {
        let uses = self.facts.uses(method);
        let ran =
            if uses.calls.is_empty() { None } else { self.run.may_have_run(self.facts.program, self.work, method) };
        let calls = || uses.calls.iter().filter(|callee| ran.as_ref().is_none_or(|ran| ran[callee.at]));
        let mut called: Vec<_> = calls().flat_map(|callee| self.targets(*callee)).collect();
        if calls().any(|callee| callee.owner.is_none() && callee.takes_objects) {
            let program = self.facts.program;
            let is_named = |class: ClassId| uses.named.iter().any(|named| are_related(self.facts, *named, class));
            called.extend(self.callbacks.iter().filter(|callback| is_named(program.class_of(**callback))));
        }
        if uses.may_use_reflection {
            called.extend(&self.reflected);
        }
        called
    }
}

/// Whether a call can end in a method that has its signature.
pub fn may_reach(facts: &Facts<'_>, callee: Callee, method: MethodId) -> bool {
    let program = facts.program;
    let Some(owner) = callee.owner else { return callee.is_virtual && facts.uses(method).is_callback };
    let class = program.class_of(method);
    if callee.is_virtual {
        // A subclass may implement an interface with a method that it inherits.
        let inherits_both = |subtype: &ClassId| program[*subtype].supertypes.contains(&class);
        are_related(facts, owner, class)
            || (callee.may_be_lambda && program.subtypes(program[owner].name()).iter().any(inherits_both))
    } else {
        let is_inherited = program[method].name() != "<init>" && program[owner].supertypes.contains(&class);
        is_inherited || program[owner].name() == program[class].name()
    }
}

fn are_related(facts: &Facts<'_>, one: ClassId, other: ClassId) -> bool {
    let program = facts.program;
    program[one].supertypes.contains(&other) || program[other].supertypes.contains(&one)
}
