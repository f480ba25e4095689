//! Splits the cause *other*: through what kind of code tests reach a method.

use firsthand_classfile::access;

use crate::chains::{Chain, Chains};
use crate::model::call_graph::CallGraph;
use crate::{Callback, Cause, CauseKind, Class, Method, MethodId, Shape, Through, Traces};

/// In how many of a method's traces a chain of calls is looked for.
const SAMPLED_TRACES: usize = 4;

pub(crate) struct Reached<'a> {
    pub classes: &'a [Class],
    pub graph: &'a CallGraph,
    pub traces: &'a Traces<'a>,
}

impl Reached<'_> {
    /// For a method that neither overloading nor inheritance explains.
    pub fn cause_of(&self, id: MethodId) -> Cause {
        let cause = |through, caller| Cause { kind: CauseKind::Other, instead: Vec::new(), through, caller };
        let sample = self.sample(self.method(id));
        let chain = self.likeliest_chain(id, &sample);
        let last_of_chain = chain.as_ref().map(|chain| chain.via.last().copied().unwrap_or(chain.from));
        let Some(caller) = last_of_chain.or_else(|| self.caller_in(id, &sample)) else {
            return cause(self.outside_caller(id), None);
        };
        if self.is_template(caller, id) {
            return cause(Some(Through::TemplateMethod), Some(caller));
        }
        if self.is_delegate(caller, id) {
            return cause(Some(Through::Delegate), Some(caller));
        }
        match chain {
            Some(chain) if self.is_other_type(chain.from.class, id.class) => {
                cause(Some(Through::Facade), Some(chain.from))
            }
            Some(chain) => cause(None, Some(chain.from)),
            None => cause(self.outside_caller(caller), Some(caller)),
        }
    }

    fn method(&self, id: MethodId) -> &Method {
        id.of(self.classes)
    }

    /// Traces that entered the method without calling it. Those that run the least come first: they have the fewest
    /// coincidences.
    fn sample(&self, method: &Method) -> Vec<usize> {
        let visits = method.visits.iter().filter(|visit| !visit.is_direct());
        let mut traces: Vec<_> = visits.map(|visit| visit.trace()).collect();
        let size = |trace: &usize| (self.traces.all[*trace].probes.len(), *trace);
        if traces.len() > SAMPLED_TRACES {
            traces.select_nth_unstable_by_key(SAMPLED_TRACES, size);
            traces.truncate(SAMPLED_TRACES);
        }
        traces.sort_unstable_by_key(size);
        traces
    }

    fn likeliest_chain(&self, id: MethodId, sample: &[usize]) -> Option<Chain> {
        let mut chains = Chains::to(id, self.classes, self.graph);
        let found = sample.iter().rev().filter_map(|trace| chains.likeliest_in(*trace));
        found.max_by(|a, b| a.likelihood.total_cmp(&b.likelihood))
    }

    /// Where no chain leads to a test, as from a static initializer: any caller that ran in all of the traces.
    fn caller_in(&self, id: MethodId, sample: &[usize]) -> Option<MethodId> {
        let callers = self.graph.callers(self.graph.node_of(id)?).iter().filter_map(|node| self.graph.method_of(*node));
        let ran_in_all = |caller: &MethodId| sample.iter().all(|trace| self.method(*caller).visit_by(*trace).is_some());
        callers.filter(|caller| *caller != id && !sample.is_empty()).find(ran_in_all)
    }

    /// What called a method that no application code did.
    fn outside_caller(&self, id: MethodId) -> Option<Through> {
        let method = self.method(id);
        match method.callback {
            _ if method.handler.is_some() => Some(Through::Framework),
            Some(Callback::Framework) => Some(Through::Framework),
            Some(Callback::Library) => Some(Through::LibraryCallback),
            None if self.graph.may_override_library(id) && !self.has_run_caller(id) => Some(Through::LibraryCallback),
            _ => None,
        }
    }

    fn has_run_caller(&self, id: MethodId) -> bool {
        self.caller_in(id, &self.sample(self.method(id))).is_some()
    }

    /// Whether the caller belongs to a supertype that leaves this step to its subclasses.
    fn is_template(&self, caller: MethodId, step: MethodId) -> bool {
        let declaration = &self.method(step).declaration;
        let declares_step =
            |class: &usize| self.classes[*class].virtual_methods().any(|(_, declared)| declared.matches(declaration));
        declaration.is_virtual()
            && self.method(caller).name() != declaration.name
            && !self.method(caller).declaration.is(access::STATIC)
            && self.graph.lineage(step.class)[1..].contains(&caller.class)
            && self.graph.lineage(caller.class).iter().any(declares_step)
    }

    /// Whether the caller does nothing but pass the call on, or wraps the same method of an object of a common type.
    fn is_delegate(&self, caller: MethodId, callee: MethodId) -> bool {
        let outer = self.method(caller);
        let inner = self.method(callee);
        // What a delegate calls to fetch its target is not what it passes the call on to.
        let passes_on = outer.shape() == Shape::Delegate && self.graph.ends_in(caller, inner.declaration.signatures());
        let is_common_type = |class: &usize| self.graph.lineage(callee.class).contains(class);
        let is_wrapper = caller.class != callee.class
            && self.graph.lineage(caller.class).iter().any(is_common_type)
            && outer.declaration.is_virtual()
            && inner.declaration.is_virtual()
            && outer.declaration.matches(&inner.declaration);
        !outer.is_lambda() && (passes_on || is_wrapper)
    }

    /// A class is no facade of its own methods, inherited ones included.
    fn is_other_type(&self, one: usize, other: usize) -> bool {
        !self.graph.lineage(one).contains(&other) && !self.graph.lineage(other).contains(&one)
    }
}
