//! Records what tests depend on besides application code: files, resources, variables, programs, sockets, native
//! code, reflection and contexts.
//!
//! Each dependency gets a slot, which a hook has the runtime mark like a probe. So it goes to the scope that the
//! thread's hits go to, and is stored once for each scope however often it is used.

mod event;
mod files;
mod hook_table;
mod hooks;
mod known_files;
mod names;
mod native_code;
mod outputs;
mod places;
mod readers;
mod sockets;
mod state;

use std::cell::Cell;

pub use event::Event;
use firsthand_rundata::{AccessKind, Dependency, ScopeId};
pub use hooks::{hook, is_hooked, watch_initialiser};
use readers::Reader;
pub use state::{Answer, Footprint};

use crate::slots::Slot;
use crate::vm::{Env, JObject};

thread_local! {
    /// Whether the thread is in a hook already. What the agent's own calls into Java use is no test's concern.
    static IS_HANDLING: Cell<bool> = const { Cell::new(false) };
}

/// What a hook passes. [`Event`] says which values each has.
#[derive(Debug, Clone, Copy)]
pub struct Values<'a> {
    pub first: Option<&'a JObject<'a>>,
    pub second: Option<&'a JObject<'a>>,
    pub number: i32,
}

impl Footprint {
    /// Passes an event on to the module of its subject.
    pub fn handle(&self, env: &mut Env, event: Event, values: Values<'_>) -> Option<Answer> {
        if IS_HANDLING.replace(true) {
            return None;
        }
        let answer = env.with_local_frame(32, |env| self.answer(env, event, values));
        IS_HANDLING.set(false);
        answer?
    }

    /// A context that is seen for the first time has just started, in the thread's `scope`.
    pub fn uses_context(&self, env: &Env, context: &JObject, scope: ScopeId) -> Option<Slot> {
        if let Some(known) = Self::attached(env, context) {
            return Some(Slot::from_number(known));
        }
        let slot = self.run_file.dependency(Dependency::Context(scope))?;
        Self::attach(env, context, slot.number());
        Some(slot)
    }

    fn answer(&self, env: &mut Env, event: Event, Values { first, second, number }: Values<'_>) -> Option<Answer> {
        if event.route() == event::Route::Named {
            let name = env.string(first?)?;
            return Some(self.answer_about_name(env, event, &name));
        }
        Some(Answer::once(match event {
            Event::OpenedZip => self.opened_zip(env, first?, second?),
            Event::ReadsZipEntry => self.reads_zip_entry(env, first?, second?),
            Event::ListsZip => self.lists_zip(env, first?),
            Event::Listens => self.listens(env, first?, second),
            Event::StopsListening => self.stops_listening(env, first?),
            Event::Connects => self.connects(env, first?, second?),
            Event::Talks => Self::attached(env, first?).map(Slot::from_number),
            Event::SendsPacket => self.sends_packet(env, first?, second?),
            Event::Starts => self.starts(env, first?),
            Event::ListsVariables => self.lists_variables(env),
            Event::LoadedLibrary => self.loaded_library(env, first?),
            Event::LinksFunction => self.links_function(env),
            Event::OpensDatabase => self.opens_database(env, first?),
            Event::RunsSql => self.runs_sql(env, first?),
            Event::OpensUnseen => {
                self.run_file.note_gap("a file was opened through a SecureDirectoryStream".to_owned());
                None
            }
            _ => self.file_event(env, event, first?, second, number),
        }))
    }

    fn answer_about_name(&self, env: &mut Env, event: Event, name: &str) -> Answer {
        match event {
            Event::FoundClass => self.class(name, |class| Dependency::Class(class.into())),
            Event::Reflects => self.class(name, |class| Dependency::Reflected(class.into())),
            Event::MissedClass => self.missed_class(name),
            Event::FindsResource => self.resource(env, AccessKind::Lookup, name),
            Event::FindsBundle => self.bundle(env, name),
            _ => self.variable(env, name),
        }
    }

    /// Only the program's file name is kept, since its arguments may be secret.
    fn starts(&self, env: &mut Env, command: &JObject) -> Option<Slot> {
        if Reader::current(env, &self.calls) == Reader::Tool {
            return None;
        }
        let mut program = None;
        env.for_each_in_array(command, |env, word| program = program.take().or_else(|| env.string(word)));
        let program = program?;
        // A whole command line in one word fails to start, but is hooked first.
        let name = program.rsplit(['/', '\\']).next()?.split(' ').next()?;
        self.run_file.dependency(Dependency::Program(self.inputs.secrets().mask(name)))
    }
}
