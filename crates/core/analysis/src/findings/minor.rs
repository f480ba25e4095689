//! The methods that a maintainer would hardly test, whatever they lack.

use firsthand_classfile::access;

use super::boilerplate::is_method_of_object;
use super::helpers::is_helper;
use crate::{Analysis, Class, Effects, Method, MethodId, Minor};

/// How many calls deep a helper may be below the method that decides for it.
const MAX_DEPTH: u32 = 2;
/// The simple names of the events that frameworks publish as they start.
const START_UP_EVENTS: [&str; 5] =
    ["ApplicationReadyEvent", "ApplicationStartedEvent", "ContextRefreshedEvent", "StartupEvent", "ServerStartupEvent"];

impl Analysis<'_> {
    pub fn minor(&self, id: MethodId) -> Option<Minor> {
        let class = &self.classes[id.class];
        let serves_main = || !class.has_run() && class.methods.iter().any(is_main);
        (class.outline.purpose)
            .or(class.outline.deprecated.then_some(Minor::Deprecated))
            .or_else(|| of_method(class, id.method, MAX_DEPTH))
            .or_else(|| serves_main().then_some(Minor::Main))
            .or_else(|| self.overrides_deprecated(id).then_some(Minor::Deprecated))
    }

    fn overrides_deprecated(&self, id: MethodId) -> bool {
        let own = &self[id].declaration;
        let supertypes = self.call_graph.lineage(id.class)[1..].iter();
        let mut inherited = supertypes.flat_map(|supertype| self.classes[*supertype].virtual_methods());
        own.is_virtual() && inherited.any(|(_, above)| above.deprecated && above.matches(own))
    }
}

/// A helper is as minor as all that use it.
fn of_method(class: &Class, at: usize, depth: u32) -> Option<Minor> {
    let method = &class.methods[at];
    let own = by_declaration(method);
    if own.is_some() || depth == 0 || !is_helper(method) {
        return own;
    }
    let users = (0..class.methods.len()).filter(|user| *user != at && class.methods[*user].body.uses.contains(&at));
    // Kotlin's default arguments only pass a call on.
    let users = users.filter(|user| !class.methods[*user].fills_in_defaults());
    let of_users: Option<Vec<_>> = users.map(|user| of_method(class, user, depth - 1)).collect();
    // A lambda that is made at start-up, as that of a constant, runs later.
    of_users?.first().copied().filter(|minor| !(method.is_lambda() && *minor == Minor::StartUp && method.reach().ran()))
}

fn by_declaration(method: &Method) -> Option<Minor> {
    let is_start_up_event =
        |route: &str| route.strip_prefix("event ").is_some_and(|event| START_UP_EVENTS.contains(&event));
    match (method.name(), method.descriptor()) {
        _ if method.body.purpose.is_some() => method.body.purpose,
        _ if method.declaration.deprecated => Some(Minor::Deprecated),
        _ if is_main(method) => Some(Minor::Main),
        _ if method.fills_in_defaults() => Some(Minor::Boilerplate),
        _ if method.body.effects.contains(Effects::TESTS) => Some(Minor::TestSupport),
        _ if method.route().is_some_and(is_start_up_event) => Some(Minor::StartUp),
        ("<clinit>" | "afterPropertiesSet", "()V") => Some(Minor::StartUp),
        _ if is_method_of_object(method) => Some(Minor::Boilerplate),
        _ => None,
    }
}

pub(super) fn is_main(method: &Method) -> bool {
    let takes_arguments = ["([Ljava/lang/String;)V", "()V"].contains(&method.descriptor());
    method.name() == "main" && takes_arguments && method.declaration.is(access::STATIC)
}
