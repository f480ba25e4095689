//! The agent in real JVMs, beside real frameworks and other agents. `cargo xtask matrix` repeats this on each JDK.

mod calls;
mod compiler;
mod endings;
mod footprint;
mod frameworks;
mod handlers;
mod jacoco;
mod languages;
mod limits;
mod loaders;
mod mocks;
mod oracle;
mod random_programs;
mod support;
mod threads;
