//! What a name can stand for, and what to say if it stands for nothing or too much.

use firsthand_analysis::{MethodId, MethodWithoutCode};

use crate::phrase::some_of;
use crate::text::printable;

const MEANINGS_SHOWN: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Method(MethodId),
    WithoutCode(Box<MethodWithoutCode>),
    Class(usize),
    File(usize),
    Line {
        file: usize,
        number: u32,
    },
    Package(usize),
    Module(usize),
    /// One test, the invocations of one method, a whole class, or the tests that make a call from one line.
    Tests {
        name: String,
        numbers: Vec<usize>,
    },
}

/// In whole parts.
pub(super) fn ends_with(name: &str, end: &str, separator: char) -> bool {
    name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(separator))
}

pub(super) fn ambiguous<'n>(query: &str, meanings: impl ExactSizeIterator<Item = &'n str>) -> String {
    let meanings = some_of(meanings.map(|name| printable(name).into_owned()), MEANINGS_SHOWN);
    format!("{} can mean {meanings}; give more of the name", printable(query))
}

pub(super) fn not_found(problem: &str, near_matches: &[&str]) -> String {
    if near_matches.is_empty() {
        return format!("{problem}; give a.b.Class.method, a class, File.java:LINE, a route or a test");
    }
    let list: String = near_matches.iter().map(|name| format!("\n  {}", printable(name))).collect();
    format!("{problem}; did you mean one of these?{list}")
}
