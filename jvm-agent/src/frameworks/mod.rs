//! Finds tests by rewriting the frameworks' own notifiers, so that users add no listener.
//!
//! Frameworks run inside each other: JUnit 3 in JUnit 4 in the Platform. Starts are hooked as a notifier returns and ends
//! as it is entered, so the outermost framework speaks first and last, and the others are heard inside its test and ignored.

mod hooks;
mod junit;
mod platform;
mod suites;
mod testng;

use std::sync::Mutex;

use firsthand_rundata::{Framework, Outcome, Scope, ScopeId, ScopeKind};

pub use hooks::{hook, is_hooked};

use crate::lock;
use crate::recording::{Caller, NO_NOTIFIER, Recorder};
use crate::vm::{Env, Object};

macro_rules! events {
    ($($name:ident),*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        enum Event { $($name),* }
        const EVENTS: &[Event] = &[$(Event::$name),*];
    };
}

// `FirsthandEvents` knows the numbers of the first three.
events! {
    TaskSubmitted, TaskStarts, TaskEnds, Prelude, InterludeStarts, InterludeEnds,
    JUnit3Constructing, JUnit3Constructed, JUnit3SuiteMade, JUnit3SuiteStarts, JUnit3SuiteEnds,
    JUnit3Started, JUnit3Failed, JUnit3Finished,
    JUnit4RunnerStarts, JUnit4RunnerEnds, JUnit4Started, JUnit4Failed, JUnit4Aborted, JUnit4Ignored, JUnit4Finished,
    PlatformStarted, PlatformSkipped, PlatformFinished,
    TestNgClassStarts, TestNgClassEnds, TestNgStarts, TestNgEnds, TestNgResults, TestNgConfigures
}

/// One event's view of the recorder. The recorder is never locked while Java code runs.
struct Listener<'a> {
    env: &'a Env,
    recorder: &'a Mutex<Recorder>,
    caller: Caller,
}

/// What the calling thread is working for when an event comes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Context {
    /// With the identity of its notifier.
    Test(i32),
    /// A container of the JUnit Platform, which will report what other frameworks run in it.
    Platform,
    Free,
}

pub fn handle(
    env: &Env,
    recorder: &Mutex<Recorder>,
    caller: Caller,
    event: i32,
    [first, second, third]: [Option<Object<'_>>; 3],
) -> Option<()> {
    use Framework::{JUnit3, JUnit4, TestNg};
    let listener = Listener { env, recorder, caller };
    let event = EVENTS.get(event as usize)?;
    if !matches!(event, Event::TaskSubmitted | Event::TaskStarts | Event::TaskEnds | Event::InterludeStarts) {
        // One that failed has no event of its own for its end.
        lock(recorder).end_interlude(env, caller);
    }
    match event {
        Event::InterludeStarts => lock(recorder).open_interlude(env, caller, "Spring context"),
        Event::InterludeEnds => {}
        Event::TaskSubmitted => lock(recorder).task_submitted(env, caller, first?),
        Event::TaskStarts => lock(recorder).task_starts(env, caller, first?),
        Event::TaskEnds => lock(recorder).task_ends(caller),
        Event::Prelude => listener.prelude(),
        Event::JUnit3Constructing => junit::constructing(&listener, None),
        Event::JUnit3Constructed => junit::constructing(&listener, Some(first?)),
        Event::JUnit3SuiteMade => suites::made(env, first?),
        Event::JUnit3SuiteStarts => suites::starts(&listener, first?),
        Event::JUnit3SuiteEnds => listener.container_ends(JUnit3),
        Event::JUnit3Started => junit::started_3(&listener, first?, second?),
        Event::JUnit4RunnerStarts => listener.container_starts(JUnit4, || env.get_text(first?, c"getName")),
        Event::JUnit4RunnerEnds => listener.container_ends(JUnit4),
        Event::JUnit4Started => junit::started_4(&listener, first?, second?),
        Event::JUnit4Ignored => junit::ignored_4(&listener, second?),
        Event::JUnit3Failed | Event::JUnit4Failed => junit::outcome(&listener, first?, Outcome::Failed),
        Event::JUnit4Aborted => junit::outcome(&listener, first?, Outcome::Aborted),
        Event::JUnit3Finished | Event::JUnit4Finished => junit::finished(&listener, first?),
        Event::PlatformStarted => platform::started(&listener, first?, second?),
        Event::PlatformSkipped => platform::skipped(&listener, first?, second?),
        Event::PlatformFinished => platform::finished(&listener, first?, second?, third?),
        Event::TestNgClassStarts => listener.container_starts(TestNg, || testng::class_name(env, first?)),
        Event::TestNgClassEnds => listener.container_ends(TestNg),
        Event::TestNgStarts => testng::starts(&listener, first?, second?),
        Event::TestNgEnds => testng::ends(&listener, second?, first?),
        Event::TestNgResults => testng::results(&listener, first?),
        Event::TestNgConfigures => testng::configures(&listener, first?, second?),
    }
    Some(())
}

impl Listener<'_> {
    fn context(&self) -> Context {
        let recorder = lock(self.recorder);
        let scopes = recorder.scopes();
        let mut open = scopes.employer(self.caller).and_then(|id| scopes.get(id));
        if let Some(prelude) = open.filter(|open| open.is_prelude) {
            open = scopes.get(prelude.scope.parent);
        }
        match open {
            Some(open) if open.scope.kind == ScopeKind::Test => Context::Test(open.notifier),
            Some(open) if open.scope.framework == Framework::JUnitPlatform => Context::Platform,
            _ => Context::Free,
        }
    }

    /// The test that this thread runs for the notifier.
    fn running(&self, notifier: i32) -> Option<ScopeId> {
        let recorder = lock(self.recorder);
        let top = recorder.scopes().top(self.caller)?;
        (top.scope.kind == ScopeKind::Test && top.notifier == notifier).then_some(top.scope.id)
    }

    fn prelude(&self) {
        if !matches!(self.context(), Context::Test(_)) {
            lock(self.recorder).open(self.env, self.caller, None, NO_NOTIFIER, true);
        }
    }

    fn container_starts(&self, framework: Framework, name: impl FnOnce() -> Option<String>) {
        if self.context() == Context::Free {
            let container = container(framework, name().unwrap_or_default());
            lock(self.recorder).open(self.env, self.caller, Some(container), NO_NOTIFIER, false);
        }
    }

    fn container_ends(&self, framework: Framework) {
        let mut recorder = lock(self.recorder);
        recorder.end_prelude(self.env, self.caller);
        let top = recorder.scopes().top(self.caller).map(|top| &top.scope);
        if let Some(id) =
            top.filter(|top| top.kind == ScopeKind::Fixture && top.framework == framework).map(|top| top.id)
        {
            recorder.close(self.env, id);
        }
    }

    /// Starts a test of a framework whose tests do not nest.
    fn test_starts(&self, notifier: i32, describe: impl FnOnce() -> Scope) {
        if [Context::Free, Context::Test(notifier)].contains(&self.context()) {
            let (test, unended) = (describe(), self.running(notifier));
            let mut recorder = lock(self.recorder);
            unended.into_iter().for_each(|id| recorder.close(self.env, id));
            recorder.open(self.env, self.caller, Some(test), notifier, true);
        }
    }
}

fn container(framework: Framework, name: String) -> Scope {
    let is_class_name = name.chars().all(|c| c.is_alphanumeric() || "._$".contains(c));
    let class = if is_class_name { name.clone() } else { String::new() };
    Scope { class, name, ..blank(framework, ScopeKind::Fixture) }
}

fn blank(framework: Framework, kind: ScopeKind) -> Scope {
    Scope { framework, ..Scope::unnamed(ScopeId::ROOT, kind) }
}
