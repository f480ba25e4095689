//! Finds the methods that nothing calls, and those that only such methods call.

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
    dead: FxHashSet<MethodId>,
}

impl<'a> Usage<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let classes = &analysis.classes;
        let is_groovy =
            |class: &Class| class.outline.source_file.as_ref().is_some_and(|file| file.ends_with(".groovy"));
        let mut usage = Self { analysis, has_groovy: classes.iter().any(is_groovy), dead: FxHashSet::default() };

        // What is public in a project with handlers is not there for outside callers.
        let is_application = MethodId::all(classes).any(|id| analysis[id].handler.is_some());
        let is_offered = |id: MethodId| {
            let method = &analysis[id];
            !is_application && !method.is_package_local() && !is_internal(&classes[id.class], method)
        };
        let mut suspects: Vec<_> =
            MethodId::all(classes).filter(|id| usage.needs_a_caller(*id) && !is_offered(*id)).collect();
        for _ in 0..MAX_DEPTH {
            let has_live_caller = |id: &MethodId| analysis.call_graph.any_caller(*id, |caller| !usage.is_dead(caller));
            let (live, dead): (Vec<_>, Vec<_>) = suspects.into_par_iter().partition(has_live_caller);
            if dead.is_empty() {
                break;
            }
            usage.dead.extend(dead);
            suspects = live;
        }
        usage
    }

    pub fn is_uncalled(&self, id: MethodId) -> bool {
        !self.analysis[id].has_callers && self.needs_a_caller(id)
    }

    /// Whether it is no library's API, and no code that is in use calls it.
    pub fn is_dead(&self, id: MethodId) -> bool {
        self.dead.contains(&id)
    }

    /// Whether it never ran, and could run only by a call that class files show.
    fn needs_a_caller(&self, id: MethodId) -> bool {
        let method = &self.analysis[id];
        let is_called_from_outside = method.handler.is_some()
            || method.callback.is_some()
            || method.body.is_inline
            || method.body.is_annotated
            || self.analysis.call_graph.may_override_library(id);
        let is_compilers = method.declaration.is(access::SYNTHETIC) && !method.is_lambda();
        method.reach() == Reach::Missed
            && !(self.has_groovy || is_called_from_outside || is_compilers || is_found_by_name(method))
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
