//! Numbers for values, so that they can be stored once and compared cheaply.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Gives each distinct value a number, which is its position in `values`.
#[derive(Debug)]
pub struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn intern(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}
