//! Safety: a mutant that is written into its class file must select the test that kills it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use firsthand_classfile::ClassFile;
use firsthand_mutants::Mutation;
use serde_json::Value;

use super::checkout::Checkout;
use super::class_level::run_folders;
use crate::suite::json::items;

/// Roughly, in a well-tested project. It only chooses the size of the shard.
const LINES_PER_KILLED_MUTANT: u64 = 2;

pub struct Safety {
    pub killed: usize,
    pub misses: Vec<String>,
}

/// Takes all killed mutants of one shard, which spreads over the project and has about `wanted` of them. The recording
/// is the one that was carried through all commits.
pub fn check(checkout: &Checkout, wanted: u64) -> Result<Safety> {
    let lines = checkout.report()["totals"]["lines"]["total"].as_u64().context("the report has no lines")?;
    let shards = (lines / LINES_PER_KILLED_MUTANT / wanted).max(1);
    let results = checkout.json_of("mutate", &["--shard", &format!("1/{shards}")]);
    let mut class_folders = Vec::new();
    for folder in run_folders(checkout.root())? {
        class_folders.extend(folder.project(None)?.classes);
    }

    let mut safety = Safety { killed: 0, misses: Vec::new() };
    for mutant in items(&results["mutants"]).iter().filter(|mutant| mutant["verdict"] == "killed") {
        let file = class_file(mutant, &class_folders)?;
        let original = fs::read(&file)?;
        fs::write(&file, with_mutant(&original, mutant)?)?;
        let selection = checkout.json_of("affected", &[]);
        fs::write(&file, original)?;

        let test_class = mutant["test"]["class"].as_str().context("a killed mutant has no test")?;
        let top_level = test_class.split('$').next();
        safety.killed += 1;
        if !items(&selection["classes"]).iter().any(|due| due["class"].as_str() == top_level) {
            let (file, line, operator) = (&mutant["file"], &mutant["line"], &mutant["operator"]);
            safety.misses.push(format!("{test_class}, which kills {operator} in {file} at line {line}"));
        }
    }
    Ok(safety)
}

fn class_file(mutant: &Value, class_folders: &[PathBuf]) -> Result<PathBuf> {
    let name = mutant["class"].as_str().unwrap_or_default().replace('.', "/") + ".class";
    let mut candidates = class_folders.iter().map(|folder| folder.join(&name));
    candidates.find(|file| file.is_file()).with_context(|| format!("no module has {name}"))
}

fn with_mutant(original: &[u8], mutant: &Value) -> Result<Vec<u8>> {
    let class = ClassFile::parse(original)?;
    let is_that_one = |mutation: &Mutation| {
        let method = &class.methods[mutation.member];
        mutant["name"] == method.name()
            && mutant["descriptor"] == method.descriptor()
            && mutant["instruction"] == mutation.places[0]
            && mutant["operator"] == mutation.operator.name()
    };
    let mutation = firsthand_mutants::of_class(&class)?.into_iter().find(is_that_one).context("no such mutant")?;
    Ok(firsthand_mutants::class_with(&class, &mutation)?)
}
