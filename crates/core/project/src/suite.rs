//! `suite.json`: which tests a run must have to be whole, why some are due, and how the run ended.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suite {
    pub mode: Mode,
    /// As the build said after the tests. It counts only if all JVMs came to their end.
    pub ran: Ran,
    /// Sorted by name. There are none in [`Mode::All`].
    pub classes: Vec<SuiteClass>,
}

/// Which tests a run is to execute.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// It starts the recording over.
    #[default]
    All,
    /// Those that are due.
    Affected,
    /// Those that the user has chosen.
    Limited,
}

/// How much a build has run. Tests that failed have run too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ran {
    /// Only the run files tell.
    #[default]
    Some,
    /// Of each class that it started, all the tests that it ever runs.
    WholeClasses,
    /// All tests that it ever runs, but for the unaffected ones.
    Everything,
}

/// A class that the build starts: a top-level test class, or a suite.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuiteClass {
    /// Its binary name. An empty one stands for the tests that have no class, such as Cucumber's.
    pub name: String,
    /// Why it is due, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The tests that it must have, each as a [`test_key`] and with its least number of invocations.
    pub tests: BTreeMap<String, u32>,
    /// Its other tests, which the build is known to leave out, as by a tag.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
    /// Whether it was recorded under other tags than the build's own, so that it may have tests that are not the suite's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_other_filter: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// A stable name, for scripts.
    pub kind: String,
    /// Said of the one class, such as `it failed last time`.
    pub text: String,
    /// Said of all the classes that have the same cause, such as `they failed last time`.
    pub cause: String,
}

#[derive(Serialize)]
struct Stored<'s> {
    format: u32,
    #[serde(flatten)]
    suite: &'s Suite,
}

/// All that a file of any version has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// `shop.CartTest#adds`. Without a method it stands for whatever tests the class has, which its class file does not tell.
pub fn test_key(class: &str, method: &str) -> String {
    // Some runners add the arguments to the name.
    let method = method.split(['[', '(']).next().unwrap_or_default();
    format!("{class}#{}", method.trim_end())
}

/// The class of a [`test_key`].
pub fn class_in(key: &str) -> &str {
    key.split_once('#').map_or(key, |(class, _)| class)
}

/// `shop.CartTest` for `shop.CartTest$Empty`.
pub fn top_level(class: &str) -> &str {
    class.split_once('$').map_or(class, |(outer, _)| outer)
}

impl Suite {
    /// `file` is where the bytes are from.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Self> {
        let bad = |cause| Error::BadSuite { path: file.to_owned(), cause };
        let version = serde_json::from_slice::<Version>(bytes).map_err(bad)?.format;
        if version > FORMAT_VERSION {
            return Err(Error::NewerDescription { path: file.to_owned(), version });
        }
        serde_json::from_slice(bytes).map_err(bad)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(&Stored { format: FORMAT_VERSION, suite: self }).expect("all keys are strings")
    }

    pub fn class(&self, name: &str) -> Option<&SuiteClass> {
        let position = self.classes.binary_search_by(|class| class.name.as_str().cmp(name));
        position.ok().map(|position| &self.classes[position])
    }
}

impl SuiteClass {
    /// Those that it must have, and those that are left out.
    pub fn all_tests(&self) -> impl Iterator<Item = &String> {
        self.tests.keys().chain(&self.left_out)
    }
}
