//! The options of `firsthand bench`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use clap::value_parser;
use firsthand_worker::Shard;

#[derive(Debug, clap::Args)]
#[group(id = "bench")]
pub struct Options {
    /// The contest: its generators, budgets and number of classes
    #[arg(long, value_name = "FILE")]
    pub config: PathBuf,
    /// Draw only from these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub class: Vec<String>,
    /// Keeps the tests, log and result of each run; those that are there are not run again [default: bench in the first --data]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Run only the I-th of N parts, from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Run nothing: rank what the shards have put into --out, and fail if a run is missing
    #[arg(long, conflicts_with = "shard")]
    pub merge: bool,
    /// How many generators to run at once; they then compete for the processor
    #[arg(long, value_name = "N", default_value = "1")]
    pub threads: NonZero<usize>,
    /// The time that one test may take
    #[arg(long, value_name = "SECONDS", default_value = "5")]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400).map(Duration::from_secs))]
    pub timeout: Duration,
}
