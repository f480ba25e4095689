//! All that is found out about one suite.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use firsthand_analysis::{Analysis, Input, Recording, analyse};
use firsthand_mutants::{Judged, Mutant, Operator, Verdict};
use firsthand_mutate::{History, Journal, Settings};
use firsthand_project::Project;
use firsthand_worker::{Code, Context, Job, Recorder, Test};

use crate::{Figures, Gauge, Health, Result, Suite, discover};

/// The outermost class, its own class, the position of its method and instruction, and its operator.
pub type MutantKey = (String, String, usize, usize, Operator);

#[derive(Debug)]
pub struct Measured {
    pub suite: Suite,
    pub tests: Vec<(Test, Health)>,
    /// By the name of each outermost class. Only the sound tests count.
    pub classes: BTreeMap<String, Figures>,
    pub total: Figures,
    /// What could not be measured.
    pub notes: Vec<String>,
    /// By what they tried to do, how many mutants the guard has stopped. They count neither as killed nor as alive.
    pub refused_mutants: BTreeMap<String, usize>,
    pub(crate) ahead: Vec<PathBuf>,
    pub(crate) recordings: Vec<Recording>,
    /// The mutants that it detects, each with the position of a test that does.
    pub(crate) kills: BTreeMap<MutantKey, Option<usize>>,
}

impl Gauge<'_> {
    pub fn measure(&self, mut suite: Suite) -> Result<Measured> {
        let compiling = (self.context.stages)("Compiling the suite", None);
        let ahead = suite.compile(self.compiler)?;
        let found = discover::tests(&ahead[..ahead.len().min(1)], self.supervisor.project())?;
        suite.broken.extend(found.unreadable.iter().map(|file| (file.clone(), "it is no class file".to_owned())));
        drop(compiling);
        let mut health = self.health(&found, &ahead, suite.code(self.supervisor.project()))?;
        for health in &mut health {
            if let Health::Fails(failure) = health {
                *failure = self.supervisor.presentable(failure);
            }
        }
        self.with_tests(suite, ahead, found.tests.into_iter().zip(health).collect())
    }

    /// Records the sound ones, and runs the mutants.
    pub(crate) fn with_tests(&self, suite: Suite, ahead: Vec<PathBuf>, tests: Vec<(Test, Health)>) -> Result<Measured> {
        let recording = (self.context.stages)("Recording the suite", None);
        let (supervisor, own) = (self.supervisor, &ahead[..ahead.len().min(1)]);
        let recorder = Recorder::new(supervisor.project(), self.context.agent, own, &supervisor.folder()?)?;
        let sound = tests.iter().filter(|it| it.1 == Health::Sound).map(|it| it.0.clone()).collect();
        // Recording slows a test down a little.
        let (options, timeout) = (vec![recorder.option.clone()], 2 * self.timeout);
        let code = suite.code(supervisor.project());
        supervisor.run(&Job { tests: sound, ahead: ahead.clone(), options, code, timeout, ..Job::default() })?;
        let recordings = Vec::from_iter(recorder.runs()?.into_iter().map(Recording::unnamed));
        drop(recording);

        let (analysis, mut notes) = (self.analysis(&recordings), Vec::new());
        let verdicts = self.verdicts(&analysis, &ahead, code, &mut notes)?;
        let numbers = HashMap::<_, _>::from_iter(
            tests.iter().enumerate().map(|(at, (it, _))| ((&*it.class, it.method.as_deref()), at)),
        );
        let killer = |verdict: &Verdict| match verdict {
            Verdict::Killed { test, .. } | Verdict::TimedOut { test, .. } => {
                Some(numbers.get(&(&*test.class, Some(&*test.method))).copied())
            }
            _ => None,
        };
        let kills = verdicts.iter().filter_map(|(key, verdict)| Some((key.clone(), killer(verdict)?))).collect();
        let (classes, total) = self.figures(&analysis, &verdicts, &tests);
        let mut refused_mutants = BTreeMap::new();
        for verdict in verdicts.values() {
            if let Verdict::Refused { cause } = verdict {
                *refused_mutants.entry(cause.clone()).or_default() += 1;
            }
        }
        Ok(Measured { suite, tests, classes, total, notes, refused_mutants, ahead, recordings, kills })
    }

    pub(crate) fn analysis<'r>(&'r self, recordings: &'r [Recording]) -> Analysis<'r> {
        static NONE: std::sync::LazyLock<firsthand_analysis::Exec> = std::sync::LazyLock::new(Default::default);
        analyse(&Input { classes: self.context.classes, recordings, exec: &NONE, xml: &[] }, self.options)
    }

    fn verdicts(
        &self,
        analysis: &Analysis<'_>,
        ahead: &[PathBuf],
        code: Code,
        notes: &mut Vec<String>,
    ) -> Result<BTreeMap<MutantKey, Verdict>> {
        let key = |Mutant { method, mutation }: &Mutant| {
            let outermost = crate::figures::class_of(analysis, analysis.file_of(*method));
            (
                outermost,
                analysis.classes[method.class].name.to_string(),
                mutation.member,
                mutation.places[0],
                mutation.operator,
            )
        };
        let mut mutants = firsthand_mutants::all_of(analysis, self.context.classes, |id| !analysis[id].is_silenced());
        if self.samples_mutants {
            let of_class = mutants.chunk_by(|one, other| key(one).0 == key(other).0);
            mutants = of_class.flat_map(|all| all.iter().step_by(stride(all.len()))).cloned().collect();
        }
        let own = self.supervisor.project();
        let project = Project {
            classpath: [ahead, &own.classpath].concat(),
            test_classes: [&ahead[..ahead.len().min(1)], &own.test_classes].concat(),
            ..own.clone()
        };
        let project_of = &vec![Some(0); analysis.traces.recordings.len()];
        let context = Context { analysis, projects: &[project], project_of, current: 0, ..self.context };
        let journal = &Journal::open(&self.supervisor.folder()?, "history")?;
        let settings = Settings {
            journal,
            threads: self.threads,
            code,
            patience: self.timeout.min(Duration::from_secs(5)),
            shard: (0, 1),
        };
        let outcome = firsthand_mutate::judge(context, mutants, &History::default(), Some(&settings))?;
        let mut verdicts = BTreeMap::new();
        for Judged { mutant, verdict, .. } in outcome.results.mutants {
            verdicts.extend(verdict.map(|verdict| (key(&mutant), verdict)));
        }
        let unjudged = verdicts.values().filter(|verdict| matches!(verdict, Verdict::Unjudged { .. })).count();
        if unjudged > 0 {
            notes.push(format!("{unjudged} mutants do not count as killed: none of their tests can be run again"));
        }
        Ok(verdicts)
    }
}

/// As the harness of the SBFT contest has it: every second of 201 to 400, and every third above that.
fn stride(mutants: usize) -> usize {
    match mutants {
        ..=200 => 1,
        201..=400 => 2,
        _ => 3,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn many_mutants_are_sampled_as_the_harness_does() {
        let kept = [200, 201, 400, 401].map(|count| (0..count).step_by(super::stride(count)).count());
        assert_eq!(kept, [200, 101, 200, 134]);
    }
}
