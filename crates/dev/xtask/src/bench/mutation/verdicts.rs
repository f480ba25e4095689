//! Our verdicts against PIT's. A fresh JVM decides where they differ.

use anyhow::Result;
use firsthand_testkit::files;
use firsthand_testkit::pit::{Id, Verdicts};
use rayon::prelude::*;

use super::fresh_jvm::FreshJvm;
use super::subject::Subject;
use crate::bench::targets::Targets;
use crate::table::Table;

const SURVIVORS_CHECKED: usize = 100;

pub fn compare(subjects: &[Subject], targets: &mut Targets) -> Result<()> {
    let headings = ["subject", "PIT's mutants", "also ours", "same status", "killed in one, timed out in the other"];
    let more = ["differ", "settled our way", "survivors checked", "confirmed"];
    let mut agreement = Table::new(&[&headings[..], &more].concat());
    let mut scores = Table::new(&["subject", "direct", "indirect", "internal", "p"]);
    for subject in subjects {
        add_agreement(subject, &mut agreement, targets)?;
        add_scores(subject, &mut scores);
    }
    println!("{agreement}\n{scores}");
    Ok(())
}

fn add_agreement(subject: &Subject, table: &mut Table, targets: &mut Targets) -> Result<()> {
    let name = &subject.suite.name;
    let fresh_jvm = FreshJvm::new(subject);
    let ours = subject.verdicts("firsthand")?;
    let theirs = subject.verdicts("pit")?;
    let shared: Vec<_> = theirs.keys().filter(|id| ours.contains_key(id)).collect();
    let same = shared.iter().filter(|id| ours[id] == theirs[id]).count();
    let differing: Vec<_> = shared.iter().copied().filter(|id| kind(&ours[id]) != kind(&theirs[id])).collect();
    let mut survivors: Vec<_> = ours.keys().filter(|id| ours[id] == "SURVIVED").collect();
    fastrand::Rng::with_seed(1).shuffle(&mut survivors);
    survivors.truncate(SURVIVORS_CHECKED);

    eprintln!("{name}: {} disagreements and {} survivors in fresh JVMs", differing.len(), survivors.len());
    let is_about_coverage = |id: &Id| ours[id] == "NO_COVERAGE" || theirs[id] == "NO_COVERAGE";
    let settled = count_confirmed(&differing, &ours, &fresh_jvm, is_about_coverage)?;
    let alive = count_confirmed(&survivors, &ours, &fresh_jvm, |_| false)?;

    let killed_or_timed_out = shared.len() - same - differing.len();
    let counts =
        [theirs.len(), shared.len(), same, killed_or_timed_out, differing.len(), settled, survivors.len(), alive];
    table.row([name.clone()].into_iter().chain(counts.map(|count| count.to_string())));
    let unmade = 100.0 - 100.0 * shared.len() as f64 / theirs.len() as f64;
    targets.add("PIT's mutants that we do not make, %", name, unmade, 5.0, None);
    let wrong = differing.len() - settled + survivors.len() - alive;
    targets.add("our wrong verdicts", name, wrong as f64, 0.0, None);
    Ok(())
}

fn add_scores(subject: &Subject, table: &mut Table) {
    let json = files::read_json(&subject.folder("firsthand").join("mutate.json"));
    let score = |line_class: &str| {
        let score = &json["by_coverage"][line_class];
        format!("{:.1}% of {}", 100.0 * score["score"].as_f64().unwrap_or(f64::NAN), score["total"])
    };
    let p_value = format!("{:.1e}", json["p_value"].as_f64().unwrap_or(f64::NAN));
    table.row([subject.suite.name.clone(), score("direct"), score("indirect"), score("internal"), p_value]);
}

/// A mutant that fails one test and hangs another is killed or timed out by which of them runs first.
fn kind(status: &str) -> &str {
    if status == "TIMED_OUT" { "KILLED" } else { status }
}

/// How many of our verdicts a fresh JVM bears out. It prints the others.
fn count_confirmed(
    ids: &[&Id],
    ours: &Verdicts,
    fresh_jvm: &FreshJvm<'_>,
    asks_coverage: impl Fn(&Id) -> bool + Sync,
) -> Result<usize> {
    let holds = |id: &&Id| {
        let status = &ours[*id];
        let found = fresh_jvm.status_of(id, asks_coverage(id))?;
        if kind(status) != kind(found) {
            eprintln!("  we say {status}, a fresh JVM says {found}: {id:?}");
        }
        Ok(usize::from(kind(status) == kind(found)))
    };
    ids.par_iter().with_max_len(1).map(holds).sum()
}
