//! What a site is made from.

use firsthand_report::{Check, Report};
use serde_json::Value;

/// The analysis has to be made with [`firsthand_analysis::Options::per_test`].
#[derive(Debug, Clone, Copy)]
pub struct Site<'a> {
    /// The project's name.
    pub name: &'a str,
    pub report: Report<'a>,
    pub check: Option<&'a Check<'a>>,
    pub mutants: Option<&'a firsthand_mutants::Results>,
    pub sources: &'a dyn Sources,
    pub machines: &'a [Machines],
}

pub trait Sources: Sync + std::fmt::Debug {
    /// By its position among the analysis's files.
    fn of_file(&self, file: usize) -> Source;

    /// The files that can be found of these test classes, which are given by binary name.
    fn of_tests(&self, classes: &[&str]) -> Vec<TestSource>;
}

#[derive(Debug, serde::Serialize)]
pub struct Source {
    /// With `\n` at the end of each line.
    pub text: Option<String>,
    /// Why there is no text, or what may be wrong with it.
    pub note: Option<String>,
}

impl Source {
    pub fn absent(why: String) -> Self {
        Self { text: None, note: Some(why) }
    }
}

#[derive(Debug)]
pub struct TestSource {
    pub path: String,
    pub classes: Vec<String>,
    pub source: Source,
}

/// The state machines of one class, as `firsthand states` left them.
#[derive(Debug)]
pub struct Machines {
    /// The position in the analysis's classes.
    pub class: usize,
    /// Whether the tests have run again since.
    pub is_older: bool,
    /// A class of `firsthand states --json`.
    pub states_json: Value,
    /// A list with the text of each machine's SVG.
    pub svgs: Value,
}
