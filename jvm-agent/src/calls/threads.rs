//! What a thread's stack says about whom it works for.

use super::frames::{self, Frame, Role};
use super::resolver::{Calls, MAX_FRAMES};
use crate::vm::{Env, JObject};

const FRAMEWORKS: [&str; 3] = ["junit/framework/", "org/junit/", "org/testng/"];

/// What lies between the start of a thread and the one piece of work that it was started for.
const STARTERS: [&str; 8] = [
    "java/lang/",
    "java/util/concurrent/CompletableFuture",
    "java/util/concurrent/Executors$",
    "java/util/concurrent/FutureTask",
    "java/util/concurrent/StructuredTaskScope",
    "java/util/concurrent/ThreadPerTaskExecutor",
    "jdk/internal/vm/",
    "kotlin/concurrent/",
];

impl Calls {
    /// Whether the current thread was started for the project's code, and not for a library's pool.
    pub fn is_dedicated_thread(&self, env: &mut Env) -> bool {
        let frames = self.stack(env, None, MAX_FRAMES);
        let is_on_the_way = |frame: &Frame| is_starter(frame) || is_framework(frame) || frame.role == Role::Dispatcher;
        // A stack that was cut hides its start; pools rarely run so deep.
        frames.len() + 8 > MAX_FRAMES
            || frames.iter().rfind(|frame| !is_on_the_way(frame)).is_some_and(|frame| is_project(frame))
    }

    /// Whether a thread is in the project's code, or so new that it may be about to be.
    pub fn may_run_project_code(&self, env: &mut Env, thread: &JObject) -> bool {
        let frames = self.stack(env, Some(thread), MAX_FRAMES);
        // The JVM's own threads have no frames either.
        frames.iter().any(|frame| is_project(frame))
            || (frames.iter().all(|frame| is_starter(frame)) && env.has_context_loader(thread))
    }

    /// Whether the current thread is in code of the project that a test framework called.
    pub fn is_called_by_framework(&self, env: &mut Env) -> bool {
        self.stack(env, None, MAX_FRAMES).iter().skip_while(|frame| !is_project(frame)).any(|frame| is_framework(frame))
    }
}

pub fn is_project(frame: &Frame) -> bool {
    matches!(frame.role, Role::Application | Role::Forwarder | Role::Test)
}

fn is_starter(frame: &Frame) -> bool {
    frames::is_lambda(&frame.method.class) || STARTERS.iter().any(|prefix| frame.method.class.starts_with(prefix))
}

fn is_framework(frame: &Frame) -> bool {
    frame.role == Role::Library && FRAMEWORKS.iter().any(|prefix| frame.method.class.starts_with(prefix))
}
