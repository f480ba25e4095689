//! Which classes a JUnit 3 suite comes from.
//!
//! A suite can have any name, and its tests can be a library's, as those of guava-testlib are. Only the `suite` methods
//! that are on the stack while it is constructed tell how to build it again.

use std::sync::{LazyLock, Mutex};

use firsthand_classfile::access;
use firsthand_rundata::{Framework, Scope};
use jni::jni_str;
use rustc_hash::FxHashMap;

use super::listener::{Context, Listener, container};
use crate::locks::lock;
use crate::recording::NO_NOTIFIER;
use crate::vm::{Env, JObject, MethodId};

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
pub fn made(env: &mut Env, suite: &JObject) {
    let mut origins = lock(&ORIGINS);
    let mut classes = Vec::new();
    for method in env.stack(None, MAX_FRAMES) {
        let class = origins.suite_methods.entry(method).or_insert_with(|| class_if_suite_method(env, method));
        if let Some(class) = class {
            classes.push(class.clone());
        }
    }
    let origin = classes.join(" ");
    if origins.all.last() != Some(&origin) {
        origins.all.push(origin);
    }
    env.set_tag(suite, FIRST_TAG + (origins.all.len() - 1) as i64);
}

pub fn starts(env: &mut Env, listener: Listener<'_>, suite: &JObject) {
    if listener.context() != Context::Outermost {
        return;
    }
    let position = env.tag(suite).checked_sub(FIRST_TAG).and_then(|position| usize::try_from(position).ok());
    let origin = position.and_then(|position| lock(&ORIGINS).all.get(position).cloned());
    let name = env.call_string(suite, jni_str!("getName")).unwrap_or_default();
    let scope = Scope { selector: origin.unwrap_or_default(), ..container(Framework::JUnit3, name) };
    listener.recorder().open(env, listener.caller, scope, NO_NOTIFIER);
}

fn class_if_suite_method(env: &mut Env, method: MethodId) -> Option<String> {
    env.with_local_frame(8, |env| {
        let method = env.method_info(method)?;
        if method.name != "suite" || !method.descriptor.starts_with("()") || method.access & access::STATIC == 0 {
            return None;
        }
        Some(env.class_name(&method.class)?.replace('/', "."))
    })?
}
