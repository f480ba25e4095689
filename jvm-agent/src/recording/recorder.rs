//! Opens and closes scopes, and collects their hits as it does.
//!
//! While one thing happens at a time, all threads write to the main buffer, which is collected at every boundary. As
//! soon as two scopes overlap, or a test's thread or task outlives it, each scope gets a buffer of its own.

use std::sync::Arc;

use firsthand_rundata::{Framework, Outcome, Record, Scope, ScopeId, ScopeKind};
use rustc_hash::FxHashMap;

use super::buffers::Buffers;
use super::initialisers::Initialisers;
use super::scopes::{Caller, OpenScope, Role, Scopes};
use super::tasks;
use crate::calls::Calls;
use crate::run_file::RunFile;
use crate::slots::{Scan, Slot};
use crate::vm::{Env, JObject, ProbeBuffer};

#[derive(Debug)]
pub struct Recorder {
    calls: Arc<Calls>,
    run_file: Arc<RunFile>,
    scopes: Scopes,
    main_buffer: Option<ProbeBuffer>,
    /// The scope that the main buffer's hits belong to; `None` once buffers are per scope.
    active: Option<ScopeId>,
    buffers: Buffers,
    initialisers: Initialisers,
    /// Whether a thread was created or a task submitted since the main buffer was last collected.
    has_spawned: bool,
    newest_thread: i64,
    /// The hits made in constructing JUnit 3 tests, by the negative tag on the instance.
    constructions: FxHashMap<i64, Vec<Slot>>,
    /// Kept only to save allocating it at each boundary.
    collected: Vec<Slot>,
}

impl Recorder {
    pub fn new(calls: Arc<Calls>, run_file: Arc<RunFile>) -> Self {
        Self {
            calls,
            run_file,
            scopes: Scopes::default(),
            main_buffer: None,
            active: Some(ScopeId::ROOT),
            buffers: Buffers::default(),
            initialisers: Initialisers::default(),
            has_spawned: false,
            newest_thread: 0,
            constructions: FxHashMap::default(),
            collected: Vec::new(),
        }
    }

    pub fn start(&mut self, main_buffer: ProbeBuffer) {
        self.main_buffer = Some(main_buffer);
    }

    pub fn scopes(&self) -> &Scopes {
        &self.scopes
    }

    pub fn is_per_thread(&self) -> bool {
        self.active.is_none()
    }

    /// The scope that the caller's hits go to, if that is known.
    pub fn current_scope(&self, caller: Caller) -> Option<ScopeId> {
        self.active.or(self.scopes.known_owner(caller))
    }

    /// Starts a scope that a framework has announced. Its id and parent are filled in here.
    pub fn open(&mut self, env: &mut Env, caller: Caller, scope: Scope, notifier: i32) {
        let preparation = self.new_preparation(env, caller);
        self.announce(preparation, scope, notifier);
    }

    /// Like [`Self::open`], but the scope takes over the hits of the thread's preparation.
    pub fn open_prepared(&mut self, env: &mut Env, caller: Caller, scope: Scope, notifier: i32) {
        let preparation = self.current_or_new_preparation(env, caller);
        self.announce(preparation, scope, notifier);
    }

    /// Starts the work for a test that is not announced yet.
    pub fn open_preparation(&mut self, env: &mut Env, caller: Caller) {
        let preparation = self.current_or_new_preparation(env, caller);
        self.scopes.insert(preparation);
    }

    /// Sets the thread's test aside for fixture work, which belongs to the test's class.
    pub fn open_shared_fixture(&mut self, env: &mut Env, caller: Caller, name: &str) {
        let Some(top) = self.scopes.top(caller).filter(|top| top.role != Role::SharedFixture) else { return };
        let class = match self.scopes.get(top.scope.parent) {
            Some(container) if top.scope.class.is_empty() => container.scope.class.clone(),
            _ => top.scope.class.clone(),
        };
        let parent = top.scope.id;
        let id = self.scopes.next_id();
        self.activate(env, id);
        let scope = Scope { parent, class, name: name.to_owned(), ..Scope::unnamed(id, ScopeKind::Fixture) };
        self.scopes.insert(OpenScope::new(scope, Role::SharedFixture, caller));
    }

    pub fn close(&mut self, env: &mut Env, id: ScopeId) {
        let Some(parent) = self.scopes.get(id).map(|open| open.scope.parent) else { return };
        if self.active == Some(id) {
            if self.has_spawned && self.scopes.is_test(id) && self.has_running_threads(env, id) {
                self.split_buffers();
            }
            let next = if self.scopes.get(parent).is_some() { parent } else { ScopeId::ROOT };
            self.activate(env, next);
        }
        let Some(OpenScope { mut scope, started, has_other_threads, .. }) = self.scopes.remove(id) else { return };
        if let Some(buffer) = self.buffers.get(id) {
            self.collect(env, buffer, id, Scan::MarkedCards);
            if has_other_threads {
                self.retain_buffer(env, id);
            } else {
                self.buffers.release(id);
            }
        }
        scope.micros = started.elapsed().as_micros() as u64;
        self.run_file.write_scope(scope);
    }

    /// Ends a preparation that no start took over. Its hits stay with a nameless fixture scope.
    pub fn close_preparation(&mut self, env: &mut Env, caller: Caller) {
        self.close_top(env, caller, Role::Preparation);
    }

    pub fn close_shared_fixture(&mut self, env: &mut Env, caller: Caller) {
        self.close_top(env, caller, Role::SharedFixture);
    }

    /// Changes what is known of an open scope.
    pub fn update(&mut self, id: ScopeId, change: impl FnOnce(&mut Scope)) {
        if let Some(open) = self.scopes.get_mut(id) {
            change(&mut open.scope);
        }
    }

    pub fn note_retried(&self, attempt: ScopeId) {
        self.run_file.write(&Record::Retried(attempt));
    }

    /// Records a scope that has no work of its own, such as a test that never started.
    pub fn record_unstarted(&mut self, caller: Caller, test: Scope) {
        let parent = self.scopes.known_owner(caller).unwrap_or(ScopeId::ROOT);
        self.run_file.write_scope(Scope { id: self.scopes.next_id(), parent, ..test });
    }

    /// JUnit 3 constructs all its tests before it runs any. This sets aside what the thread's scope has hit so far, or
    /// with the `instance`, what constructing that has hit.
    pub fn constructing(&mut self, env: &mut Env, caller: Caller, instance: Option<&JObject>) {
        let Some(scope) = self.current_scope(caller) else { return };
        let buffer = if self.is_per_thread() { self.buffers.get(scope) } else { self.main_buffer };
        let Some(buffer) = buffer else { return };
        let Some(instance) = instance else { return self.collect(env, buffer, scope, Scan::MarkedCards) };
        let mut hits = Vec::new();
        self.run_file.slots().collect(env, buffer, Scan::MarkedCards, &mut hits);
        self.initialisers.complete(buffer, &mut hits);
        if !hits.is_empty() {
            let ScopeId(unique) = self.scopes.next_id();
            let tag = -i64::from(unique);
            env.set_tag(instance, tag);
            self.constructions.insert(tag, hits);
        }
    }

    /// Gives the running test what constructing its instance hit.
    pub fn claim_construction(&mut self, env: &Env, caller: Caller, instance: &JObject) {
        if !self.constructions.is_empty()
            && let Some(test) = self.scopes.known_owner(caller)
            && let Some(hits) = self.constructions.remove(&env.tag(instance))
        {
            self.run_file.write_hits(test, &hits);
        }
    }

    /// `buffer` is the caller's.
    pub fn initialiser_starts(&mut self, env: &mut Env, caller: Caller, buffer: ProbeBuffer, class: String) {
        self.set_hits_aside(env, buffer);
        self.initialisers.start(class, caller.thread, buffer);
    }

    pub fn initialiser_ends(&mut self, env: &mut Env, caller: Caller, buffer: ProbeBuffer, class: &str) {
        self.set_hits_aside(env, buffer);
        if let Some(hits) = self.initialisers.end(class, caller.thread, buffer) {
            self.run_file.write_initialiser(class, &hits);
        }
    }

    /// Notes that the caller hands work to another thread, and returns the scope that the work is for.
    pub fn spawning(&mut self, caller: Caller) -> ScopeId {
        let owner = self.scopes.known_owner(caller).filter(|id| *id != ScopeId::ROOT);
        let id = owner.or(self.active).unwrap_or(caller.origin);
        self.has_spawned = true;
        self.scopes.note_other_threads(id);
        id
    }

    pub fn task_submitted(&mut self, env: &Env, caller: Caller, task: &JObject) {
        tasks::note_submitted(env, task, self.spawning(caller));
    }

    pub fn task_starts(&mut self, env: &Env, caller: Caller, task: &JObject) {
        let submitter = tasks::note_started(env, task);
        if submitter.is_some_and(|id| self.scopes.is_test(id) && self.active != Some(id)) {
            self.split_buffers();
        }
        self.scopes.start_task(caller.thread, submitter);
    }

    pub fn task_ends(&mut self, caller: Caller) {
        self.scopes.end_task(caller.thread);
    }

    /// The buffer for the caller's hits; `None` if a new one must be added first.
    pub fn buffer(&mut self, env: &mut Env, caller: Caller) -> Option<ProbeBuffer> {
        if !self.is_per_thread() {
            return self.main_buffer;
        }
        let owner = self.scopes.owner(caller, || self.calls.is_dedicated_thread(env));
        let buffer = self.buffers.assign(owner)?;
        match self.scopes.get_mut(owner) {
            Some(open) => open.has_other_threads |= open.thread != caller.thread,
            None if owner > ScopeId::SHARED => self.retain_buffer(env, owner),
            None => {}
        }
        Some(buffer)
    }

    pub fn add_buffer(&mut self, buffer: ProbeBuffer) {
        self.buffers.add(buffer);
    }

    /// Collects all that is left as the JVM ends, and says whether every test and container had ended before.
    pub fn finish(&mut self, env: &mut Env) -> bool {
        let buffers = match self.active.zip(self.main_buffer) {
            Some(only) => vec![only],
            None => self.buffers.all(),
        };
        for (scope, buffer) in buffers {
            self.collect(env, buffer, scope, Scan::MarkedCards);
            self.collect(env, buffer, ScopeId::SHARED, Scan::Everything);
        }
        for hits in self.constructions.values() {
            self.run_file.write_hits(ScopeId::ROOT, hits);
        }
        for open in self.scopes.all() {
            self.run_file.write_scope(Scope { outcome: Outcome::Unfinished, ..open.scope.clone() });
        }
        self.scopes.all().next().is_none()
    }

    fn current_or_new_preparation(&mut self, env: &mut Env, caller: Caller) -> OpenScope {
        match self.scopes.top(caller) {
            Some(top) if top.role == Role::Preparation => OpenScope {
                has_other_threads: top.has_other_threads,
                ..OpenScope::new(top.scope.clone(), Role::Preparation, caller)
            },
            _ => self.new_preparation(env, caller),
        }
    }

    /// A nameless scope that gets the thread's hits from now on.
    fn new_preparation(&mut self, env: &mut Env, caller: Caller) -> OpenScope {
        self.close_preparation(env, caller);
        let parent = self.scopes.known_owner(caller).or(self.active).unwrap_or(ScopeId::ROOT);
        let id = self.scopes.next_id();
        if self.overlaps_active_scope(caller, parent) {
            self.split_buffers();
        }
        self.activate(env, id);
        let scope = Scope { parent, ..Scope::unnamed(id, ScopeKind::Fixture) };
        OpenScope::new(scope, Role::Preparation, caller)
    }

    /// Whether the active scope may go on working on another thread while the caller runs a child of `parent`.
    fn overlaps_active_scope(&self, caller: Caller, parent: ScopeId) -> bool {
        let Some(active) = self.active.and_then(|id| self.scopes.get(id)) else { return false };
        // A container of the Platform goes on working, on a lazy parameter source say, while its children run.
        let waits_for_child = active.scope.id == parent
            && !self.scopes.is_test(parent)
            && active.scope.framework != Framework::JUnitPlatform;
        active.thread != caller.thread && !waits_for_child
    }

    fn announce(&mut self, mut open: OpenScope, scope: Scope, notifier: i32) {
        open.scope = Scope { id: open.scope.id, parent: open.scope.parent, ..scope };
        open.notifier = notifier;
        open.role = Role::Announced;
        if open.scope.kind == ScopeKind::Fixture {
            // If the JVM is killed, its finished tests still have their container.
            self.run_file.write_scope(Scope { outcome: Outcome::Unfinished, ..open.scope.clone() });
        }
        self.scopes.insert(open);
    }

    fn close_top(&mut self, env: &mut Env, caller: Caller, role: Role) {
        if let Some(top) = self.scopes.top(caller).filter(|top| top.role == role) {
            self.close(env, top.scope.id);
        }
    }

    /// While there is one buffer: gives its hits so far to the scope that made them, and later ones to `next`.
    fn activate(&mut self, env: &mut Env, next: ScopeId) {
        let Some(active) = self.active else { return };
        let Some(main_buffer) = self.main_buffer else { return };
        self.collect(env, main_buffer, active, Scan::MarkedCards);
        self.active = Some(next);
        if std::mem::take(&mut self.has_spawned) {
            env.for_each_thread(|_, _, id| self.newest_thread = self.newest_thread.max(id));
        }
    }

    /// The methods that are running now hold on to the main buffer, so it stays with the scope that they work for.
    fn split_buffers(&mut self) {
        let Some(active) = self.active.take() else { return };
        let Some(main_buffer) = self.main_buffer else { return };
        self.buffers.add(main_buffer);
        self.buffers.assign(active);
        self.scopes.note_other_threads(active);
    }

    /// Whether a thread that the test started, or a task that it submitted, is still running the project's code.
    fn has_running_threads(&self, env: &mut Env, test: ScopeId) -> bool {
        let own_thread = self.scopes.get(test).map(|open| open.thread);
        let mut found = false;
        env.for_each_thread(|env, thread, id| {
            let works_for_test = match self.scopes.submitter_on(id) {
                Some(submitter) => submitter == test,
                None => id > self.newest_thread,
            };
            if !found && works_for_test && Some(id) != own_thread {
                found = self.calls.may_run_project_code(env, thread);
            }
        });
        found
    }

    fn retain_buffer(&mut self, env: &mut Env, id: ScopeId) {
        let Some(oldest) = self.buffers.retain(id) else { return };
        if let Some(buffer) = self.buffers.get(oldest) {
            self.collect(env, buffer, oldest, Scan::MarkedCards);
        }
        self.buffers.release(oldest);
    }

    fn collect(&mut self, env: &mut Env, buffer: ProbeBuffer, scope: ScopeId, scan: Scan) {
        self.collected.clear();
        self.run_file.slots().collect(env, buffer, scan, &mut self.collected);
        self.initialisers.complete(buffer, &mut self.collected);
        self.run_file.write_hits(scope, &self.collected);
    }

    fn set_hits_aside(&mut self, env: &mut Env, buffer: ProbeBuffer) {
        self.collected.clear();
        self.run_file.slots().collect(env, buffer, Scan::KeepingCards, &mut self.collected);
        self.initialisers.set_aside(buffer, &self.collected);
    }
}
