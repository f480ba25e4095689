//! The Maven plugin in real builds of the examples, each on a copy with its POM adapted.

mod build;
mod example;
mod gates;
mod jacoco;
mod not_recording;
mod parallel;
mod surefire;
mod whole_build;
