//! Which application classes extend which.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Class;

/// Classes are positions in [`crate::Analysis::classes`]. Library types are not known, and end a search.
pub(crate) struct Hierarchy {
    parents: Vec<Vec<usize>>,
}

impl Hierarchy {
    pub fn new(classes: &[Class]) -> Self {
        let by_name: FxHashMap<&str, usize> = classes.iter().map(|class| &*class.name).zip(0..).collect();
        let parents = classes.iter().map(|class| {
            let named = class.outline.superclass.iter().chain(&class.outline.interfaces);
            named.filter_map(|name| by_name.get(name.as_str()).copied()).collect()
        });
        Self { parents: parents.collect() }
    }

    /// The superclass and the interfaces that a class lists itself.
    pub fn parents(&self, class: usize) -> &[usize] {
        &self.parents[class]
    }

    /// All supertypes, nearest first. Ends even if damaged classes form a cycle.
    pub fn ancestors(&self, class: usize) -> Vec<usize> {
        let mut found = self.parents[class].clone();
        if found.is_empty() {
            return found;
        }
        let mut known: FxHashSet<_> = found.iter().copied().chain([class]).collect();
        let mut next = 0;
        while let Some(&ancestor) = found.get(next) {
            found.extend(self.parents[ancestor].iter().filter(|parent| known.insert(**parent)));
            next += 1;
        }
        found
    }
}
