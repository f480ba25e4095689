//! Chooses the few facts that label each abstract state.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::interner::Interner;
use crate::model::Fact;

const MAX_LABEL_LINES: usize = 4;

/// A row for each normal state, and a column for each name of a fact.
pub struct FactTable<'f> {
    rows: Vec<BTreeMap<usize, &'f Fact>>,
    /// Those in which the states differ; for a single state, all.
    varying_columns: Vec<usize>,
}

impl<'f> FactTable<'f> {
    pub fn new(facts_by_state: &[Vec<&'f Fact>]) -> Self {
        let mut names = Interner::default();
        let mut rows = Vec::new();
        for facts in facts_by_state {
            rows.push(facts.iter().map(|fact| (names.intern(fact.name.as_str()), *fact)).collect());
        }
        let mut table = Self { rows, varying_columns: Vec::new() };
        table.varying_columns = (0..names.values.len()).filter(|column| table.varies(*column)).collect();
        table
    }

    pub fn varying_facts(&self, row: usize) -> Vec<Fact> {
        self.columns_of(row).into_iter().map(|column| self.rows[row][&column].clone()).collect()
    }

    /// The facts in which the states differ. Where those are too many, the ones that tell this state from most others.
    pub fn label(&self, row: usize) -> Vec<String> {
        let mut columns = self.columns_of(row);
        if columns.len() > MAX_LABEL_LINES {
            columns = self.most_telling(row, &columns);
        }
        let mut lines: Vec<String> = columns.iter().map(|column| self.rows[row][column].text.clone()).collect();
        if lines.len() > MAX_LABEL_LINES {
            lines.truncate(MAX_LABEL_LINES);
            lines.push("…".to_owned());
        } else if lines.is_empty() {
            lines.push(if self.rows.len() == 1 { "any state" } else { "otherwise" }.to_owned());
        }
        lines
    }

    /// Greedily takes the column that tells the row from most of the others that still look like it; of equal ones, the
    /// shortest to read.
    fn most_telling(&self, row: usize, columns: &[usize]) -> Vec<usize> {
        let mut look_alikes: Vec<usize> = (0..self.rows.len()).filter(|other| *other != row).collect();
        let mut chosen = Vec::new();
        loop {
            let told_apart =
                |column: usize| look_alikes.iter().filter(|other| self.differ(row, **other, column)).count();
            let useful = columns.iter().copied().filter(|column| told_apart(*column) > 0);
            let best = useful.min_by_key(|column| (Reverse(told_apart(*column)), self.rows[row][column].text.len()));
            let Some(best) = best else { break };
            look_alikes.retain(|other| !self.differ(row, *other, best));
            chosen.push(best);
        }
        chosen.sort_unstable();
        chosen
    }

    /// The varying columns in which a row has a fact.
    fn columns_of(&self, row: usize) -> Vec<usize> {
        self.varying_columns.iter().copied().filter(|column| self.rows[row].contains_key(column)).collect()
    }

    fn varies(&self, column: usize) -> bool {
        self.rows.len() == 1 || (1..self.rows.len()).any(|row| self.differ(0, row, column))
    }

    fn differ(&self, first_row: usize, second_row: usize, column: usize) -> bool {
        let value = |row: usize| self.rows[row].get(&column).map(|fact| &fact.value);
        value(first_row) != value(second_row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each state is given by the values of the facts `a`, `b` and so on, with `-` for none.
    fn labels(states: &[&str]) -> Vec<String> {
        let facts_of = |values: &&str| -> Vec<Fact> {
            let known = ('a'..).zip(values.chars()).filter(|(_, value)| *value != '-');
            let fact = |(name, value): (char, char)| Fact {
                name: name.into(),
                value: value.into(),
                text: format!("{name}{value}"),
            };
            known.map(fact).collect()
        };
        let facts: Vec<Vec<Fact>> = states.iter().map(facts_of).collect();
        let borrowed: Vec<Vec<&Fact>> = facts.iter().map(|of_state| of_state.iter().collect()).collect();
        let table = FactTable::new(&borrowed);
        (0..states.len()).map(|row| table.label(row).join(" ")).collect()
    }

    #[test]
    fn a_label_has_only_what_differs_between_states() {
        assert_eq!(labels(&["01", "02", "0-"]), ["b1", "b2", "otherwise"]);
        assert_eq!(labels(&["01"]), ["a0 b1"]);
    }

    #[test]
    fn of_too_many_facts_a_label_has_those_that_tell_its_state_from_the_others() {
        assert_eq!(labels(&["00000", "11110", "11111"]), ["a0", "a1 e0", "e1"]);
    }
}
