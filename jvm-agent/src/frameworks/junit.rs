//! JUnit 3 and 4.

use firsthand_rundata::{Framework, Outcome, Scope, ScopeId, ScopeKind};
use jni::jni_str;

use super::listener::{Context, Listener, unnamed};
use crate::recording::Recorder;
use crate::vm::{Env, JObject};

pub fn constructing(env: &mut Env, listener: Listener<'_>, instance: Option<&JObject>) {
    if !listener.is_in_test() {
        listener.recorder().constructing(env, listener.caller, instance);
    }
}

pub fn junit3_started(env: &mut Env, listener: Listener<'_>, result: &JObject, test: &JObject) {
    let notifier = env.identity_hash(result);
    listener.test_starts(env, notifier, |env| describe_junit3(env, test));
    listener.recorder().claim_construction(env, listener.caller, test);
}

pub fn junit4_started(env: &mut Env, listener: Listener<'_>, notifier: &JObject, description: &JObject) {
    let notifier = env.identity_hash(notifier);
    listener.test_starts(env, notifier, |env| describe_junit4(env, description));
}

pub fn junit4_ignored(env: &mut Env, listener: Listener<'_>, description: &JObject) {
    if listener.context() == Context::Outermost {
        let test = describe_junit4(env, description);
        listener.recorder().record_unstarted(listener.caller, Scope { outcome: Outcome::Skipped, ..test });
    }
}

/// A failure outside a test is one of its container's set-up or tear-down.
pub fn set_outcome(env: &Env, listener: Listener<'_>, notifier: &JObject, outcome: Outcome) {
    let mut id = listener.running_test(env.identity_hash(notifier));
    if id.is_none() && listener.context() == Context::Outermost {
        id = listener.recorder().scopes().known_owner(listener.caller);
    }
    let Some(id) = id else { return };
    listener.recorder().update(id, |scope| {
        if scope.outcome != Outcome::Failed {
            scope.outcome = outcome;
        }
    });
}

pub fn finished(env: &mut Env, listener: Listener<'_>, notifier: &JObject) {
    let notifier = env.identity_hash(notifier);
    let on_this_thread = listener.running_test(notifier);
    let mut recorder = listener.recorder();
    // Some runners report the end from another thread.
    if let Some(test) = on_this_thread.or_else(|| only_open_test(&recorder, notifier)) {
        recorder.close(env, test);
    }
}

fn only_open_test(recorder: &Recorder, notifier: i32) -> Option<ScopeId> {
    let mut tests =
        recorder.scopes().all().filter(|open| open.scope.kind == ScopeKind::Test && open.notifier == notifier);
    let first = tests.next()?;
    tests.next().is_none().then_some(first.scope.id)
}

fn describe_junit3(env: &mut Env, test: &JObject) -> Scope {
    let class = env.class_name_of(test).unwrap_or_default().replace('/', ".");
    match env.call_string(test, jni_str!("getName")) {
        Some(name) => test_named(Framework::JUnit3, &class, &name),
        // A JUnit 4 test that an adapter runs in a JUnit 3 suite.
        None => from_display_name(Framework::JUnit3, &env.call_string(test, jni_str!("toString")).unwrap_or(class)),
    }
}

fn describe_junit4(env: &mut Env, description: &JObject) -> Scope {
    from_display_name(Framework::JUnit4, &env.call_string(description, jni_str!("getDisplayName")).unwrap_or_default())
}

/// JUnit shows a test as `name(class)`.
fn from_display_name(framework: Framework, shown: &str) -> Scope {
    match shown.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, class)) => test_named(framework, class, name),
        None => test_named(framework, "", shown),
    }
}

fn test_named(framework: Framework, class: &str, name: &str) -> Scope {
    // Parameterized runners append `[0]` or `(1, 2)` to the method's name.
    let method = name.split(['[', '(']).next().unwrap_or(name).trim_end();
    Scope {
        class: class.into(),
        method: method.to_owned(),
        name: name.to_owned(),
        ..unnamed(framework, ScopeKind::Test)
    }
}
