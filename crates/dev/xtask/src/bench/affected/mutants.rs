//! Safety: a mutant that is written into its class file must select the test that kills it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use firsthand_classfile::ClassFile;
use firsthand_mutants::{Mutation, Selection};
use firsthand_testkit::files;
use serde_json::Value;

use super::checkout::Checkout;
use super::class_level::Recorded;
use crate::suite::json::items;

/// Roughly, in a well-tested project. It only chooses the size of a shard.
const LINES_PER_KILLED_MUTANT: u64 = 2;

#[derive(Default)]
pub struct Safety {
    pub killed: usize,
    /// The test classes that were due, over all those mutants.
    pub selected: usize,
    pub misses: Vec<String>,
}

/// Those of a project, from one shard after the other, each of which spreads over all of it.
pub struct KilledMutants {
    shards: u64,
    next_shard: u64,
    /// Found, and not yet taken.
    spare: Vec<Value>,
    pub has_failed: bool,
}

impl KilledMutants {
    /// A shard has about as many as the project's `share`.
    pub fn of(checkout: &Checkout, share: usize) -> Result<Self> {
        let lines = checkout.report()?["totals"]["lines"]["total"].as_u64().context("the report has no lines")?;
        let shards = (lines / LINES_PER_KILLED_MUTANT / share as u64).max(1);
        Ok(Self { shards, next_shard: 1, spare: Vec::new(), has_failed: false })
    }

    pub fn has_more(&self) -> bool {
        !self.has_failed && (!self.spare.is_empty() || self.next_shard <= self.shards)
    }

    pub fn give_up(&mut self) {
        self.has_failed = true;
    }

    /// As many as are `wanted`, or as `mutate` finds in that time. The recording is the one that was carried through all
    /// commits.
    pub fn take(&mut self, checkout: &Checkout, wanted: usize, budget: Duration) -> Result<Vec<Value>> {
        let start = Instant::now();
        while self.spare.len() < wanted && self.next_shard <= self.shards {
            let shard = format!("{}/{}", self.next_shard, self.shards);
            self.next_shard += 1;
            let seconds = format!("{}s", budget.saturating_sub(start.elapsed()).as_secs().max(1));
            let results = checkout.json_of("mutate", &["--shard", &shard, "--budget", &seconds])?;
            self.spare
                .extend(items(&results["mutants"]).iter().filter(|mutant| mutant["verdict"] == "killed").cloned());
            // Another shard would spend most of what is left on running the unchanged tests.
            if start.elapsed() > budget / 2 {
                break;
            }
        }
        Ok(take_evenly(&mut self.spare, wanted))
    }
}

/// Evenly, as they are sorted by class.
fn take_evenly<Item>(items: &mut Vec<Item>, wanted: usize) -> Vec<Item> {
    let total = items.len();
    let count = wanted.min(total);
    (0..count).rev().map(|number| items.remove(number * total / count)).collect()
}

impl Safety {
    pub fn check(&mut self, mutants: &[Value], checkout: &Checkout, full: &Recorded) -> Result<()> {
        let mut class_files = Vec::new();
        for folder in checkout.run_folders()? {
            let roots = folder.project(None)?.classes.into_iter().filter(|root| root.is_dir());
            class_files.extend(roots.flat_map(|root| files::with_extension(&root, "class")));
        }
        for mutant in mutants {
            self.add(mutant, &selection_with(mutant, checkout, &class_files)?, full)?;
        }
        Ok(())
    }

    fn add(&mut self, mutant: &Value, selection: &Value, full: &Recorded) -> Result<()> {
        let test_class = mutant["test"]["class"].as_str().context("a killed mutant has no test")?;
        let due: Vec<_> = items(&selection["classes"]).iter().filter_map(|due| due["class"].as_str()).collect();
        let mut started = full.started_for(test_class);
        started.extend(test_class.split('$').next());
        self.killed += 1;
        self.selected += due.len();
        if !due.iter().any(|class| started.contains(class)) {
            let (file, line, operator) = (&mutant["file"], &mutant["line"], &mutant["operator"]);
            self.misses.push(format!("{test_class}, which kills {operator} in {file} at line {line}"));
        }
        Ok(())
    }
}

/// A multi-release project has several files for one class.
fn selection_with(mutant: &Value, checkout: &Checkout, class_files: &[PathBuf]) -> Result<Value> {
    let name = mutant["class"].as_str().unwrap_or_default().replace('.', "/") + ".class";
    for file in class_files.iter().filter(|file| file.ends_with(&name)) {
        let original = fs::read(file)?;
        let Some(mutated) = with_mutant(&original, mutant)? else { continue };
        fs::write(file, mutated)?;
        let selection = checkout.json_of("affected", &[]);
        fs::write(file, original)?;
        return selection;
    }
    anyhow::bail!("no class file has the mutant {mutant}")
}

fn with_mutant(original: &[u8], mutant: &Value) -> Result<Option<Vec<u8>>> {
    let class = ClassFile::parse(original)?;
    let is_that_one = |mutation: &Mutation| {
        let method = &class.methods[mutation.member];
        mutant["name"] == method.name()
            && mutant["descriptor"] == method.descriptor()
            && mutant["instruction"] == mutation.places[0]
            && mutant["operator"] == mutation.operator.name()
    };
    let mutation = firsthand_mutants::of_class(&class, &Selection::default())?.into_iter().find(is_that_one);
    Ok(mutation.map(|mutation| firsthand_mutants::class_with(&class, &[&mutation])).transpose()?)
}

#[cfg(test)]
mod tests {
    use super::take_evenly;

    #[test]
    fn a_share_spreads_over_all_mutants_and_none_is_taken_twice() {
        let mut spare = Vec::from_iter(0..6);
        assert_eq!(take_evenly(&mut spare, 2), [3, 0]);
        assert_eq!(take_evenly(&mut spare, 9), [5, 4, 2, 1]);
        assert!(take_evenly(&mut spare, 1).is_empty());
    }
}
