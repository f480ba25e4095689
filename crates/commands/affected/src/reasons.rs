//! Why a test class is due, in words that can follow "because".

use firsthand_changes::{Cause, Member, Reason as Selected};
use firsthand_project::suite::Reason;
use firsthand_rundata::{AccessKind, Input};

pub const CANNOT_BE_JUDGED: &str = "cannot_be_judged";

/// `None` for one that only repeats what the selection was told.
pub fn of(selected: &Selected) -> Option<Reason> {
    let caused = |kind: &str, cause: &Cause, rest: &str| {
        let cause = words_for(cause);
        reason(kind, &format!("{cause}{rest}"), &cause)
    };
    Some(match selected {
        Selected::Everything(_) | Selected::StillDue => return None,
        Selected::IncompleteRecording => of_all("incomplete_recording", "the last recording is incomplete".to_owned()),
        Selected::New => new(),
        Selected::Failed => reason("failed", "it failed last time", "they failed last time"),
        Selected::Unfinished => reason("unfinished", "it did not finish last time", "they did not finish last time"),
        Selected::Changed(cause) => caused("changed", cause, ""),
        Selected::SharedState { cause, field } => {
            let state = field.as_ref().map_or("the state of the JDK".to_owned(), name_of);
            caused("shared_state", cause, &format!(", and that may reach it through {state}"))
        }
        Selected::Context(cause) => caused("context", cause, ", and its application context depends on that"),
        Selected::Coverage(cause) => caused("coverage", cause, ", so its hits cannot be carried"),
        Selected::StartsProgram(program) => cannot_be_judged(format!("it starts {program}")),
        Selected::UsesSocket(address) => cannot_be_judged(format!("it talks to {address}")),
        Selected::NativeCode(owner) => cannot_be_judged(format!("it may call native code of {owner}")),
        Selected::SharesFile { file, with } => {
            let text = format!("it shares the file {file} with {}, which is due", with.without_package());
            reason("shared_file", &text, &format!("they share the file {file} with a class that is due"))
        }
    })
}

/// One that holds for the whole run.
pub fn of_all(kind: &str, text: String) -> Reason {
    Reason { kind: kind.to_owned(), cause: text.clone(), text }
}

pub fn no_recording() -> Reason {
    of_all("no_recording", "there is no earlier recording".to_owned())
}

pub fn build_files() -> Reason {
    of_all("build_files", "the build files changed".to_owned())
}

pub fn new() -> Reason {
    reason("new", "it is new", "they are new")
}

pub fn not_run() -> Reason {
    reason("not_run", "it has tests that have not run yet", "they had not run yet")
}

pub fn other_filter() -> Reason {
    reason("other_filter", "it last ran under another filter", "they last ran under another filter")
}

pub fn classless() -> Reason {
    cannot_be_judged("they have no class to skip".to_owned())
}

fn cannot_be_judged(why: String) -> Reason {
    reason(CANNOT_BE_JUDGED, &format!("{why}, so it cannot be judged"), "they cannot be judged")
}

fn reason(kind: &str, text: &str, cause: &str) -> Reason {
    Reason { kind: kind.to_owned(), text: text.to_owned(), cause: cause.to_owned() }
}

fn words_for(cause: &Cause) -> String {
    match cause {
        Cause::Method(method) => format!("{} changed", name_of(method)),
        Cause::MethodAdded(method) => format!("{} was added", name_of(method)),
        Cause::MethodRemoved(method) => format!("{} was removed", name_of(method)),
        Cause::Class(class) => format!("{} changed", class.without_package()),
        Cause::ClassAdded(class) => format!("{} was added", class.without_package()),
        Cause::ClassRemoved(class) => format!("{} was removed", class.without_package()),
        Cause::Input(input) => format!("{} changed", name_of_input(input)),
    }
}

fn name_of(member: &Member) -> String {
    let class = member.class.without_package();
    match member.name.as_str() {
        "<init>" => format!("a constructor of {class}"),
        "<clinit>" => format!("the static initialiser of {class}"),
        name => format!("{class}.{name}"),
    }
}

fn name_of_input(input: &Input) -> String {
    let what = match input.kind {
        AccessKind::List => "the listing of",
        AccessKind::Variable if input.target.ends_with('*') => {
            let lister = input.library.as_deref().unwrap_or("the project").replace('/', ".");
            return format!("one of the variables that {lister} lists");
        }
        AccessKind::Variable => "the variable",
        AccessKind::Resource | AccessKind::Lookup => "the resource",
        AccessKind::Bundle => "the resource bundle",
        _ => "the file",
    };
    format!("{what} {}", input.target)
}
