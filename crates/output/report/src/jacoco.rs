//! What `--jacoco-exec` and `--jacoco-xml` need beyond the analysis's own numbers.

use firsthand_analysis::{Analysis, JacocoProbes, Recording};
use firsthand_jacoco::Session;

use crate::notices::{Notice, Severity};

/// One of JaCoCo's sessions for each recorded JVM, and then the `imported` ones.
pub fn jacoco_sessions(recordings: &[Recording], imported: &[Session]) -> Vec<Session> {
    let mut sessions = Vec::new();
    for recording in recordings {
        let start = recording.run.started_unix_millis as i64;
        let dump = recording.run.ended_unix_millis.map_or(start, |millis| millis as i64);
        sessions.push(Session { id: format!("firsthand-{}-{start}", recording.name), start, dump });
    }
    sessions.extend_from_slice(imported);
    sessions
}

/// The warnings about what an `.exec` file cannot hold.
pub fn lacking_in_exec(analysis: &Analysis<'_>, has_merged_xml: bool) -> Vec<Notice> {
    let mut notices = Vec::new();
    for class in analysis.classes.iter().filter(|class| class.is_reported()) {
        if class.jacoco_probes == JacocoProbes::Unavailable {
            let message = format!("{} ran without JaCoCo's probes, so the .exec file shows it as missed", class.name);
            let notice = Notice::new(Severity::Warning, "not_exported", message);
            notices.push(Notice { class: Some(class.name.clone()), ..notice });
        }
    }
    if has_merged_xml {
        let message = "the .exec file lacks what was merged from XML, which has no probes; merge the .exec instead";
        notices.push(Notice::new(Severity::Warning, "xml_not_exported", message.to_owned()));
    }
    notices
}
