//! Our agent, watching the tests that we wrote.

use std::path::Path;

use firsthand_analysis::{Input, Options, Recording, analyse};
use firsthand_worker::{Job, Recorder, Test};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lab;
use super::unsteady::calls_unsteady;
use crate::Result;

#[derive(Debug)]
pub struct Witness {
    recorder: Recorder,
    /// The JVM option that records.
    pub option: String,
}

/// What one test did.
#[derive(Debug, Clone, Default)]
pub struct Sight {
    /// The class, name and descriptor of each method that it called directly.
    called: FxHashSet<[String; 3]>,
    /// Whether any application code that it ran asks for the time or for a random number.
    pub is_unsteady: bool,
}

/// By the class and the method of the test.
#[derive(Debug, Default)]
pub struct Sights(FxHashMap<String, FxHashMap<String, Sight>>);

/// What our agent sees all these tests do. `classes` holds them.
pub fn watch(lab: &Lab<'_>, tests: Vec<Test>, classes: &Path) -> Result<Sight> {
    let _watching = (lab.context.stages)("Recording them", None);
    let witness = Witness::new(lab, classes)?;
    lab.supervisor.run(&Job { options: vec![witness.option.clone()], ..lab.job(tests, classes) })?;
    Ok(witness.sights(lab)?.of_all())
}

impl Witness {
    /// `tests` is the class folder of the new tests.
    pub fn new(lab: &Lab<'_>, tests: &Path) -> Result<Self> {
        let recorder =
            Recorder::new(lab.supervisor.project(), lab.context.agent, &[tests.to_owned()], &lab.supervisor.folder()?)?;
        Ok(Self { option: recorder.option.clone(), recorder })
    }

    pub fn sights(self, lab: &Lab<'_>) -> Result<Sights> {
        let recordings = Vec::from_iter(self.recorder.runs()?.into_iter().map(Recording::unnamed));
        let input =
            Input { classes: lab.context.classes, recordings: &recordings, exec: &Default::default(), xml: &[] };
        let (analysis, mut sights) = (analyse(&input, &Options::default()), Sights::default());
        for class in &analysis.classes {
            for method in class.methods.iter().filter(|method| !method.visits.is_empty()) {
                let is_unsteady = lab
                    .bytecode
                    .get(&class.name)
                    .is_some_and(|it| calls_unsteady(it, method.name(), method.descriptor()));
                // What a class does once, such as noting when it was loaded, falls to whichever test comes first.
                let is_unsteady = is_unsteady && method.name() != "<clinit>";
                for visit in method.visits.iter().filter(|visit| visit.is_direct() || is_unsteady) {
                    for scope in analysis.traces.all[visit.trace()].scopes().map(|scope| analysis.traces.scope(scope)) {
                        let sight =
                            sights.0.entry(scope.class.clone()).or_default().entry(scope.method.clone()).or_default();
                        sight.is_unsteady |= is_unsteady;
                        sight.called.extend(
                            visit
                                .is_direct()
                                .then(|| [&*class.name, method.name(), method.descriptor()].map(str::to_owned)),
                        );
                    }
                }
            }
        }
        Ok(sights)
    }
}

impl Sights {
    pub fn of(&self, test: &Test) -> Sight {
        let methods = self.0.get(&test.class).into_iter().flatten();
        let own = methods.filter(|(method, _)| test.method.as_ref().is_none_or(|wanted| wanted == *method));
        own.map(|it| it.1).fold(Sight::default(), Sight::and)
    }

    pub fn of_all(&self) -> Sight {
        self.0.values().flat_map(|methods| methods.values()).fold(Sight::default(), Sight::and)
    }
}

impl Sight {
    fn and(mut self, other: &Self) -> Self {
        self.called.extend(other.called.iter().cloned());
        Self { is_unsteady: self.is_unsteady || other.is_unsteady, ..self }
    }

    /// A method is its class, name and descriptor.
    pub fn shows_call_of(&self, method: &[String; 3]) -> bool {
        self.called.contains(method)
    }
}
