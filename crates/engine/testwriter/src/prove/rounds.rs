//! The proof of new tests, in the files that they are offered in: compile, prove, drop what fails, and try again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use firsthand_classfile::ClassFile;
use firsthand_project::ClassRoots;
use firsthand_worker::{Result, string_literals};

use super::harness::Harness;
use super::proposed::{DropReason, DropReasons, NewClass, ProposedTest};
use super::together::check_together;

/// A rejected draft may be replaced only in so many rounds. Later ones only drop, so the proof ends.
const ROUNDS_WITH_RETRIES: usize = 5;
/// A class whose tests still disturb each other after so many runs together is given up whole.
const MAX_RUNS_TOGETHER: usize = 6;

/// Rejects drafts until the rest compile, pass `check_alone`, and pass together.
pub fn prove(harness: &Harness<'_>, drafts: &mut dyn Drafts, check_alone: CheckAlone<'_>) -> Result<Proven> {
    // A draft that has passed alone need not do so again when only its neighbours change.
    let mut checked_alone = BTreeSet::new();
    let mut runs_together = 0;
    let mut round = 0;
    loop {
        let classes = drafts.classes();
        let tests: Vec<&ProposedTest> = classes.iter().flat_map(|class| &class.proposed_tests).collect();
        let compiled = compile(harness, classes.iter().map(|class| (class.name.as_str(), class.text.as_str())))?;
        let mut reasons = blame_drafts(harness, drafts, &classes, &compiled.faults)?;

        let unchecked: Vec<_> = tests.iter().copied().filter(|test| !checked_alone.contains(&test.id)).collect();
        if reasons.is_empty() && !unchecked.is_empty() {
            reasons = check_alone(&unchecked, &compiled.folder)?;
            checked_alone.extend(unchecked.iter().map(|test| test.id));
        }
        if reasons.is_empty() {
            reasons = check_together(harness, &tests, &compiled.folder)?;
            runs_together += 1;
            if runs_together >= MAX_RUNS_TOGETHER {
                blame_whole_classes(&classes, &mut reasons);
            }
        }
        if reasons.is_empty() {
            return Ok(Proven { classes, folder: compiled.folder });
        }
        for (id, reason) in reasons {
            checked_alone.remove(&id);
            drafts.reject(id, reason, round < ROUNDS_WITH_RETRIES);
        }
        round += 1;
    }
}

/// The tests that a command would like to offer.
pub trait Drafts {
    /// The classes with the drafts that are left.
    fn classes(&self) -> Vec<NewClass>;

    /// The source of a class of this binary name, with only the draft of this id.
    fn alone(&self, id: usize, class: &str) -> String;

    /// Gives up the draft of this id. With `may_retry`, another one may take its place.
    fn reject(&mut self, id: usize, reason: DropReason, may_retry: bool);
}

/// Checks each of some tests by itself, given the folder of the compiled classes.
pub type CheckAlone<'c> = &'c dyn Fn(&[&ProposedTest], &Path) -> Result<DropReasons>;

/// Classes of which every test has stood its proof.
#[derive(Debug)]
pub struct Proven {
    pub classes: Vec<NewClass>,
    /// Where they are compiled to.
    pub folder: PathBuf,
}

struct Compiled {
    folder: PathBuf,
    /// By the binary name of each class that cannot be offered as it is written.
    faults: BTreeMap<String, DropReason>,
}

/// Each source comes after the binary name of its class.
fn compile<'s>(harness: &Harness<'_>, sources: impl Iterator<Item = (&'s str, &'s str)>) -> Result<Compiled> {
    let compiled = harness.compiler.compile(sources)?;
    let mut faults = BTreeMap::new();
    for (class, error) in compiled.errors {
        faults.insert(class, DropReason::DoesNotCompile(Some(harness.supervisor.presentable(&error))));
    }
    // Commands keep secrets out of their drafts. This is the one check that no offered file gets around.
    for entry in ClassRoots::open(std::slice::from_ref(&compiled.folder))?.list()? {
        let bytes = entry.read()?;
        let Ok(class) = ClassFile::parse(&bytes) else { continue };
        if string_literals(&class).any(|literal| harness.supervisor.secrets().occur_in(literal)) {
            let outermost = class.name().split('$').next().unwrap_or_default();
            faults.insert(outermost.replace('/', "."), DropReason::HoldsSecret);
        }
    }
    Ok(Compiled { folder: compiled.folder, faults })
}

/// Compiles each draft of a faulty class alone, to find those that are to blame. If none is, all are.
fn blame_drafts(
    harness: &Harness<'_>,
    drafts: &dyn Drafts,
    classes: &[NewClass],
    class_faults: &BTreeMap<String, DropReason>,
) -> Result<DropReasons> {
    let mut reasons = DropReasons::new();
    let faulty: Vec<&NewClass> =
        classes.iter().filter(|class| class_faults.contains_key(class.name.as_str())).collect();
    if faulty.is_empty() {
        return Ok(reasons);
    }
    let name_alone = |proposed: &ProposedTest| format!("{}Alone{}", proposed.test.class, proposed.id);
    let mut sources = BTreeMap::new();
    for proposed in faulty.iter().flat_map(|class| &class.proposed_tests) {
        sources.insert(name_alone(proposed), drafts.alone(proposed.id, &name_alone(proposed)));
    }
    let alone = compile(harness, sources.iter().map(|(name, text)| (name.as_str(), text.as_str())))?;
    for class in faulty {
        let fault_alone = |proposed: &ProposedTest| alone.faults.get(&name_alone(proposed));
        let is_any_to_blame = class.proposed_tests.iter().any(|proposed| fault_alone(proposed).is_some());
        for proposed in &class.proposed_tests {
            let fault = if is_any_to_blame { fault_alone(proposed) } else { class_faults.get(class.name.as_str()) };
            if let Some(fault) = fault {
                reasons.insert(proposed.id, fault.clone());
            }
        }
    }
    Ok(reasons)
}

fn blame_whole_classes(classes: &[NewClass], reasons: &mut DropReasons) {
    for class in classes {
        if class.proposed_tests.iter().any(|proposed| reasons.contains_key(&proposed.id)) {
            for proposed in &class.proposed_tests {
                reasons.entry(proposed.id).or_insert(DropReason::Flaky);
            }
        }
    }
}
