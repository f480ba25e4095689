//! Finds tests by rewriting the frameworks' own notifiers, so that users add no listener.
//!
//! Frameworks run inside each other: JUnit 3 in JUnit 4 in the Platform. Starts are hooked as a notifier returns and ends
//! as it is entered, so the outermost framework speaks first and last, and the others are heard inside its test and ignored.

mod event;
mod hook_table;
mod hooks;
mod junit;
mod listener;
mod platform;
mod suites;
mod testng;

use std::sync::Mutex;

pub use event::Event;
use firsthand_rundata::Framework::{JUnit3, JUnit4, TestNg};
use firsthand_rundata::Outcome;
pub use hooks::{hook, is_hooked};
use jni::jni_str;
use listener::Listener;

use crate::recording::{Caller, Recorder};
use crate::vm::{Env, JObject};

/// Passes an event on to its framework's module. [`hook_table`] says what the arguments of each are.
pub fn handle(
    env: &mut Env,
    recorder: &Mutex<Recorder>,
    caller: Caller,
    event: i32,
    [first, second, third]: [Option<&JObject>; 3],
) -> Option<()> {
    let listener = Listener::new(recorder, caller);
    let event = Event::from_number(event)?;
    if !matches!(event, Event::TaskSubmitted | Event::TaskStarts | Event::TaskEnds | Event::SpringContextStarts) {
        // A context that failed to start has no event of its own for its end.
        listener.recorder().close_shared_fixture(env, caller);
    }
    match event {
        Event::SpringContextStarts => listener.recorder().open_shared_fixture(env, caller, "Spring context"),
        Event::SpringContextStarted => {}
        Event::TaskSubmitted => listener.recorder().task_submitted(env, caller, first?),
        Event::TaskStarts => listener.recorder().task_starts(env, caller, first?),
        Event::TaskEnds => listener.recorder().task_ends(caller),
        Event::Preparing => listener.preparation_starts(env),
        Event::JUnit3Constructing => junit::constructing(env, listener, None),
        Event::JUnit3Constructed => junit::constructing(env, listener, Some(first?)),
        Event::JUnit3SuiteMade => suites::made(env, first?),
        Event::JUnit3SuiteStarts => suites::starts(env, listener, first?),
        Event::JUnit3SuiteEnds => listener.container_ends(env, JUnit3),
        Event::JUnit3Started => junit::junit3_started(env, listener, first?, second?),
        Event::JUnit4RunnerStarts => {
            listener.container_starts(env, JUnit4, |env| env.call_string(first?, jni_str!("getName")));
        }
        Event::JUnit4RunnerEnds => listener.container_ends(env, JUnit4),
        Event::JUnit4Started => junit::junit4_started(env, listener, first?, second?),
        Event::JUnit4Ignored => junit::junit4_ignored(env, listener, second?),
        Event::JUnit3Failed | Event::JUnit4Failed => junit::set_outcome(env, listener, first?, Outcome::Failed),
        Event::JUnit4Aborted => junit::set_outcome(env, listener, first?, Outcome::Aborted),
        Event::JUnit3Finished | Event::JUnit4Finished => junit::finished(env, listener, first?),
        Event::PlatformStarted => platform::started(env, listener, first?, second?),
        Event::PlatformSkipped => platform::skipped(env, listener, first?, second?),
        Event::PlatformFinished => platform::finished(env, listener, first?, second?, third?),
        Event::TestNgClassStarts => listener.container_starts(env, TestNg, |env| testng::class_name(env, first?)),
        Event::TestNgClassEnds => listener.container_ends(env, TestNg),
        Event::TestNgStarts => testng::starts(env, listener, first?, second?),
        Event::TestNgEnds => testng::ends(env, listener, second?, first?),
        Event::TestNgResults => testng::results(env, listener, first?),
        Event::TestNgConfigures => testng::configures(env, listener, first?, second?),
    }
    Some(())
}
