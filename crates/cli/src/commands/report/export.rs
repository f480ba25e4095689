//! `--jacoco-exec` and `--jacoco-xml`.

use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, JacocoProbes, Recording};
use firsthand_jacoco::{Report, Session};
use firsthand_report::{Notice, Severity};

use crate::output;
use firsthand_analyze::inputs::Inputs;
use firsthand_worker::Result;

#[derive(Debug, clap::Args)]
pub struct Exports {
    /// Also write the .exec file that JaCoCo's agent would have written
    #[arg(long, value_name = "FILE")]
    jacoco_exec: Option<PathBuf>,
    /// Also write the totals that rules judge as JaCoCo's XML report, for Sonar or Codecov
    #[arg(long, value_name = "FILE")]
    jacoco_xml: Option<PathBuf>,
}

impl Exports {
    pub fn files(&self) -> Vec<PathBuf> {
        self.jacoco_exec.iter().chain(&self.jacoco_xml).cloned().collect()
    }

    /// Returns what the files cannot hold.
    pub fn write(&self, analysis: &Analysis<'_>, inputs: &Inputs) -> Result<Vec<Notice>> {
        write(analysis, inputs, self.jacoco_exec.as_deref(), self.jacoco_xml.as_deref())
    }
}

fn write(analysis: &Analysis<'_>, inputs: &Inputs, exec: Option<&Path>, xml: Option<&Path>) -> Result<Vec<Notice>> {
    if exec.is_none() && xml.is_none() {
        return Ok(Vec::new());
    }
    let sessions: Vec<_> = inputs.recordings.iter().map(session).chain(inputs.exec.sessions.iter().cloned()).collect();
    let mut notices = Vec::new();
    if let Some(file) = exec {
        let mut exec = analysis.exec(&inputs.classes);
        exec.sessions.clone_from(&sessions);
        output::write(file, |out| out.write_all(&exec.to_bytes()))?;
        notices = lacking_in_exec(analysis, inputs);
    }
    if let Some(file) = xml {
        let name = inputs.root.file_name().unwrap_or_default().to_string_lossy();
        output::write(file, |out| Report::new(&name, &sessions, analysis.jacoco_classes()).write_xml(out))?;
    }
    Ok(notices)
}

fn lacking_in_exec(analysis: &Analysis<'_>, inputs: &Inputs) -> Vec<Notice> {
    let mut notices = Vec::new();
    for class in analysis.classes.iter().filter(|class| class.is_reported()) {
        if class.jacoco_probes == JacocoProbes::Unavailable {
            let message = format!("{} ran without JaCoCo's probes, so the .exec file shows it as missed", class.name);
            let notice = Notice::new(Severity::Warning, "not_exported", message);
            notices.push(Notice { class: Some(class.name.to_string()), ..notice });
        }
    }
    if !inputs.xml.is_empty() {
        let message = "the .exec file lacks what was merged from XML, which has no probes; merge the .exec instead";
        notices.push(Notice::new(Severity::Warning, "xml_not_exported", message.to_owned()));
    }
    notices
}

fn session(recording: &Recording) -> Session {
    let start = recording.run.started_unix_millis as i64;
    let dump = recording.run.ended_unix_millis.map_or(start, |millis| millis as i64);
    Session { id: format!("firsthand-{}-{start}", recording.name), start, dump }
}
