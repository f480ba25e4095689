//! `firsthand report`, `check`, `baseline` and `why`, on what real JVMs recorded of the projects in `tests/fixtures`.

mod bad_input;
mod baseline;
mod browser;
mod changed_at_load;
mod changes;
mod classes;
mod findings;
mod formats;
mod gaps;
mod help;
mod html_folder;
mod idioms;
mod jacoco;
mod kotlin_names;
#[cfg(unix)]
mod launch;
mod modules;
mod odd;
mod paper;
mod prepare;
mod random_conditions;
mod ranking;
mod reached;
mod reruns;
mod rules;
mod schemas;
mod siblings;
mod spring;
mod support;
mod terminal;
mod till;
mod verdict_words;
mod why;
mod why_printed_names;
