//! The options of `mutate`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::TypedValueParser;
use firsthand_gates::{Counter, Rule};
use firsthand_mutants::Selection;
use firsthand_worker::{Error, Result, Shard};
use serde::{Deserialize, Serialize};

const DEFAULT_TIMEOUT_SECONDS: &str = "5";

#[derive(Debug, clap::Args)]
#[group(id = "mutate")]
pub struct Options {
    /// Mutate only these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub class: Vec<String>,
    /// Mutate only the methods that changed since the merge base with this Git branch or commit
    #[arg(long, value_name = "REF")]
    pub changed_since: Option<String>,
    #[command(flatten)]
    pub choice: MutantChoice,
    /// Fail unless the tests detect this share of the mutants, as 80% or 0.8
    #[arg(long, value_name = "RATIO", value_parser = |text: &str| Rule::on(Counter::MutationScore, text))]
    pub min_mutation_score: Option<Rule>,
    #[command(flatten)]
    pub history: HistoryOptions,
    /// Run every mutant, whatever the history says
    #[arg(long)]
    pub fresh: bool,
    /// Run only the I-th of N parts, from 1
    #[arg(long, value_name = "I/N", conflicts_with = "min_mutation_score")]
    pub shard: Option<Shard>,
    /// Run nothing: report what the shards have found, and fail if a verdict is missing
    #[arg(long, conflicts_with_all = ["shard", "fresh"])]
    pub merge: bool,
    /// Stop after this time, such as 10m, and report; the most valuable mutants go first, and the next run goes on
    #[arg(long, value_name = "TIME", value_parser = firsthand_worker::parse_time)]
    pub budget: Option<Duration>,
    /// How many JVMs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    /// How long a test may wait, beyond ten times what it usually takes
    #[arg(
        long,
        value_name = "SECONDS",
        default_value = DEFAULT_TIMEOUT_SECONDS,
        value_parser = clap::value_parser!(u64).range(1..=3600).map(Duration::from_secs)
    )]
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            class: Vec::new(),
            changed_since: None,
            choice: MutantChoice::default(),
            min_mutation_score: None,
            history: HistoryOptions::default(),
            fresh: false,
            shard: None,
            merge: false,
            budget: None,
            threads: None,
            timeout: Duration::from_secs(DEFAULT_TIMEOUT_SECONDS.parse().expect("it is a number")),
        }
    }
}

// The history stores this, so that other commands list the same mutants.
#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args, Serialize, Deserialize)]
#[group(id = "choice")]
pub struct MutantChoice {
    /// Operators or groups by PIT's names, such as STRONGER, MATH or -MATH; EXTREME only empties whole methods
    /// (repeatable) [default: STANDARD]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', allow_hyphen_values = true)]
    mutators: Vec<String>,
    /// Treat calls of this package, class or Class#method as logging, which has no mutants (repeatable)
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    avoid_calls_to: Vec<String>,
}

impl MutantChoice {
    pub(crate) fn selection(&self) -> Result<Selection> {
        Selection::new(&self.mutators, &self.avoid_calls_to).map_err(Error::Input)
    }

    /// `with the mutators STRONGER and without calls to shop.Audit`. `None` if the user has chosen nothing.
    pub(crate) fn words(&self) -> Option<String> {
        let listed =
            |words: &str, names: &[String]| (!names.is_empty()).then(|| format!("{words} {}", names.join(",")));
        let parts = [listed("with the mutators", &self.mutators), listed("without calls to", &self.avoid_calls_to)];
        Some(Vec::from_iter(parts.into_iter().flatten()).join(" and ")).filter(|words| !words.is_empty())
    }
}

// Every command that shows or gates verdicts has this option.
#[derive(Debug, Default, clap::Args)]
#[group(id = "histories")]
pub struct HistoryOptions {
    /// A folder of mutation verdicts, besides `mutation` in each --data; `mutate` writes to the first (repeatable)
    #[arg(long, value_name = "DIR")]
    history: Vec<PathBuf>,
}

impl HistoryOptions {
    /// `data` are the data folders. The first of the result is the one to write to.
    pub(crate) fn folders(&self, data: &[PathBuf]) -> Vec<PathBuf> {
        self.history.iter().cloned().chain(data.iter().map(|data| data.join("mutation"))).collect()
    }
}
