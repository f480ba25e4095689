//! `--jacoco-exec` and `--jacoco-xml`.

use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, Class, JacocoProbes, Recording};
use firsthand_classfile::ClassFile;
use firsthand_jacoco::{MeasuredClass, Report, Session};
use firsthand_probes::ClassPlan;
use firsthand_report::{Notice, Severity};
use rayon::prelude::*;

use crate::failure::Result;
use crate::inputs::Inputs;
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Exports {
    /// Also write the .exec file that JaCoCo's agent would have written
    #[arg(long, value_name = "FILE")]
    jacoco_exec: Option<PathBuf>,
    /// Also write the XML report that JaCoCo would have written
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
    let classes: Vec<_> = analysis.classes.iter().filter(|class| !class.excluded).collect();
    if let Some(file) = exec {
        let mut exec = analysis.exec(&inputs.classes);
        exec.sessions.clone_from(&sessions);
        output::write(file, |out| out.write_all(&exec.to_bytes()))?;
    }
    if let Some(file) = xml {
        let measure = |class| with_plan(class, inputs, |file, plan, fired| MeasuredClass::new(file, plan, fired));
        let classes: Vec<_> = classes.par_iter().copied().filter_map(measure).collect();
        let name = inputs.root.file_name().unwrap_or_default().to_string_lossy();
        output::write(file, |out| Report::new(&name, &sessions, classes).write_xml(out))?;
    }

    let lacking = classes.iter().filter(|class| class.jacoco_probes == JacocoProbes::Unavailable);
    let mut notices = Vec::from_iter(lacking.filter(|class| !class.methods.is_empty()).map(|class| {
        let message = format!("{} ran without JaCoCo's probes, so the JaCoCo files show it as missed", class.name);
        Notice { class: Some(class.name.clone()), ..Notice::new(Severity::Warning, "not_exported", message) }
    }));
    if !inputs.xml.is_empty() {
        let message = "the JaCoCo files lack what was merged from XML, which has no probes; merge the .exec instead";
        notices.push(Notice::new(Severity::Warning, "xml_not_exported", message.to_owned()));
    }
    Ok(notices)
}

fn with_plan<T>(
    class: &Class,
    inputs: &Inputs,
    make: impl FnOnce(&ClassFile<'_>, &ClassPlan, &dyn Fn(usize) -> bool) -> Option<T>,
) -> Option<T> {
    let file = ClassFile::parse(&inputs.classes[class.input].bytes).ok()?;
    let fired = |probe| matches!(&class.jacoco_probes, JacocoProbes::Hit(hit) if hit.get(probe) == Some(&true));
    make(&file, &ClassPlan::new(&file).ok()?, &fired)
}

fn session(recording: &Recording) -> Session {
    let start = recording.run.started_unix_millis as i64;
    let dump = recording.run.ended_unix_millis.map_or(start, |millis| millis as i64);
    Session { id: format!("firsthand-{}-{start}", recording.name), start, dump }
}
