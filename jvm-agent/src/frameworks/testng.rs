//! TestNG. Its listeners hear of a test only between `@BeforeMethod` and `@AfterMethod`, so the invoker is hooked instead.

use std::ffi::CStr;

use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};

use super::{Context, Listener, blank};
use crate::lock;
use crate::vm::{Env, Object};

const RETURNS_METHOD: &CStr = c"()Lorg/testng/ITestNGMethod;";

/// The tag on a result whose test is recorded.
const RECORDED: i64 = i64::MIN;

/// The class of an `ITestNGMethod`, or the name of an `ITestClass`.
pub fn class_name(env: &Env, method_or_class: Object<'_>) -> Option<String> {
    env.get_text(
        env.get(method_or_class, c"getTestClass", c"()Lorg/testng/ITestClass;").unwrap_or(method_or_class),
        c"getName",
    )
}

/// `subject` is the method, or since TestNG 7 the arguments that hold it.
pub fn starts(listener: &Listener<'_>, invoker: Object<'_>, subject: Object<'_>) {
    let env = listener.env;
    if listener.context() == Context::Platform {
        return listener.prelude();
    }
    listener.test_starts(env.identity_hash(invoker), || {
        describe(env, env.get(subject, c"getTestMethod", RETURNS_METHOD).unwrap_or(subject))
    });
}

pub fn ends(listener: &Listener<'_>, invoker: Object<'_>, result: Object<'_>) {
    let env = listener.env;
    let Some(id) = listener.running(env.identity_hash(invoker)) else { return };
    env.set_tag(result, RECORDED);
    let outcome = outcome(env, result, Outcome::Aborted);
    let (name, row) = (env.get_text(result, c"getName"), env.get_int(result, c"getParameterIndex"));
    let is_retried = outcome == Outcome::Aborted && will_retry(env, result);
    let mut recorder = lock(listener.recorder);
    if is_retried {
        recorder.note_retried(id);
    }
    recorder.describe(id, |test| {
        test.outcome = outcome;
        test.selector = row.map(|row| row.to_string()).unwrap_or_default();
        name.into_iter().for_each(|name| test.name = name);
    });
    recorder.close(env, id);
}

/// TestNG calls an attempt that it will repeat skipped. Before version 7, only the method's analyzer tells of that.
fn will_retry(env: &Env, skipped_result: Object<'_>) -> bool {
    env.get_bool(skipped_result, c"wasRetried").unwrap_or_else(|| {
        let method = env.get(skipped_result, c"getMethod", RETURNS_METHOD);
        method.and_then(|method| env.get(method, c"getRetryAnalyzer", c"()Lorg/testng/IRetryAnalyzer;")).is_some()
    })
}

/// Records the results of a method that no invocation produced: its dependencies or its data provider failed.
pub fn results(listener: &Listener<'_>, results: Object<'_>) {
    if listener.context() == Context::Free {
        listener.env.for_each(results, c"toArray", c"()[Ljava/lang/Object;", |env, result| {
            if let Some(method) = env.get(result, c"getMethod", RETURNS_METHOD).filter(|_| env.tag(result) != RECORDED)
            {
                env.set_tag(result, RECORDED);
                let test = Scope { outcome: outcome(env, result, Outcome::Skipped), ..describe(env, method) };
                lock(listener.recorder).unstarted(listener.caller, test);
            }
        });
    }
}

/// Notes set-up that also serves the tests of other classes, since those cannot be run again without it.
pub fn configures(listener: &Listener<'_>, instance: Object<'_>, method: Object<'_>) {
    const AROUND_SUITE: [&CStr; 4] = [
        c"isBeforeSuiteConfiguration",
        c"isAfterSuiteConfiguration",
        c"isBeforeTestConfiguration",
        c"isAfterTestConfiguration",
    ];
    const AROUND_GROUP: [&CStr; 2] = [c"isBeforeGroupsConfiguration", c"isAfterGroupsConfiguration"];

    let env = listener.env;
    let is_one_of = |kinds: &[&CStr]| kinds.iter().any(|kind| env.get_bool(method, kind) == Some(true));
    // TestNG sets a group up within its first test. A suite within a test is that test's own business.
    let is_in_test = matches!(listener.context(), Context::Test(_));
    if is_one_of(&AROUND_GROUP) || (!is_in_test && is_one_of(&AROUND_SUITE)) {
        let class = env.class_of(instance).and_then(|class| env.class_name(class)).unwrap_or_default();
        let set_up = Scope { kind: ScopeKind::Fixture, class: class.replace('/', "."), ..describe(env, method) };
        lock(listener.recorder).unstarted(listener.caller, set_up);
    }
}

fn outcome(env: &Env, result: Object<'_>, if_skipped: Outcome) -> Outcome {
    match env.get_int(result, c"getStatus") {
        Some(2) => Outcome::Failed,
        Some(3) => if_skipped,
        _ => Outcome::Passed,
    }
}

fn describe(env: &Env, method: Object<'_>) -> Scope {
    let name = env.get_text(method, c"getMethodName").unwrap_or_default();
    Scope {
        class: class_name(env, method).unwrap_or_default(),
        method: name.clone(),
        name,
        ..blank(Framework::TestNg, ScopeKind::Test)
    }
}
