//! What all workers of one project have in common.

use std::path::PathBuf;
use std::sync::Arc;

use firsthand_classfile::ClassFile;
use firsthand_mutants::Mutation;
use firsthand_worker::{Code, Selector, Supervisor, WorkerSpec};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use serde_json::{Value, json};

use crate::Result;
use crate::baselines::Baselines;
use crate::schema::{self, SWITCH, Slot};

/// The Java classes that rewritten ones call.
pub const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

#[derive(Debug)]
pub struct Blueprint<'w> {
    pub supervisor: &'w Supervisor,
    /// The folder of our Java classes.
    pub runtime: PathBuf,
    pub mutants: usize,
    /// Of the rewritten classes.
    pub jar: PathBuf,
    /// What `Host.java` is given, with worlds and without.
    pub world_setup: Arc<Value>,
    pub plain_setup: Arc<Value>,
    /// The mutants that did not fit into their methods.
    pub too_large: FxHashSet<Slot>,
    /// Whether the tests are the project's own.
    pub code: Code,
    pub baselines: Baselines,
}

/// How a JVM gets the project's classes.
#[derive(Debug)]
pub enum Loading {
    InWorlds,
    /// As the build's JVM does, but from these jars first.
    Plain {
        ahead: Vec<PathBuf>,
    },
}

/// A class that each world loads anew.
#[derive(Debug)]
pub struct Part<'p> {
    pub class: &'p ClassFile<'p>,
    pub bytes: &'p [u8],
    pub is_test: bool,
    pub mutants: Vec<(Slot, &'p Mutation)>,
}

impl<'w> Blueprint<'w> {
    pub fn new<'s>(
        supervisor: &'w Supervisor,
        parts: &[Part<'_>],
        tests: impl Iterator<Item = &'s [Selector; 2]>,
        code: Code,
    ) -> Result<Self> {
        let rewrite = |part: &Part<'_>| {
            let untouched = |_| (part.bytes.to_vec(), part.mutants.iter().map(|(slot, _)| *slot).collect());
            let rewritten = schema::rewrite(part.class, &part.mutants, !part.is_test);
            let (bytes, left_out) = rewritten.map_or_else(untouched, |it| (it.bytes, it.left_out));
            ((format!("{}.class", part.class.name()), bytes), left_out)
        };
        let (rewritten, too_large): (Vec<_>, Vec<Vec<_>>) = parts.par_iter().map(rewrite).unzip();
        let with_initialiser = parts.iter().filter(|it| it.class.methods.iter().any(|it| it.name() == "<clinit>"));
        let initialised = Vec::from_iter(with_initialiser.map(|part| part.class.name().replace('/', ".")));
        let jar = supervisor.jar_with(rewritten)?;
        // Two for each test; see `Call`.
        let selectors = Vec::from_iter(tests.flatten());
        Ok(Self {
            supervisor,
            runtime: supervisor.folder_with(CLASSES.iter().copied())?,
            mutants: parts.iter().flat_map(|part| &part.mutants).map(|(slot, _)| *slot as usize).max().unwrap_or(0),
            world_setup: Arc::new(json!({ "selectors": selectors, "jar": jar, "initialised": initialised })),
            plain_setup: Arc::new(json!({ "selectors": selectors })),
            jar,
            too_large: too_large.into_iter().flatten().collect(),
            code,
            baselines: Baselines::new(supervisor),
        })
    }

    pub fn spec(&self, lane: usize, loading: Loading) -> WorkerSpec {
        let plain = WorkerSpec {
            service: "dev.firsthand.mutate.Host",
            setup: self.plain_setup.clone(),
            code: self.code,
            options: vec![format!("-Dfirsthand.mutants={}", self.mutants)],
            lane,
            ..WorkerSpec::default()
        };
        match loading {
            Loading::Plain { ahead } => WorkerSpec { ahead: [ahead, vec![self.runtime.clone()]].concat(), ..plain },
            Loading::InWorlds => WorkerSpec {
                setup: self.world_setup.clone(),
                ahead: vec![self.jar.clone(), self.runtime.clone()],
                is_without_modules: true,
                defaults: self.options_for_worlds(),
                ..plain
            },
        }
    }

    /// They only make it quicker. The project's own choices stand.
    fn options_for_worlds(&self) -> Vec<String> {
        let given = self.supervisor.given_options();
        let mut options = vec!["-XX:-DontCompileHugeMethods", "-XX:MetaspaceSize=64m"];
        if !["-Xm", "RAM", "HeapSize"].iter().any(|part| given.contains(part)) {
            options.push("-XX:InitialHeapSize=96m");
        }
        // Verifying takes a third of the time of a new world, but agents that retransform a class need what it keeps.
        let jars = self.supervisor.project().classpath.iter().filter_map(|entry| entry.file_name()?.to_str());
        let names = Vec::from_iter(jars).join(" ");
        if !["agent", "jmockit", "mockk", "verif"].iter().any(|part| names.contains(part) || given.contains(part)) {
            options.extend([
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
            ]);
        }
        // With its constant operation inlined, a switch that is off costs one load.
        let inlined = ["compute", "apply", "compare"].map(|name| format!("-XX:CompileCommand=inline,{SWITCH}.{name}"));
        options.into_iter().map(str::to_owned).chain(inlined).chain(self.supervisor.small_collector()).collect()
    }
}
