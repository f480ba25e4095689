//! JUnit 3 and 4.

use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};

use super::{Context, Listener, blank};
use crate::lock;
use crate::vm::{Env, Object};

pub fn constructing(listener: &Listener<'_>, instance: Option<Object<'_>>) {
    if !matches!(listener.context(), Context::Test(_)) {
        lock(listener.recorder).constructing(listener.env, listener.caller, instance);
    }
}

pub fn started_3(listener: &Listener<'_>, result: Object<'_>, test: Object<'_>) {
    let env = listener.env;
    listener.test_starts(env.identity_hash(result), || {
        let class = env.class_of(test).and_then(|class| env.class_name(class)).unwrap_or_default().replace('/', ".");
        match env.get_text(test, c"getName") {
            Some(name) => test_named(Framework::JUnit3, &class, &name),
            // A JUnit 4 test that an adapter runs in a JUnit 3 suite.
            None => from_display_name(Framework::JUnit3, &env.get_text(test, c"toString").unwrap_or(class)),
        }
    });
    lock(listener.recorder).claim_construction(env, listener.caller, test);
}

pub fn started_4(listener: &Listener<'_>, notifier: Object<'_>, description: Object<'_>) {
    listener.test_starts(listener.env.identity_hash(notifier), || describe(listener.env, description));
}

pub fn ignored_4(listener: &Listener<'_>, description: Object<'_>) {
    if listener.context() == Context::Free {
        let test = describe(listener.env, description);
        lock(listener.recorder).unstarted(listener.caller, Scope { outcome: Outcome::Skipped, ..test });
    }
}

/// A failure outside a test is one of its container's set-up or tear-down.
pub fn outcome(listener: &Listener<'_>, notifier: Object<'_>, outcome: Outcome) {
    let (test, context) = (listener.running(listener.env.identity_hash(notifier)), listener.context());
    let mut recorder = lock(listener.recorder);
    if let Some(id) = test.or_else(|| recorder.scopes().employer(listener.caller).filter(|_| context == Context::Free))
    {
        recorder.describe(id, |scope| {
            scope.outcome = if scope.outcome == Outcome::Failed { scope.outcome } else { outcome }
        });
    }
}

pub fn finished(listener: &Listener<'_>, notifier: Object<'_>) {
    let notifier = listener.env.identity_hash(notifier);
    let on_this_thread = listener.running(notifier);
    let mut recorder = lock(listener.recorder);
    // Some runners report the end from another thread.
    let test = on_this_thread.or_else(|| {
        let mut tests =
            recorder.scopes().all().filter(|open| open.scope.kind == ScopeKind::Test && open.notifier == notifier);
        tests.next().filter(|_| tests.next().is_none()).map(|open| open.scope.id)
    });
    test.into_iter().for_each(|id| recorder.close(listener.env, id));
}

fn describe(env: &Env, description: Object<'_>) -> Scope {
    from_display_name(Framework::JUnit4, &env.get_text(description, c"getDisplayName").unwrap_or_default())
}

/// JUnit shows a test as `name(class)`.
fn from_display_name(framework: Framework, shown: &str) -> Scope {
    let (name, class) = shown.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or((shown, ""));
    test_named(framework, class, name)
}

fn test_named(framework: Framework, class: &str, name: &str) -> Scope {
    // Parameterized runners append `[0]` or `(1, 2)` to the method's name.
    let method = name.split(['[', '(']).next().unwrap_or(name).trim_end();
    Scope {
        class: class.to_owned(),
        method: method.to_owned(),
        name: name.to_owned(),
        ..blank(framework, ScopeKind::Test)
    }
}
