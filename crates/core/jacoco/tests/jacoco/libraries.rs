//! Published jars, with probes that fire at random.

use std::env;
use std::path::PathBuf;

use firsthand_testkit::{compile, maven};

use crate::oracle::Classes;

#[test]
fn published_jars_count_as_in_jacoco() {
    let jars = [
        "junit:junit:4.13.2",
        // Compiled by ECJ.
        "org.eclipse.jdt:ecj:3.26.0",
        // Compiled by Kotlin 1.3, whose null checks and coroutines differ from today's.
        "org.jetbrains.kotlinx:kotlinx-coroutines-core:1.2.1",
        // Its composable functions decide to skip in the older of two ways.
        "org.jetbrains.compose.runtime:runtime-desktop:1.7.3",
    ];
    let jars = [&jars.map(maven::artifact)[..], &compile::kotlin_runtime()].concat();
    assert!(Classes::read(&jars).assert_same_report_at_random(30).counters.methods.covered > 10_000);
}

#[test]
#[ignore = "compares the jars and folders in FIRSTHAND_COMPARE, a class path"]
fn any_classes_count_as_in_jacoco() {
    let roots: Vec<PathBuf> = env::split_paths(&env::var_os("FIRSTHAND_COMPARE").expect("a class path")).collect();
    let counters = Classes::read(&roots).assert_same_report_at_random(30).counters;
    assert!(counters.methods.covered > 0, "no code in {roots:?}");
    println!("equal: {counters:?}");
}
