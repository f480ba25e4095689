//! The options that name the data.

use std::path::{Path, PathBuf};

#[derive(Debug, Default, clap::Args)]
#[group(id = "inputs")]
pub struct Options {
    /// A folder that tests recorded into (repeatable, for modules and CI shards)
    #[arg(long, value_name = "DIR", required_unless_present = "jacoco")]
    pub data: Vec<PathBuf>,
    /// JaCoCo data to merge, as .exec or XML (repeatable)
    #[arg(long, value_name = "FILE")]
    pub jacoco: Vec<PathBuf>,
    /// A folder or jar of application classes that no --data names, as of a module without tests (repeatable)
    #[arg(long, value_name = "PATH")]
    pub classes: Vec<PathBuf>,
    /// A root of the sources of those classes (repeatable)
    #[arg(long, value_name = "DIR", requires = "classes")]
    pub sources: Vec<PathBuf>,
    /// Where the project is now [default: where the data says]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Take only the classes of this folder or jar, as of one module; all tests still count (repeatable)
    #[arg(long, value_name = "PATH")]
    pub only_classes: Vec<PathBuf>,
    /// Also take the classes whose sources lie in a generator's folder, such as target/generated-sources
    #[arg(long)]
    pub keep_generated: bool,
}

impl Options {
    /// `--out`, or else the folder of this name in the first `--data`.
    pub fn out_or(&self, out: Option<&Path>, name: &str) -> PathBuf {
        out.map_or_else(|| self.data[0].join(name), Path::to_owned)
    }

    pub fn of(data: PathBuf) -> Self {
        Self { data: vec![data], ..Self::default() }
    }
}
