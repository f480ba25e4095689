//! Which mutants of one method a new test kills. The test has no recording, so each mutant gets a new world.

use std::path::Path;
use std::time::Duration;

use firsthand_classfile::ClassFile;
use firsthand_mutants::Mutation;
use firsthand_worker::{Test, Workshop};
use rustc_hash::FxHashMap;

use crate::blueprint::{Blueprint, Part};
use crate::host::{Call, Host, Limit, StopKind, World};
use crate::{Result, suite};

const STEPS: u64 = 50_000_000;

#[derive(Debug)]
pub struct NewTest<'t> {
    pub test: Test,
    /// The method that it aims at: a binary class name, a name and a descriptor.
    pub target: [&'t str; 3],
}

#[derive(Debug, Clone, Default)]
pub struct Kills {
    pub killed: Vec<Mutation>,
    /// How many mutants the method has.
    pub of: usize,
}

/// `compiled` is the folder of the tests' classes. `None` for a test that does not pass in a class loader of ours.
pub fn kills(
    workshop: &Workshop,
    compiled: &Path,
    tests: &[NewTest<'_>],
    time: Duration,
) -> Result<Vec<Option<Kills>>> {
    let project = workshop.project();
    let test_roots = [&[compiled.to_owned()], &project.test_classes[..]].concat();
    let (test_files, own_files) = (suite::class_files(&test_roots)?, suite::class_files(&project.classes)?);
    let files: Vec<_> = own_files.iter().chain(&test_files).collect();
    let classes: Vec<_> = files.iter().flat_map(|bytes| ClassFile::parse(bytes)).collect();
    let by_name: FxHashMap<_, _> =
        classes.iter().enumerate().map(|(at, it)| (it.name().replace('/', "."), at)).collect();
    let of_target = |NewTest { target: [class, name, descriptor], .. }: &NewTest<'_>| {
        let at = *by_name.get(*class)?;
        let mut all = firsthand_mutants::of_class(&classes[at]).ok()?;
        all.retain(|it| {
            [classes[at].methods[it.member].name(), classes[at].methods[it.member].descriptor()] == [*name, *descriptor]
        });
        Some((at, all))
    };
    let targets: Vec<_> = tests.iter().map(|test| of_target(test).unwrap_or_default()).collect();
    let part = |(at, class): (usize, _)| Part {
        class,
        bytes: &files[at][..],
        is_test: at >= own_files.len(),
        mutants: Vec::new(),
    };
    let mut parts: Vec<Part<'_>> = classes.iter().enumerate().map(part).collect();
    let numbered = targets.iter().flat_map(|(class, all)| all.iter().map(move |it| (*class, it))).zip(1..);
    numbered.for_each(|((class, mutation), slot)| parts[class].mutants.push((slot, mutation)));
    let visible = parts.into_iter().enumerate().filter(|(at, it)| by_name[&it.class.name().replace('/', ".")] == *at);
    let selectors: Vec<_> = tests.iter().map(|it| [it.test.selector(), it.test.selector()]).collect();
    let blueprint = Blueprint::new(workshop, &Vec::from_iter(visible.map(|(_, part)| part)), selectors.iter())?;

    let (mut host, mut slots) = (Host::new(&blueprint), 1..);
    let of_test = |(test, (_, mutations)): (u32, &(usize, Vec<Mutation>))| {
        let mut stop = |slot| {
            let tried =
                host.trial(World::Cold, slot, &[Call { test, is_far: false }], |_| Limit { steps: STEPS, time });
            tried.map(|tried| tried.stop.map(|stop| stop.kind))
        };
        let mut killed = Vec::new();
        for (mutation, slot) in mutations.iter().zip(&mut slots) {
            let is_killed = matches!(stop(slot)?, Some(StopKind::Failed | StopKind::OutOfSteps | StopKind::Late));
            killed.extend(is_killed.then(|| mutation.clone()));
        }
        if !killed.is_empty() && stop(0)?.is_some() {
            host.restart();
            return Ok(None);
        }
        Ok(Some(Kills { killed, of: mutations.len() }))
    };
    (0..).zip(&targets).map(of_test).collect()
}
