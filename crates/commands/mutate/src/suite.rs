//! All that is known about the tests of one project before any is run.

use firsthand_classfile::ClassFile;
use firsthand_project::{ClassRoots, Project};
use firsthand_worker::Context;
use firsthand_worker::Suites;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::code::Code;
use crate::fingerprint::{self, Fingerprints};
use crate::roster::{Roster, TestId};

#[derive(Debug)]
pub struct Suite<'s> {
    pub project: &'s Project,
    pub code: Code<'s>,
    /// The bytes of [`Code::classes`].
    pub files: Vec<&'s [u8]>,
    /// Those of them that are on this project's class path.
    pub own_classes: Vec<usize>,
    pub roster: Roster<'s>,
    pub fingerprints: Fingerprints,
    /// The tests by their [`fingerprint::identity`].
    pub identities: FxHashMap<u64, TestId>,
}

/// Of several with one name, the first.
pub fn class_files(roots: &[std::path::PathBuf]) -> Result<Vec<Vec<u8>>> {
    let roots = ClassRoots::open(roots)?;
    let (mut entries, mut seen) = (roots.list()?, FxHashSet::default());
    entries.retain(|it| {
        !it.file.starts_with("META-INF/") && it.file != "module-info.class" && seen.insert(it.file.clone())
    });
    let files = entries.par_iter().map(|entry| entry.read()).collect::<firsthand_project::Result<Vec<_>>>()?;
    Ok(files.into_par_iter().filter(|bytes| ClassFile::parse(bytes).is_ok()).collect())
}

impl<'s> Suite<'s> {
    /// `application` has the analysis's classes, and `tests` those of the test files.
    pub fn new(
        context: Context<'s>,
        number: usize,
        application: &'s [ClassFile<'s>],
        (test_files, tests): (&'s [Vec<u8>], &'s [ClassFile<'s>]),
    ) -> Self {
        let (analysis, project) = (context.analysis, &context.projects[number]);
        let is_ours = |recording: usize| context.project_of[recording] == Some(number);
        let (code, roster) =
            rayon::join(|| Code::new(application, tests), || Roster::new(analysis, is_ours, &Suites::new(tests)));
        let inputs = analysis.classes.iter().map(|class| &context.classes[class.input]);
        let files: Vec<_> =
            inputs.clone().map(|it| &it.bytes[..]).chain(test_files.iter().map(Vec::as_slice)).collect();
        let in_project = inputs.map(|it| project.classes.iter().any(|root| root == context.roots[it.root]));
        // A test class hides one of the application that has its name.
        let is_visible = |class: &usize| code.find(code.classes[*class].name()) == Some(*class);
        let own = in_project.chain(tests.iter().map(|_| true)).enumerate().filter_map(|(at, own)| own.then_some(at));
        let own_classes = own.filter(is_visible).collect();

        let recording = (0..context.project_of.len()).find(|recording| is_ours(*recording));
        let java = recording.map_or("", |recording| &analysis.traces.recordings[recording].run.java_version);
        let fingerprints =
            Fingerprints::new(analysis, &code, &files, &roster, fingerprint::surroundings(project, java));
        let identities = roster.tests.iter().map(fingerprint::identity).zip(0..).collect();
        Self { project, code, files, own_classes, roster, fingerprints, identities }
    }
}
