//! The agent's life, from its options to the end of the JVM.

use std::borrow::Cow;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use firsthand_classfile::{ClassFile, decode_modified_utf8};
use firsthand_project::{RunFolder, Secrets};
use firsthand_rundata::Ending;

use crate::calls::{Calls, ClassIndex};
use crate::recording::{Caller, Log, Recorder};
use crate::rewrite::Rewriter;
use crate::runtime::{self, NotInstalled, Runtime};
use crate::vm::{Env, Lane, Object, path_from};
use crate::{frameworks, lock};

#[derive(Debug)]
pub struct Agent {
    pub calls: Arc<Calls>,
    log: Arc<Log>,
    rewriter: Rewriter,
    recorder: Mutex<Recorder>,
    runtime: OnceLock<Runtime>,
    failed: AtomicBool,
}

/// A class that the JVM is about to define.
#[derive(Debug)]
pub struct Loading<'a> {
    pub name: Option<&'a [u8]>,
    /// `None` is the boot loader.
    pub loader: Option<Object<'a>>,
    /// Whether it is loaded already, and an agent is changing it.
    pub again: bool,
    pub bytes: &'a [u8],
}

impl Loading<'_> {
    /// A class loader need not say which class it is defining.
    fn name(&self) -> Option<Cow<'_, str>> {
        self.name
            .map(decode_modified_utf8)
            .or_else(|| Some(ClassFile::parse(self.bytes).ok()?.name().to_owned().into()))
    }
}

/// One line on standard error; standard output belongs to the build tool.
pub fn complain(message: &str) {
    let _ = writeln!(std::io::stderr(), "firsthand: {}", message.replace(['\r', '\n'], " "));
}

impl Agent {
    /// The options are the path of a run folder, and nothing else, so any character may be in it.
    pub fn new(options: &[u8]) -> Result<Self, String> {
        const ADVICE: &str = "use the JVM option that `firsthand prepare` prints";
        if options.is_empty() {
            return Err(format!("the agent was given no run folder; {ADVICE}"));
        }
        let folder = RunFolder::at(&path_from(options));
        let project = folder.project(None).map_err(|error| format!("{error}; {ADVICE}"))?;
        let index = ClassIndex::open(&project).map_err(|error| error.to_string())?;
        let log = Log::create(&folder, Secrets::of(&project.launch))?;
        let calls = Arc::new(Calls::new(index, log.clone()));
        Ok(Self {
            rewriter: Rewriter::new(calls.clone(), log.clone()),
            recorder: Mutex::new(Recorder::new(calls.clone(), log.clone())),
            runtime: OnceLock::new(),
            failed: AtomicBool::new(false),
            calls,
            log,
        })
    }

    pub fn start(&self, env: &Env) {
        let java_version = env.vm_property(c"java.vm.specification.version").unwrap_or_default();
        self.log.start(&java_version);
        match Runtime::install(env, &java_version) {
            Ok((runtime, main_lane)) => {
                self.recorder().start(main_lane);
                self.runtime.get_or_init(|| runtime);
                if env.watch_class_files().is_none() {
                    self.note_failure();
                }
                // Agents that started before us may have loaded some already.
                env.retransform(|name| {
                    frameworks::is_hooked(name) || (may_get_probes(name) && self.calls.index.shape(name).is_some())
                });
            }
            Err(NotInstalled::Duplicate) => self.log.end(Ending::Complete),
            Err(NotInstalled::Failed) => {
                complain(&format!("nothing is recorded: the agent does not work on this JVM (Java {java_version})"));
                self.log.end(Ending::AgentFailed);
            }
        }
    }

    pub fn stop(&self, env: &Env) {
        let signalled =
            env.current_thread_name().is_some_and(|name| name.starts_with("SIG") && name.ends_with(" handler"));
        // A parameter source may exit between two classes, when no scope is open.
        let finished = self.recorder().finish(env) && !self.calls.is_called_by_framework(env);
        self.log.end(match () {
            () if self.failed.load(Ordering::Relaxed) => Ending::AgentFailed,
            () if signalled => Ending::Interrupted,
            () if !finished => Ending::ExitedEarly,
            () => Ending::Complete,
        });
    }

    pub fn note_failure(&self) {
        self.failed.store(true, Ordering::Relaxed);
    }

    pub fn recorder(&self) -> MutexGuard<'_, Recorder> {
        lock(&self.recorder)
    }

    /// Rewrites a class of the project. The JVM keeps the result, and starts from it if the class is retransformed.
    pub fn first_pass(&self, env: &Env, loading: &Loading<'_>) -> Option<Vec<u8>> {
        let name = loading.name().filter(|name| may_get_probes(name))?;
        self.rewriter.rewrite(env, self.runtime.get()?, &name, loading)
    }

    /// Hooks a class of a framework or the JDK. This pass is repeated whenever the class is retransformed.
    pub fn second_pass(&self, env: &Env, loading: &Loading<'_>) -> Option<Vec<u8>> {
        let name = decode_modified_utf8(loading.name?);
        let mut own = None;
        if loading.again && self.calls.index.shape(&name).is_some() {
            // It may have been loaded before the first pass began. Else a mocking library is changing it, most likely.
            own = self.first_pass(env, loading);
            if self.calls.note_intercepted(&name) {
                runtime::forget_calls(env);
            }
        }
        let hooked =
            frameworks::hook(&name, own.as_deref().unwrap_or(loading.bytes)).transpose().inspect_err(|cause| {
                self.log.warn(format!(
                    "{} could not be hooked ({cause}), so tests may not be told apart",
                    name.replace('/', ".")
                ));
            });
        hooked.ok().flatten().or(own)
    }

    /// Handles what a framework or executor says, and answers in the bits that `FirsthandAgent` names.
    pub fn event(&self, env: &Env, caller: Caller, event: i32, objects: [Option<Object<'_>>; 3]) -> i32 {
        env.scoped(32, |env| frameworks::handle(env, &self.recorder, caller, event, objects));
        let recorder = self.recorder();
        i32::from(recorder.is_per_thread()) | i32::from(recorder.scopes().is_in_task(caller)) << 1
    }

    pub fn lane(&self, env: &Env, caller: Caller) -> Option<Lane> {
        // Java code must not run while the recorder is locked: it could load a class, and come back here.
        loop {
            if let Some(lane) = self.recorder().lane(env, caller) {
                return Some(lane);
            }
            let lane = runtime::new_lane(env)?;
            self.recorder().add_lane(lane);
        }
    }
}

/// The runtime itself runs on the JDK's core, so that gets no probes even where it is the project.
fn may_get_probes(class: &str) -> bool {
    !class.starts_with("java/")
}
