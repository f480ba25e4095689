//! What the agent knows about the things that tests use, and its answers to hooks.

use std::sync::{Arc, Mutex};

use firsthand_project::{Inputs, Project};
use firsthand_rundata::{AccessKind, Input};
use rustc_hash::FxHashMap;

use super::known_files::KnownFiles;
use super::places::Places;
use crate::calls::Calls;
use crate::run_file::RunFile;
use crate::slots::Slot;
use crate::vm::{Env, JObject};

/// The tags of tasks and tests lie above this, so an object that is both is never mistaken.
const FIRST_TAG: i64 = i64::MIN;
/// A bit in an answer. `FirsthandAgent` has the same number.
const LASTING: i32 = 1 << 30;

/// No Java code may run while one of its locks is held: it could come to another hook.
#[derive(Debug)]
pub struct Footprint {
    pub(super) calls: Arc<Calls>,
    pub(super) run_file: Arc<RunFile>,
    pub(super) inputs: Inputs,
    pub(super) places: Places,
    pub(super) files: Mutex<KnownFiles>,
    /// Resources, bundles and variables as they were when first used.
    pub(super) named_inputs: Mutex<FxHashMap<(AccessKind, String), Input>>,
    /// Where the JVM listens now, by the identity hash of each socket.
    pub(super) listeners: Mutex<FxHashMap<i32, Endpoint>>,
}

/// A place on this machine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Endpoint {
    Tcp(u16),
    Udp(u16),
    Unix(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Answer {
    /// The slot that the runtime is to mark.
    pub slot: Option<Slot>,
    /// Whether the same name will always get this answer.
    pub is_lasting: bool,
}

impl Footprint {
    pub fn new(env: &Env, project: &Project, calls: Arc<Calls>, run_file: Arc<RunFile>) -> Self {
        let inputs = Inputs::of(project);
        Self {
            places: Places::new(env, project, inputs.resource_paths()),
            files: Mutex::default(),
            named_inputs: Mutex::default(),
            listeners: Mutex::default(),
            calls,
            run_file,
            inputs,
        }
    }

    /// Keeps a number with a socket, a zip file or a context, for as long as that lives.
    pub(super) fn attach(env: &Env, object: &JObject, number: u32) {
        env.set_tag(object, FIRST_TAG + i64::from(number));
    }

    pub(super) fn attached(env: &Env, object: &JObject) -> Option<u32> {
        u32::try_from(env.tag(object).checked_sub(FIRST_TAG)?).ok()
    }
}

impl Answer {
    pub fn once(slot: Option<Slot>) -> Self {
        Self { slot, is_lasting: false }
    }

    pub fn lasting(slot: Option<Slot>) -> Self {
        Self { slot, is_lasting: true }
    }

    /// As the Java side knows it. No slot has the number 0.
    pub fn encode(self) -> i32 {
        let slot = self.slot.map_or(0, Slot::number) as i32;
        if self.is_lasting { slot | LASTING } else { slot }
    }
}
