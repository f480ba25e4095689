//! All that some code may call, by the class files alone and at any depth.

use firsthand_classfile::{Insn, op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::by_name;
use super::call_tree::may_reach;
use crate::code::{Callee, Facts, WriteKind, signature_key};
use crate::program::{ClassId, MethodId, top_level};
use crate::reachable;

pub struct Reach {
    /// With the start.
    pub methods: Vec<MethodId>,
    callers: FxHashMap<Step, Vec<Step>>,
}

/// Calls that name the same method are one step, so that each is resolved once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Call(Callee),
    Method(MethodId),
}

struct Resolver<'a> {
    facts: &'a Facts<'a>,
    by_signature: FxHashMap<u64, Vec<MethodId>>,
}

impl Reach {
    pub fn from(facts: &Facts<'_>, start: &[MethodId]) -> Self {
        let resolver = Resolver::new(facts, start);
        let steps = reachable(start.iter().copied().map(Step::Method), |step| resolver.after(step));
        let mut reach = Self { methods: Vec::new(), callers: FxHashMap::default() };
        for step in steps {
            if let Step::Method(method) = step {
                reach.methods.push(method);
            }
            for next in resolver.after(step) {
                reach.callers.entry(next).or_default().push(step);
            }
        }
        reach
    }

    /// These methods and all that may lead to one of them.
    pub fn leading_to(&self, methods: &[MethodId]) -> FxHashSet<MethodId> {
        let start = methods.iter().copied().map(Step::Method);
        let steps = reachable(start, |step| self.callers.get(&step).into_iter().flatten().copied());
        steps.into_iter().filter_map(|step| if let Step::Method(method) = step { Some(method) } else { None }).collect()
    }
}

impl<'a> Resolver<'a> {
    /// A test has no object of the test code of others, unless it names that.
    fn new(facts: &'a Facts<'a>, start: &[MethodId]) -> Self {
        let program = facts.program;
        let own: FxHashSet<_> = start.iter().map(|method| top_level(program.file_of(*method).name())).collect();
        let is_test_code = |class: &ClassId| program[*class].is_test_code;
        let own =
            program.classes().filter(is_test_code).filter(|class| own.contains(top_level(program[*class].name())));
        let named = reachable(own, |class| {
            let in_code = program[class].methods().flat_map(|method| &facts.uses(method).named);
            in_code.chain(&program[class].supertypes).copied().filter(is_test_code)
        });
        let mut by_signature = FxHashMap::<_, Vec<_>>::default();
        let classes = program.classes().filter(|class| !is_test_code(class)).chain(named);
        for method in classes.flat_map(|class| program[class].methods()) {
            by_signature.entry(signature_key(program[method].signature())).or_default().push(method);
        }
        Self { facts, by_signature }
    }

    fn after(&self, step: Step) -> Vec<Step> {
        match step {
            Step::Call(callee) => {
                let candidates = self.by_signature.get(&callee.signature).into_iter().flatten().copied();
                candidates.filter(|method| may_reach(self.facts, callee, *method)).map(Step::Method).collect()
            }
            Step::Method(method) => {
                let filling = self.cache_filling(method);
                let calls = self.facts.uses(method).calls.iter().filter(|callee| !filling.contains(&callee.at));
                let mut steps: Vec<_> = calls.map(|callee| Step::Call(Callee { at: 0, ..*callee })).collect();
                steps.extend(self.callbacks(method).into_iter().map(Step::Method));
                steps.extend(by_name::methods(self.facts, method).into_iter().map(Step::Method));
                steps
            }
        }
    }

    /// What a library may call on the objects that the method makes and gives it.
    fn callbacks(&self, method: MethodId) -> Vec<MethodId> {
        let program = self.facts.program;
        let calls = &self.facts.uses(method).calls;
        if !calls.iter().any(|callee| callee.owner.is_none() && callee.takes_objects) {
            return Vec::new();
        }
        let code = program.code_of(method).map_or(&[][..], |code| &code.insns);
        let made = code.iter().filter(|insn| insn.op == op::NEW).filter_map(Insn::constant);
        let made = made.filter_map(|class| program.find(program.file_of(method).pool.class_name(class).ok()?));
        let methods = made.flat_map(|class| &program[class].supertypes).flat_map(|class| program[*class].methods());
        methods.filter(|method| self.facts.uses(*method).is_callback).collect()
    }

    /// The instructions between the look into a cache and its filling. Whoever comes first does the same there.
    fn cache_filling(&self, method: MethodId) -> std::ops::Range<usize> {
        let writes = self.facts.writes(method).iter().filter(|write| write.kind == WriteKind::Cache);
        let Some(end) = writes.map(|write| write.at).max() else { return 0..0 };
        let insns = self.facts.program.code_of(method).map_or(&[][..], |code| &code.insns);
        insns.iter().map(Insn::jump_target).position(|target| target.is_some()).unwrap_or(end)..end
    }
}
