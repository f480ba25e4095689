//! Reads off a stack who sends a request or a message. Stacks are innermost first.

use std::sync::Arc;

use firsthand_handlers::takes_server_request;
use firsthand_rundata::MethodRef;

use crate::calls::{Frame, REFERENCES_MARK, Role, is_lambda};

/// What a filter, an interceptor or an aspect calls to let the work go on.
const CONTINUATIONS: [&str; 5] = ["proceed", "doFilter", "filter", "handle", "handleRequest"];
const INVOCATION_HANDLER: &str = "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;";

/// In the names of the classes that Micronaut compiles into the project's folders, to do what others do by reflection.
const FRAMEWORK_GLUE: [&str; 2] = ["$Definition", "$Intercepted"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sender {
    Test {
        caller: MethodRef,
        /// The name of the library's method that it called.
        called: String,
    },
    Application,
    /// No code of the project is on the stack, filters and their like aside.
    Library,
}

/// Whether the project's code calls the handler, at the top of the stack, as it would any method.
pub fn is_plain_call(frames: &[Arc<Frame>]) -> bool {
    frames.get(end_of_handler(frames)).is_some_and(|caller| is_project(caller))
}

/// For a handler that a library calls.
pub fn of_handler(frames: &[Arc<Frame>]) -> Sender {
    first_sender(&frames[end_of_handler(frames)..])
}

/// For a library's method at the top of the stack. Who subscribes to a reactive stream has not made its requests.
pub fn of_send(frames: &[Arc<Frame>]) -> Sender {
    let subscription = frames.iter().position(|frame| frame.method.class.starts_with("reactor/core/"));
    first_sender(&frames[..subscription.unwrap_or(frames.len())])
}

/// Only the very caller publishes an event: a library that the test calls may publish some of its own.
pub fn of_event(frames: &[Arc<Frame>]) -> Sender {
    let Some(publish) = frames.first() else { return Sender::Library };
    let passes_on = |frame: &Frame| {
        frame.method.name == publish.method.name || frame.role == Role::Dispatcher || is_lambda(&frame.method.class)
    };
    match frames.iter().find(|frame| is_project(frame) || !passes_on(frame)) {
        Some(caller) if is_project(caller) => sender(caller, publish),
        _ => Sender::Library,
    }
}

/// The position after the handler's frame, its bridges, and any function that only routes a request to it.
fn end_of_handler(frames: &[Arc<Frame>]) -> usize {
    let belongs = |frame: &&Arc<Frame>| {
        frame.role == Role::Forwarder || (is_function(frame) && takes_server_request(&frame.method.descriptor))
    };
    frames.len().min(1) + frames.iter().skip(1).take_while(belongs).count()
}

/// The project's frames come in runs, with a library's between them. The innermost run that does more than pass the work
/// on has sent it.
fn first_sender(frames: &[Arc<Frame>]) -> Sender {
    // A filter may go on from inside a lambda that it gave to a library. Its own frame then comes in a later run.
    let mut filter_of_lambda = None;
    let mut at = 1;
    while at < frames.len() {
        let length = frames[at..].iter().take_while(|frame| is_project(frame)).count();
        let run = &frames[at..at + length];
        if let (Some(innermost), Some(outermost)) = (run.first(), run.last()) {
            let called = &frames[at - 1];
            let is_rest_of_filter = filter_of_lambda == Some(outermost_class(innermost));
            if !is_rest_of_filter && !passes_on(run, called, frames.get(at + length)) {
                return sender(innermost, called);
            }
            filter_of_lambda = is_function(outermost).then(|| outermost_class(outermost));
        }
        at += length.max(1);
    }
    Sender::Library
}

/// `called` is the library's method that the run calls, and `caller` the one that calls the run.
fn passes_on(run: &[Arc<Frame>], called: &Frame, caller: Option<&Arc<Frame>>) -> bool {
    let innermost = &run[0].method;
    let MethodRef { class, name, descriptor } = &called.method;
    let is_called_by_library = caller.is_some_and(|caller| caller.role == Role::Library);
    // Such as `super.service(…)`, or a decorator's call of its delegate.
    let wraps = innermost.name == *name && innermost.descriptor == *descriptor && is_called_by_library;
    let is_own_reference = is_lambda(class) && class.starts_with(outermost_class(&run[0]));
    let runs_task = matches!(name.as_str(), "run" | "call") && descriptor.starts_with("()") && !is_own_reference;
    let is_proxy = innermost.descriptor == INVOCATION_HANDLER && called.role == Role::Dispatcher;
    let continues = CONTINUATIONS.contains(&name.as_str()) || (name == "execute" && class.contains("Intercept"));
    continues || wraps || (runs_task && is_called_by_library) || is_proxy
}

fn sender(frame: &Frame, called: &Frame) -> Sender {
    if frame.role != Role::Test {
        return Sender::Application;
    }
    let mut caller = frame.method.clone();
    if let Some((class, _)) = frame.method.class.split_once(REFERENCES_MARK) {
        caller.class = class.into();
    }
    Sender::Test { caller, called: called.method.name.clone() }
}

fn is_project(frame: &Frame) -> bool {
    matches!(frame.role, Role::Application | Role::Forwarder | Role::Test)
        && !FRAMEWORK_GLUE.iter().any(|mark| frame.method.class.contains(mark))
}

/// Whether it is the body of a lambda, or a method of an anonymous class.
fn is_function(frame: &Frame) -> bool {
    let MethodRef { class, name, .. } = &frame.method;
    let is_anonymous = class.rsplit_once('$').is_some_and(|(_, last)| last.parse::<u32>().is_ok());
    is_project(frame) && (is_anonymous || name.contains("lambda$") || name.contains("$lambda"))
}

fn outermost_class(frame: &Frame) -> &str {
    frame.method.class.split('$').next().unwrap_or_default()
}
