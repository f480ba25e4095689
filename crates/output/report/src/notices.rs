//! What the reader should know about the data behind a report.

use std::collections::BTreeSet;

use firsthand_analysis::{Analysis, Method, Reach, Recording, Warning};
use firsthand_classfile::ClassName;
use firsthand_rundata::Ending;

use crate::phrase::some_of;
use crate::text::{count, number};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub severity: Severity,
    /// A stable name, for scripts and for folding repeats.
    pub kind: &'static str,
    /// The class that it is about.
    pub class: Option<ClassName>,
    /// Names the thing, the cause and the next step.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Tests or classes may be missing from the data.
    Incomplete,
    Warning,
    Note,
}

impl Notice {
    pub fn new(severity: Severity, kind: &'static str, message: String) -> Self {
        Self { severity, kind, class: None, message }
    }

    /// Whether it means that tests or code are missing from the analysis, so that no rule can pass.
    pub fn blocks_rules(&self) -> bool {
        self.severity == Severity::Incomplete
            || matches!(self.kind, "missing_classes" | "no_tests" | "no_classes_loaded")
    }
}

/// The notices that follow from the analysis itself.
pub fn notices_of(analysis: &Analysis<'_>) -> Vec<Notice> {
    let recordings = analysis.traces.recordings;
    let mut notices: Vec<_> = recordings.iter().filter_map(of_ending).collect();
    notices.extend(of_agent(recordings));
    notices.extend(analysis.warnings.iter().map(of_warning));
    notices.extend(why_nothing_is_direct(analysis));
    notices.extend(notes_on_totals(analysis));
    notices.extend(note_on_unknown_senders(analysis));
    notices
}

fn note_on_unknown_senders(analysis: &Analysis<'_>) -> Option<Notice> {
    let is_in_doubt =
        |method: &Method| method.handler.is_some() && method.reach() == Reach::Indirect && !method.knows_senders;
    let handlers: Vec<_> = analysis.methods().filter(|id| is_in_doubt(&analysis[*id])).collect();
    if handlers.is_empty() {
        return None;
    }
    let is_watched = analysis.traces.recordings.iter().any(|recording| !recording.run.framework_methods.is_empty());
    let cause = if is_watched {
        "tests overlapped, or sent in a way that Firsthand does not know"
    } else {
        "an earlier release recorded the tests; run them again"
    };
    let names = some_of(handlers.iter().map(|id| analysis.source_name(*id)), 2);
    let message = format!("it is not known who sent to {names}, so such handlers are excused: {cause}");
    Some(Notice::new(Severity::Note, "unknown_senders", message))
}

/// Each of the agent's warnings once, however many JVMs gave it.
fn of_agent(recordings: &[Recording]) -> Vec<Notice> {
    let warnings: BTreeSet<_> = recordings.iter().flat_map(|recording| &recording.run.warnings).collect();
    warnings.into_iter().map(|text| Notice::new(Severity::Warning, "agent", text.clone())).collect()
}

fn why_nothing_is_direct(analysis: &Analysis<'_>) -> Option<Notice> {
    let recordings = analysis.traces.recordings;
    let notice = |severity, kind, message: &str| Some(Notice::new(severity, kind, message.to_owned()));
    if recordings.is_empty() {
        let message = "there is no direct coverage, because JaCoCo's data does not say who called a method; \
                       run the tests with Firsthand's agent for that";
        notice(Severity::Note, "jacoco_only", message)
    } else if analysis.traces.test_counts.count == 0 {
        let message = "no test was recorded; Firsthand sees the tests of JUnit 3 to 6, the JUnit Platform and TestNG";
        notice(Severity::Warning, "no_tests", message)
    } else if recordings.iter().all(|recording| recording.run.classes.is_empty() && !has_copies(recording)) {
        let message = "the tests loaded no application class; check that --classes names what is on their class path";
        notice(Severity::Warning, "no_classes_loaded", message)
    } else if recordings.iter().all(|recording| recording.run.calls.is_empty() && !has_copies(recording)) {
        let message = "no test code called the application, so nothing is direct; \
                       check that --test-classes names the folder or jar that the tests were loaded from";
        notice(Severity::Warning, "no_calls", message)
    } else {
        None
    }
}

fn notes_on_totals(analysis: &Analysis<'_>) -> Vec<Notice> {
    let totals = &analysis.totals;
    let mut notes = Vec::new();
    let mut note = |kind, message| notes.push(Notice::new(Severity::Note, kind, message));
    if totals.shared_only_lines > 0 {
        let lines = count(totals.shared_only_lines, "line");
        note("shared_work", format!("{lines} ran only in work that no one test could claim"));
    }
    if totals.silenced_methods > 0 {
        let methods = count(totals.silenced_methods, "method");
        let gaps = analysis.methods().filter(|id| analysis[*id].is_silenced() && has_gap(&analysis[*id])).count();
        note("silenced", format!("{methods} silenced by glob or annotation, {} with a gap", number(gaps)));
    }
    if !analysis.excluded.is_empty() {
        let classes = count(analysis.excluded.len(), "class");
        note("excluded", format!("{classes} left out; `excluded` in the JSON report says why"));
    }
    notes
}

fn has_gap(method: &Method) -> bool {
    let is_indirect = method.accessible && (!method.called_directly() || method.is_partly_indirect());
    let missed = method.line_counts()[Reach::Missed] + method.branch_counts()[Reach::Missed];
    is_indirect || !method.reach().ran() || missed > 0
}

/// Tests of inline functions alone call nothing, and need load no class.
fn has_copies(recording: &Recording) -> bool {
    !recording.run.inlined.is_empty() || !recording.run.inlined_probes.is_empty()
}

/// The cause and the next step for a class that no rule can judge. Only a few warnings are printed, and a build tool
/// may show them far from the verdict, so a verdict gives the cause itself.
pub(crate) fn why_unknown(notices: &[Notice], class: &str) -> String {
    let is_cause = |notice: &&Notice| notice.class.as_deref() == Some(class) && notice.kind != "not_exported";
    match notices.iter().find(is_cause) {
        Some(notice) => format!("{} (or exclude the class)", notice.message),
        None => format!("the data does not say what ran of {class}; run the tests again, or exclude the class"),
    }
}

fn of_ending(recording: &Recording) -> Option<Notice> {
    let cause = match recording.run.ending {
        Ending::Complete => return None,
        Ending::ExitedEarly => "the JVM exited while a test was running",
        Ending::Interrupted => "the JVM was interrupted",
        Ending::AgentFailed => "the agent failed and stopped recording",
        Ending::Cut => "the file has no end: the JVM was killed or is still running, or the disk was full",
        Ending::Damaged => "the file is damaged, and was read up to the damage",
    };
    let Recording { name, location, .. } = recording;
    let message = format!("the run `{name}` is incomplete in {location} ({cause}); run the tests again");
    Some(Notice::new(Severity::Incomplete, "incomplete_run", message))
}

fn of_warning(warning: &Warning) -> Notice {
    use Severity::Incomplete;

    let about = |class: &str, severity, kind, message| Notice { severity, kind, class: Some(class.into()), message };
    match warning {
        Warning::UnreadableClass { file, cause } => {
            Notice::new(Incomplete, "unreadable_class", format!("{file} is left out ({cause}); compile it again"))
        }
        Warning::Recompiled { class, file } => {
            let message = format!("{file} has changed since the tests ran, so {class} is unknown; run the tests again");
            about(class, Incomplete, "recompiled", message)
        }
        Warning::Vanished { class } => {
            let message = format!("{class} ran, but has no class file now; run the tests again");
            about(class, Incomplete, "vanished", message)
        }
        Warning::Instrumented { class, file } => {
            let message = format!(
                "{file} was instrumented by JaCoCo; restore the original first, \
                 as jacoco:restore-instrumented-classes does, and report again"
            );
            about(class, Incomplete, "instrumented", message)
        }
        Warning::Refused { class, cause } => {
            let message = format!("{class} is unknown, because it was not recorded: {cause}");
            about(class, Severity::Warning, "not_recorded", message)
        }
        Warning::Changed { class } => {
            let message = format!(
                "another tool changed {class} as it was loaded, so some methods are recorded by line, without branches"
            );
            about(class, Severity::Warning, "changed", message)
        }
        Warning::InlinedByLine { class } => {
            let message = format!(
                "some copies of the inline functions of {class} are recorded by line, without branches; \
                 compile the application and its tests anew, and run them again"
            );
            about(class, Severity::Warning, "inlined_by_line", message)
        }
        Warning::Coarse { class, method } => {
            let message = format!(
                "{class}.{method} has no room for all probes and is recorded in part; split it to see the rest"
            );
            about(class, Severity::Warning, "coarse", message)
        }
        Warning::NotMerged { class, cause } => {
            let message = format!("JaCoCo's data for {class} is not merged: {cause}");
            about(class, Severity::Warning, "not_merged", message)
        }
        Warning::NotInXml { class } => {
            let message = format!(
                "JaCoCo's XML lacks {class} or some of its methods, so they are unknown; \
                 give a report that has them, or exclude the class"
            );
            about(class, Severity::Warning, "not_in_xml", message)
        }
        Warning::NoLineNumbers { class, file } => {
            let message = format!("no line numbers in {file}, so it is counted by method; compile with -g");
            about(class, Severity::Warning, "no_line_numbers", message)
        }
    }
}
