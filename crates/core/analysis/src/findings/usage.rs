//! Finds the methods that nothing calls, or only tests, and those that only such methods call.

use firsthand_classfile::access;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{Analysis, Class, Method, MethodId, Reach};

/// How many calls deep dead code is followed.
const MAX_DEPTH: usize = 4;

pub(super) struct Usage<'a> {
    analysis: &'a Analysis<'a>,
    /// Groovy finds its callees at run time, so its class files do not show them.
    has_groovy: bool,
    /// What is public in a project with handlers is not there for outside callers.
    is_application: bool,
    dead: FxHashSet<MethodId>,
    only_for_tests: FxHashSet<MethodId>,
}

impl<'a> Usage<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let classes = &analysis.classes;
        let is_groovy =
            |class: &Class| class.outline.source_file.as_ref().is_some_and(|file| file.ends_with(".groovy"));
        let mut usage = Self {
            analysis,
            has_groovy: classes.iter().any(is_groovy),
            is_application: MethodId::all(classes).any(|id| analysis[id].handler.is_some()),
            dead: FxHashSet::default(),
            only_for_tests: FxHashSet::default(),
        };
        usage.dead = usage.unreached(|id| usage.is_missed_for_want_of_a_caller(id) && !usage.is_offered(id));
        // A constructor that a test has called is not one that only a mapper finds.
        let is_made_by_test = |method: &Method| method.name() == "<init>" && method.called_directly();
        let is_named_by_callers = |method: &Method| !is_found_by_name(method) || is_made_by_test(method);
        usage.only_for_tests = usage
            .unreached(|id| !usage.is_offered(id) && usage.needs_a_caller(id) && is_named_by_callers(&analysis[id]));
        usage
    }

    /// The suspects that have no caller, or only such suspects.
    fn unreached(&self, is_suspect: impl Fn(MethodId) -> bool) -> FxHashSet<MethodId> {
        let graph = &self.analysis.call_graph;
        let mut suspects: Vec<_> = MethodId::all(&self.analysis.classes).filter(|id| is_suspect(*id)).collect();
        let mut unreached = FxHashSet::default();
        for _ in 0..MAX_DEPTH {
            let has_live_caller = |id: &MethodId| graph.any_caller(*id, |caller| !unreached.contains(&caller));
            let (live, dead): (Vec<_>, Vec<_>) = suspects.into_par_iter().partition(has_live_caller);
            if dead.is_empty() {
                break;
            }
            unreached.extend(dead);
            suspects = live;
        }
        unreached
    }

    /// Whether it is a library's API.
    pub fn is_offered(&self, id: MethodId) -> bool {
        let method = &self.analysis[id];
        !self.is_application && !method.is_package_local() && !is_internal(&self.analysis.classes[id.class], method)
    }

    pub fn is_uncalled(&self, id: MethodId) -> bool {
        !self.analysis[id].has_callers && self.is_missed_for_want_of_a_caller(id)
    }

    /// Whether no request, message, framework or API of a library leads to it.
    pub fn is_only_for_tests(&self, id: MethodId) -> bool {
        self.only_for_tests.contains(&id)
    }

    /// Whether it is no library's API, and no code that is in use calls it.
    pub fn is_dead(&self, id: MethodId) -> bool {
        self.dead.contains(&id)
    }

    fn is_missed_for_want_of_a_caller(&self, id: MethodId) -> bool {
        let method = &self.analysis[id];
        method.reach() == Reach::Missed && self.needs_a_caller(id) && !is_found_by_name(method)
    }

    /// Whether it could run only by a call that class files show, or else by its name.
    fn needs_a_caller(&self, id: MethodId) -> bool {
        let method = &self.analysis[id];
        let is_called_from_outside = method.handler.is_some()
            || method.callback.is_some()
            || method.body.is_inline
            || method.body.is_annotated
            || self.analysis.call_graph.may_override_library(id);
        let is_compilers = method.declaration.is(access::SYNTHETIC) && !method.is_lambda();
        !(self.has_groovy || is_called_from_outside || is_compilers)
    }
}

/// The JVM, serialization, templates and mappers of properties go by these names.
fn is_found_by_name(method: &Method) -> bool {
    let name = method.name();
    let is_getter = (name.starts_with("get") || name.starts_with("is")) && method.descriptor().starts_with("()");
    let by_jvm = ["main", "premain", "<clinit>", "<init>", "readObject", "writeObject", "readResolve", "writeReplace"];
    by_jvm.contains(&name) || (method.declaration.is_virtual() && (is_getter || name.starts_with("set")))
}

/// Whether it is public only in bytecode.
pub(super) fn is_internal(class: &Class, method: &Method) -> bool {
    class.outline.hidden.is_some() || method.kotlin_internal
}
