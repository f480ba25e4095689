//! The Gradle plugin, in real builds. `cargo xtask gradle` runs them on each major version of Gradle.

mod affected;
mod android;
mod build;
mod caches;
mod examples;
mod gates;
mod generate;
mod ide;
mod jacoco;
mod launch;
mod multiplatform;
mod mutate;
mod not_recording;
mod publishing;
mod retries;
#[path = "../shared/mod.rs"]
mod shared;
mod states;
mod suggest;
mod test_tasks;
mod whole_build;
mod why;
