//! Our verdicts against PIT's, with a fresh JVM as the judge.

use anyhow::Result;
use firsthand_testkit::files;
use firsthand_testkit::pit::{Id, Verdicts};
use rayon::prelude::*;

use super::truth::Truth;
use super::{Subject, pit};
use crate::bench::targets::Targets;
use crate::table::Table;

const SURVIVORS_CHECKED: usize = 100;

pub fn compare(subjects: &[Subject], targets: &mut Targets) -> Result<()> {
    let headings = ["subject", "PIT's mutants", "also ours", "same status", "killed in one, timed out in the other"];
    let more = ["differ", "settled our way", "survivors checked", "confirmed"];
    let mut agreement = Table::new(&[&headings[..], &more].concat());
    let mut scores = Table::new(&["subject", "direct", "indirect", "internal", "p"]);
    for subject in subjects {
        let (name, truth) = (&subject.suite.name, Truth::new(subject));
        let (ours, theirs) = (pit::read(&subject.folder("firsthand"))?, pit::read(&subject.folder("pit"))?);
        let shared: Vec<_> = theirs.keys().filter(|id| ours.contains_key(id)).collect();
        let same = shared.iter().filter(|id| ours[id] == theirs[id]).count();
        let differing: Vec<_> = shared.iter().copied().filter(|id| kind(&ours[id]) != kind(&theirs[id])).collect();
        let mut survivors: Vec<_> = ours.keys().filter(|id| ours[id] == "SURVIVED").collect();
        fastrand::Rng::with_seed(1).shuffle(&mut survivors);
        survivors.truncate(SURVIVORS_CHECKED);

        eprintln!("{name}: {} disagreements and {} survivors in fresh JVMs", differing.len(), survivors.len());
        let settled =
            confirmed(&differing, &ours, &truth, |id| [&ours[id], &theirs[id]].iter().any(|it| *it == "NO_COVERAGE"))?;
        let alive = confirmed(&survivors, &ours, &truth, |_| false)?;
        let counts = [theirs.len(), shared.len(), same, shared.len() - same - differing.len()];
        let counts = counts.into_iter().chain([differing.len(), settled, survivors.len(), alive]);
        agreement.row([name.clone()].into_iter().chain(counts.map(|count| count.to_string())));
        let unmade = 100.0 - 100.0 * shared.len() as f64 / theirs.len() as f64;
        targets.add("PIT's mutants that we do not make, %", name, unmade, 5.0, None);
        targets.add(
            "our wrong verdicts",
            name,
            (differing.len() - settled + survivors.len() - alive) as f64,
            0.0,
            None,
        );

        let json = files::read_json(&subject.folder("firsthand").join("mutate.json"));
        let score = |reach: &str| {
            let score = &json["by_coverage"][reach];
            format!("{:.1}% of {}", 100.0 * score["score"].as_f64().unwrap_or(f64::NAN), score["total"])
        };
        let p = format!("{:.1e}", json["p_value"].as_f64().unwrap_or(f64::NAN));
        scores.row([name.clone(), score("direct"), score("indirect"), score("internal"), p]);
    }
    println!("{agreement}\n{scores}");
    Ok(())
}

/// A mutant that fails one test and hangs another is killed or timed out by which of them runs first.
fn kind(status: &str) -> &str {
    if status == "TIMED_OUT" { "KILLED" } else { status }
}

/// How many of our verdicts a fresh JVM bears out. It prints the others.
fn confirmed(
    ids: &[&Id],
    ours: &Verdicts,
    truth: &Truth<'_>,
    asks_coverage: impl Fn(&Id) -> bool + Sync,
) -> Result<usize> {
    let holds = |id: &&Id| {
        let (status, found) = (&ours[*id], truth.of(id, asks_coverage(id))?);
        if kind(status) != kind(found) {
            eprintln!("  we say {status}, a fresh JVM says {found}: {id:?}");
        }
        Ok(usize::from(kind(status) == kind(found)))
    };
    ids.par_iter().with_max_len(1).map(holds).sum()
}
