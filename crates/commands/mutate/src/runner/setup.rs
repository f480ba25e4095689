//! What all test runners of one project have in common.

use std::path::PathBuf;
use std::sync::Arc;

use firsthand_classfile::{ClassFile, ClassName};
use firsthand_mutants::Mutation;
use firsthand_worker::{Code, Deadline, Result, Selector, Supervisor, WorkerSpec};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::baselines::Baselines;
use crate::inlined::InlinedCopies;
use crate::schemata::{self, MUTANT_SWITCH, MutantId, Schemata};

/// The Java classes that mutant schemata call, by their paths.
pub const RUNTIME_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

#[derive(Debug)]
pub struct RunnerSetup<'w> {
    pub supervisor: &'w Supervisor,
    pub mutant_count: usize,
    /// The project's classes with all mutants in them.
    pub schemata_jar: PathBuf,
    /// See [`Schemata::without_switch`].
    pub without_switch: FxHashSet<MutantId>,
    pub inlined: InlinedCopies,
    pub baselines: Baselines,
    pub deadline: Deadline,
    /// Whether the tests are the project's own.
    code: Code,
    /// Holds the [`RUNTIME_CLASSES`].
    runtime_folder: PathBuf,
    /// What the constructor of `TestRunner.java` is given, with class loaders of ours and without.
    loaders_argument: Arc<Value>,
    plain_argument: Arc<Value>,
}

/// A class that each class loader defines anew.
#[derive(Debug)]
pub struct LoadedClass<'c> {
    pub class: &'c ClassFile<'c>,
    pub bytes: &'c [u8],
    pub is_test: bool,
    pub mutants: Vec<(MutantId, &'c Mutation)>,
}

impl<'w> RunnerSetup<'w> {
    /// Each test comes with its selector, and with the one through its outermost suite.
    pub fn new<'s>(
        supervisor: &'w Supervisor,
        classes: &[LoadedClass<'_>],
        mutant_count: usize,
        tests: impl Iterator<Item = [&'s Selector; 2]>,
        code: Code,
        deadline: Deadline,
    ) -> Result<Self> {
        let inlined = InlinedCopies::find(classes.iter().map(|loaded| (loaded.class, &loaded.mutants[..])));
        let all_schemata: Vec<_> = classes.par_iter().map(|class| class.schemata(&inlined)).collect();
        let mut files = Vec::new();
        let mut without_switch = FxHashSet::default();
        let mut with_initialiser = Vec::new();
        for (LoadedClass { class, .. }, schemata) in classes.iter().zip(all_schemata) {
            files.push((format!("{}.class", class.name()), schemata.bytes));
            without_switch.extend(schemata.without_switch);
            if class.methods.iter().any(|method| method.name() == "<clinit>") {
                with_initialiser.push(ClassName::from_internal(class.name()));
            }
        }
        let schemata_jar = supervisor.jar_with(files)?;
        let selectors: Vec<_> = tests.flatten().collect();
        let loaders_argument =
            json!({ "selectors": selectors, "schemata_jar": schemata_jar, "with_initialiser": with_initialiser });
        Ok(Self {
            supervisor,
            mutant_count,
            schemata_jar,
            without_switch,
            inlined,
            baselines: Baselines::new(supervisor),
            deadline,
            code,
            runtime_folder: supervisor.folder_with(RUNTIME_CLASSES.iter().copied())?,
            loaders_argument: Arc::new(loaders_argument),
            plain_argument: Arc::new(json!({ "selectors": selectors })),
        })
    }

    /// For a JVM that loads classes as the build's does, but from these jars first.
    pub(super) fn plain_spec(&self, lane: usize, mut jars: Vec<PathBuf>) -> WorkerSpec {
        jars.push(self.runtime_folder.clone());
        WorkerSpec {
            service: "dev.firsthand.mutate.TestRunner",
            setup: self.plain_argument.clone(),
            code: self.code,
            ahead: jars,
            options: vec![format!("-Dfirsthand.mutants={}", self.mutant_count)],
            lane,
            deadline: self.deadline,
            ..WorkerSpec::default()
        }
    }

    pub(super) fn spec_with_loaders(&self, lane: usize) -> WorkerSpec {
        WorkerSpec {
            setup: self.loaders_argument.clone(),
            is_without_modules: true,
            defaults: self.tuning_options(),
            ..self.plain_spec(lane, vec![self.schemata_jar.clone()])
        }
    }

    /// They only make it quicker. The project's own choices stand.
    pub(super) fn tuning_options(&self) -> Vec<String> {
        let given = self.supervisor.given_options();
        let mut options = vec!["-XX:-DontCompileHugeMethods", "-XX:MetaspaceSize=64m"];
        if !["-Xm", "RAM", "HeapSize"].iter().any(|part| given.contains(part)) {
            options.push("-XX:InitialHeapSize=96m");
        }
        // Verifying takes a third of the time of a new class loader, but agents that retransform need what it keeps.
        let jars = self.supervisor.project().classpath.iter().filter_map(|entry| entry.file_name()?.to_str());
        let jar_names = Vec::from_iter(jars).join(" ");
        if !["agent", "jmockit", "mockk", "verif"].iter().any(|part| jar_names.contains(part) || given.contains(part)) {
            options.push("-XX:+IgnoreUnrecognizedVMOptions");
            options.push("-XX:+UnlockDiagnosticVMOptions");
            options.push("-XX:-BytecodeVerificationRemote");
        }
        let mut options: Vec<_> = options.into_iter().map(str::to_owned).collect();
        // With its constant operation inlined, a switch that is off costs one load.
        for method in ["compute", "apply", "compare"] {
            options.push(format!("-XX:CompileCommand=inline,{MUTANT_SWITCH}.{method}"));
        }
        options.extend(self.supervisor.small_collector());
        options
    }
}

impl LoadedClass<'_> {
    /// A class that cannot be rewritten stays as it is.
    fn schemata(&self, inlined: &InlinedCopies) -> Schemata {
        let mutants: Vec<_> = self.mutants.iter().copied().chain(inlined.in_class(self.class.name())).collect();
        schemata::write(self.class, &mutants, !self.is_test).unwrap_or_else(|_| Schemata {
            bytes: self.bytes.to_vec(),
            without_switch: mutants.iter().map(|(id, _)| *id).collect(),
        })
    }
}
