//! What Firsthand and a worker say to each other: one JSON object on each line.
//!
//! Each [`Job`] gets any number of events, and then one [`Envelope`]. The first job's request is a [`Start`]; the others
//! are the business of the worker's service. `Worker.java` is the other side.

use std::collections::BTreeMap;
use std::path::PathBuf;

use firsthand_guard::{Access, Footprint, Refusal};
use serde::{Deserialize, Serialize};

/// Asks the JVM to end as a test JVM does, with its shutdown hooks.
pub const QUIT: &str = r#"{"quit":true}"#;

#[derive(Debug, Serialize)]
pub struct Job<'j, Request> {
    pub request: &'j Request,
    pub mode: Mode,
    pub allowed: Vec<&'j Access>,
    pub allowed_bytes: u64,
}

/// What the guard does; see `Policy.java`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Watch,
    Enforce,
    MadeUp,
}

#[derive(Debug, Serialize)]
pub struct Start<'s> {
    /// The binary name of a class that implements `Service`, and what its constructor is given.
    pub service: &'s str,
    pub setup: &'s serde_json::Value,
    pub properties: BTreeMap<String, String>,
    pub framework: BTreeMap<String, String>,
    /// `None` for a JVM that runs no code of the project.
    pub places: Option<Places>,
}

impl<'s> Start<'s> {
    /// For a JVM that runs no code of the project.
    pub fn of(service: &'s str, setup: &'s serde_json::Value) -> Self {
        Self { service, setup, properties: BTreeMap::new(), framework: BTreeMap::new(), places: None }
    }
}

/// See `Places.java`.
#[derive(Debug, Serialize)]
pub struct Places {
    pub scratch: Vec<String>,
    pub checkout: Vec<String>,
    pub not_data: Vec<String>,
    pub copies: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line<Output, Event> {
    Event(Event),
    /// Changed code is about to create this file outside the scratch copy.
    Leftover(Option<PathBuf>),
    Reply(Envelope<Output>),
}

#[derive(Debug, Deserialize)]
pub struct Envelope<Output> {
    pub ending: EndingKind,
    /// Unless the job is done, what is known of it.
    pub result: Option<Output>,
    pub refusal: Option<Refusal>,
    /// The stack trace of our own failure.
    pub failure: Option<String>,
    pub footprint: Footprint,
    /// What the JVM still has open.
    pub held: Footprint,
    /// Whether the JVM must not be used again.
    pub is_spent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndingKind {
    Done,
    TimedOut,
    Refused,
    Exited,
    Failed,
}

impl<Output> Envelope<Output> {
    /// For a JVM that said nothing.
    pub fn silent(ending: EndingKind) -> Self {
        Self {
            ending,
            result: None,
            refusal: None,
            failure: None,
            footprint: Footprint::default(),
            held: Footprint::default(),
            is_spent: true,
        }
    }
}
