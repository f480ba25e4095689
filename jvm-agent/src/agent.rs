//! The agent's life, from its options to the end of the JVM.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use firsthand_classfile::{ClassFile, decode_modified_utf8};
use firsthand_project::{Project, RunFolder, Secrets};
use firsthand_rundata::{Ending, ScopeId};

use crate::calls::{Calls, ClassIndex};
use crate::footprint::{self, Answer, Footprint, Values};
use crate::frameworks::{self, Event};
use crate::locks::lock;
use crate::recording::{Caller, Recorder};
use crate::requests::{self, Requests};
use crate::rewrite::Rewriter;
use crate::run_file::RunFile;
use crate::runtime::{self, NotInstalled, Runtime};
use crate::stderr::print_error;
use crate::vm::{Env, JObject, LoadingClass, ProbeBuffer, path_from};

// The bits in the answer to an event. `FirsthandAgent` has the same numbers.
const PER_THREAD: i32 = 1;
const IN_TASK: i32 = 2;

#[derive(Debug)]
pub struct Agent {
    pub calls: Arc<Calls>,
    pub requests: Arc<Requests>,
    run_file: Arc<RunFile>,
    rewriter: Rewriter,
    recorder: Mutex<Recorder>,
    runtime: OnceLock<Runtime>,
    project: Project,
    footprint: OnceLock<Footprint>,
    failed: AtomicBool,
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
        let run_file = RunFile::create(&folder, Secrets::of(&project.launch))?;
        let calls = Arc::new(Calls::new(index, run_file.clone()));
        let requests = Arc::new(Requests::new(&project, calls.clone(), run_file.clone()));
        Ok(Self {
            rewriter: Rewriter::new(calls.clone(), requests.clone(), run_file.clone()),
            requests,
            recorder: Mutex::new(Recorder::new(calls.clone(), run_file.clone())),
            runtime: OnceLock::new(),
            footprint: OnceLock::new(),
            failed: AtomicBool::new(false),
            project,
            calls,
            run_file,
        })
    }

    /// Installs the runtime, and only then asks for class files, since rewritten code needs it.
    pub fn start(&self, env: &mut Env, enable_class_file_hooks: fn() -> Option<()>) {
        let java_version = env.vm_property(c"java.vm.specification.version").unwrap_or_default();
        self.run_file.start(&java_version);
        match Runtime::install(env, &java_version) {
            Ok(runtime) => {
                self.recorder().start(runtime.main_buffer);
                self.runtime.get_or_init(|| runtime);
                self.footprint
                    .get_or_init(|| Footprint::new(env, &self.project, self.calls.clone(), self.run_file.clone()));
                if enable_class_file_hooks().is_none() {
                    self.note_failure();
                }
                self.rewrite_loaded_classes(env);
            }
            Err(NotInstalled::Duplicate) => self.run_file.end(Ending::Complete),
            Err(NotInstalled::Failed) => {
                print_error(&format!("nothing is recorded: the agent does not work on this JVM (Java {java_version})"));
                self.run_file.end(Ending::AgentFailed);
            }
        }
    }

    /// The JDK has loaded some already, and so may the agents that started before us.
    fn rewrite_loaded_classes(&self, env: &mut Env) {
        let is_project = |name: &str| may_get_probes(name) && self.calls.index.contains(name);
        let refused = env.retransform(|name| {
            frameworks::is_hooked(name)
                || footprint::is_hooked(name)
                || requests::has_send_points(name)
                || is_project(name)
        });
        for name in refused {
            self.run_file.note_gap(format!("the JVM did not let {} be hooked", name.replace('/', ".")));
        }
    }

    pub fn stop(&self, env: &mut Env) {
        let thread = env.current_thread_name().unwrap_or_default();
        let is_signal_handler = thread.starts_with("SIG") && thread.ends_with(" handler");
        // A parameter source may exit between two classes, when no scope is open.
        let finished = self.recorder().finish(env) && !self.calls.is_called_by_framework(env);
        let ending = if self.failed.load(Ordering::Relaxed) {
            Ending::AgentFailed
        } else if is_signal_handler {
            Ending::Interrupted
        } else if finished {
            Ending::Complete
        } else {
            Ending::ExitedEarly
        };
        if let Some(footprint) = self.footprint.get() {
            footprint.finish();
        }
        self.run_file.end(ending);
    }

    pub fn note_failure(&self) {
        self.failed.store(true, Ordering::Relaxed);
    }

    pub fn recorder(&self) -> MutexGuard<'_, Recorder> {
        lock(&self.recorder)
    }

    /// Rewrites a class of the project. The JVM keeps the result, and starts from it if the class is retransformed.
    pub fn first_pass(&self, env: &mut Env, class: &LoadingClass<'_>) -> Option<Vec<u8>> {
        let name = name_of(class).filter(|name| may_get_probes(name))?;
        self.rewriter.rewrite(env, self.runtime.get()?, &name, class)
    }

    /// Hooks a class of a framework or the JDK. This pass is repeated whenever the class is retransformed.
    pub fn second_pass(&self, env: &mut Env, class: &LoadingClass<'_>) -> Option<Vec<u8>> {
        let name = decode_modified_utf8(class.name?);
        let mut rewritten = None;
        if class.is_redefinition && self.calls.index.contains(&name) {
            // It may have been loaded before the first pass began. Else a mocking library is changing it, most likely.
            rewritten = self.first_pass(env, class);
            if self.calls.note_intercepted(&name) {
                runtime::forget_calls(env);
            }
        }
        if requests::has_send_points(&name) {
            match requests::hook_send_points(rewritten.as_deref().unwrap_or(class.bytes)) {
                Ok(hooked) => rewritten = Some(hooked),
                Err(cause) => {
                    let shown = name.replace('/', ".");
                    self.run_file
                        .warn(format!("{shown} could not be hooked ({cause}), so who sends with it is not seen"));
                }
            }
        }
        // These hooks come first, so that one at the end of a context's start still finds the scope of that start.
        if footprint::is_hooked(&name) {
            match footprint::hook(&name, rewritten.as_deref().unwrap_or(class.bytes)) {
                Ok(hooked) => rewritten = Some(hooked),
                Err(cause) => {
                    self.run_file.note_gap(format!("{} could not be hooked: {cause}", name.replace('/', ".")))
                }
            }
        }
        if !frameworks::is_hooked(&name) {
            return rewritten;
        }
        match frameworks::hook(&name, rewritten.as_deref().unwrap_or(class.bytes)) {
            Ok(hooked) => Some(hooked),
            Err(cause) => {
                let shown = name.replace('/', ".");
                self.run_file.warn(format!("{shown} could not be hooked ({cause}), so tests may not be told apart"));
                self.run_file.note_gap(format!("{shown} could not be hooked: {cause}"));
                rewritten
            }
        }
    }

    /// Handles what a framework or executor says.
    pub fn event(&self, env: &mut Env, caller: Caller, event: i32, arguments: [Option<&JObject>; 3]) -> i32 {
        env.with_local_frame(32, |env| frameworks::handle(env, &self.recorder, caller, event, arguments));
        match (Event::from_number(event), arguments[0]) {
            (Some(Event::TaskSubmitted), Some(task)) => self.requests.task_submitted(env, caller.thread, task),
            (Some(Event::TaskStarts | Event::TaskEnds), task) => self.requests.task_runs(env, caller.thread, task),
            _ => self.requests.boundary(),
        }
        let recorder = self.recorder();
        let mut answer = 0;
        if recorder.is_per_thread() {
            answer |= PER_THREAD;
        }
        if recorder.scopes().is_in_task(caller) {
            answer |= IN_TASK;
        }
        answer
    }

    /// Handles what a hook of the footprint says.
    pub fn used(&self, env: &mut Env, caller: Caller, event: i32, values: Values<'_>) -> Option<Answer> {
        use footprint::Event::{InitialiserEnds, InitialiserStarts, UsesContext};
        let footprint = self.footprint.get()?;
        match footprint::Event::from_number(event)? {
            event @ (InitialiserStarts | InitialiserEnds) => {
                let class = env.string(values.first?)?;
                let buffer = self.buffer(env, caller)?;
                if event == InitialiserStarts {
                    self.recorder().initialiser_starts(env, caller, buffer, class);
                } else {
                    self.recorder().initialiser_ends(env, caller, buffer, &class);
                }
                None
            }
            UsesContext => {
                let scope = self.recorder().current_scope(caller).unwrap_or(ScopeId::SHARED);
                Some(Answer::once(footprint.uses_context(env, values.first?, scope)))
            }
            event => footprint.handle(env, event, values),
        }
    }

    pub fn buffer(&self, env: &mut Env, caller: Caller) -> Option<ProbeBuffer> {
        // Java code must not run while the recorder is locked: it could load a class, and come back here.
        loop {
            if let Some(buffer) = self.recorder().buffer(env, caller) {
                return Some(buffer);
            }
            let buffer = runtime::new_buffer(env)?;
            self.recorder().add_buffer(buffer);
        }
    }
}

fn name_of<'a>(class: &LoadingClass<'a>) -> Option<Cow<'a, str>> {
    match class.name {
        Some(name) => Some(decode_modified_utf8(name)),
        None => Some(ClassFile::parse(class.bytes).ok()?.name().to_owned().into()),
    }
}

/// The runtime itself runs on the JDK's core, so that gets no probes even where it is the project.
fn may_get_probes(class: &str) -> bool {
    !class.starts_with("java/")
}
