//! Decides, from the stack and from what was sent, whether the test sent what a handler is called for.

use firsthand_handlers::leads_to;
use firsthand_rundata::{Handler, MethodRef, Trigger};

use super::sender::Sender;
use super::sent::{Sent, SentLog};

/// How the methods start by which event buses are given an event.
const PUBLISHING: [&str; 7] = ["publish", "post", "fire", "multicast", "dispatch", "emit", "send"];

#[derive(Debug)]
pub enum Verdict {
    /// With the method of test code that sent it, if that is known.
    Test(Option<MethodRef>),
    NotTest,
    Unknown,
}

pub fn of(handler: &Handler, on_stack: Sender, log: &SentLog, thread: i64) -> Verdict {
    match (handler.trigger, &on_stack) {
        (_, Sender::Application) => Verdict::NotTest,
        (Trigger::Event, _) => of_event(handler, &on_stack, log),
        (Trigger::Message, _) => of_message(handler, &on_stack, log),
        (Trigger::Request | Trigger::Custom, Sender::Test { .. }) => by(&on_stack),
        (Trigger::Request, Sender::Library) => of_request(handler, log),
        (Trigger::Custom, Sender::Library) => {
            let latest = log.current().next().map(|sent| &sent.sender);
            log.submitter_on(thread).or(latest).map_or(Verdict::Unknown, by)
        }
    }
}

/// A request is handled while its sender waits, so it is the latest one that fits. If none does, and the test's requests
/// are seen, this may be a forward or a redirect. If they are not, the test has sent it by a browser or a socket.
fn of_request(handler: &Handler, log: &SentLog) -> Verdict {
    let requests = || log.current().filter(|sent| sent.trigger == Trigger::Request);
    match requests().find(|sent| takes(handler, sent) != Some(false)) {
        Some(sent) => by(&sent.sender),
        None if requests().any(|sent| matches!(sent.sender, Sender::Test { .. })) => Verdict::Unknown,
        None => Verdict::Test(None),
    }
}

/// The stack may mislead: a listener that waits for a commit runs after the method that published has returned.
fn of_event(handler: &Handler, on_stack: &Sender, log: &SentLog) -> Verdict {
    let is_published = |called: &str| PUBLISHING.iter().any(|start| called.starts_with(start));
    match (of_current(handler, log), on_stack) {
        (Some(verdict), _) => verdict,
        (None, Sender::Test { called, .. }) if is_published(called) => by(on_stack),
        (None, Sender::Library) if !has_earlier(handler, log) => Verdict::Unknown,
        (None, _) => Verdict::NotTest,
    }
}

/// A route may not tell, where a property names the queue or an exchange forwards to it. Then the latest message counts.
fn of_message(handler: &Handler, on_stack: &Sender, log: &SentLog) -> Verdict {
    let is_message = |sent: &&Sent| sent.trigger == Trigger::Message;
    match (of_current(handler, log), log.current().find(is_message)) {
        (Some(verdict), _) => verdict,
        _ if *on_stack != Sender::Library => by(on_stack),
        _ if has_earlier(handler, log) => Verdict::NotTest,
        (None, Some(latest)) => by(&latest.sender),
        (None, None) => Verdict::Unknown,
    }
}

/// Messages wait in a queue, so their order says little. But each that fits will reach the handler.
fn of_current(handler: &Handler, log: &SentLog) -> Option<Verdict> {
    let fitting = log.current().filter(|sent| takes(handler, sent) == Some(true));
    let best = fitting.max_by_key(|sent| matches!(sent.sender, Sender::Test { .. }))?;
    Some(by(&best.sender))
}

/// Whether it may be handling what an earlier test left behind.
fn has_earlier(handler: &Handler, log: &SentLog) -> bool {
    log.earlier().any(|sent| takes(handler, sent) == Some(true))
}

/// Whether what was sent takes one of the handler's routes; `None` if they do not tell.
fn takes(handler: &Handler, sent: &Sent) -> Option<bool> {
    if sent.trigger != handler.trigger {
        return Some(false);
    }
    let answers: Vec<_> = handler.routes.iter().map(|route| leads_to(&sent.destination, route)).collect();
    if answers.contains(&Some(true)) {
        return Some(true);
    }
    (!answers.is_empty() && !answers.contains(&None)).then_some(false)
}

fn by(sender: &Sender) -> Verdict {
    match sender {
        Sender::Test { caller, .. } => Verdict::Test(Some(caller.clone())),
        Sender::Application | Sender::Library => Verdict::NotTest,
    }
}
