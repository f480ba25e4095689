//! Works out whether the test itself sent what a handler is called for. If so, that is recorded as a direct call.
//!
//! A handler asks as it starts. In the sender's own thread the stack tells. Behind a port or a queue it does not, so the
//! libraries that send are hooked, and the handler's route is held against what was sent during the test.

mod libraries;
mod send_points;
mod sender;
mod sent;
mod verdict;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use firsthand_classfile::{ClassFile, CodeEditor, Insn, Member};
use firsthand_handlers::{Role, TypeFile, Types};
use firsthand_project::Project;
use firsthand_rundata::{Call, FrameworkFact, FrameworkMethod, Handler, MethodRef, Record, Trigger, Via};
use rustc_hash::FxHashMap;

use self::libraries::Libraries;
pub use self::send_points::{has_send_points, hook_send_points};
use self::sender::Sender;
use self::sent::{Sent, SentLog};
use self::verdict::Verdict;
use crate::calls::{Calls, Kind};
use crate::locks::lock;
use crate::run_file::RunFile;
use crate::runtime::{self, REQUESTS};
use crate::slots::Slot;
use crate::vm::{Env, JObject};

/// Enough to see who calls a handler as a plain method, or who publishes an event.
const NEAR_FRAMES: usize = 16;
/// A chain of filters is long, and a reactive one far longer.
const ALL_FRAMES: usize = 2048;

#[derive(Debug)]
pub struct Requests {
    calls: Arc<Calls>,
    run_file: Arc<RunFile>,
    types: Types<'static>,
    /// The user's annotations that make a handler.
    custom: Vec<String>,
    /// By the numbers that rewritten code names them with.
    handlers: Mutex<Vec<Arc<WatchedHandler>>>,
    sent: Mutex<SentLog>,
    // Events and tasks are frequent, so they are noted only once a handler needs them.
    notes_events: AtomicBool,
    notes_tasks: AtomicBool,
}

#[derive(Debug)]
struct WatchedHandler {
    method: MethodRef,
    handler: Handler,
    /// The slot of its call from each method of test code, or from one that is not known.
    slots: Mutex<FxHashMap<Option<MethodRef>, Slot>>,
    had_unknown_sender: AtomicBool,
}

impl Requests {
    pub fn new(project: &Project, calls: Arc<Calls>, run_file: Arc<RunFile>) -> Self {
        let libraries = Libraries::of(project);
        let project_classes = Arc::clone(&calls);
        let types = Types::new(move |name| {
            let own = project_classes.index.files(Kind::Application, name).into_iter().next();
            let is_library = own.is_none();
            Some(TypeFile { bytes: own.or_else(|| libraries.read(name))?, is_library })
        });
        Self {
            calls,
            run_file,
            types,
            custom: project.handlers.clone(),
            handlers: Mutex::default(),
            sent: Mutex::default(),
            notes_events: AtomicBool::new(false),
            notes_tasks: AtomicBool::new(false),
        }
    }

    /// Makes each handler of an application class ask as it starts. One without room for that stays as it is.
    pub fn watch_handlers(&self, class: &mut ClassFile<'_>) {
        let roles = firsthand_handlers::roles(class, &self.types, &self.custom).unwrap_or_default();
        for (position, role) in roles.into_iter().enumerate() {
            match role {
                Some(Role::Handler(handler)) => _ = self.watch(class, position, handler),
                Some(Role::LibraryOverride) => {
                    self.write(name_of(class, &class.methods[position]), FrameworkFact::LibraryOverride);
                }
                Some(Role::Helper) | None => {}
            }
        }
    }

    fn watch(&self, class: &mut ClassFile<'_>, position: usize, handler: Handler) -> Option<()> {
        let method = name_of(class, &class.methods[position]);
        let code = class.code(&class.methods[position]).ok()??;
        let mut handlers = lock(&self.handlers);
        let ask = runtime::invoke(&mut class.pool, REQUESTS, "handling", "(I)V").ok()?;
        let mut editor = CodeEditor::new(&code, 1);
        editor.on_entry([Insn::push(i16::try_from(handlers.len()).ok()?), ask]);
        editor.apply(class, position).ok()?;

        self.notes_events.fetch_or(matches!(handler.trigger, Trigger::Event | Trigger::Custom), Ordering::Relaxed);
        self.notes_tasks.fetch_or(handler.trigger == Trigger::Custom, Ordering::Relaxed);
        self.write(method.clone(), FrameworkFact::Handler(handler.clone()));
        let had_unknown_sender = AtomicBool::new(false);
        handlers.push(Arc::new(WatchedHandler { method, handler, slots: Mutex::default(), had_unknown_sender }));
        Some(())
    }

    /// A handler is starting. Returns the slot to mark if the test sent what it is called for.
    pub fn handling(&self, env: &mut Env, number: usize, thread: i64) -> Option<Slot> {
        let watched = Arc::clone(lock(&self.handlers).get(number)?);
        if sender::is_plain_call(&self.calls.stack(env, None, NEAR_FRAMES)) {
            return None;
        }
        let on_stack = sender::of_handler(&self.calls.stack(env, None, ALL_FRAMES));
        let verdict = verdict::of(&watched.handler, on_stack, &lock(&self.sent), thread);
        match verdict {
            Verdict::Test(caller) => self.slot_of_call(&watched, caller),
            Verdict::NotTest => None,
            Verdict::Unknown => {
                if !watched.had_unknown_sender.swap(true, Ordering::Relaxed) {
                    self.write(watched.method.clone(), FrameworkFact::UnknownSender);
                }
                None
            }
        }
    }

    /// A library is sending something. `number` is that of its send point.
    pub fn sending(&self, env: &mut Env, number: usize, sent: &JObject) -> Option<()> {
        let point = send_points::POINTS.get(number)?;
        let sender = match point.trigger {
            Trigger::Event if !self.notes_events.load(Ordering::Relaxed) => return None,
            Trigger::Event => sender::of_event(&self.calls.stack(env, None, NEAR_FRAMES)),
            _ => sender::of_send(&self.calls.stack(env, None, ALL_FRAMES)),
        };
        // A client that works in a thread of its own, or on subscription, was given the request at another send point.
        if point.trigger == Trigger::Request && sender == Sender::Library {
            return None;
        }
        let destination = point.destination(env, sent, |class| self.calls.index.contains(class))?;
        lock(&self.sent).add(Sent { trigger: point.trigger, destination, sender });
        Some(())
    }

    pub fn task_submitted(&self, env: &mut Env, thread: i64, task: &JObject) {
        if self.notes_tasks.load(Ordering::Relaxed) {
            let sender = sender::of_send(&self.calls.stack(env, None, ALL_FRAMES));
            lock(&self.sent).task_submitted(thread, env.identity_hash(task), sender);
        }
    }

    /// `None` as the thread's task ends.
    pub fn task_runs(&self, env: &Env, thread: i64, task: Option<&JObject>) {
        if self.notes_tasks.load(Ordering::Relaxed) {
            lock(&self.sent).task_runs(thread, task.map(|task| env.identity_hash(task)));
        }
    }

    /// A test or a container starts or ends.
    pub fn boundary(&self) {
        lock(&self.sent).boundary();
    }

    fn slot_of_call(&self, watched: &WatchedHandler, caller: Option<MethodRef>) -> Option<Slot> {
        let mut slots = lock(&watched.slots);
        if let Some(slot) = slots.get(&caller) {
            return Some(*slot);
        }
        let unknown = || MethodRef { class: "".into(), name: String::new(), descriptor: String::new() };
        let slot = self.run_file.single_probe(|probe| {
            Record::Call(Box::new(Call {
                probe,
                caller: caller.clone().unwrap_or_else(unknown),
                line: None,
                declared_type: None,
                receiver: None,
                callees: vec![watched.method.clone()],
                via: Via::Request,
            }))
        })?;
        slots.insert(caller, slot);
        Some(slot)
    }

    fn write(&self, method: MethodRef, fact: FrameworkFact) {
        self.run_file.write(&Record::FrameworkMethod(FrameworkMethod { method, fact }));
    }
}

fn name_of(class: &ClassFile<'_>, method: &Member<'_>) -> MethodRef {
    MethodRef { class: class.name().into(), name: method.name().to_owned(), descriptor: method.descriptor().to_owned() }
}
