//! Plans the runs of a contest and makes them: a tool writes tests for a subject, and those are measured.

use std::collections::BTreeSet;

use firsthand_analysis::Globs;
use firsthand_compare::{Evaluator, Suite, SuiteResult};
use firsthand_project::Project;
use firsthand_project::paths::shown;
use firsthand_report::{Notice, Severity};
use firsthand_worker::{Compiler, Context, Error, Result, Supervisor, no_progress, thread_count};

use crate::config::Tool;
use crate::contest::{Contest, Location, fingerprint};
use crate::record::{Record, Run};
use crate::tool::{self, Task, ToolOutput};

/// A test is broken if it fails in any of so many runs.
const RUNS_OF_EACH_TEST: u8 = 5;

/// By subject, budget, repetition and tool, in that order.
pub fn plan(contest: &Contest<'_>, subjects: &[String]) -> Vec<Run> {
    let config = contest.config;
    let mut runs = Vec::new();
    for subject in subjects {
        let class_ids = class_ids(contest, subject);
        for budget in &config.budgets {
            for repetition in 1..=config.repetitions {
                runs.extend(config.tools.iter().map(|tool| Run {
                    tool: tool.name.clone(),
                    subject: subject.clone(),
                    budget_millis: budget.as_millis() as u64,
                    repetition,
                    fingerprint: fingerprint_of(contest, &class_ids, tool),
                }));
            }
        }
    }
    runs
}

/// The checksums of the subject and of the classes inside it.
fn class_ids(contest: &Contest<'_>, subject: &str) -> BTreeSet<u64> {
    let nest = contest.context.classes.iter().filter(|class| class.name.split('$').next() == Some(subject));
    nest.map(|class| firsthand_probes::class_id(&class.bytes)).collect()
}

fn fingerprint_of(contest: &Contest<'_>, class_ids: &BTreeSet<u64>, tool: &Tool) -> String {
    let config = contest.config;
    // Only their names, since shards may lie in different folders.
    let jars: Vec<_> = tool.class_path.iter().map(|jar| jar.file_name()).collect();
    let rules = (config.seed, config.samples_mutants, contest.options.timeout.as_secs(), env!("CARGO_PKG_VERSION"));
    fingerprint((class_ids, &tool.kind, jars, rules))
}

/// Each record is stored as soon as it is there.
pub fn execute(contest: &Contest<'_>, runs: &[&Run]) -> Result<()> {
    let tick = (contest.context.stages)("Running the generators", Some(runs.len()));
    for (position, project) in contest.context.projects.iter().enumerate() {
        let mut of_project = Vec::new();
        for run in runs {
            if let Some(location) = contest.locate(&run.subject)
                && location.project == position
            {
                of_project.push((*run, location));
            }
        }
        if of_project.is_empty() {
            continue;
        }
        let supervisor = &Supervisor::asserting(project)?;
        let compiler = &supervisor.compiler()?;
        let runner = Runner { contest, context: contest.context.for_project(position), supervisor, compiler };
        firsthand_worker::each(&of_project, contest.options.threads.into(), |(run, location)| {
            runner.make(run, *location).inspect(|()| tick())
        })?;
    }
    Ok(())
}

/// Makes the runs on the subjects of one project.
#[derive(Clone, Copy)]
struct Runner<'a> {
    contest: &'a Contest<'a>,
    context: Context<'a>,
    supervisor: &'a Supervisor,
    compiler: &'a Compiler<'a>,
}

impl Runner<'_> {
    fn make(&self, run: &Run, location: Location<'_>) -> Result<()> {
        let Contest { config, out, warn, .. } = *self.contest;
        let Some(tool) = config.tools.iter().find(|tool| tool.name == run.tool) else {
            return Err(Error::Internal(format!("that a run has the unknown generator {}", run.tool)));
        };
        let task = Task {
            project: self.supervisor.project(),
            subject: &run.subject,
            class_root: self.context.roots[location.class_file.root],
            budget: run.budget(),
            seed: config.seed * 1000 + u64::from(run.repetition),
            folder: &run.folder(out),
            config_folder: &config.folder,
            agent: self.context.agent,
        };
        let output = tool::execute(tool, &task)?;
        if output.has_failed {
            let message = format!(
                "{} failed on {} and wrote nothing, which scores 0; its log is in {}, and once that folder is deleted it \
                 runs again",
                run.tool,
                run.subject,
                shown(task.folder)
            );
            warn(Notice::new(Severity::Warning, "generator_failed", message));
        }
        let result = if output.class_path.is_empty() {
            self.measure(run, &output)?
        } else {
            self.measure_with_tools_jars(run, &output)?
        };
        Record::new(run.clone(), &output, &result).store(out)
    }

    /// Another class path takes JVMs of its own.
    fn measure_with_tools_jars(&self, run: &Run, output: &ToolOutput) -> Result<SuiteResult> {
        let mut project: Project = self.supervisor.project().clone();
        project.classpath.extend_from_slice(&output.class_path);
        let supervisor = &Supervisor::open(&project)?;
        let compiler = &supervisor.compiler()?;
        Runner { supervisor, compiler, ..*self }.measure(run, output)
    }

    fn measure(&self, run: &Run, output: &ToolOutput) -> Result<SuiteResult> {
        let Contest { config, options, .. } = *self.contest;
        let include = Globs::new(std::slice::from_ref(&run.subject));
        let evaluator = Evaluator {
            context: Context { stages: &no_progress, ..self.context },
            supervisor: self.supervisor,
            compiler: self.compiler,
            analysis_options: &firsthand_analysis::Options { include, ..Default::default() },
            runs: RUNS_OF_EACH_TEST,
            shuffles: false,
            timeout: options.timeout,
            samples_mutants: config.samples_mutants,
            threads: (thread_count(None) / options.threads).max(1),
        };
        let suite = Suite::read(&output.tests, None).unwrap_or_else(|why| Suite::unreadable(&output.tests, &why));
        firsthand_compare::measure(&evaluator, suite)
    }
}
