//! Runs new tests under our agent, to learn which methods they call directly.

use std::path::Path;

use firsthand_analysis::{Analysis, Input, MethodId, Options, Recording, analyse};
use firsthand_classfile::{ClassName, MethodRef};
use firsthand_worker::{Job, Recorder, Result, Test};
use rustc_hash::{FxHashMap, FxHashSet};

use super::harness::Harness;
use super::nondeterminism::calls_nondeterministic;
use crate::read::Bytecode;

/// What all these tests do together. `classes` holds them.
pub fn trace(harness: &Harness<'_>, tests: Vec<Test>, classes: &Path) -> Result<TestTrace> {
    let _recording = (harness.context.stages)("Recording them", None);
    let tracer = Tracer::new(harness, classes)?;
    harness.supervisor.run(&tracer.job(harness.job(tests, classes)))?;
    Ok(tracer.traces(harness)?.of_all())
}

/// What one test did.
#[derive(Debug, Clone, Default)]
pub struct TestTrace {
    /// The methods that it called directly.
    called: FxHashSet<MethodRef>,
    /// Whether any application code that it ran asks for the time or for a random number.
    pub is_nondeterministic: bool,
}

impl TestTrace {
    pub fn shows_call_of(&self, method: &MethodRef) -> bool {
        self.called.contains(method)
    }

    fn add(&mut self, other: &Self) {
        self.called.extend(other.called.iter().cloned());
        self.is_nondeterministic |= other.is_nondeterministic;
    }
}

/// Records any number of jobs.
#[derive(Debug)]
pub struct Tracer {
    recorder: Recorder,
}

impl Tracer {
    /// `classes` is the class folder of the new tests.
    pub fn new(harness: &Harness<'_>, classes: &Path) -> Result<Self> {
        let project = harness.supervisor.project();
        let folder = harness.supervisor.folder()?;
        Ok(Self { recorder: Recorder::new(project, harness.context.agent, &[classes.to_owned()], &folder)? })
    }

    /// The same job, with the agent.
    pub fn job(&self, mut job: Job) -> Job {
        job.options.push(self.recorder.option.clone());
        job
    }

    pub fn traces(self, harness: &Harness<'_>) -> Result<TestTraces> {
        let recordings: Vec<_> = self.recorder.runs()?.into_iter().map(Recording::unnamed).collect();
        let input =
            Input { classes: harness.context.classes, recordings: &recordings, exec: &Default::default(), xml: &[] };
        let analysis = analyse(&input, &Options::default());
        let mut traces = TestTraces::default();
        for (class, measured) in analysis.classes.iter().enumerate() {
            for method in 0..measured.methods.len() {
                traces.add_visits(&analysis, MethodId { class, method }, harness.bytecode);
            }
        }
        Ok(traces)
    }
}

#[derive(Debug, Default)]
pub struct TestTraces {
    /// By the class of the test, and then by its method.
    by_class: FxHashMap<ClassName, FxHashMap<String, TestTrace>>,
}

impl TestTraces {
    pub fn of(&self, test: &Test) -> TestTrace {
        let mut sum = TestTrace::default();
        let Some(by_method) = self.by_class.get(&test.class) else { return sum };
        for (method, trace) in by_method {
            if test.method.as_ref().is_none_or(|wanted| wanted == method) {
                sum.add(trace);
            }
        }
        sum
    }

    fn of_all(&self) -> TestTrace {
        let mut sum = TestTrace::default();
        for trace in self.by_class.values().flat_map(|by_method| by_method.values()) {
            sum.add(trace);
        }
        sum
    }

    /// Notes the method in the trace of each test that ran it.
    fn add_visits(&mut self, analysis: &Analysis<'_>, id: MethodId, bytecode: &Bytecode<'_>) {
        let class = &analysis.classes[id.class].name;
        let method = &analysis[id];
        if method.visits.is_empty() {
            return;
        }
        // What a class does once, such as noting when it was loaded, falls to whichever test comes first.
        let is_nondeterministic = method.name() != "<clinit>"
            && bytecode.get(class).is_some_and(|file| calls_nondeterministic(file, method.name(), method.descriptor()));
        for visit in method.visits.iter().filter(|visit| visit.is_direct() || is_nondeterministic) {
            for scope in analysis.traces.all[visit.trace()].scopes() {
                let test = analysis.traces.scope(scope);
                let by_method = self.by_class.entry(test.class.clone()).or_default();
                let trace = by_method.entry(test.method.clone()).or_default();
                trace.is_nondeterministic |= is_nondeterministic;
                if visit.is_direct() {
                    trace.called.insert(MethodRef {
                        class: class.to_internal(),
                        name: method.name().to_owned(),
                        descriptor: method.descriptor().to_owned(),
                    });
                }
            }
        }
    }
}
