//! Decides from the stack whether the method being entered is the one that a watched call reached.

use std::sync::Arc;

use firsthand_rundata::MethodRef;

use super::frames::{Frame, REFERENCES_MARK, Role};
use super::{Site, Target};

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With any forwarders, and last the method itself.
    Direct(Vec<MethodRef>),
    /// This entry is something else; the callee may yet come.
    NotYet,
    /// The watched call has ended.
    Over,
}

/// Whether the innermost few frames already show that this entry is not the callee.
pub fn is_inner_call(frames: &[Arc<Frame>]) -> bool {
    let mut roles = roles(frames);
    roles.next() != Some(Role::Application) || roles.find(|role| *role != Role::Forwarder) == Some(Role::Application)
}

/// A forwarder that is calling anything but its target, to work out a default argument say, is ordinary code.
fn roles(frames: &[Arc<Frame>]) -> impl Iterator<Item = Role> {
    frames.iter().enumerate().map(|(depth, frame)| match frame.role {
        Role::Forwarder if depth > 0 && frame.forwards_to.as_ref() != Some(&frames[depth - 1].method.name) => {
            Role::Application
        }
        role => role,
    })
}

/// `frames` start with the method being entered. `is_intercepted` says if a mocking library has changed a class.
pub fn judge(site: &Site, frames: &[Arc<Frame>], is_intercepted: impl Fn(&str) -> bool) -> Verdict {
    let Some(depth) = frames.iter().position(|frame| holds(frame, site)) else { return Verdict::Over };
    let (call, roles): (_, Vec<_>) = (&frames[..depth], roles(&frames[..depth]).collect());
    let Some(first) = call.last() else { return Verdict::Over };
    if call.iter().any(|frame| frame.method.name == "<clinit>") {
        return Verdict::NotYet;
    }
    if matches!(&site.target, Target::Method { method, .. } if method.name != first.method.name) {
        return Verdict::Over;
    }
    let forwarded = 1 + roles[1..].iter().take_while(|role| **role == Role::Forwarder).count();
    let passes_on = |at: usize| {
        let method = &call[at].method;
        call[..forwarded].iter().any(|inner| inner.method.name == method.name)
            && (roles[at] == Role::StandIn || (roles[at] == Role::Application && is_intercepted(&method.class)))
    };
    // What a stand-in does on the way to the real method, in aspects or interceptors, is its own business.
    let outermost = (1..depth).rfind(|at| !matches!(roles[*at], Role::Forwarder | Role::Dispatcher));
    if is_inner_call(frames) || !outermost.is_none_or(passes_on) {
        return Verdict::NotYet;
    }
    let callees = (0..depth).rev().filter(|at| *at == 0 || roles[*at] == Role::Forwarder);
    Verdict::Direct(callees.map(|at| call[at].method.clone()).collect())
}

fn holds(frame: &Frame, site: &Site) -> bool {
    match frame.method.class.split_once(REFERENCES_MARK) {
        Some((class, _)) => class == site.caller.class,
        None => frame.method == *site.caller,
    }
}
