//! All that a contest is held with.

use std::fmt;
use std::path::Path;

use firsthand_analysis::ClassBytes;
use firsthand_load::Analysed;
use firsthand_load::inputs::Inputs;
use firsthand_report::Notice;
use firsthand_worker::Context;

use crate::config::Config;
use crate::options::Options;

pub struct Contest<'a> {
    pub options: &'a Options,
    pub config: &'a Config,
    pub context: Context<'a>,
    pub inputs: &'a Inputs,
    pub analysed: &'a Analysed<'a>,
    /// The absolute path of `--out`.
    pub out: &'a Path,
    /// A contest can take hours, so warnings do not wait for its end.
    pub warn: &'a (dyn Fn(Notice) + Sync),
}

/// Where a subject is.
#[derive(Debug, Clone, Copy)]
pub struct Location<'a> {
    pub class_file: &'a ClassBytes,
    /// The position of the project on whose class path it is tested.
    pub project: usize,
}

impl<'a> Contest<'a> {
    /// `None` if no project's tests can use the class.
    pub(crate) fn locate(&self, subject: &str) -> Option<Location<'a>> {
        let class = self.analysed.analysis.classes.iter().find(|class| class.name == subject)?;
        let class_file = &self.inputs.classes[class.input];
        Some(Location { class_file, project: self.inputs.home_of(class_file)? })
    }
}

impl fmt::Debug for Contest<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Contest").field("config", self.config).finish_non_exhaustive()
    }
}

/// A hash of how `parts` print. It is stored, so parts that print otherwise make earlier results out of date.
pub fn fingerprint(parts: impl fmt::Debug) -> String {
    format!("{:016x}", firsthand_probes::class_id(format!("{parts:?}").as_bytes()))
}
