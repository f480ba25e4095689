//! The proof of new tests, in the files that they are offered in: compile, prove, drop what fails, and try again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use firsthand_classfile::ClassFile;
use firsthand_project::ClassRoots;
use firsthand_worker::string_literals;

use super::together::check_together;
use super::{Claim, Flaw, Flaws, Lab, NewClass};
use crate::{Error, Result};

/// A rejected draft may be replaced only in so many rounds. Later ones only drop, so the proof ends.
const ROUNDS_WITH_RETRIES: usize = 5;
/// A class whose tests still disturb each other after so many runs together is given up whole.
const MAX_RUNS_TOGETHER: usize = 6;

/// The tests that a command would like to offer.
pub trait Drafts {
    /// The classes with the drafts that are left.
    fn classes(&self) -> Vec<NewClass>;

    /// The source of a class of this binary name, with only the draft of this id.
    fn alone(&self, id: usize, class: &str) -> String;

    /// Gives up the draft of this id. With `may_retry`, another one may take its place.
    fn reject(&mut self, id: usize, flaw: Flaw, may_retry: bool);
}

/// Checks each of some claims by itself, given the folder of the compiled classes.
pub type CheckAlone<'c, E> = &'c dyn Fn(&[&Claim], &Path) -> std::result::Result<Flaws, E>;

/// Classes of which every claim holds.
#[derive(Debug)]
pub struct Proven {
    pub classes: Vec<NewClass>,
    /// Where they are compiled to.
    pub folder: PathBuf,
}

/// Rejects drafts until the rest compile, pass `check_alone`, and pass together.
pub fn prove<E: From<Error>>(
    lab: &Lab<'_>,
    drafts: &mut dyn Drafts,
    check_alone: CheckAlone<'_, E>,
) -> std::result::Result<Proven, E> {
    // A draft that has passed alone need not do so again when only its neighbours change.
    let mut checked_alone = BTreeSet::new();
    let mut runs_together = 0;
    let mut round = 0;
    loop {
        let classes = drafts.classes();
        let claims: Vec<&Claim> = classes.iter().flat_map(|class| &class.claims).collect();
        let compiled = compile(lab, classes.iter().map(|class| (class.name.as_str(), class.text.as_str())))?;
        let mut flaws = blame_drafts(lab, drafts, &classes, &compiled.flaws)?;

        let unchecked: Vec<&Claim> =
            claims.iter().copied().filter(|claim| !checked_alone.contains(&claim.id)).collect();
        if flaws.is_empty() && !unchecked.is_empty() {
            flaws = check_alone(&unchecked, &compiled.folder)?;
            checked_alone.extend(unchecked.iter().map(|claim| claim.id));
        }
        if flaws.is_empty() {
            flaws = check_together(lab, &claims, &compiled.folder)?;
            runs_together += 1;
            if runs_together >= MAX_RUNS_TOGETHER {
                blame_whole_classes(&classes, &mut flaws);
            }
        }
        if flaws.is_empty() {
            return Ok(Proven { classes, folder: compiled.folder });
        }
        for (id, flaw) in flaws {
            checked_alone.remove(&id);
            drafts.reject(id, flaw, round < ROUNDS_WITH_RETRIES);
        }
        round += 1;
    }
}

struct Compiled {
    folder: PathBuf,
    /// By the binary name of each class that cannot be offered as it is written.
    flaws: BTreeMap<String, Flaw>,
}

/// Each source comes after the binary name of its class.
fn compile<'s>(lab: &Lab<'_>, sources: impl Iterator<Item = (&'s str, &'s str)>) -> Result<Compiled> {
    let compiled = lab.compiler.compile(sources)?;
    let mut flaws = BTreeMap::new();
    for (class, error) in compiled.errors {
        flaws.insert(class, Flaw::DoesNotCompile(Some(lab.supervisor.presentable(&error))));
    }
    // Commands keep secrets out of their drafts. This is the one check that no offered file gets around.
    for entry in ClassRoots::open(std::slice::from_ref(&compiled.folder))?.list()? {
        let bytes = entry.read()?;
        let Ok(class) = ClassFile::parse(&bytes) else { continue };
        if string_literals(&class).any(|literal| lab.supervisor.secrets().occur_in(literal)) {
            let outermost = class.name().split('$').next().unwrap_or_default();
            flaws.insert(outermost.replace('/', "."), Flaw::HoldsSecret);
        }
    }
    Ok(Compiled { folder: compiled.folder, flaws })
}

/// Compiles each draft of a flawed class alone, to find those that are to blame. If none is, all are.
fn blame_drafts(
    lab: &Lab<'_>,
    drafts: &dyn Drafts,
    classes: &[NewClass],
    class_flaws: &BTreeMap<String, Flaw>,
) -> Result<Flaws> {
    let mut flaws = Flaws::new();
    let flawed: Vec<&NewClass> = classes.iter().filter(|class| class_flaws.contains_key(&class.name)).collect();
    if flawed.is_empty() {
        return Ok(flaws);
    }
    let name_alone = |claim: &Claim| format!("{}Alone{}", claim.test.class, claim.id);
    let mut sources = BTreeMap::new();
    for claim in flawed.iter().flat_map(|class| &class.claims) {
        sources.insert(name_alone(claim), drafts.alone(claim.id, &name_alone(claim)));
    }
    let alone = compile(lab, sources.iter().map(|(name, text)| (name.as_str(), text.as_str())))?;
    for class in flawed {
        let flaws_before = flaws.len();
        for claim in &class.claims {
            if let Some(flaw) = alone.flaws.get(&name_alone(claim)) {
                flaws.insert(claim.id, flaw.clone());
            }
        }
        if flaws.len() == flaws_before {
            flaws.extend(class.claims.iter().map(|claim| (claim.id, class_flaws[&class.name].clone())));
        }
    }
    Ok(flaws)
}

fn blame_whole_classes(classes: &[NewClass], flaws: &mut Flaws) {
    for class in classes {
        if class.claims.iter().any(|claim| flaws.contains_key(&claim.id)) {
            for claim in &class.claims {
                flaws.entry(claim.id).or_insert(Flaw::Unsteady);
            }
        }
    }
}
