//! Works out which application method a call in test code reaches.
//!
//! A call site asks once for each class of receiver, and class files give the answer. Where they cannot, behind a
//! proxy, a mock or a dynamic call, the thread is *watched*: its next entries into application code look at the stack.

mod dispatch;
mod forwarders;
mod frames;
mod index;
mod reflection;
mod threads;
mod watch;

use std::sync::{Arc, Mutex};

use firsthand_classfile::MemberRef;
use firsthand_rundata::{Call, MethodRef, Record, Via};
use rustc_hash::{FxHashMap, FxHashSet};

pub use dispatch::{Reached, Receiver};
pub use forwarders::{forward_of, is_kotlin};
use frames::Frames;
pub use frames::REFERENCES_MARK;
pub use index::{ClassIndex, Kind};
use watch::Verdict;

use crate::lock;
use crate::recording::{Log, Slot};
use crate::vm::{Env, Object};

/// Enough frames to see the caller of the method being entered, past the runtime's own.
const NEAR_FRAMES: usize = 8;
/// A callee further than this from the test's frame is not looked for.
const MAX_FRAMES: usize = 256;

#[derive(Debug, Clone)]
pub struct Site {
    pub caller: Arc<MethodRef>,
    pub line: Option<u16>,
    pub via: Via,
    pub target: Target,
}

#[derive(Debug, Clone)]
pub enum Target {
    Method {
        method: Arc<MethodRef>,
        is_virtual: bool,
    },
    /// Named only at run time.
    Dynamic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    Watch,
    Mark(Slot),
    /// Mark the slot once the stack has shown that the callee started.
    Confirm(Slot),
}

impl Answer {
    /// The numbers that `FirsthandAgent` names.
    pub fn encode(self) -> i32 {
        match self {
            Self::Nothing => -1,
            Self::Watch => -2,
            Self::Mark(slot) => slot.0 as i32,
            Self::Confirm(slot) => slot.0 as i32 | 1 << 30,
        }
    }
}

#[derive(Debug)]
pub struct Calls {
    pub index: ClassIndex,
    log: Arc<Log>,
    sites: Mutex<Vec<Site>>,
    /// The slot of each call recorded so far, by a hash of its site, receiver and callees.
    recorded: Mutex<FxHashMap<u128, Slot>>,
    /// The implementation behind each slot that waits to be confirmed.
    expected: Mutex<FxHashMap<Slot, MethodRef>>,
    /// The classes that a mocking library has changed.
    intercepted: Mutex<FxHashSet<String>>,
    frames: Frames,
}

pub fn method_name(member: MemberRef<'_>) -> MethodRef {
    MethodRef { class: member.owner.into(), name: member.name.to_owned(), descriptor: member.descriptor.to_owned() }
}

impl Calls {
    pub fn new(index: ClassIndex, log: Arc<Log>) -> Self {
        let (sites, recorded, expected, intercepted, frames) = Default::default();
        Self { index, log, sites, recorded, expected, intercepted, frames }
    }

    /// Returns the number by which rewritten code names the site.
    pub fn add_site(&self, site: Site) -> u32 {
        let mut sites = lock(&self.sites);
        sites.push(site);
        sites.len() as u32 - 1
    }

    /// Says whether that is news.
    pub fn note_intercepted(&self, class: &str) -> bool {
        lock(&self.intercepted).insert(class.to_owned())
    }

    /// What a site reaches on this receiver, or through this reflected member.
    pub fn resolve(
        &self,
        env: &Env,
        number: u32,
        receiver: Option<Object<'_>>,
        member: Option<Object<'_>>,
    ) -> Option<Answer> {
        let site = self.site(number)?;
        let (method, is_virtual) = match &site.target {
            Target::Method { method, is_virtual } => (Arc::clone(method), *is_virtual),
            Target::Dynamic => {
                reflection::method_of(env, member?).map(|(method, is_virtual)| (Arc::new(method), is_virtual))?
            }
        };
        let class = receiver.and_then(|receiver| env.class_of(receiver));
        let class_name = class.and_then(|class| env.class_name(class));
        let reached = match class.zip(class_name.as_deref()) {
            Some((_, name)) if self.index.shape(name).is_some() => {
                self.index.follow(&method, is_virtual, Receiver::Class(name))
            }
            Some((class, name)) if frames::is_lambda(name) => {
                let interfaces = env.interfaces(class).into_iter().filter_map(|interface| env.class_name(interface));
                self.index.follow(&method, is_virtual, Receiver::Implementing(&interfaces.collect::<Vec<_>>()))
            }
            Some((class, name)) if frames::is_stand_in(env, &self.index, class, name) => Reached::Unclear,
            Some(_) if is_virtual => Reached::Nothing,
            _ => self.index.follow(&method, is_virtual, Receiver::Unknown),
        };
        let callees = match reached {
            Reached::Application(callees) => callees,
            Reached::Unclear => return Some(Answer::Watch),
            Reached::Nothing | Reached::ByReceiver => return Some(Answer::Nothing),
        };
        let stubbable = callees.last().filter(|callee| self.is_intercepted(&callee.class)).cloned();
        let slot = self.record(number, &site, class_name.filter(|name| !frames::is_lambda(name)), callees, site.via)?;
        Some(stubbable.map_or(Answer::Mark(slot), |callee| {
            lock(&self.expected).insert(slot, callee);
            Answer::Confirm(slot)
        }))
    }

    /// A watched thread is entering an application method.
    pub fn entered(&self, env: &Env, number: u32, expected: Option<Slot>) -> Option<Answer> {
        if watch::is_inner_call(&self.frames.of(env, &self.index, env.stack(None, NEAR_FRAMES))) {
            return Some(Answer::Watch);
        }
        let (site, frames) = (self.site(number)?, self.frames.of(env, &self.index, env.stack(None, MAX_FRAMES)));
        match watch::judge(&site, &frames, |class| self.is_intercepted(class)) {
            Verdict::NotYet => Some(Answer::Watch),
            Verdict::Over => Some(Answer::Nothing),
            Verdict::Direct(callees) => {
                let confirmed = expected.filter(|slot| lock(&self.expected).get(slot) == callees.last());
                let via = if site.via == Via::Invoke { Via::Dispatcher } else { site.via };
                confirmed.or_else(|| self.record(number, &site, None, callees, via)).map(Answer::Mark)
            }
        }
    }

    fn site(&self, number: u32) -> Option<Site> {
        lock(&self.sites).get(number as usize).cloned()
    }

    fn is_intercepted(&self, class: &str) -> bool {
        lock(&self.intercepted).contains(class)
    }

    fn record(
        &self,
        number: u32,
        site: &Site,
        receiver: Option<String>,
        callees: Vec<MethodRef>,
        via: Via,
    ) -> Option<Slot> {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        std::hash::Hash::hash(&(number, &receiver, &callees), &mut hasher);
        let (key, mut recorded) = (hasher.digest128(), lock(&self.recorded));
        if let Some(slot) = recorded.get(&key) {
            return Some(*slot);
        }
        let declared_type =
            if let Target::Method { method, .. } = &site.target { Some(method.class.clone()) } else { None };
        let receiver = receiver.map(Into::into);
        let (caller, line) = (MethodRef::clone(&site.caller), site.line);
        let slot = self
            .log
            .single_probe(|probe| Record::Call(Call { probe, caller, line, declared_type, receiver, callees, via }))?;
        recorded.insert(key, slot);
        Some(slot)
    }
}
