//! Tests that have no recording, each in a new world: whether it passes alone, and which mutants of one method it kills.

use std::path::Path;
use std::time::Duration;

use firsthand_classfile::ClassFile;
use firsthand_mutants::Mutation;
use firsthand_worker::{Selector, Supervisor, Test};

use crate::blueprint::Blueprint;
use crate::host::{Call, Host, Limit, StopKind, World};
use crate::surveying::unless_refused;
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
    supervisor: &Supervisor,
    compiled: &Path,
    tests: &[NewTest<'_>],
    time: Duration,
) -> Result<Vec<Option<Kills>>> {
    let files = suite::class_files(&supervisor.project().classes)?;
    let classes: Vec<_> = files.iter().flat_map(|bytes| ClassFile::parse(bytes)).collect();
    let of_target = |NewTest { target: [class, name, descriptor], .. }: &NewTest<'_>| {
        let class = classes.iter().find(|it| it.name() == class.replace('.', "/"))?;
        let is_target = |it: &firsthand_classfile::Member<'_>| [it.name(), it.descriptor()] == [*name, *descriptor];
        let mut all = firsthand_mutants::of_class(class).ok()?;
        all.retain(|it| is_target(&class.methods[it.member]));
        Some(all)
    };
    let targets: Vec<_> = tests.iter().map(|test| of_target(test).unwrap_or_default()).collect();
    let mutants = tests.iter().zip(&targets).flat_map(|(test, all)| all.iter().map(|it| (test.target[0], it)));
    let selectors = Vec::from_iter(tests.iter().map(|it| it.test.selector()));
    let blueprint = Blueprint::unrecorded(supervisor, compiled, &selectors, &Vec::from_iter(mutants))?;

    let (mut host, mut slots) = (Host::new(&blueprint, 0), 1..);
    let of_test = |(test, mutations): (u32, &Vec<Mutation>)| {
        let mut killed = Vec::new();
        for (mutation, slot) in mutations.iter().zip(&mut slots) {
            let stop = alone(&mut host, slot, test, time)?;
            let is_killed = matches!(stop, Some(StopKind::Failed | StopKind::OutOfSteps | StopKind::Late));
            killed.extend(is_killed.then(|| mutation.clone()));
        }
        if !killed.is_empty() && alone(&mut host, 0, test, time)?.is_some() {
            host.restart();
            return Ok(None);
        }
        Ok(Some(Kills { killed, of: mutations.len() }))
    };
    (0..).zip(&targets).map(of_test).collect()
}

/// For each test, whether it passes with all of the project's classes loaded anew.
pub fn pass_alone(supervisor: &Supervisor, compiled: &Path, tests: &[Test], time: Duration) -> Result<Vec<bool>> {
    let blueprint =
        Blueprint::unrecorded(supervisor, compiled, &Vec::from_iter(tests.iter().map(Test::selector)), &[])?;
    let mut host = Host::new(&blueprint, 0);
    (0..tests.len() as u32).map(|test| Ok(alone(&mut host, 0, test, time)?.is_none())).collect()
}

fn alone(host: &mut Host<'_>, mutant: u32, test: u32, time: Duration) -> Result<Option<StopKind>> {
    let tried = host.trial(World::Cold, mutant, &[Call { test, is_far: false }], |_| Limit { steps: STEPS, time });
    Ok(unless_refused(tried)?.map_or(Some(StopKind::Refused), |tried| tried.stop.map(|stop| stop.kind)))
}

impl<'w> Blueprint<'w> {
    /// Each mutant comes with the binary name of its class, and gets its position, from 1, as its slot.
    pub(crate) fn unrecorded(
        supervisor: &'w Supervisor,
        compiled: &Path,
        tests: &[Selector],
        mutants: &[(&str, &Mutation)],
    ) -> Result<Self> {
        let project = supervisor.project();
        let test_files = suite::class_files(&[&[compiled.to_owned()], &project.test_classes[..]].concat())?;
        let own_files = suite::class_files(&project.classes)?;
        let files = test_files.iter().map(|it| (it, true)).chain(own_files.iter().map(|it| (it, false)));
        let mut classes: Vec<_> = files.filter_map(|it| Some((ClassFile::parse(it.0).ok()?, it))).collect();
        // A test class hides one of the application that has its name.
        let mut seen = rustc_hash::FxHashSet::default();
        classes.retain(|(class, _)| seen.insert(class.name().to_owned()));
        let parts = classes.iter().map(|(class, (bytes, is_test))| {
            let name = class.name().replace('/', ".");
            let own = (1..).zip(mutants).filter(|(_, it)| it.0 == name && !is_test).map(|(slot, it)| (slot, it.1));
            crate::blueprint::Part { class, bytes, is_test: *is_test, mutants: own.collect() }
        });
        let selectors = Vec::from_iter(tests.iter().map(|it| [it.clone(), it.clone()]));
        let blueprint =
            Self::new(supervisor, &Vec::from_iter(parts), selectors.iter(), firsthand_worker::Code::MadeUp)?;
        Ok(Self { mutants: mutants.len(), ..blueprint })
    }
}
