//! Which classes a JUnit 3 suite comes from.
//!
//! A suite can have any name, and its tests can be a library's, as those of guava-testlib are. Only the `suite` methods
//! that are on the stack while it is constructed tell how to build it again.

use std::sync::{LazyLock, Mutex};

use firsthand_classfile::access;
use firsthand_rundata::{Framework, Scope};
use rustc_hash::FxHashMap;

use super::{Context, Listener, container};
use crate::lock;
use crate::recording::NO_NOTIFIER;
use crate::vm::{Env, MethodId, Object};

/// A suite's tag is this plus a position in [`Origins::all`]. The agent's other tags are far from it.
const FIRST_TAG: i64 = i64::MIN + 1;
const MAX_FRAMES: usize = 256;

static ORIGINS: LazyLock<Mutex<Origins>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Origins {
    /// Each has the names of classes, innermost first and with spaces between.
    all: Vec<String>,
    /// For each method seen so far, its class if it is a `suite` method.
    suite_methods: FxHashMap<MethodId, Option<String>>,
}

/// `suite` is a `TestSuite` or a `TestDecorator`.
pub fn made(env: &Env, suite: Object<'_>) {
    let mut origins = lock(&ORIGINS);
    let mut classes = Vec::new();
    for method in env.stack(None, MAX_FRAMES) {
        let class = origins.suite_methods.entry(method).or_insert_with(|| class_if_suite_method(env, method));
        classes.extend(class.clone());
    }
    let origin = classes.join(" ");
    if origins.all.last() != Some(&origin) {
        origins.all.push(origin);
    }
    env.set_tag(suite, FIRST_TAG + (origins.all.len() - 1) as i64);
}

pub fn starts(listener: &Listener<'_>, suite: Object<'_>) {
    if listener.context() != Context::Free {
        return;
    }
    let env = listener.env;
    let position = env.tag(suite).checked_sub(FIRST_TAG).and_then(|position| usize::try_from(position).ok());
    let origin = position.and_then(|position| lock(&ORIGINS).all.get(position).cloned());
    let name = env.get_text(suite, c"getName").unwrap_or_default();
    let scope = Scope { selector: origin.unwrap_or_default(), ..container(Framework::JUnit3, name) };
    lock(listener.recorder).open(env, listener.caller, Some(scope), NO_NOTIFIER, false);
}

fn class_if_suite_method(env: &Env, method: MethodId) -> Option<String> {
    env.scoped(8, |env| {
        let (class, name, descriptor, flags) = env.method_info(method)?;
        let is_suite_method = name == "suite" && descriptor.starts_with("()") && flags & access::STATIC != 0;
        is_suite_method.then(|| env.class_name(class))?.map(|name| name.replace('/', "."))
    })
}
