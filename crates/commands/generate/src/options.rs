//! The options of `firsthand generate`.

use std::num::NonZero;
use std::time::Duration;

use clap::value_parser;
use firsthand_load::inputs::Inputs;
use firsthand_worker::{Error, Result, Timeout};

use crate::search::Budget;

const DEFAULT_MAX_TESTS: usize = 25;
const DEFAULT_TOP: usize = 10;

#[derive(Debug, Clone, clap::Args)]
#[group(id = "generate")]
pub struct Options {
    /// Aim at these whole classes, by binary name with * and ? (repeatable) [default: the report's findings]
    #[arg(long, value_name = "GLOB")]
    pub class: Vec<String>,
    /// The longest search for each class; it ends sooner once nothing new turns up
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = firsthand_worker::parse_time)]
    pub budget: Duration,
    /// Instead, the most sequences to try for each class, so that a seed always gives the same tests
    #[arg(long, value_name = "N", conflicts_with = "budget", value_parser = value_parser!(u64).range(1..))]
    pub steps: Option<u64>,
    /// Another one gives other tests
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// A class whose static methods each take an object and say whether it is sound (repeatable)
    #[arg(long, value_name = "CLASS")]
    pub invariants: Vec<String>,
    /// Search at random, without feedback or seeds, as a baseline
    #[arg(long)]
    pub random: bool,
    /// While a class has more tests, short ones of different methods are joined
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TESTS)]
    pub max_tests: usize,
    /// Also put the passing tests into the test sources; no file is overwritten
    #[arg(long)]
    pub apply: bool,
    /// How many classes to search at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    #[command(flatten)]
    pub timeout: Timeout,
    /// How many entries of each list to print
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TOP)]
    pub top: usize,
    /// No defect is then reported, or gets a failing test.
    #[arg(skip)]
    pub skips_defects: bool,
}

impl Options {
    /// For a contest, which scores only passing tests. The caller sets `budget` or `steps`.
    pub fn for_contest(seed: u64, timeout: Timeout) -> Self {
        Self {
            class: Vec::new(),
            budget: Duration::ZERO,
            steps: None,
            seed,
            invariants: Vec::new(),
            random: false,
            max_tests: DEFAULT_MAX_TESTS,
            apply: false,
            threads: None,
            timeout,
            top: DEFAULT_TOP,
            skips_defects: true,
        }
    }

    /// Fails if there is nothing to aim at.
    pub fn check(&self, inputs: &Inputs) -> Result<()> {
        if inputs.recordings.is_empty() && self.class.is_empty() {
            let message =
                "no test is recorded, so there are no findings to aim at; run the tests, or name classes with --class";
            return Err(Error::Input(message.to_owned()));
        }
        Ok(())
    }

    pub(crate) fn budget_of_class(&self) -> Budget {
        match self.steps {
            Some(steps) => Budget::Steps(steps),
            None => Budget::Time(self.budget),
        }
    }
}
