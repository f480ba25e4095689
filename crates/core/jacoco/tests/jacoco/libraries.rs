//! Published jars, with probes that fire at random.

use std::env;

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
    let mut jars = [&jars.map(maven::artifact)[..], &compile::kotlin_runtime()].concat();
    // More jars and folders to try, as a class path.
    jars.extend(env::var_os("FIRSTHAND_COMPARE").iter().flat_map(env::split_paths));
    assert!(Classes::read(&jars).assert_same_report_at_random(30).counters.methods.covered > 10_000);
}
