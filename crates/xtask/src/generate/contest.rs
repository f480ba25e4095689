//! `cargo xtask contest`: our two generators and EvoSuite, on the libraries that `generate` is measured on.

use std::process::Command;

use anyhow::Result;
use firsthand_testkit::{Profile, files, maven};

use super::library::Library;
use crate::{matrix, shell};

/// The last release in Maven Central. It runs only on JDK 8.
const EVOSUITE: &str = "org.evosuite:evosuite-master:1.0.6";
/// Without its runtime, its tests are plain JUnit 4. The rest gives each phase its share of 30 seconds.
const EVOSUITE_OPTIONS: &str = "-class {class} -projectCP {classpath} -seed {seed} -Dtest_dir={out} \
    -Dno_runtime_dependency=true -Dshow_progress=false -Dsearch_budget=17 -Dminimization_timeout=3 \
    -Dassertion_timeout=3 -Djunit_check=false";

pub fn run() -> Result<()> {
    let (libraries, folder) = (Library::all_in("contest"), files::target().join("contest"));
    let (java, jar) = (matrix::find_or_install(8)?.tool("java"), maven::artifact(EVOSUITE));
    let config = format!(
        "classes = 10\nbudgets = 30s\nrepetitions = 3\nseed = 1\n\
         [generator guided]\nbuiltin = guided\n[generator random]\nbuiltin = random\n\
         [generator EvoSuite 1.0.6]\ncommand = \"{}\" -jar \"{}\" {EVOSUITE_OPTIONS}\n",
        java.display(),
        jar.display()
    );
    files::write(&folder.join("contest.ini"), config);
    let mut bench = Command::new(Profile::release().cli());
    bench
        .current_dir(folder)
        .args("bench --config contest.ini --out out --threads 2 --html contest.html --json contest.json".split(' '));
    shell::run(bench.args(libraries.iter().flat_map(|it| ["--data".into(), it.data()])))
}
