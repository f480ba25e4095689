//! The JUnit Platform: JUnit 5 and 6, Spock, and whatever else has an engine.

use firsthand_classfile::ClassName;
use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};
use jni::{jni_sig, jni_str};

use super::listener::{Context, Listener, unnamed};
use crate::vm::{Env, JObject};

/// An engine's descriptors could form a cycle.
const MAX_ANCESTORS: usize = 32;

pub fn started(env: &mut Env, listener: Listener<'_>, adapter: &JObject, descriptor: &JObject) {
    let notifier = env.identity_hash(adapter);
    if is_nested_launcher(listener, notifier) {
        return;
    }
    let scope = describe(env, descriptor);
    // JUnit 4.12 constructs the instance before Vintage announces the class.
    if scope.kind != ScopeKind::Test && scope.selector.starts_with("[engine:junit-vintage]") {
        listener.recorder().open(env, listener.caller, scope, notifier);
    } else {
        listener.recorder().open_prepared(env, listener.caller, scope, notifier);
    }
}

pub fn skipped(env: &mut Env, listener: Listener<'_>, adapter: &JObject, descriptor: &JObject) {
    if is_nested_launcher(listener, env.identity_hash(adapter)) {
        return;
    }
    let mut scopes = vec![describe(env, descriptor)];
    if let Some(descendants) = env.call_object(descriptor, jni_str!("getDescendants"), jni_sig!("()Ljava/util/Set;")) {
        env.for_each_in_collection(&descendants, |env, descendant| scopes.push(describe(env, descendant)));
    }
    let mut recorder = listener.recorder();
    recorder.close_preparation(env, listener.caller);
    for scope in scopes {
        if scope.kind == ScopeKind::Test {
            recorder.record_unstarted(listener.caller, Scope { outcome: Outcome::Skipped, ..scope });
        }
    }
}

pub fn finished(env: &mut Env, listener: Listener<'_>, adapter: &JObject, descriptor: &JObject, result: &JObject) {
    let outcome = outcome(env, result);
    let notifier = env.identity_hash(adapter);
    // Not every engine passes the same descriptor as at the start.
    let selector = unique_id(env, descriptor);
    let mut recorder = listener.recorder();
    recorder.close_preparation(env, listener.caller);
    let scopes = recorder.scopes();
    let likeliest = scopes.top(listener.caller);
    let found = likeliest
        .into_iter()
        .chain(scopes.all())
        .find(|open| open.notifier == notifier && open.scope.selector == selector);
    if let Some(id) = found.map(|open| open.scope.id) {
        recorder.update(id, |scope| scope.outcome = outcome);
        recorder.close(env, id);
    }
}

/// A test may have children, as a Spock feature has iterations, but a launcher that it starts itself is its own business.
fn is_nested_launcher(listener: Listener<'_>, notifier: i32) -> bool {
    matches!(listener.context(), Context::Test(other) if other != notifier)
}

fn outcome(env: &mut Env, result: &JObject) -> Outcome {
    let returns_status = jni_sig!("()Lorg/junit/platform/engine/TestExecutionResult$Status;");
    let status = env.call_object(result, jni_str!("getStatus"), returns_status);
    match status.and_then(|status| env.call_string(&status, jni_str!("name"))).as_deref() {
        Some("FAILED") => Outcome::Failed,
        Some("ABORTED") => Outcome::Aborted,
        _ => Outcome::Passed,
    }
}

fn describe(env: &mut Env, descriptor: &JObject) -> Scope {
    let is_test = env.call_boolean(descriptor, jni_str!("isTest")) == Some(true);
    let kind = if is_test { ScopeKind::Test } else { ScopeKind::Fixture };
    let Source { class, method } = nearest_source(env, descriptor, 0).unwrap_or_default();
    Scope {
        class,
        method,
        name: env.call_string(descriptor, jni_str!("getDisplayName")).unwrap_or_default(),
        selector: unique_id(env, descriptor),
        ..unnamed(Framework::JUnitPlatform, kind)
    }
}

fn unique_id(env: &mut Env, descriptor: &JObject) -> String {
    let id = env.call_object(descriptor, jni_str!("getUniqueId"), jni_sig!("()Lorg/junit/platform/engine/UniqueId;"));
    id.and_then(|id| env.call_string(&id, jni_str!("toString"))).unwrap_or_default()
}

#[derive(Default)]
struct Source {
    class: ClassName,
    /// Empty for a whole class.
    method: String,
}

/// The source of a descriptor, or of the nearest ancestor that names a class.
fn nearest_source(env: &mut Env, descriptor: &JObject, depth: usize) -> Option<Source> {
    if let Some(source) = own_source(env, descriptor) {
        return Some(source);
    }
    if depth >= MAX_ANCESTORS {
        return None;
    }
    env.with_local_frame(16, |env| {
        let parent = env.call_optional(descriptor, jni_str!("getParent"))?;
        nearest_source(env, &parent, depth + 1)
    })?
}

fn own_source(env: &mut Env, descriptor: &JObject) -> Option<Source> {
    let source = env.call_optional(descriptor, jni_str!("getSource"))?;
    let method = match env.class_name_of(&source)?.rsplit('/').next()? {
        "MethodSource" => env.call_string(&source, jni_str!("getMethodName"))?,
        "ClassSource" => String::new(),
        _ => return None,
    };
    Some(Source { class: env.call_string(&source, jni_str!("getClassName"))?.into(), method })
}
