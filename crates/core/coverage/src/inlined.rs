//! Kotlin's inline functions, which run as copies inside their callers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use firsthand_classfile::{ClassFile, LineMapping};

/// For each class whose code was copied elsewhere, what ran of the copies.
///
/// Record every method of every class, whether it ran or not: a copy changes how the original is counted either way.
#[derive(Debug, Clone, Default)]
pub struct Inlined(HashMap<Arc<str>, InlinedLines>);

/// The copied lines of one class, and whether any copy of each ran.
pub type InlinedLines = BTreeMap<u32, bool>;

impl Inlined {
    /// The copied lines of a class, given its internal name.
    pub fn of(&self, class: &str) -> Option<&InlinedLines> {
        self.0.get(class)
    }

    /// Every class with copied lines, by internal name.
    pub fn classes(&self) -> impl Iterator<Item = (&Arc<str>, &InlinedLines)> {
        self.0.iter()
    }

    #[must_use]
    pub fn merge(mut self, Self(other): Self) -> Self {
        for (class, lines) in other {
            for (line, ran) in lines {
                self.record(&class, line, ran);
            }
        }
        self
    }

    pub(crate) fn record(&mut self, class: &Arc<str>, line: u32, ran: bool) {
        *self.0.entry(class.clone()).or_default().entry(line).or_default() |= ran;
    }
}

/// Where the copied lines in a class came from. Kotlin numbers them after the last line of the source file.
#[derive(Debug, Default)]
pub(crate) struct Origins(Vec<LineMapping>);

impl Origins {
    pub fn new(class: &ClassFile<'_>) -> Self {
        let Some(map) = class.source_map() else { return Self::default() };
        let mut ranges: Vec<_> = map.inlined(class.name()).cloned().collect();
        ranges.sort_by_key(|range| range.output_line);
        Self(ranges)
    }

    pub fn first_copied_line(&self) -> Option<u32> {
        self.0.first().map(|range| range.output_line)
    }

    /// The class and line that `line` is a copy of.
    pub fn of(&self, line: u32) -> Option<(&Arc<str>, u32)> {
        let range = self.0[..self.0.partition_point(|range| range.output_line <= line)].last()?;
        Some((&range.class, range.input_of(line)?))
    }
}
