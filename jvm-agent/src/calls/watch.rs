//! Decides from the stack whether the method being entered is the one that a watched call reached.

use std::sync::Arc;

use firsthand_rundata::MethodRef;

use super::frames::{Frame, REFERENCES_MARK, Role};
use super::site::{Site, Target};

/// What an entry into an application method is to the watched call.
#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    /// With any forwarders, and last the method itself.
    Callee(Vec<MethodRef>),
    /// This entry is something else; the callee may yet come.
    Other,
    /// The watched call has ended.
    AfterCall,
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
pub fn classify_entry(site: &Site, frames: &[Arc<Frame>], is_intercepted: impl Fn(&str) -> bool) -> Entry {
    let Some(depth) = frames.iter().position(|frame| contains_site(frame, site)) else { return Entry::AfterCall };
    let above_site = &frames[..depth];
    let Some(called_by_site) = above_site.last() else { return Entry::AfterCall };
    if above_site.iter().any(|frame| frame.method.name == "<clinit>") {
        return Entry::Other;
    }
    if matches!(&site.target, Target::Method(invocation) if invocation.method.name != called_by_site.method.name) {
        return Entry::AfterCall;
    }
    let roles: Vec<Role> = roles(above_site).collect();
    if is_inner_call(frames) || !is_passed_on(above_site, &roles, is_intercepted) {
        return Entry::Other;
    }
    let callees = (0..depth).rev().filter(|at| *at == 0 || roles[*at] == Role::Forwarder);
    Entry::Callee(callees.map(|at| above_site[at].method.clone()).collect())
}

/// Whether the frames between the call site and the method being entered only pass the call on.
fn is_passed_on(frames: &[Arc<Frame>], roles: &[Role], is_intercepted: impl Fn(&str) -> bool) -> bool {
    // What a proxy does on the way to the real method, in aspects or interceptors, is its own business.
    let outermost = (1..frames.len()).rfind(|at| !matches!(roles[*at], Role::Forwarder | Role::Dispatcher));
    let Some(outermost) = outermost else { return true };
    let method = &frames[outermost].method;
    let forwarders = roles[1..].iter().take_while(|role| **role == Role::Forwarder).count();
    let has_callees_name = frames[..=forwarders].iter().any(|inner| inner.method.name == method.name);
    has_callees_name
        && match roles[outermost] {
            Role::Proxy => true,
            Role::Application => is_intercepted(&method.class),
            _ => false,
        }
}

fn contains_site(frame: &Frame, site: &Site) -> bool {
    match frame.method.class.split_once(REFERENCES_MARK) {
        Some((class, _)) => class == site.caller.class,
        None => frame.method == *site.caller,
    }
}
