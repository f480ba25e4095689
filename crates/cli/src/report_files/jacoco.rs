//! `--jacoco-exec` and `--jacoco-xml`.

use std::path::PathBuf;

use firsthand_analysis::Analysis;
use firsthand_jacoco::Report;
use firsthand_load::inputs::Inputs;
use firsthand_report::{Notice, jacoco_sessions, lacking_in_exec};
use firsthand_worker::Result;

use crate::output;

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
        let sessions = jacoco_sessions(&inputs.recordings, &inputs.exec.sessions);
        let mut notices = Vec::new();
        if let Some(file) = &self.jacoco_exec {
            let mut exec = analysis.exec(&inputs.classes);
            exec.sessions.clone_from(&sessions);
            output::write(file, |out| out.write_all(&exec.to_bytes()))?;
            notices = lacking_in_exec(analysis, !inputs.xml.is_empty());
        }
        if let Some(file) = &self.jacoco_xml {
            let name = inputs.root.file_name().unwrap_or_default().to_string_lossy();
            output::write(file, |out| Report::new(&name, &sessions, analysis.jacoco_classes()).write_xml(out))?;
        }
        Ok(notices)
    }
}
