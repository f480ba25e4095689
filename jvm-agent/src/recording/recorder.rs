//! Opens and closes scopes, and collects their hits as it does.
//!
//! While one thing happens at a time, all threads write to the main lane, which is collected at every boundary. As soon
//! as two scopes overlap, or a test's thread or task outlives it, each scope gets a lane of its own.

use std::sync::Arc;
use std::time::Instant;

use firsthand_rundata::{Framework, Outcome, Scope, ScopeId, ScopeKind};
use rustc_hash::FxHashMap;

use super::lanes::Lanes;
use super::scopes::{Caller, NO_NOTIFIER, Open, Scopes};
use super::{Log, Slot};
use crate::calls::Calls;
use crate::vm::{Env, Lane, Object};

/// A task's tag holds the scope that submitted it above these bits, and in them how often it is waiting to run.
const COUNT_BITS: u32 = 24;

#[derive(Debug)]
pub struct Recorder {
    calls: Arc<Calls>,
    log: Arc<Log>,
    scopes: Scopes,
    main: Option<Lane>,
    /// The scope that the main lane's hits belong to; `None` once lanes are per scope.
    active: Option<ScopeId>,
    lanes: Lanes,
    /// Whether a thread was created or a task submitted since the main lane was last collected.
    lent: bool,
    newest_thread: i64,
    /// The hits made in constructing JUnit 3 tests, by the negative tag on the instance.
    constructions: FxHashMap<i64, Vec<Slot>>,
    found: Vec<Slot>,
}

impl Recorder {
    pub fn new(calls: Arc<Calls>, log: Arc<Log>) -> Self {
        Self {
            calls,
            log,
            scopes: Scopes::default(),
            main: None,
            active: Some(ScopeId::ROOT),
            lanes: Lanes::default(),
            lent: false,
            newest_thread: 0,
            constructions: FxHashMap::default(),
            found: Vec::new(),
        }
    }

    pub fn start(&mut self, main: Lane) {
        self.main = Some(main);
    }

    pub fn scopes(&self) -> &Scopes {
        &self.scopes
    }

    pub fn is_per_thread(&self) -> bool {
        self.active.is_none()
    }

    /// Starts a scope, whose id and parent are filled in here. With no `scope`, starts a prelude.
    pub fn open(&mut self, env: &Env, caller: Caller, scope: Option<Scope>, notifier: i32, takes_prelude: bool) {
        let prelude =
            self.scopes.top(caller).filter(|top| top.is_prelude).map(|top| (top.scope.id, top.scope.parent, top.lent));
        let (id, parent, lent) = prelude.filter(|_| takes_prelude).unwrap_or_else(|| {
            self.end_prelude(env, caller);
            let parent = self.scopes.employer(caller).or(self.active).unwrap_or(ScopeId::ROOT);
            let id = self.scopes.next_id();
            let elsewhere =
                self.active.and_then(|active| self.scopes.get(active)).filter(|open| open.thread != caller.thread);
            // A container of the Platform goes on working, on a lazy parameter source say, while its children run.
            let overlaps = |open: &Open| {
                open.scope.id != parent
                    || self.scopes.is_test(parent)
                    || open.scope.framework == Framework::JUnitPlatform
            };
            if elsewhere.is_some_and(overlaps) {
                self.split_lanes();
            }
            self.activate(env, id);
            (id, parent, false)
        });
        let is_prelude = scope.is_none();
        let scope = Scope { id, parent, ..scope.unwrap_or_else(|| Scope::unnamed(id, ScopeKind::Fixture)) };
        if scope.kind == ScopeKind::Fixture && !is_prelude {
            // If the JVM is killed, its finished tests still have their container.
            self.log.write_scope(Scope { outcome: Outcome::Unfinished, ..scope.clone() });
        }
        self.scopes.insert(Open {
            scope,
            notifier,
            is_prelude,
            is_interlude: false,
            started: Instant::now(),
            thread: caller.thread,
            lent,
        });
    }

    pub fn close(&mut self, env: &Env, id: ScopeId) {
        let Some(parent) = self.scopes.get(id).map(|open| open.scope.parent) else { return };
        if self.active == Some(id) {
            if self.lent && self.scopes.is_test(id) && self.has_stragglers(env, id) {
                self.split_lanes();
            }
            self.activate(env, if self.scopes.get(parent).is_some() { parent } else { ScopeId::ROOT });
        }
        let Some(Open { mut scope, started, lent, .. }) = self.scopes.remove(id) else { return };
        if let Some(lane) = self.lanes.get(id) {
            self.collect(env, lane, id, false);
            if lent { self.linger(env, id) } else { self.lanes.release(id) }
        }
        scope.micros = started.elapsed().as_micros() as u64;
        self.log.write_scope(scope);
    }

    /// Ends a prelude that no start took over. Its hits stay with a nameless fixture scope.
    pub fn end_prelude(&mut self, env: &Env, caller: Caller) {
        if let Some(id) = self.scopes.top(caller).filter(|top| top.is_prelude).map(|top| top.scope.id) {
            self.close(env, id);
        }
    }

    /// Sets the thread's test aside for fixture work, which belongs to the test's class.
    pub fn open_interlude(&mut self, env: &Env, caller: Caller, name: &str) {
        let Some(top) = self.scopes.top(caller).filter(|top| !top.is_interlude) else { return };
        let container = self.scopes.get(top.scope.parent).filter(|_| top.scope.class.is_empty()).unwrap_or(top);
        let (parent, class) = (top.scope.id, container.scope.class.clone());
        let scope =
            Scope { parent, class, name: name.to_owned(), ..Scope::unnamed(self.scopes.next_id(), ScopeKind::Fixture) };
        self.activate(env, scope.id);
        let (started, thread) = (Instant::now(), caller.thread);
        self.scopes.insert(Open {
            scope,
            notifier: NO_NOTIFIER,
            is_prelude: false,
            is_interlude: true,
            started,
            thread,
            lent: false,
        });
    }

    pub fn end_interlude(&mut self, env: &Env, caller: Caller) {
        if let Some(id) = self.scopes.top(caller).filter(|top| top.is_interlude).map(|top| top.scope.id) {
            self.close(env, id);
        }
    }

    /// Changes what is known of an open scope.
    pub fn describe(&mut self, id: ScopeId, change: impl FnOnce(&mut Scope)) {
        if let Some(open) = self.scopes.get_mut(id) {
            change(&mut open.scope);
        }
    }

    pub fn note_retried(&self, attempt: ScopeId) {
        self.log.write(&firsthand_rundata::Record::Retried(attempt));
    }

    /// Records a scope that has no work of its own, such as a test that never started.
    pub fn unstarted(&mut self, caller: Caller, test: Scope) {
        let parent = self.scopes.employer(caller).unwrap_or(ScopeId::ROOT);
        self.log.write_scope(Scope { id: self.scopes.next_id(), parent, ..test });
    }

    /// JUnit 3 constructs all its tests before it runs any. This sets aside what the thread's scope has hit so far, or
    /// with the `instance`, what constructing that has hit.
    pub fn constructing(&mut self, env: &Env, caller: Caller, instance: Option<Object<'_>>) {
        let Some(scope) = self.active.or(self.scopes.employer(caller)) else { return };
        let Some(lane) = self.active.and(self.main).or(self.lanes.get(scope)) else { return };
        let Some(instance) = instance else { return self.collect(env, lane, scope, false) };
        let mut hits = Vec::new();
        self.log.slots().collect(env, lane, false, &mut hits);
        if !hits.is_empty() {
            let tag = -i64::from(self.scopes.next_id().0);
            env.set_tag(instance, tag);
            self.constructions.insert(tag, hits);
        }
    }

    /// Gives the running test what constructing its instance hit.
    pub fn claim_construction(&mut self, env: &Env, caller: Caller, instance: Object<'_>) {
        if !self.constructions.is_empty()
            && let Some(test) = self.scopes.employer(caller)
            && let Some(hits) = self.constructions.remove(&env.tag(instance))
        {
            self.log.hits(test, &hits);
        }
    }

    /// Notes that the caller hands work to another thread, and returns the scope that the work is for.
    pub fn spawning(&mut self, caller: Caller) -> ScopeId {
        let employer = self.scopes.employer(caller).filter(|id| *id != ScopeId::ROOT);
        let id = employer.or(self.active).unwrap_or(caller.origin);
        self.lent = true;
        self.scopes.get_mut(id).into_iter().for_each(|open| open.lent = true);
        id
    }

    pub fn task_submitted(&mut self, env: &Env, caller: Caller, task: Object<'_>) {
        let (submitter, tag) = (i64::from(self.spawning(caller).0), env.tag(task).max(0));
        let waiting = tag % (1 << COUNT_BITS);
        // One object that waits to run for two scopes could be either's.
        let submitter =
            if waiting == 0 || tag >> COUNT_BITS == submitter { submitter } else { ScopeId::SHARED.0.into() };
        env.set_tag(task, submitter << COUNT_BITS | (waiting + 1).min((1 << COUNT_BITS) - 1));
    }

    pub fn task_starts(&mut self, env: &Env, caller: Caller, task: Object<'_>) {
        let tag = env.tag(task);
        let submitter = (tag > 0).then(|| {
            // The submitter stays: periodic tasks, and those of parallel streams, run again without being submitted.
            env.set_tag(task, tag - (tag % (1 << COUNT_BITS)).min(1));
            ScopeId((tag >> COUNT_BITS) as u32)
        });
        if submitter.is_some_and(|id| self.scopes.is_test(id) && self.active != Some(id)) {
            self.split_lanes();
        }
        self.scopes.start_task(caller.thread, submitter);
    }

    pub fn task_ends(&mut self, caller: Caller) {
        self.scopes.end_task(caller.thread);
    }

    /// The lane for the caller's hits; `None` if a new one must be added first.
    pub fn lane(&mut self, env: &Env, caller: Caller) -> Option<Lane> {
        if !self.is_per_thread() {
            return self.main;
        }
        let owner = self.scopes.owner(caller, || self.calls.is_dedicated_thread(env));
        let lane = self.lanes.assign(owner)?;
        match self.scopes.get_mut(owner) {
            Some(open) => open.lent |= open.thread != caller.thread,
            None if owner > ScopeId::SHARED => self.linger(env, owner),
            None => {}
        }
        Some(lane)
    }

    pub fn add_lane(&mut self, lane: Lane) {
        self.lanes.add(lane);
    }

    /// Collects all that is left as the JVM ends, and says whether every test and container had ended before.
    pub fn finish(&mut self, env: &Env) -> bool {
        let lanes = self.active.zip(self.main).map_or_else(|| self.lanes.all(), |active| vec![active]);
        for (scope, lane) in lanes {
            self.collect(env, lane, scope, false);
            self.collect(env, lane, ScopeId::SHARED, true);
        }
        self.constructions.values().for_each(|hits| self.log.hits(ScopeId::ROOT, hits));
        for open in self.scopes.all() {
            self.log.write_scope(Scope { outcome: Outcome::Unfinished, ..open.scope.clone() });
        }
        self.scopes.all().next().is_none()
    }

    /// While there is one lane: gives its hits so far to the scope that made them, and later ones to `next`.
    fn activate(&mut self, env: &Env, next: ScopeId) {
        if let Some((active, main)) = self.active.zip(self.main) {
            self.collect(env, main, active, false);
            self.active = Some(next);
            if std::mem::take(&mut self.lent) {
                env.for_each_thread(|_, _, thread| self.newest_thread = self.newest_thread.max(thread));
            }
        }
    }

    /// The methods that are running now hold on to the main lane, so it stays with the scope that they work for.
    fn split_lanes(&mut self) {
        if let Some((active, main)) = self.active.take().zip(self.main) {
            self.lanes.add(main);
            self.lanes.assign(active);
            self.scopes.get_mut(active).into_iter().for_each(|open| open.lent = true);
        }
    }

    /// Whether a thread that the test started, or a task that it submitted, is still running the project's code.
    fn has_stragglers(&self, env: &Env, test: ScopeId) -> bool {
        let own_thread = self.scopes.get(test).map(|open| open.thread);
        let mut found = false;
        env.for_each_thread(|env, thread, id| {
            let its = self.scopes.submitter_on(id).map_or(id > self.newest_thread, |submitter| submitter == test);
            found = found || (its && Some(id) != own_thread && self.calls.may_run_project_code(env, thread));
        });
        found
    }

    fn linger(&mut self, env: &Env, id: ScopeId) {
        if let Some(oldest) = self.lanes.linger(id) {
            self.lanes.get(oldest).into_iter().for_each(|lane| self.collect(env, lane, oldest, false));
            self.lanes.release(oldest);
        }
    }

    fn collect(&mut self, env: &Env, lane: Lane, scope: ScopeId, thorough: bool) {
        self.found.clear();
        self.log.slots().collect(env, lane, thorough, &mut self.found);
        self.log.hits(scope, &self.found);
    }
}
