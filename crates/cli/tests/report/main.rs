//! `firsthand report`, `check` and `baseline`, on what real JVMs recorded of the projects in `tests/fixtures`.

mod bad_input;
mod baseline;
mod changes;
mod classes;
mod findings;
mod jacoco;
mod paper;
mod prepare;
mod rules;
mod siblings;
mod spring;
mod support;
mod terminal;
mod till;
