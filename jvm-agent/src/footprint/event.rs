//! What a hook can report. Rewritten code passes an event as its number.

use crate::numbered::numbered_events;

numbered_events! {
    // A path, or for the last two a source and a target.
    Probes, Lists, Reads, Creates, MadeTemporary, Deletes, Links, Copies, Moves,
    // A path, and the options in the form that the method has them.
    OpensChannel, OpensOutput, OpensRandomly,
    // The same, once the file is open or made.
    OpenedChannel, OpenedRandomly, Wrote,
    // The class that asked, nothing, a file's name, and a statement.
    LoadedLibrary, LinksFunction, OpensDatabase, RunsSql,
    // A zip file, and its path or entry.
    OpenedZip, ReadsZipEntry, ListsZip,
    // A socket, and any address.
    Listens, StopsListening, Connects, Talks, SendsPacket,
    Starts, ListsVariables, OpensUnseen, ShutsDown,
    // A name.
    FoundClass, MissedClass, Reflects, FindsResource, FindsBundle, ReadsVariable,
    // In the thread's scope.
    UsesContext, InitialiserStarts, InitialiserEnds
}

/// Which method of `FirsthandFootprint` passes an event on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Plain,
    Named,
    InScope,
    /// It is not passed on, but ends the marking of dependencies.
    End,
}

impl Event {
    pub fn route(self) -> Route {
        use Event::*;
        match self {
            FoundClass | MissedClass | Reflects | FindsResource | FindsBundle | ReadsVariable => Route::Named,
            UsesContext | InitialiserStarts | InitialiserEnds => Route::InScope,
            ShutsDown => Route::End,
            _ => Route::Plain,
        }
    }
}
