//! The Maven plugin in real builds of the examples, each on a copy with its POM adapted. `cargo xtask mavens` runs them
//! on several releases of Maven.

mod affected;
mod aggregator;
mod build;
mod build_cache;
mod example;
mod gates;
mod generate;
mod ide;
mod jacoco;
mod launch;
mod limited;
mod machines;
mod mutate;
mod not_recording;
mod odd_classes;
mod parallel;
mod paths;
mod phantom_gaps;
mod publishing;
mod selection;
mod shards;
#[path = "../shared/mod.rs"]
mod shared;
mod states;
mod suggest;
mod surefire;
mod whole_build;
mod why;
