//! Code that Kotlin copied into a test class from inline functions.

use firsthand_classfile::{ClassFile, Code, LineMapping, Pool};
use firsthand_probes::{Copies, Position, inlined_classes};
use firsthand_rundata::{InlinedLine, InlinedProbes};

use crate::calls::{ClassIndex, Kind};

/// Kotlin declares a variable with one of these names over each inlined function, and each lambda inlined into one.
const FUNCTION_MARKER: &str = "$i$f$";
const LAMBDA_MARKER: &str = "$i$a$";

/// The line ranges of a test class that are not test code.
#[derive(Debug)]
pub struct InlinedRanges {
    ranges: Vec<InlinedRange>,
}

#[derive(Debug)]
struct InlinedRange {
    mapping: LineMapping,
    /// Else it is a library's.
    is_application: bool,
}

impl InlinedRanges {
    pub fn of(class: &ClassFile<'_>, index: &ClassIndex) -> Self {
        let mut ranges = Vec::new();
        let Some(source_map) = class.source_map() else { return Self { ranges } };
        for mapping in source_map.inlined(class.name()) {
            let kind = index.class(&mapping.class).map(|class| class.kind);
            // Kotlin parks a line of its own here and there, under a made-up class.
            if kind != Some(Kind::Test) && !mapping.class.ends_with("/FakeKt") {
                ranges.push(InlinedRange { mapping: mapping.clone(), is_application: kind.is_some() });
            }
        }
        Self { ranges }
    }

    pub fn contains(&self, line: Option<u16>) -> bool {
        line.is_some_and(|line| self.ranges.iter().any(|range| range.mapping.input_of(line.into()).is_some()))
    }

    /// The probes that record a method's copies exactly. The probe numbers are left to be filled in.
    pub fn of_copies(&self, copies: &Copies, lines: &[Option<u16>]) -> Vec<(Position, InlinedProbes)> {
        let placed = copies.stand_ins.iter().map(|stand_in| {
            let probes = InlinedProbes {
                probe: 0,
                class: stand_in.functions.class.as_ref().into(),
                class_id: stand_in.functions.id,
                planned: stand_in.probes.iter().map(|probe| *probe as u32).collect(),
                direct: stand_in.call.is_some_and(|call| !self.contains(lines[call])),
            };
            (stand_in.place, probes)
        });
        placed.collect()
    }

    /// Where each of the application's lines starts in a method. The probe numbers are left to be filled in.
    pub fn of_application(&self, code: &Code, lines: &[Option<u16>], pool: &Pool<'_>) -> Vec<(usize, InlinedLine)> {
        let mut starts = Vec::new();
        for entry in code.line_entries() {
            if let Some(mut line) = self.application_line(entry.line) {
                line.direct = call_of(entry.at, code, pool).is_none_or(|call| !self.contains(lines[call]));
                starts.push((entry.at, line));
            }
        }
        starts
    }

    /// The line of the application that a line of the test class was copied from.
    fn application_line(&self, copy: u16) -> Option<InlinedLine> {
        for range in self.ranges.iter().filter(|range| range.is_application) {
            if let Some(line) = range.mapping.input_of(copy.into()) {
                let class = range.mapping.class[..].into();
                return Some(InlinedLine { probe: 0, class, line: line.try_into().ok()?, direct: false });
            }
        }
        None
    }
}

/// For each method of a test class, its copies of the application's inline functions. Empty if it has none at all.
pub fn copies_by_method(class: &ClassFile<'_>, index: &ClassIndex) -> Vec<Copies> {
    if class.attribute("SourceDebugExtension").is_none() {
        return Vec::new();
    }
    let others = inlined_classes(class).into_iter().filter(|name| **name != *class.name());
    let functions: Vec<_> = others.filter_map(|name| index.inline_functions(&name)).collect();
    if functions.is_empty() {
        return Vec::new();
    }
    let find = Copies::finder(class, &functions);
    let of_method = |member| class.code(member).ok().flatten().map(|code| find(member, &code)).unwrap_or_default();
    class.methods.iter().map(of_method).collect()
}

/// The last instruction before the inlined function that `at` is written in.
fn call_of(at: usize, code: &Code, pool: &Pool<'_>) -> Option<usize> {
    let around = code.local_variables().filter(|variable| (variable.start..variable.end).contains(&at));
    let mut markers: Vec<_> =
        around.filter_map(|variable| Some((variable.start, pool.utf8(variable.name).ok()?))).collect();
    markers.sort_unstable();
    // A lambda is written in the function around the one that it is passed to.
    let mut lambdas = 0;
    for (start, name) in markers.into_iter().rev() {
        if name.starts_with(LAMBDA_MARKER) {
            lambdas += 1;
        } else if name.starts_with(FUNCTION_MARKER) {
            if lambdas == 0 {
                return start.checked_sub(1);
            }
            lambdas -= 1;
        }
    }
    None
}
