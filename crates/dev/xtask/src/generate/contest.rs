//! `cargo xtask contest`: our two generators and EvoSuite, on the libraries that `generate` is measured on.

use std::process::Command;

use anyhow::Result;
use firsthand_testkit::{Profile, files, maven};

use super::library::Library;
use crate::{jdks, shell};

/// It runs only on JDK 8.
const EVOSUITE: &str = "org.evosuite:evosuite-master:1.0.6";
/// It searches with MOSA. Its runtime is for JDK 8 too and the tests are measured on a newer one, so all that needs
/// the runtime is off. The rest shares out 30 seconds; it skips the assertions unless they have more than `timeout`.
const EVOSUITE_OPTIONS: &str = "-class {class} -projectCP {classpath} -seed {seed} -Dtest_dir={out} \
    -Dshow_progress=false -generateMOSuite -Dalgorithm=MOSA \
    -Dno_runtime_dependency=true -Dp_functional_mocking=0 -Dp_reflection_on_private=0 -Dreplace_calls=false \
    -Dvirtual_fs=false -Dvirtual_net=false -Dreplace_system_in=false -Dreset_static_fields=false \
    -Dmock_if_no_generator=false \
    -Dsearch_budget=15 -Dminimization_timeout=4 -Dassertion_timeout=4 -Dassertion_strategy=all -Dtimeout=1000 \
    -Dcoverage=false -Djunit_check=false";

pub fn run() -> Result<()> {
    let libraries = Library::all_in("contest");
    let folder = files::target().join("contest");
    let java = jdks::find_or_install(8)?.tool("java");
    let jar = maven::artifact(EVOSUITE);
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
    for library in &libraries {
        bench.arg("--data").arg(library.data());
    }
    shell::run(&mut bench)
}
