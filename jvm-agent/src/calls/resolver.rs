//! Answers the runtime's questions about call sites, and records each distinct call.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use firsthand_rundata::{Call, MethodRef, Record, Via};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dispatch::{Reached, Receiver};
use super::frames::{self, Frame, FrameCache};
use super::index::ClassIndex;
use super::reflection;
use super::site::{Invocation, Site, Target};
use super::watch::{self, Entry};
use crate::locks::lock;
use crate::run_file::RunFile;
use crate::slots::Slot;
use crate::vm::{Env, JClass, JObject};

/// Enough frames to see the caller of the method being entered, past the runtime's own.
const NEAR_FRAMES: usize = 9;
/// A callee further than this from the test's frame is not looked for.
pub const MAX_FRAMES: usize = 256;

#[derive(Debug)]
pub struct Calls {
    pub index: ClassIndex,
    run_file: Arc<RunFile>,
    sites: Mutex<Vec<Site>>,
    /// The slot of each call recorded so far, by a hash of its site, receiver and callees.
    recorded: Mutex<FxHashMap<u128, Slot>>,
    /// The implementation behind each slot that waits to be confirmed.
    expected: Mutex<FxHashMap<Slot, MethodRef>>,
    /// The classes that a mocking library has changed.
    intercepted: Mutex<FxHashSet<String>>,
    frames: FrameCache,
}

/// What the runtime is to do about a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resolution {
    Nothing,
    Watch,
    Mark(Slot),
    /// Mark the slot once the stack has shown that the callee started.
    Confirm(Slot),
}

impl Resolution {
    /// The numbers that `FirsthandAgent` names.
    pub fn encode(self) -> i32 {
        match self {
            Self::Nothing => -1,
            Self::Watch => -2,
            Self::Mark(slot) => slot.number() as i32,
            Self::Confirm(slot) => slot.number() as i32 | 1 << 30,
        }
    }
}

impl Calls {
    pub fn new(index: ClassIndex, run_file: Arc<RunFile>) -> Self {
        Self {
            index,
            run_file,
            sites: Mutex::default(),
            recorded: Mutex::default(),
            expected: Mutex::default(),
            intercepted: Mutex::default(),
            frames: FrameCache::default(),
        }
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
        env: &mut Env,
        number: u32,
        receiver: Option<&JObject>,
        member: Option<&JObject>,
    ) -> Option<Resolution> {
        let site = self.site(number)?;
        let invocation = match &site.target {
            Target::Method(invocation) => invocation.clone(),
            Target::Dynamic => reflection::invocation_of(env, member?)?,
        };
        let class = receiver.and_then(|receiver| env.class_of(receiver));
        let class_name = class.as_ref().and_then(|class| env.class_name(class));
        let reached = match (&class, &class_name) {
            (Some(class), Some(name)) => self.follow_on_receiver(env, &invocation, class, name),
            _ => self.index.follow(&invocation, Receiver::Unknown),
        };
        let callees = match reached {
            Reached::Application(callees) => callees,
            Reached::Unclear => return Some(Resolution::Watch),
            Reached::Nothing | Reached::ByReceiver => return Some(Resolution::Nothing),
        };
        let maybe_stubbed = callees.last().filter(|callee| self.is_intercepted(&callee.class)).cloned();
        let receiver_class = class_name.filter(|name| !frames::is_lambda(name));
        let slot = self.record(number, &site, receiver_class, callees, site.via)?;
        let Some(callee) = maybe_stubbed else { return Some(Resolution::Mark(slot)) };
        lock(&self.expected).insert(slot, callee);
        Some(Resolution::Confirm(slot))
    }

    /// A watched thread is entering an application method.
    pub fn entered(&self, env: &mut Env, number: u32, expected: Option<Slot>) -> Option<Resolution> {
        if watch::is_inner_call(&self.stack(env, None, NEAR_FRAMES)) {
            return Some(Resolution::Watch);
        }
        let site = self.site(number)?;
        let frames = self.stack(env, None, MAX_FRAMES);
        let callees = match watch::classify_entry(&site, &frames, |class| self.is_intercepted(class)) {
            Entry::Other => return Some(Resolution::Watch),
            Entry::AfterCall => return Some(Resolution::Nothing),
            Entry::Callee(callees) => callees,
        };
        if let Some(slot) = expected
            && lock(&self.expected).get(&slot) == callees.last()
        {
            return Some(Resolution::Mark(slot));
        }
        let via = if site.via == Via::Invoke { Via::Dispatcher } else { site.via };
        self.record(number, &site, None, callees, via).map(Resolution::Mark)
    }

    /// The innermost frames of a thread, by default the current one.
    pub fn stack(&self, env: &mut Env, thread: Option<&JObject>, limit: usize) -> Vec<Arc<Frame>> {
        let methods = env.stack(thread, limit);
        self.frames.describe(env, &self.index, methods)
    }

    fn follow_on_receiver(&self, env: &mut Env, invocation: &Invocation, class: &JClass, name: &str) -> Reached {
        if self.index.contains(name) {
            self.index.follow(invocation, Receiver::Class(name))
        } else if frames::is_lambda(name) {
            let interfaces = env.interfaces(class);
            let names: Vec<_> = interfaces.iter().filter_map(|interface| env.class_name(interface)).collect();
            self.index.follow(invocation, Receiver::Implementing(&names))
        } else if frames::is_proxy(env, &self.index, class, name) {
            Reached::Unclear
        } else if invocation.is_virtual {
            Reached::Nothing
        } else {
            self.index.follow(invocation, Receiver::Unknown)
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
        (number, &receiver, &callees).hash(&mut hasher);
        let key = hasher.digest128();
        let mut recorded = lock(&self.recorded);
        if let Some(slot) = recorded.get(&key) {
            return Some(*slot);
        }
        let declared_type = match &site.target {
            Target::Method(invocation) => Some(invocation.method.class.clone()),
            Target::Dynamic => None,
        };
        let receiver = receiver.map(Into::into);
        let caller = MethodRef::clone(&site.caller);
        let slot = self.run_file.single_probe(|probe| {
            Record::Call(Box::new(Call { probe, caller, line: site.line, declared_type, receiver, callees, via }))
        })?;
        recorded.insert(key, slot);
        Some(slot)
    }
}
