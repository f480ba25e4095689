//! Decides from the stack whether the method being entered is the one that a watched call reached.

use std::sync::Arc;

use firsthand_rundata::MethodName;

use super::frames::{Frame, REFERENCES_MARK, Role};
use super::{Site, Target};

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With any forwarders, and last the method itself.
    Direct(Vec<MethodName>),
    /// This entry is something else; the callee may yet come.
    NotYet,
    /// The watched call has ended.
    Over,
}

/// Whether the innermost few frames already show that this entry is not the callee.
pub fn is_inner_call(frames: &[Arc<Frame>]) -> bool {
    let mut roles = frames.iter().map(|frame| frame.role);
    roles.next() != Some(Role::Application) || roles.find(|role| *role != Role::Forwarder) == Some(Role::Application)
}

/// `frames` start with the method being entered. `is_intercepted` says if a mocking library has changed a class.
pub fn judge(site: &Site, frames: &[Arc<Frame>], is_intercepted: impl Fn(&str) -> bool) -> Verdict {
    let Some(depth) = frames.iter().position(|frame| holds(frame, site)) else { return Verdict::Over };
    let Some((callee, between)) = frames[..depth].split_first() else { return Verdict::Over };
    if frames[..depth].iter().any(|frame| frame.method.name == "<clinit>") {
        return Verdict::NotYet;
    }
    if let Target::Method { method, .. } = &site.target
        && frames[depth - 1].method.name != method.name
    {
        return Verdict::Over;
    }
    let passes_on = |frame: &Frame| {
        frame.method.name == callee.method.name
            && (frame.role == Role::StandIn || (frame.role == Role::Application && is_intercepted(&frame.method.class)))
    };
    // What a stand-in does on the way to the real method, in aspects or interceptors, is its own business.
    let outermost = between.iter().rfind(|frame| !matches!(frame.role, Role::Forwarder | Role::Dispatcher));
    if is_inner_call(frames) || !outermost.is_none_or(|frame| passes_on(frame)) {
        return Verdict::NotYet;
    }
    let forwarders = between.iter().rev().filter(|frame| frame.role == Role::Forwarder);
    Verdict::Direct(forwarders.chain([callee]).map(|frame| frame.method.clone()).collect())
}

fn holds(frame: &Frame, site: &Site) -> bool {
    match frame.method.class.split_once(REFERENCES_MARK) {
        Some((class, _)) => class == site.caller.class,
        None => frame.method == *site.caller,
    }
}
