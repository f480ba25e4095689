//! Our verdicts against PIT's. A fresh JVM decides where they differ, and checks samples of ours.

use anyhow::Result;
use firsthand_testkit::files;
use firsthand_testkit::pit::{Id, Verdicts};
use rayon::prelude::*;

use super::settling::Settling;
use super::subject::{OURS, Subject, THEIRS};
use crate::bench::targets::Targets;

/// `sample` is how many random survivors are settled, and how many random kills.
pub fn compare(subject: &Subject, sample: usize, targets: &mut Targets) -> Result<()> {
    let name = &subject.suite.name;
    let ours = subject.verdicts(OURS)?;
    let theirs = subject.verdicts(THEIRS)?;
    let shared: Vec<_> = theirs.keys().filter(|id| ours.contains_key(id)).collect();
    let same = shared.iter().filter(|id| ours[id] == theirs[id]).count();
    let differing: Vec<_> = shared.iter().copied().filter(|id| kind(&ours[id]) != kind(&theirs[id])).collect();
    println!(
        "- {name}: of PIT's {} mutants {} are also ours. {same} have the same status, {} are killed in one and timed out \
         in the other, and {} differ.",
        theirs.len(),
        shared.len(),
        shared.len() - same - differing.len(),
        differing.len()
    );
    let unmade = 100.0 - 100.0 * shared.len() as f64 / theirs.len() as f64;
    targets.add("PIT's mutants that we do not make, %", name, unmade, 5.0, None);
    // PIT passes over some kinds of test class without a word. Its time is then no measure.
    let is_unreached = |verdicts: &Verdicts, id: &Id| verdicts[id] == "NO_COVERAGE";
    let one_sided = shared.iter().filter(|id| is_unreached(&ours, id) != is_unreached(&theirs, id)).count();
    let one_sided = 100.0 * one_sided as f64 / shared.len() as f64;
    targets.add("mutants that only one tool's tests reach, %", name, one_sided, 5.0, None);

    let check = Check { name, ours: &ours, theirs: &theirs, settling: Settling::new(subject) };
    let wrong = check.count_wrong("disagreements", &differing)?
        + check.count_wrong("random kills", &random(&ours, "KILLED", sample))?
        + check.count_wrong("random survivors", &random(&ours, "SURVIVED", sample))?;
    targets.add("our wrong verdicts", name, wrong as f64, 0.0, None);
    println!("- {name}: {}\n", scores_by_coverage(subject));
    Ok(())
}

/// A mutant that fails one test and hangs another is killed or timed out by which of them runs first.
fn kind(status: &str) -> &str {
    if status == "TIMED_OUT" { "KILLED" } else { status }
}

fn random<'v>(verdicts: &'v Verdicts, status: &str, count: usize) -> Vec<&'v Id> {
    let mut ids: Vec<_> = verdicts.keys().filter(|id| kind(&verdicts[id]) == status).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut ids);
    ids.truncate(count);
    ids
}

struct Check<'c> {
    name: &'c str,
    ours: &'c Verdicts,
    theirs: &'c Verdicts,
    settling: Settling<'c>,
}

impl Check<'_> {
    /// How many of our verdicts a fresh JVM contradicts. It runs one on each core, and prints what they find.
    fn count_wrong(&self, which: &str, ids: &[&Id]) -> Result<usize> {
        let is_wrong = |id: &&Id| {
            let ours = &self.ours[*id];
            let asks_coverage =
                ours == "NO_COVERAGE" || self.theirs.get(id).is_some_and(|status| status == "NO_COVERAGE");
            let settled = self.settling.settle(id, asks_coverage)?;
            let is_wrong = kind(ours) != kind(settled.status);
            if is_wrong {
                println!("  - **we say {ours}, a fresh JVM says {}**: {id:?}", settled.status);
            } else if kind(ours) == "KILLED" && !settled.is_by_named_test {
                println!("  - killed, but not by the named test alone: {id:?}");
            }
            Ok(usize::from(is_wrong))
        };
        let wrong: usize = ids.par_iter().with_max_len(1).map(is_wrong).sum::<Result<_>>()?;
        println!("- {}: fresh JVMs bear us out in {} of {} {which}.", self.name, ids.len() - wrong, ids.len());
        Ok(wrong)
    }
}

fn scores_by_coverage(subject: &Subject) -> String {
    let json = files::read_json(&subject.folder(OURS).join("mutate.json"));
    let scores = ["direct", "indirect", "internal"].map(|line_class| {
        let score = &json["by_coverage"][line_class];
        format!("{line_class} {:.1}% of {}", 100.0 * score["score"].as_f64().unwrap_or(f64::NAN), score["total"])
    });
    format!("{}, p = {:.1e}.", scores.join(", "), json["p_value"].as_f64().unwrap_or(f64::NAN))
}
