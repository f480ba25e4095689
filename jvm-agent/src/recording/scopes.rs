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
pub struct Open {
    pub scope: Scope,
    /// The identity hash of the framework's notifier. A test that runs a suite of its own does so with another one.
    pub notifier: i32,
    /// Work before a start is announced, such as constructing the test's instance. That start takes the scope over.
    pub is_prelude: bool,
    /// Fixture work that happens to be done during one test, for the sake of many.
    pub(super) is_interlude: bool,
    pub(super) started: Instant,
    pub(super) thread: i64,
    /// Whether any thread but its own may have worked for it.
    pub(super) lent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Frame {
    Scope(ScopeId),
    /// Pooled work, with the scope that submitted it.
    Task(Option<ScopeId>),
}

#[derive(Debug)]
pub struct Scopes {
    open: FxHashMap<ScopeId, Open>,
    stacks: FxHashMap<i64, Vec<Frame>>,
    /// By id, for every scope so far. A prelude counts as a test until it is known to be none.
    is_test: Vec<bool>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            open: FxHashMap::default(),
            stacks: FxHashMap::default(),
            is_test: vec![false; ScopeId::SHARED.0 as usize + 1],
        }
    }
}

impl Scopes {
    pub fn get(&self, id: ScopeId) -> Option<&Open> {
        self.open.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Open> {
        self.open.values()
    }

    pub fn is_test(&self, id: ScopeId) -> bool {
        self.is_test.get(id.0 as usize) == Some(&true)
    }

    /// The scope that this thread itself opened last, unless it has taken up a task since.
    pub fn top(&self, caller: Caller) -> Option<&Open> {
        match self.frame(caller.thread)? {
            Frame::Scope(id) => self.get(id),
            Frame::Task(_) => None,
        }
    }

    pub fn is_in_task(&self, caller: Caller) -> bool {
        matches!(self.frame(caller.thread), Some(Frame::Task(_)))
    }

    /// The scope that a thread is known to work for: the one it opened, else the submitter of its task, else its creator.
    pub fn employer(&self, caller: Caller) -> Option<ScopeId> {
        match self.frame(caller.thread) {
            Some(Frame::Scope(id)) => Some(id),
            Some(Frame::Task(submitter)) => submitter.filter(|id| self.is_test(*id) || self.is_alive(*id)),
            None => Some(caller.origin).filter(|id| self.is_alive(*id)),
        }
    }

    /// Whose hits a thread makes. `is_dedicated` says whether it runs the project's code rather than a library's pool.
    pub(super) fn owner(&self, caller: Caller, is_dedicated: impl FnOnce() -> bool) -> ScopeId {
        let framed = self.frame(caller.thread).is_some();
        let employer = self.employer(caller);
        if let Some(id) = employer.filter(|_| framed) {
            return id;
        }
        let mut tests = self.all().filter(|open| self.is_test(open.scope.id) && !self.has_open_child(open.scope.id));
        let (first, second) = (tests.next().map(|open| open.scope.id), tests.next());
        let only = first.filter(|_| second.is_none());
        if !framed && self.is_test(caller.origin) && (only == Some(caller.origin) || is_dedicated()) {
            return caller.origin;
        }
        only.or(employer.filter(|_| first.is_none())).unwrap_or(ScopeId::SHARED)
    }

    /// The scope that submitted the task which a thread is running.
    pub(super) fn submitter_on(&self, thread: i64) -> Option<ScopeId> {
        if let Frame::Task(submitter) = self.frame(thread)? { submitter } else { None }
    }

    pub(super) fn get_mut(&mut self, id: ScopeId) -> Option<&mut Open> {
        self.open.get_mut(&id)
    }

    pub(super) fn next_id(&mut self) -> ScopeId {
        self.is_test.push(false);
        ScopeId(self.is_test.len() as u32 - 1)
    }

    /// Opens the scope on its thread, or replaces the prelude that has its id.
    pub(super) fn insert(&mut self, open: Open) {
        let (id, thread) = (open.scope.id, open.thread);
        self.is_test[id.0 as usize] = open.is_prelude || open.scope.kind == ScopeKind::Test;
        if self.open.insert(id, open).is_none() {
            self.stacks.entry(thread).or_default().push(Frame::Scope(id));
        }
    }

    pub(super) fn remove(&mut self, id: ScopeId) -> Option<Open> {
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
