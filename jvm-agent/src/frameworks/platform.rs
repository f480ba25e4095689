//! The JUnit Platform: JUnit 5 and 6, Spock, and whatever else has an engine.

use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};

use super::{Context, Listener, blank};
use crate::lock;

use crate::vm::{Env, Object};

pub fn started(listener: &Listener<'_>, adapter: Object<'_>, descriptor: Object<'_>) {
    let env = listener.env;
    let notifier = env.identity_hash(adapter);
    if is_heard(listener, notifier) {
        let scope = describe(env, descriptor);
        // JUnit 4.12 constructs the instance before Vintage announces the class.
        let takes_prelude = scope.kind == ScopeKind::Test || !scope.selector.starts_with("[engine:junit-vintage]");
        lock(listener.recorder).open(env, listener.caller, Some(scope), notifier, takes_prelude);
    }
}

pub fn skipped(listener: &Listener<'_>, adapter: Object<'_>, descriptor: Object<'_>) {
    let env = listener.env;
    if is_heard(listener, env.identity_hash(adapter)) {
        let mut scopes = vec![describe(env, descriptor)];
        if let Some(descendants) = env.get(descriptor, c"getDescendants", c"()Ljava/util/Set;") {
            env.for_each(descendants, c"toArray", c"()[Ljava/lang/Object;", |env, each| {
                scopes.push(describe(env, each))
            });
        }
        let mut recorder = lock(listener.recorder);
        recorder.end_prelude(env, listener.caller);
        scopes
            .into_iter()
            .filter(|scope| scope.kind == ScopeKind::Test)
            .for_each(|test| recorder.unstarted(listener.caller, Scope { outcome: Outcome::Skipped, ..test }));
    }
}

pub fn finished(listener: &Listener<'_>, adapter: Object<'_>, descriptor: Object<'_>, result: Object<'_>) {
    let env = listener.env;
    let status = env.get(result, c"getStatus", c"()Lorg/junit/platform/engine/TestExecutionResult$Status;");
    let outcome = match status.and_then(|status| env.get_text(status, c"name")).as_deref() {
        Some("FAILED") => Outcome::Failed,
        Some("ABORTED") => Outcome::Aborted,
        _ => Outcome::Passed,
    };
    // Not every engine passes the same descriptor as at the start.
    let (notifier, selector) = (env.identity_hash(adapter), unique_id(env, descriptor));
    let mut recorder = lock(listener.recorder);
    recorder.end_prelude(env, listener.caller);
    let scopes = recorder.scopes();
    let found = scopes
        .top(listener.caller)
        .into_iter()
        .chain(scopes.all())
        .find(|open| open.notifier == notifier && open.scope.selector == selector);
    if let Some(id) = found.map(|open| open.scope.id) {
        recorder.describe(id, |scope| scope.outcome = outcome);
        recorder.close(env, id);
    }
}

/// A test may have children, as a Spock feature has iterations, but a launcher that it starts itself is its own business.
fn is_heard(listener: &Listener<'_>, notifier: i32) -> bool {
    !matches!(listener.context(), Context::Test(other) if other != notifier)
}

fn describe(env: &Env, descriptor: Object<'_>) -> Scope {
    let kind = if env.get_bool(descriptor, c"isTest") == Some(true) { ScopeKind::Test } else { ScopeKind::Fixture };

    let (class, method) = source_of(env, descriptor, 0).unwrap_or_default();
    Scope {
        class,
        method,
        name: env.get_text(descriptor, c"getDisplayName").unwrap_or_default(),
        selector: unique_id(env, descriptor),
        ..blank(Framework::JUnitPlatform, kind)
    }
}

fn unique_id(env: &Env, descriptor: Object<'_>) -> String {
    let id = env.get(descriptor, c"getUniqueId", c"()Lorg/junit/platform/engine/UniqueId;");
    id.and_then(|id| env.get_text(id, c"toString")).unwrap_or_default()
}

/// The class and method of a descriptor, or of the nearest ancestor that names them.
fn source_of(env: &Env, descriptor: Object<'_>, depth: usize) -> Option<(String, String)> {
    let own = env.get_optional(descriptor, c"getSource").and_then(|source| {
        let method = || env.get_text(source, c"getMethodName");
        match env.class_name(env.class_of(source)?)?.rsplit('/').next()? {
            "MethodSource" => Some((env.get_text(source, c"getClassName")?, method()?)),
            "ClassSource" => Some((env.get_text(source, c"getClassName")?, String::new())),
            _ => None,
        }
    });
    own.or_else(|| {
        env.scoped(16, |env| {
            source_of(env, env.get_optional(descriptor, c"getParent").filter(|_| depth < 32)?, depth + 1)
        })
    })
}
