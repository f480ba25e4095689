//! Splits the cause *other*: through what kind of code tests reach a method.
//!
//! A recording has no stacks. The caller is the method with a call of it that ran, in the most of the same tests.

use std::cmp::Reverse;
use std::collections::VecDeque;

use firsthand_classfile::access;
use rustc_hash::FxHashSet;

use crate::call_graph::CallGraph;
use crate::{Callback, Cause, CauseKind, Class, Method, MethodId, Shape, Through, Traces, Visit};

/// How many of a method's traces are compared with those of its callers.
const SAMPLED_TRACES: usize = 16;

pub(crate) struct Reached<'a> {
    pub classes: &'a [Class],
    pub graph: &'a CallGraph,
    pub traces: &'a Traces<'a>,
}

impl Reached<'_> {
    /// For a method that neither overloading nor inheritance explains.
    pub fn cause_of(&self, id: MethodId) -> Cause {
        let cause = |through, caller| Cause { kind: CauseKind::Other, instead: Vec::new(), through, caller };
        let method = self.method(id);
        let sample = self.sample(method);
        let Some(caller) = self.likeliest_caller(id, &sample) else {
            return cause(self.outside_caller(id), None);
        };
        if self.is_template(caller, id) {
            return cause(Some(Through::TemplateMethod), Some(caller));
        }
        if self.is_delegate(caller, id) {
            return cause(Some(Through::Delegate), Some(caller));
        }
        match sample.iter().find_map(|trace| self.called_by_test(caller, *trace)) {
            Some(start) if self.is_other_type(start.class, id.class) => cause(Some(Through::Facade), Some(start)),
            start => cause(None, start.or(Some(caller))),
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

    /// Of callers that ran in equally many of the traces, the one that runs the least without the method.
    fn likeliest_caller(&self, id: MethodId, sample: &[usize]) -> Option<MethodId> {
        let rated = self.counted_callers(id).into_iter().filter_map(|caller| {
            let method = self.method(caller);
            let shared = sample.iter().filter(|trace| method.visit_by(**trace).is_some()).count();
            (shared > 0).then_some((Reverse(shared), method.visits.len(), caller))
        });
        rated.min().map(|(_, _, caller)| caller)
    }

    /// Bridges and their like are looked through.
    fn counted_callers(&self, id: MethodId) -> Vec<MethodId> {
        let mut callers = Vec::new();
        let mut pending = Vec::from_iter(self.graph.node_of(id));
        let mut looked_through = FxHashSet::default();
        while let Some(node) = pending.pop() {
            for &caller in self.graph.callers(node) {
                match self.graph.method_of(caller) {
                    Some(method) if method != id => callers.push(method),
                    None if looked_through.insert(caller) => pending.push(caller),
                    _ => {}
                }
            }
        }
        callers
    }

    /// For a method that no application code called.
    fn outside_caller(&self, id: MethodId) -> Option<Through> {
        let method = self.method(id);
        match method.callback {
            _ if method.handler.is_some() => Some(Through::Framework),
            Some(Callback::Framework) => Some(Through::Framework),
            Some(Callback::Library) => Some(Through::LibraryCallback),
            _ if self.graph.may_override_library(id) => Some(Through::LibraryCallback),
            _ => None,
        }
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

    /// Whether the caller does nothing but pass the call on, or wraps the same method of another object.
    fn is_delegate(&self, caller: MethodId, callee: MethodId) -> bool {
        let outer = self.method(caller);
        let inner = self.method(callee);
        // What a delegate calls to fetch its target is not what it passes the call on to.
        let passes_on = outer.shape() == Shape::Delegate && self.graph.ends_in(caller, inner.declaration.signatures());
        let is_wrapper = caller.class != callee.class
            && outer.declaration.is_virtual()
            && inner.declaration.is_virtual()
            && outer.declaration.matches(&inner.declaration);
        !outer.is_lambda() && (passes_on || is_wrapper)
    }

    /// The nearest method that the trace's test called, from `caller` on outwards.
    fn called_by_test(&self, caller: MethodId, trace: usize) -> Option<MethodId> {
        let first = self.graph.node_of(caller)?;
        let mut found = FxHashSet::from_iter([first]);
        let mut pending = VecDeque::from([first]);
        while let Some(node) = pending.pop_front() {
            if let Some(id) = self.graph.method_of(node) {
                match self.method(id).visit_by(trace).map(Visit::is_direct) {
                    Some(true) => return Some(id),
                    Some(false) => {}
                    None => continue,
                }
            }
            pending.extend(self.graph.callers(node).iter().filter(|caller| found.insert(**caller)));
        }
        None
    }

    /// A class is no facade of its own methods, inherited ones included.
    fn is_other_type(&self, one: usize, other: usize) -> bool {
        !self.graph.lineage(one).contains(&other) && !self.graph.lineage(other).contains(&one)
    }
}
