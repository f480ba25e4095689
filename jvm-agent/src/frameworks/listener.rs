//! What the frameworks have in common: starting and ending their tests and containers.

use std::sync::{Mutex, MutexGuard};

use firsthand_classfile::ClassName;
use firsthand_rundata::{Framework, Scope, ScopeId, ScopeKind};

use crate::locks::lock;
use crate::recording::{Caller, NO_NOTIFIER, Recorder, Role};
use crate::vm::Env;

/// One event's view of the recorder.
#[derive(Debug, Clone, Copy)]
pub struct Listener<'a> {
    recorder: &'a Mutex<Recorder>,
    pub caller: Caller,
}

/// What the calling thread is working for when an event comes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// With the identity of its notifier.
    Test(i32),
    /// A container of the JUnit Platform, which will report what other frameworks run in it.
    Platform,
    /// No other framework will report what starts here.
    Outermost,
}

impl<'a> Listener<'a> {
    pub fn new(recorder: &'a Mutex<Recorder>, caller: Caller) -> Self {
        Self { recorder, caller }
    }

    /// Java code must not run while the recorder is locked: it could report another event.
    pub fn recorder(self) -> MutexGuard<'a, Recorder> {
        lock(self.recorder)
    }

    pub fn context(self) -> Context {
        let recorder = self.recorder();
        let scopes = recorder.scopes();
        let mut open = scopes.known_owner(self.caller).and_then(|id| scopes.get(id));
        if let Some(preparation) = open.filter(|open| open.role == Role::Preparation) {
            open = scopes.get(preparation.scope.parent);
        }
        match open {
            Some(open) if open.scope.kind == ScopeKind::Test => Context::Test(open.notifier),
            Some(open) if open.scope.framework == Framework::JUnitPlatform => Context::Platform,
            _ => Context::Outermost,
        }
    }

    pub fn is_in_test(self) -> bool {
        matches!(self.context(), Context::Test(_))
    }

    /// The test that this thread runs for the notifier.
    pub fn running_test(self, notifier: i32) -> Option<ScopeId> {
        let recorder = self.recorder();
        let top = recorder.scopes().top(self.caller)?;
        (top.scope.kind == ScopeKind::Test && top.notifier == notifier).then_some(top.scope.id)
    }

    pub fn preparation_starts(self, env: &mut Env) {
        if !self.is_in_test() {
            self.recorder().open_preparation(env, self.caller);
        }
    }

    pub fn container_starts(self, env: &mut Env, framework: Framework, name: impl FnOnce(&mut Env) -> Option<String>) {
        if self.context() == Context::Outermost {
            let container = container(framework, name(env).unwrap_or_default());
            self.recorder().open(env, self.caller, container, NO_NOTIFIER);
        }
    }

    pub fn container_ends(self, env: &mut Env, framework: Framework) {
        let mut recorder = self.recorder();
        recorder.close_preparation(env, self.caller);
        let Some(top) = recorder.scopes().top(self.caller) else { return };
        if top.scope.kind == ScopeKind::Fixture && top.scope.framework == framework {
            let id = top.scope.id;
            recorder.close(env, id);
        }
    }

    /// Starts a test of a framework whose tests do not nest.
    pub fn test_starts(self, env: &mut Env, notifier: i32, describe: impl FnOnce(&mut Env) -> Scope) {
        if ![Context::Outermost, Context::Test(notifier)].contains(&self.context()) {
            return;
        }
        let test = describe(env);
        let unended = self.running_test(notifier);
        let mut recorder = self.recorder();
        if let Some(id) = unended {
            recorder.close(env, id);
        }
        recorder.open_prepared(env, self.caller, test, notifier);
    }
}

pub fn container(framework: Framework, name: String) -> Scope {
    let is_class_name = name.chars().all(|character| character.is_alphanumeric() || "._$".contains(character));
    let class = if is_class_name { name.as_str().into() } else { ClassName::default() };
    Scope { class, name, ..unnamed(framework, ScopeKind::Fixture) }
}

pub fn unnamed(framework: Framework, kind: ScopeKind) -> Scope {
    Scope { framework, ..Scope::unnamed(ScopeId::ROOT, kind) }
}
