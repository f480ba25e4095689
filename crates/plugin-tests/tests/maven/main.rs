//! The Maven plugin in real builds of `examples/shop`, each on a copy with its POM adapted.

mod build;
mod example;
mod jacoco;
mod not_recording;
mod parallel;
mod surefire;
