//! Draws the classes of a contest, and has each generator play on them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use firsthand_analysis::{ClassBytes, Globs, Input, analyse};
use firsthand_compare::{Gauge, Suite};
use firsthand_contest::{Assignment, Config, Entrant, Record, Round, candidates, play};
use firsthand_generate::{Budget, Generator, Target, Wishes};
use firsthand_project::Project;
use firsthand_project::paths;
use firsthand_report::{Notice, Severity, count};
use firsthand_worker::{Compiler, Context, Supervisor};

use super::Options;
use crate::commands::generate::MAX_TESTS;
use crate::output;
use firsthand_analyze::Study;
use firsthand_analyze::inputs::Inputs;
use firsthand_worker::{Error, Result};

const RUNS_OF_A_TEST: u8 = 5;
const CLASSES: &str = "classes.txt";

pub struct Arena<'a> {
    pub config: &'a Config,
    pub options: &'a Options,
    pub inputs: &'a Inputs,
    pub study: &'a Study<'a>,
    pub out: &'a Path,
    pub context: Context<'a>,
}

fn fingerprint(parts: impl std::fmt::Debug) -> String {
    format!("{:016x}", firsthand_probes::class_id(format!("{parts:?}").as_bytes()))
}

impl Arena<'_> {
    /// The file of a class, and the position of the project whose class path it is tested on.
    fn home(&self, class: &str) -> Option<(&ClassBytes, usize)> {
        let file = &self.inputs.classes[self.study.analysis.classes.iter().find(|it| it.name == class)?.input];
        Some((file, self.inputs.home_of(file)?))
    }

    /// The first of the draw that are testable. They are noted, so that a contest goes on with those that it began with.
    pub fn classes(&self) -> Result<Vec<String>> {
        let (config, path) = (self.config, self.out.join(CLASSES));
        let mut drawn = candidates(&self.study.analysis, &self.study.classes_named(&self.options.class)?, config.seed);
        drawn.retain(|class| self.home(class).is_some());
        let heading = format!(
            "firsthand contest classes, format 1, draw {}",
            fingerprint((&drawn, config.classes, config.trial))
        );
        let noted = fs::read_to_string(&path).unwrap_or_default();
        let noted = Vec::from_iter(noted.trim_start_matches('\u{feff}').lines().map(str::to_owned));
        let mut chosen = noted
            .split_first()
            .filter(|it| *it.0 == heading && it.1.iter().all(|it| drawn.contains(it)))
            .map_or(Vec::new(), |it| it.1.to_vec());
        let mut waiting = &drawn[..if chosen.is_empty() { drawn.len() } else { 0 }];
        while chosen.len() < config.classes && !waiting.is_empty() {
            let next = waiting.split_off(..waiting.len().min(config.classes - chosen.len())).unwrap_or_default();
            let testable = if config.trial == 0 { next.to_vec() } else { self.testable(next)? };
            chosen.extend(next.iter().filter(|it| testable.contains(it)).cloned());
        }
        if chosen.is_empty() {
            let message = "no class has 2 branches and a method of complexity above 5, and gets a test in the trial; widen --class, or set `trial = 0`";
            return Err(Error::Input(message.to_owned()));
        }
        if chosen.len() < config.classes {
            let message =
                format!("only {} of the {} asked for can be drawn", chosen.len(), count(config.classes, "class"));
            self.options.console.warn(&[Notice::new(Severity::Warning, "few_classes", message)]);
        }
        output::write(&path, |out| writeln!(out, "{heading}\n{}", chosen.join("\n")))?;
        Ok(chosen)
    }

    /// Those that our generator writes a test for within some steps, which come out the same on every machine.
    fn testable(&self, classes: &[String]) -> Result<Vec<String>> {
        // What the project's own tests cover plays no part.
        let input = Input { recordings: &[], ..self.inputs.for_analysis() };
        let (analysis, mut testable) = (&analyse(&input, &Default::default()), Vec::new());
        let wishes = Wishes {
            budget: Budget::Steps(self.config.trial),
            seed: self.config.seed,
            is_guided: true,
            max_tests: MAX_TESTS,
            timeout: Duration::from_secs(self.options.timeout),
            threads: firsthand_worker::thread_count(None),
            shows_defects: false,
        };
        for number in 0..self.inputs.projects.len() {
            let own = classes.iter().filter(|it| self.home(it).is_some_and(|it| it.1 == number));
            let targets = Vec::from_iter(own.flat_map(|class| Target::named(analysis, class)));
            if !targets.is_empty() {
                let context = Context { analysis, project_of: &[], ..self.context.for_project(number) };
                let found =
                    Generator::new(context, None, &[]).and_then(|generator| generator.testable(&targets, &wishes));
                testable.extend(found?);
            }
        }
        Ok(testable)
    }

    /// The generators vary fastest.
    pub fn rounds(&self, classes: &[String]) -> Vec<Round> {
        let (config, mut rounds) = (self.config, Vec::new());
        for (class, budget) in classes.iter().flat_map(|class| config.budgets.iter().map(move |budget| (class, budget)))
        {
            let nest = self.inputs.classes.iter().filter(|it| it.name.split('$').next() == Some(class));
            let code = BTreeSet::from_iter(nest.map(|it| firsthand_probes::class_id(&it.bytes)));
            for (repetition, entrant) in
                (1..=config.repetitions).flat_map(|it| config.entrants.iter().map(move |entrant| (it, entrant)))
            {
                // Shards may lie in different folders.
                let jars = Vec::from_iter(entrant.class_path.iter().map(|it| it.file_name()));
                let rules = (config.seed, config.samples_mutants, self.options.timeout, env!("CARGO_PKG_VERSION"));
                let fingerprint = fingerprint((&code, &entrant.way, jars, rules));
                let (generator, class) = (entrant.name.clone(), class.clone());
                rounds.push(Round {
                    generator,
                    class,
                    budget_millis: budget.as_millis() as u64,
                    repetition,
                    fingerprint,
                });
            }
        }
        rounds
    }

    /// Each result is stored as soon as it is there.
    pub fn play(&self, rounds: &[&Round], tick: &(dyn Fn() + Sync)) -> Result<()> {
        for (number, project) in self.inputs.projects.iter().enumerate() {
            let own = Vec::from_iter(
                rounds
                    .iter()
                    .filter_map(|round| Some((*round, self.home(&round.class).filter(|it| it.1 == number)?.0))),
            );
            if !own.is_empty() {
                let supervisor = Supervisor::asserting(project)?;
                let compiler = supervisor.compiler()?;
                let one = |(round, class): &(&Round, &ClassBytes)| {
                    self.one(self.context.for_project(number), round, class, &supervisor, &compiler)
                        .inspect(|()| tick())
                };
                firsthand_worker::each(&own, self.options.threads.into(), one)?;
            }
        }
        Ok(())
    }

    fn one(
        &self,
        context: Context<'_>,
        round: &Round,
        class: &ClassBytes,
        supervisor: &Supervisor,
        compiler: &Compiler<'_>,
    ) -> Result<()> {
        let (config, project) = (self.config, supervisor.project());
        let entrant: &Entrant = config
            .entrants
            .iter()
            .find(|it| it.name == round.generator)
            .ok_or(Error::Internal("the message above".to_owned()))?;
        let program = std::env::current_exe().map_err(Error::io("locate", "firsthand".as_ref()))?;
        let mut firsthand = vec![
            program.to_string_lossy().into_owned(),
            "runtool".to_owned(),
            format!("--agent={}", context.agent.display()),
        ];
        firsthand.extend(
            project
                .java
                .iter()
                .map(|it| format!("--java={}", it.display()))
                .chain(project.release.map(|it| format!("--release={it}"))),
        );
        let assignment = Assignment {
            project,
            class: &round.class,
            classes: &self.inputs.roots[class.root].path,
            budget: Duration::from_millis(round.budget_millis),
            seed: config.seed * 1000 + u64::from(round.repetition),
            folder: &round.folder(self.out),
            here: &config.folder,
            firsthand: &firsthand,
        };
        let played = play(entrant, &assignment)?;

        if played.has_failed {
            let message = format!(
                "{} failed on {} and wrote nothing, which scores 0; its log is in {}, and once that folder is deleted it runs again",
                round.generator,
                round.class,
                paths::shown(assignment.folder)
            );
            self.options.console.warn(&[Notice::new(Severity::Warning, "generator_failed", message)]);
        }
        let measured = || -> Result<_> {
            let wider = Project { classpath: [&project.classpath[..], &played.class_path].concat(), ..project.clone() };
            let wider = (!played.class_path.is_empty()).then(|| Supervisor::open(&wider)).transpose()?;
            let own_compiler = wider.as_ref().map(Supervisor::compiler).transpose()?;
            let gauge = Gauge {
                context: Context { stages: &firsthand_worker::no_progress, ..context },
                supervisor: wider.as_ref().unwrap_or(supervisor),
                compiler: own_compiler.as_ref().unwrap_or(compiler),
                options: &firsthand_analysis::Options {
                    include: Globs::new(std::slice::from_ref(&round.class)),
                    ..Default::default()
                },
                runs: RUNS_OF_A_TEST,
                shuffles: false,
                timeout: Duration::from_secs(self.options.timeout),
                samples_mutants: config.samples_mutants,
                threads: (firsthand_worker::thread_count(None) / self.options.threads).max(1),
            };
            gauge.measure(Suite::read(&played.tests, None).unwrap_or_else(|why| Suite::refused(&played.tests, &why)))
        };
        Record::new(round.clone(), &played, &measured()?).store(self.out)
    }
}
