//! `firsthand bench`.

mod arena;
mod tables;

use std::num::NonZero;
use std::path::PathBuf;

use clap::value_parser;
use firsthand_contest::{Config, Record, Standings, read_rankings};
use firsthand_project::paths;
use firsthand_report::count;

use self::arena::Arena;
use crate::agent::Agent;
use crate::commands::mutate;
use crate::console::Console;
use crate::output;
use crate::progress;
use crate::study;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs;
use firsthand_worker::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The contest: its generators, budgets and number of classes
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    #[command(flatten)]
    inputs: inputs::Options,
    /// Draw only from these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    class: Vec<String>,
    /// Keeps the tests, log and result of each run; those that are there are not run again [default: bench in the first --data]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only the I-th of N parts, from 1
    #[arg(long, value_name = "I/N", value_parser = mutate::shard)]
    shard: Option<(u64, u64)>,
    /// Run nothing: rank what the shards have put into --out, and fail if a run is missing
    #[arg(long, conflicts_with = "shard")]
    merge: bool,
    /// How many generators to run at once; they then compete for the processor
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZero<usize>,
    /// The time that one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    #[command(flatten)]
    agent: Agent,
    #[command(flatten)]
    study: firsthand_analyze::Options,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Reports")]
    files: output::Sheets,
}

/// A contest that is over.
#[derive(Debug)]
struct Results<'r> {
    config: &'r Config,
    classes: Vec<String>,
    records: Vec<Record>,
    standings: Standings,
}

pub fn run(options: Options) -> Result<()> {
    let config = Config::read(&options.config)?;
    let given =
        [&options.inputs.jacoco[..], std::slice::from_ref(&options.config), config.understandability.as_slice()];
    options.files.check(&given.concat())?;
    let names = Vec::from_iter(config.entrants.iter().map(|it| &*it.name));
    let rankings = config.understandability.as_ref().map(|file| read_rankings(file, &names)).transpose()?;
    let inputs = study::load_described(&options.inputs)?;
    let study = study::analyze(&inputs, &options.study, false, None, options.console)?;
    let out = paths::absolute(&options.inputs.out_or(options.out.as_deref(), "bench"))?;
    let agent = options.agent.find()?;
    let parts = ContextParts::new(&inputs, &agent.path)?;
    let context = parts.context(&study.analysis, &crate::progress::stage);
    let arena = Arena { config: &config, options: &options, inputs: &inputs, study: &study, out: &out, context };

    let classes = arena.classes()?;
    let rounds = arena.rounds(&classes);
    let stored = || rounds.iter().map(|it| it.stored(&out)).collect::<Result<Vec<_>>>();
    let (own, all) = options.shard.unwrap_or((0, 1));
    // The generators of one class and repetition stay together, so that they meet the same machine.
    let is_own = |at: usize| !options.merge && (at / names.len()) as u64 % all == own;
    let open = Vec::from_iter(
        rounds.iter().zip(stored()?).enumerate().filter(|(at, it)| is_own(*at) && it.1.is_none()).map(|it| it.1.0),
    );
    arena.play(&open, &*progress::stage("Running the generators", Some(open.len())))?;

    let records = Vec::from_iter(stored()?.into_iter().flatten());
    if records.len() < rounds.len() {
        let state = format!("{} of {} are in {}", records.len(), count(rounds.len(), "run"), paths::shown(&out));
        return match options.shard {
            Some(_) => options.console.print(|out| {
                std::io::Write::write_all(out, format!("Firsthand: this shard is done; {state}\n").as_bytes())
            }),
            None => Err(Error::Input(format!(
                "only {state}; copy every shard's folder into it, or leave out --merge to run the rest here"
            ))),
        };
    }
    let standings = Standings::of(&names, &records, rankings.as_deref());
    let results = Results { config: &config, classes, records, standings };
    options.files.write(
        &tables::json(&results),
        &tables::runs(&results),
        ("Test generators ranked", &tables::page(&results)),
    )?;
    if options.files.prints() {
        options.console.print(|text| tables::summary(&results, &paths::shown(&out), text))?;
    }
    Ok(())
}
