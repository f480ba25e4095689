//! Which scopes are open, and which of them each thread works for.

use std::time::Instant;

use firsthand_rundata::{Scope, ScopeId, ScopeKind};
use rustc_hash::FxHashMap;

/// The thread that is calling the agent.
#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub thread: i64,
    /// The scope that created it.
    pub origin: ScopeId,
}

/// For the scopes that no notifier announces.
pub const NO_NOTIFIER: i32 = 0;

#[derive(Debug)]
pub struct OpenScope {
    pub scope: Scope,
    /// The identity hash of the framework's notifier. A test that runs a suite of its own does so with another one.
    pub notifier: i32,
    pub role: Role,
    pub(super) started: Instant,
    pub(super) thread: i64,
    /// Whether any thread but its own may have worked for it.
    pub(super) has_other_threads: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A test or container that a framework has said is starting.
    Announced,
    /// Work before a start is announced, such as constructing the test's instance. That start takes the scope over.
    Preparation,
    /// Fixture work that happens to be done during one test, for the sake of many.
    SharedFixture,
}

impl OpenScope {
    pub(super) fn new(scope: Scope, role: Role, caller: Caller) -> Self {
        Self {
            scope,
            notifier: NO_NOTIFIER,
            role,
            started: Instant::now(),
            thread: caller.thread,
            has_other_threads: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Frame {
    Scope(ScopeId),
    /// Pooled work, with the scope that submitted it.
    Task(Option<ScopeId>),
}

#[derive(Debug)]
pub struct Scopes {
    open: FxHashMap<ScopeId, OpenScope>,
    stacks: FxHashMap<i64, Vec<Frame>>,
    /// By id, for every scope so far. A preparation counts as a test until it is known to be none.
    is_test: Vec<bool>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            open: FxHashMap::default(),
            stacks: FxHashMap::default(),
            is_test: vec![false; index_of(ScopeId::SHARED) + 1],
        }
    }
}

impl Scopes {
    pub fn get(&self, id: ScopeId) -> Option<&OpenScope> {
        self.open.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &OpenScope> {
        self.open.values()
    }

    pub fn is_test(&self, id: ScopeId) -> bool {
        self.is_test.get(index_of(id)) == Some(&true)
    }

    /// The scope that this thread itself opened last, unless it has taken up a task since.
    pub fn top(&self, caller: Caller) -> Option<&OpenScope> {
        match self.frame(caller.thread)? {
            Frame::Scope(id) => self.get(id),
            Frame::Task(_) => None,
        }
    }

    pub fn is_in_task(&self, caller: Caller) -> bool {
        matches!(self.frame(caller.thread), Some(Frame::Task(_)))
    }

    /// The scope that a thread is known to work for: the one it opened, else the submitter of its task, else its creator.
    pub fn known_owner(&self, caller: Caller) -> Option<ScopeId> {
        match self.frame(caller.thread) {
            Some(Frame::Scope(id)) => Some(id),
            Some(Frame::Task(submitter)) => submitter.filter(|id| self.is_test(*id) || self.is_alive(*id)),
            None => Some(caller.origin).filter(|id| self.is_alive(*id)),
        }
    }

    /// Whose hits a thread makes. `is_dedicated` says whether it runs the project's code rather than a library's pool.
    pub(super) fn owner(&self, caller: Caller, is_dedicated: impl FnOnce() -> bool) -> ScopeId {
        let has_frame = self.frame(caller.thread).is_some();
        let known_owner = self.known_owner(caller);
        if has_frame && let Some(id) = known_owner {
            return id;
        }
        let mut running_tests = self.open.keys().copied().filter(|id| self.is_test(*id) && !self.has_open_child(*id));
        let first_test = running_tests.next();
        let only_test = if running_tests.next().is_none() { first_test } else { None };
        if !has_frame && self.is_test(caller.origin) && (only_test == Some(caller.origin) || is_dedicated()) {
            return caller.origin;
        }
        let owner = if first_test.is_some() { only_test } else { known_owner };
        owner.unwrap_or(ScopeId::SHARED)
    }

    /// The scope that submitted the task which a thread is running.
    pub(super) fn submitter_on(&self, thread: i64) -> Option<ScopeId> {
        if let Frame::Task(submitter) = self.frame(thread)? { submitter } else { None }
    }

    pub(super) fn get_mut(&mut self, id: ScopeId) -> Option<&mut OpenScope> {
        self.open.get_mut(&id)
    }

    pub(super) fn note_other_threads(&mut self, id: ScopeId) {
        if let Some(open) = self.get_mut(id) {
            open.has_other_threads = true;
        }
    }

    pub(super) fn next_id(&mut self) -> ScopeId {
        self.is_test.push(false);
        ScopeId(self.is_test.len() as u32 - 1)
    }

    /// Opens the scope on its thread, or replaces the preparation that has its id.
    pub(super) fn insert(&mut self, open: OpenScope) {
        let id = open.scope.id;
        let thread = open.thread;
        self.is_test[index_of(id)] = open.role == Role::Preparation || open.scope.kind == ScopeKind::Test;
        if self.open.insert(id, open).is_none() {
            self.stacks.entry(thread).or_default().push(Frame::Scope(id));
        }
    }

    pub(super) fn remove(&mut self, id: ScopeId) -> Option<OpenScope> {
        let open = self.open.remove(&id)?;
        self.pop(open.thread, |frame| frame == Frame::Scope(id));
        Some(open)
    }

    pub(super) fn start_task(&mut self, thread: i64, submitter: Option<ScopeId>) {
        self.stacks.entry(thread).or_default().push(Frame::Task(submitter));
    }

    pub(super) fn end_task(&mut self, thread: i64) {
        self.pop(thread, |frame| matches!(frame, Frame::Task(_)));
    }

    fn is_alive(&self, id: ScopeId) -> bool {
        id == ScopeId::ROOT || self.open.contains_key(&id)
    }

    fn has_open_child(&self, id: ScopeId) -> bool {
        self.all().any(|open| open.scope.parent == id)
    }

    fn frame(&self, thread: i64) -> Option<Frame> {
        self.stacks.get(&thread)?.last().copied()
    }

    fn pop(&mut self, thread: i64, wanted: impl Fn(Frame) -> bool) {
        let Some(stack) = self.stacks.get_mut(&thread) else { return };
        if let Some(position) = stack.iter().rposition(|frame| wanted(*frame)) {
            stack.remove(position);
        }
        if stack.is_empty() {
            self.stacks.remove(&thread);
        }
    }
}

fn index_of(ScopeId(number): ScopeId) -> usize {
    number as usize
}
