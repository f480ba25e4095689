//! All mutants of an application, with Maven and the recording, against one plain `mvn test`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{Profile, files, plugin};

use super::subject::TASK;
use super::usage::Usage;
use crate::bench::affected::checkout::{Checkout, PLUGIN_VERSION, Variant};
use crate::bench::options::name_of;
use crate::bench::targets::{Targets, ratio};
use crate::table::median;

/// The first of them may have to download Surefire.
const PLAIN_RUNS: usize = 3;

pub fn measure(project: &Path, targets: &mut Targets) -> Result<()> {
    let name = name_of(project);
    let folder = files::target().join(TASK).join("projects").join(&name);
    files::remove_folder(&folder);
    files::create_folder(&folder);
    plugin::install_as(PLUGIN_VERSION, &Profile::release());
    let checkout = Checkout::of(project, &folder, Variant::Full);
    checkout.compile_at("HEAD")?;

    let timed = |arguments: &[&str], log: &str| {
        let run = format!("{name}, `mvn {}`", arguments.join(" "));
        Usage::printed(&run, checkout.maven().args(arguments), &folder.join(log))
    };
    let mut plain = Vec::new();
    for _ in 0..PLAIN_RUNS {
        plain.push(timed(&["test"], "plain.log")?.wall);
    }
    let ours = timed(&["test", "firsthand:mutate", "-Pbenchmark"], "mutate.log")?;

    let totals = &files::read_json(&checkout.data().join("mutate.json"))["totals"];
    let count = |key: &str| totals[key].as_u64().with_context(|| format!("mutate.json has no count of {key}"));
    let total = count("total")?;
    ensure!(total > 0, "it has no mutants");
    let without_verdict = count("unjudged")? + count("errors")?;
    let time = ratio(ours.wall, median(plain));
    println!("- {name}: {total} mutants take {time:.2} times a plain `mvn test`; {without_verdict} have no verdict.\n");
    targets.add("recording and `mutate` ÷ a plain `mvn test`", &name, time, 3.0, Some(1.5));
    targets.add("mutants that are unjudged or errors", &name, without_verdict as f64, 0.0, None);
    Ok(())
}
