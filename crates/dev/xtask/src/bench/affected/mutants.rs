//! Safety: a mutant that is written into its class file must select the test that kills it.

use std::fs;
use std::path::PathBuf;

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

/// Takes killed mutants from one shard after the other, each of which spreads over the project, until it has as many as
/// are `wanted`. The recording is the one that was carried through all commits.
pub fn check(checkout: &Checkout, full: &Recorded, wanted: u64) -> Result<Safety> {
    let lines = checkout.report()?["totals"]["lines"]["total"].as_u64().context("the report has no lines")?;
    let shards = (lines / LINES_PER_KILLED_MUTANT / wanted).max(1);
    let mut class_files = Vec::new();
    for folder in checkout.run_folders()? {
        let roots = folder.project(None)?.classes.into_iter().filter(|root| root.is_dir());
        class_files.extend(roots.flat_map(|root| files::with_extension(&root, "class")));
    }

    let mut safety = Safety::default();
    for shard in 1..=shards {
        let missing = wanted as usize - safety.killed;
        if missing == 0 {
            break;
        }
        let results = checkout.json_of("mutate", &["--shard", &format!("{shard}/{shards}")])?;
        let killed: Vec<_> = items(&results["mutants"]).iter().filter(|mutant| mutant["verdict"] == "killed").collect();
        // Evenly, as they are sorted by class.
        let count = missing.min(killed.len());
        for mutant in (0..count).map(|number| killed[number * killed.len() / count]) {
            safety.add(mutant, &selection_with(mutant, checkout, &class_files)?, full)?;
        }
    }
    Ok(safety)
}

impl Safety {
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
