//! Holds a contest from the draw of its subjects to the ranking.

use std::path::PathBuf;

use firsthand_project::paths::shown;
use firsthand_report::count;
use firsthand_worker::{Error, Result};

use crate::config::{Config, read_rankings};
use crate::contest::Contest;
use crate::ranking::Ranking;
use crate::record::{Record, Run};
use crate::{runs, subjects};

/// Makes only the runs that have no record yet.
pub fn run<'a>(contest: &Contest<'a>) -> Result<Outcome<'a>> {
    let Contest { config, out, .. } = *contest;
    let tools: Vec<&str> = config.tools.iter().map(|tool| tool.name.as_str()).collect();
    let understandability = match &config.understandability {
        Some(file) => Some(read_rankings(file, &tools)?),
        None => None,
    };
    let subjects = subjects::draw(contest)?;
    let all_runs = runs::plan(contest, &subjects);
    runs::execute(contest, &runs_to_make(contest, &all_runs)?)?;

    let mut records = Vec::new();
    for run in &all_runs {
        records.extend(run.stored_record(out)?);
    }
    if records.len() == all_runs.len() {
        let ranking = Ranking::of(&tools, &records, understandability.as_deref());
        return Ok(Outcome::Finished(Results { config, out: out.to_owned(), subjects, records, ranking }));
    }
    let progress = format!("{} of {} are in {}", records.len(), count(all_runs.len(), "run"), shown(out));
    if contest.options.shard.is_none() {
        return Err(Error::Input(format!(
            "only {progress}; copy every shard's folder into it, or leave out --merge to run the rest here"
        )));
    }
    Ok(Outcome::ShardDone { summary: format!("Firsthand: this shard is done; {progress}") })
}

#[derive(Debug)]
pub enum Outcome<'a> {
    Finished(Results<'a>),
    /// The runs of other shards are still missing.
    ShardDone {
        summary: String,
    },
}

#[derive(Debug)]
pub struct Results<'a> {
    pub(crate) config: &'a Config,
    pub(crate) out: PathBuf,
    pub(crate) subjects: Vec<String>,
    /// In the order of the plan, which keeps those of one subject together.
    pub(crate) records: Vec<Record>,
    pub(crate) ranking: Ranking,
}

/// Those of this shard that have no record.
fn runs_to_make<'r>(contest: &Contest<'_>, all_runs: &'r [Run]) -> Result<Vec<&'r Run>> {
    let options = contest.options;
    let mut missing = Vec::new();
    // The tools of one subject and repetition stay together, so that they meet the same machine.
    for (number, group) in (0..).zip(all_runs.chunks(contest.config.tools.len())) {
        let is_own = !options.merge && options.shard.is_none_or(|shard| shard.contains(number));
        for run in group {
            if run.stored_record(contest.out)?.is_none() && is_own {
                missing.push(run);
            }
        }
    }
    Ok(missing)
}
