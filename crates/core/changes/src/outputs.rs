//! Test classes of which one uses a file that another writes.
//!
//! They are due together: the reader may get another content, and without the writer it may get none.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::ClassName;
use firsthand_rundata::{AccessKind, Dependency};

use crate::Reason;
use crate::judged_classes::{TestClasses, give};
use crate::runs::{IndexedRun, Owner};

#[derive(Debug, Default)]
pub struct SharedFiles<'r> {
    links: BTreeSet<Link<'r>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Link<'r> {
    file: &'r str,
    writer: &'r ClassName,
    user: &'r ClassName,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access<'r> {
    file: &'r str,
    kind: AccessKind,
    /// `None` if the file is an input, which its own JVM has not written.
    version: Option<Version>,
    class: &'r ClassName,
    /// A context starts again for whichever of its classes runs.
    is_by_context: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    run: usize,
    number: u32,
}

impl<'r> SharedFiles<'r> {
    pub fn find(runs: &'r [IndexedRun<'_>]) -> Self {
        let accesses: BTreeSet<_> =
            runs.iter().enumerate().flat_map(|(number, run)| accesses_in(run, number)).collect();
        let mut by_file = BTreeMap::<&str, Vec<&Access<'r>>>::new();
        let mut by_folder = BTreeMap::<&str, Vec<&Access<'r>>>::new();
        for write in accesses.iter().filter(|access| access.kind == AccessKind::Write) {
            by_file.entry(write.file).or_default().push(write);
            by_folder.entry(write.file.rsplit_once('/').map_or(".", |(folder, _)| folder)).or_default().push(write);
        }
        let mut links = BTreeSet::new();
        for access in &accesses {
            let writes = if access.kind == AccessKind::List { &by_folder } else { &by_file };
            let sources = sources_of(access, writes.get(access.file).map_or(&[], Vec::as_slice));
            for write in sources.into_iter().filter(|write| write.class != access.class && !write.is_by_context) {
                links.insert(Link { file: write.file, writer: write.class, user: access.class });
            }
        }
        Self { links }
    }

    /// Gives a reason to each class that is linked to one with a reason, and says whether there was any.
    pub fn spread(&self, classes: &mut TestClasses) -> bool {
        let mut has_given = false;
        loop {
            let mut is_done = true;
            for Link { file, writer, user } in &self.links {
                let is_due = |name: &ClassName| classes.get(name).is_some_and(|class| class.reason.is_some());
                let (due, other) = match (is_due(writer), is_due(user)) {
                    (true, false) => (writer, user),
                    (false, true) => (user, writer),
                    _ => continue,
                };
                give(classes, other, Reason::SharesFile { file: (*file).to_owned(), with: (*due).clone() });
                is_done = false;
            }
            if is_done {
                return has_given;
            }
            has_given = true;
        }
    }
}

/// Those of a file's or a folder's `writes` on which an access depends.
fn sources_of<'a, 'r>(access: &Access<'r>, writes: &[&'a Access<'r>]) -> Vec<&'a Access<'r>> {
    // Who asks whether a file is there before writing it only clears the way.
    if access.kind == AccessKind::Probe && writes.iter().any(|write| write.class == access.class) {
        return Vec::new();
    }
    let of_version: Vec<_> = writes.iter().copied().filter(|write| write.version == access.version).collect();
    // The writer of a carried reader may have run again, in another JVM.
    if of_version.is_empty() || access.kind == AccessKind::List { writes.to_vec() } else { of_version }
}

fn accesses_in<'r>(run: &'r IndexedRun<'_>, run_number: usize) -> Vec<Access<'r>> {
    let is_of_file = |kind: AccessKind| matches!(kind, AccessKind::Probe | AccessKind::List | AccessKind::Read);
    let mut accesses = Vec::new();
    for work in &run.work {
        let is_by_context = matches!(work.owner, Owner::Context(_));
        let units = run.units_of(work.owner);
        for dependency in run.dependencies_of(work) {
            let (file, kind, version) = match dependency {
                Dependency::Input(input) if is_of_file(input.kind) => (&input.target, input.kind, None),
                Dependency::Output(output) => {
                    (&output.target, output.kind, Some(Version { run: run_number, number: output.version }))
                }
                _ => continue,
            };
            let access = |unit: &usize| Access { file, kind, version, class: &run.units[*unit], is_by_context };
            accesses.extend(units.iter().map(access));
        }
    }
    accesses
}
