//! Finds the true status of a mutant with as few tests as prove it.

use anyhow::{Context, Result};
use firsthand_classfile::ClassFile;
use firsthand_mutants::{Mutation, Selection};
use firsthand_testkit::pit::Id;
use firsthand_testkit::{files, run};
use serde_json::Value;

use super::fresh_jvm::{FreshJvms, Tests};
use super::subject::{OURS, Subject};
use crate::suite::Suite;
use crate::suite::json::items;

pub struct Settling<'s> {
    suite: &'s Suite,
    jvms: FreshJvms<'s>,
    /// The tests with the lines that they ran, as `report --per-test` lists them.
    recorded: Vec<Value>,
    /// As `mutate --json` lists them.
    mutants: Vec<Value>,
}

pub struct Settled {
    /// As PIT spells it.
    pub status: &'static str,
    /// Whether the test that `mutate` names has shown it alone.
    pub is_by_named_test: bool,
}

impl<'s> Settling<'s> {
    pub fn new(subject: &'s Subject) -> Self {
        let suite = &subject.suite;
        let folder = subject.folder(OURS);
        run(suite.firsthand_report(&folder).arg("--per-test")).success();
        let tests = files::read_json(&folder.join("report.json"))["tests"].take();
        let recorded = [items(&tests["list"]), items(&tests["fixtures"])].concat();
        let mutants = items(&files::read_json(&folder.join("mutate.json"))["mutants"]).to_vec();
        Self { suite, jvms: FreshJvms::new(suite), recorded, mutants }
    }

    /// Only if asked does it tell `NO_COVERAGE` from `SURVIVED`.
    pub fn settle(&self, id: &Id, asks_coverage: bool) -> Result<Settled> {
        let bytes = std::fs::read(self.suite.classes().join(id.class.replace('.', "/") + ".class"))?;
        let class = ClassFile::parse(&bytes)?;
        let mutation = find(id, &class)?;
        // One test proves a kill, whoever has chosen it. Only all that may notice the mutant prove anything else.
        if let Some(named) = self.named_test(id, &mutation)
            && let Some(status @ ("KILLED" | "TIMED_OUT")) = self.jvms.status(&named, &class, &mutation)?
        {
            return Ok(Settled { status, is_by_named_test: true });
        }
        let near = self.tests_near(&class);
        let mut status = self.jvms.status(&near, &class, &mutation)?.context("the tests fail without a mutant")?;
        if status == "SURVIVED" && asks_coverage && !self.jvms.is_reached(&near, &class, &mutation)? {
            status = "NO_COVERAGE";
        }
        Ok(Settled { status, is_by_named_test: false })
    }

    fn named_test(&self, id: &Id, mutation: &Mutation) -> Option<Tests> {
        let is_that_one = |mutant: &&Value| {
            mutant["class"] == id.class
                && mutant["name"] == id.method
                && mutant["descriptor"] == id.descriptor
                && mutant["instruction"] == mutation.places[0]
                && mutant["operator"] == mutation.operator.name()
        };
        let test = &self.mutants.iter().find(is_that_one)?["test"];
        let method = test["method"].as_str().filter(|method| !method.is_empty());
        Some(Tests { classes: vec![test["class"].as_str()?.to_owned()], method: method.map(str::to_owned) })
    }

    /// A suite of one class runs whole. Of a larger one, the classes run that are in the mutant's package or ran any
    /// line of its source file, since all of commons-lang takes over a minute.
    fn tests_near(&self, class: &ClassFile<'_>) -> Tests {
        let package = class.name().rsplit_once('/').map_or("", |(package, _)| package);
        let file = format!("src/main/java/{package}/{}", class.source_file().unwrap_or_default());
        let is_near = |test_class: &&String| {
            let is_own =
                |test: &&Value| test["class"].as_str().and_then(|name| name.split('$').next()) == Some(test_class);
            let mut own = self.recorded.iter().filter(is_own).peekable();
            let is_beside = test_class.rsplit_once('.').is_some_and(|(own, _)| own.replace('.', "/") == package);
            is_beside || own.peek().is_none() || own.any(|test| test["lines"].get(&file).is_some())
        };
        Tests { classes: self.suite.test_class_names().iter().filter(is_near).cloned().collect(), method: None }
    }
}

fn find(id: &Id, class: &ClassFile<'_>) -> Result<Mutation> {
    let has_id = |mutation: &Mutation| {
        let method = &class.methods[mutation.member];
        method.name() == id.method
            && method.descriptor() == id.descriptor
            && mutation.pit_indexes[0] == id.index
            && mutation.operator.pit_class() == id.mutator
    };
    let mutations = firsthand_mutants::of_class(class, &Selection::default())?;
    mutations.into_iter().find(has_id).with_context(|| format!("there is no mutant {id:?}"))
}
