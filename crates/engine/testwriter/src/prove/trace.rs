//! Our agent, watching the tests that we wrote.

use std::path::Path;

use firsthand_analysis::{Input, Options, Recording, analyse};
use firsthand_worker::{Job, Recorder, Test};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Harness;
use super::nondeterminism::calls_nondeterministic;
use crate::Result;

#[derive(Debug)]
pub struct Tracer {
    recorder: Recorder,
    /// The JVM option that records.
    pub option: String,
}

/// What one test did.
#[derive(Debug, Clone, Default)]
pub struct TestTrace {
    /// The class, name and descriptor of each method that it called directly.
    called: FxHashSet<[String; 3]>,
    /// Whether any application code that it ran asks for the time or for a random number.
    pub is_nondeterministic: bool,
}

/// By the class and the method of the test.
#[derive(Debug, Default)]
pub struct TestTraces(FxHashMap<String, FxHashMap<String, TestTrace>>);

/// What our agent sees all these tests do. `classes` holds them.
pub fn trace(harness: &Harness<'_>, tests: Vec<Test>, classes: &Path) -> Result<TestTrace> {
    let _watching = (harness.context.stages)("Recording them", None);
    let tracer = Tracer::new(harness, classes)?;
    harness.supervisor.run(&Job { options: vec![tracer.option.clone()], ..harness.job(tests, classes) })?;
    Ok(tracer.traces(harness)?.of_all())
}

impl Tracer {
    /// `tests` is the class folder of the new tests.
    pub fn new(harness: &Harness<'_>, tests: &Path) -> Result<Self> {
        let recorder = Recorder::new(
            harness.supervisor.project(),
            harness.context.agent,
            &[tests.to_owned()],
            &harness.supervisor.folder()?,
        )?;
        Ok(Self { option: recorder.option.clone(), recorder })
    }

    pub fn traces(self, harness: &Harness<'_>) -> Result<TestTraces> {
        let recordings = Vec::from_iter(self.recorder.runs()?.into_iter().map(Recording::unnamed));
        let input =
            Input { classes: harness.context.classes, recordings: &recordings, exec: &Default::default(), xml: &[] };
        let (analysis, mut traces) = (analyse(&input, &Options::default()), TestTraces::default());
        for class in &analysis.classes {
            for method in class.methods.iter().filter(|method| !method.visits.is_empty()) {
                let is_nondeterministic = harness
                    .bytecode
                    .get(&class.name)
                    .is_some_and(|it| calls_nondeterministic(it, method.name(), method.descriptor()));
                // What a class does once, such as noting when it was loaded, falls to whichever test comes first.
                let is_nondeterministic = is_nondeterministic && method.name() != "<clinit>";
                for visit in method.visits.iter().filter(|visit| visit.is_direct() || is_nondeterministic) {
                    for scope in analysis.traces.all[visit.trace()].scopes().map(|scope| analysis.traces.scope(scope)) {
                        let trace =
                            traces.0.entry(scope.class.clone()).or_default().entry(scope.method.clone()).or_default();
                        trace.is_nondeterministic |= is_nondeterministic;
                        trace.called.extend(
                            visit
                                .is_direct()
                                .then(|| [&*class.name, method.name(), method.descriptor()].map(str::to_owned)),
                        );
                    }
                }
            }
        }
        Ok(traces)
    }
}

impl TestTraces {
    pub fn of(&self, test: &Test) -> TestTrace {
        let methods = self.0.get(&test.class).into_iter().flatten();
        let own = methods.filter(|(method, _)| test.method.as_ref().is_none_or(|wanted| wanted == *method));
        own.map(|it| it.1).fold(TestTrace::default(), TestTrace::and)
    }

    pub fn of_all(&self) -> TestTrace {
        self.0.values().flat_map(|methods| methods.values()).fold(TestTrace::default(), TestTrace::and)
    }
}

impl TestTrace {
    fn and(mut self, other: &Self) -> Self {
        self.called.extend(other.called.iter().cloned());
        Self { is_nondeterministic: self.is_nondeterministic || other.is_nondeterministic, ..self }
    }

    /// A method is its class, name and descriptor.
    pub fn shows_call_of(&self, method: &[String; 3]) -> bool {
        self.called.contains(method)
    }
}
