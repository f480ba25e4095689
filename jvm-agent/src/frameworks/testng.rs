//! TestNG. Its listeners hear of a test only between `@BeforeMethod` and `@AfterMethod`, so the invoker is hooked instead.

use firsthand_classfile::ClassName;
use firsthand_rundata::{Framework, Outcome, Scope, ScopeKind};
use jni::signature::MethodSignature;
use jni::strings::JNIStr;
use jni::{jni_sig, jni_str};

use super::listener::{Context, Listener, unnamed};
use crate::vm::{Env, JObject};

const RETURNS_METHOD: MethodSignature = jni_sig!("()Lorg/testng/ITestNGMethod;");

// The constants of `ITestResult`.
const FAILURE: i32 = 2;
const SKIP: i32 = 3;

/// The tag on a result whose test is recorded.
const RECORDED: i64 = i64::MIN;

/// `subject` is the method, or since TestNG 7 the arguments that hold it.
pub fn starts(env: &mut Env, listener: Listener<'_>, invoker: &JObject, subject: &JObject) {
    if listener.context() == Context::Platform {
        return listener.preparation_starts(env);
    }
    let notifier = env.identity_hash(invoker);
    listener.test_starts(env, notifier, |env| {
        match env.call_object(subject, jni_str!("getTestMethod"), RETURNS_METHOD) {
            Some(method) => describe(env, &method),
            None => describe(env, subject),
        }
    });
}

pub fn ends(env: &mut Env, listener: Listener<'_>, invoker: &JObject, result: &JObject) {
    let Some(id) = listener.running_test(env.identity_hash(invoker)) else { return };
    env.set_tag(result, RECORDED);
    let outcome = outcome(env, result, Outcome::Aborted);
    let name = env.call_string(result, jni_str!("getName"));
    let row = env.call_int(result, jni_str!("getParameterIndex"));
    let is_retried = outcome == Outcome::Aborted && will_retry(env, result);
    let mut recorder = listener.recorder();
    if is_retried {
        recorder.note_retried(id);
    }
    recorder.update(id, |test| {
        test.outcome = outcome;
        test.selector = row.map(|row| row.to_string()).unwrap_or_default();
        if let Some(name) = name {
            test.name = name;
        }
    });
    recorder.close(env, id);
}

/// Records the results of a method that no invocation produced: its dependencies or its data provider failed.
pub fn results(env: &mut Env, listener: Listener<'_>, results: &JObject) {
    if listener.context() != Context::Outermost {
        return;
    }
    env.for_each_in_collection(results, |env, result| {
        if env.tag(result) == RECORDED {
            return;
        }
        let Some(method) = env.call_object(result, jni_str!("getMethod"), RETURNS_METHOD) else { return };
        env.set_tag(result, RECORDED);
        let test = Scope { outcome: outcome(env, result, Outcome::Skipped), ..describe(env, &method) };
        listener.recorder().record_unstarted(listener.caller, test);
    });
}

/// Notes set-up that also serves the tests of other classes, since those cannot be run again without it.
pub fn configures(env: &mut Env, listener: Listener<'_>, instance: &JObject, method: &JObject) {
    const AROUND_SUITE: [&JNIStr; 4] = [
        jni_str!("isBeforeSuiteConfiguration"),
        jni_str!("isAfterSuiteConfiguration"),
        jni_str!("isBeforeTestConfiguration"),
        jni_str!("isAfterTestConfiguration"),
    ];
    const AROUND_GROUP: [&JNIStr; 2] =
        [jni_str!("isBeforeGroupsConfiguration"), jni_str!("isAfterGroupsConfiguration")];

    let mut is_one_of = |kinds: &[&JNIStr]| kinds.iter().any(|kind| env.call_boolean(method, kind) == Some(true));
    // TestNG sets a group up within its first test. A suite within a test is that test's own business.
    if is_one_of(&AROUND_GROUP) || (!listener.is_in_test() && is_one_of(&AROUND_SUITE)) {
        let class = env.class_name_of(instance).unwrap_or_default();
        let set_up =
            Scope { kind: ScopeKind::Fixture, class: ClassName::from_internal(&class), ..describe(env, method) };
        listener.recorder().record_unstarted(listener.caller, set_up);
    }
}

/// The class of an `ITestNGMethod`, or the name of an `ITestClass`.
pub fn class_name(env: &mut Env, method_or_class: &JObject) -> Option<String> {
    match env.call_object(method_or_class, jni_str!("getTestClass"), jni_sig!("()Lorg/testng/ITestClass;")) {
        Some(class) => env.call_string(&class, jni_str!("getName")),
        None => env.call_string(method_or_class, jni_str!("getName")),
    }
}

/// TestNG calls an attempt that it will repeat skipped. Before version 7, only the method's analyzer tells of that.
fn will_retry(env: &mut Env, skipped_result: &JObject) -> bool {
    if let Some(was_retried) = env.call_boolean(skipped_result, jni_str!("wasRetried")) {
        return was_retried;
    }
    let Some(method) = env.call_object(skipped_result, jni_str!("getMethod"), RETURNS_METHOD) else { return false };
    env.call_object(&method, jni_str!("getRetryAnalyzer"), jni_sig!("()Lorg/testng/IRetryAnalyzer;")).is_some()
}

fn outcome(env: &mut Env, result: &JObject, if_skipped: Outcome) -> Outcome {
    match env.call_int(result, jni_str!("getStatus")) {
        Some(FAILURE) => Outcome::Failed,
        Some(SKIP) => if_skipped,
        _ => Outcome::Passed,
    }
}

fn describe(env: &mut Env, method: &JObject) -> Scope {
    let name = env.call_string(method, jni_str!("getMethodName")).unwrap_or_default();
    Scope {
        class: class_name(env, method).unwrap_or_default().into(),
        method: name.clone(),
        name,
        ..unnamed(Framework::TestNg, ScopeKind::Test)
    }
}
