//! `firsthand report`, on what real JVMs recorded of the projects in `tests/fixtures`.

mod bad_input;
mod classes;
mod findings;
mod jacoco;
mod paper;
mod prepare;
mod siblings;
mod spring;
mod support;
mod terminal;
