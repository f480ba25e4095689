//! The options of `firsthand suggest`.

use std::path::PathBuf;

use firsthand_analysis::MethodId;
use firsthand_load::Analysed;
use firsthand_worker::{Result, Timeout};

#[derive(Debug, clap::Args)]
#[group(id = "suggest")]
pub struct Options {
    /// Write tests only for these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub class: Vec<String>,
    /// Where the new classes go, in package folders [default: suggested-tests in the first --data]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Also put them into the test sources; no file is overwritten
    #[arg(long)]
    pub apply: bool,
    /// With --apply, also the tests that only pin today's behaviour
    #[arg(long, requires = "apply")]
    pub include_pinned: bool,
    #[command(flatten)]
    pub timeout: Timeout,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub top: usize,
}

impl Options {
    /// The sibling candidates in the classes that the user named, except those that they silenced.
    pub fn candidates(&self, analysed: &Analysed<'_>) -> Result<Vec<MethodId>> {
        let is_named = analysed.classes_named(&self.class)?;
        let methods = analysed.analysis.siblings.iter().map(|sibling| sibling.method);
        Ok(methods.filter(|id| is_named[id.class] && !analysed.analysis[*id].is_silenced()).collect())
    }
}
