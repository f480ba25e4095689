//! Writes tests for sibling candidates, from the tests of their twins, and proves them.
//!
//! javac gives the twins' tests as trees with resolved types. What is about the twin is cut out, and its receiver is
//! replaced in many ways. All these drafts are compiled and run in bulk, and the best one of each candidate is then
//! proved. Nothing here writes outside a scratch folder.

mod adapt;
mod outcome;
mod prove;
mod read;
mod search;
mod write;

use std::path::Path;
use std::time::Duration;

use firsthand_analysis::{Analysis, ClassBytes, MethodId};
use firsthand_mutate::{Kills, NewTest};
use firsthand_project::Project;
use firsthand_testwriter::prove::Lab;
use firsthand_testwriter::{Stages, TestFile, parts, syntax};
use firsthand_worker::{Supervisor, Test};

pub use outcome::{Disagreement, Offer, OfferKind, Outcome, Reason, Suggestions};

use crate::adapt::{Form, Values};
use crate::read::{Bytecode, Sources, TestClasses, Types, Uses};
use crate::search::{Prospect, Search};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Worker(#[from] firsthand_worker::Error),
    #[error(transparent)]
    Project(#[from] firsthand_project::Error),
    #[error(transparent)]
    Proof(#[from] firsthand_testwriter::Error),
    #[error(transparent)]
    Mutation(#[from] firsthand_mutate::Error),
    #[error(
        "the tests need a launcher to be run; add org.junit.platform:junit-platform-launcher to their runtime dependencies"
    )]
    NoLauncher,
}

/// The work for one project's tests.
pub struct Request<'a> {
    pub analysis: &'a Analysis<'a>,
    /// What the analysis was made from.
    pub classes: &'a [ClassBytes],
    pub candidates: &'a [MethodId],
    pub project: &'a Project,
    /// Whether a recording is one of that project.
    pub recorded_here: &'a dyn Fn(usize) -> bool,
    pub agent: &'a Path,
    /// For each test.
    pub timeout: Duration,
    /// Whether a class of this binary name exists anywhere but in the project's test classes.
    pub is_taken: &'a dyn Fn(&str) -> bool,
    pub stages: Stages<'a>,
}

impl std::fmt::Debug for Request<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Request").field("project", &self.project.root).finish_non_exhaustive()
    }
}

pub fn suggest(request: &Request<'_>) -> Result<Suggestions> {
    let Request { analysis, classes, project, recorded_here, agent, timeout, stages, .. } = *request;
    let candidates = read::candidates(analysis, request.candidates, recorded_here);
    let test_classes = TestClasses::read(project)?;
    let recordings = analysis.traces.recordings.iter().enumerate().filter(|(number, _)| recorded_here(*number));
    let uses = Uses::new(recordings.flat_map(|(_, recording)| &recording.run.calls));
    let leads = candidates.iter().flat_map(|candidate| &candidate.leads);
    if !leads.clone().any(|lead| test_classes.source(&lead.class).is_some()) {
        let reason = |candidate: &read::Candidate| {
            if candidate.leads.is_empty() { Reason::NoDirectTest } else { Reason::NoSource }
        };
        let outcomes = candidates.iter().map(|it| Outcome { method: it.id, test: Err(reason(it)), disagreement: None });
        return Ok(Suggestions { files: Vec::new(), outcomes: outcomes.collect() });
    }

    let reading = stages("Reading the twins' tests", None);
    let supervisor = Supervisor::open(project)?;
    let (compiler, bytecode) = (supervisor.compiler()?, Bytecode::new(classes));
    let examples: Vec<_> =
        candidates.iter().filter(|it| !it.leads.is_empty()).flat_map(|it| uses.examples(&it.class)).collect();
    let files = test_classes.files(leads.map(|lead| &*lead.class).chain(examples.iter().map(String::as_str)));
    let units = syntax::lift(compiler.parse(&files)?);
    let (sources, types) = (Sources::new(&units, &test_classes), Types::new(&compiler, &bytecode));
    let values = Values::new(&sources, &types);
    drop(reading);

    let lab =
        Lab { supervisor: &supervisor, compiler: &compiler, agent, classes, bytecode: &bytecode, timeout, stages };
    let mut prospects =
        Search { lab: &lab, sources: &sources, types: &types, values: &values, uses: &uses }.run(&candidates)?;
    let is_taken =
        |class: &str| test_classes.contains(class) || bytecode.get(class).is_some() || (request.is_taken)(class);
    let laid = prove::prove(&lab, &mut prospects, &is_taken)?;
    let _counting = stages("Counting the mutants that each test kills", None);
    let compiled = compiler.compile(laid.iter().map(|file| (&*file.class, &*file.text)))?;
    let offered = laid.iter().flat_map(|file| file.tests.iter().map(move |test| (file, test)));
    let new_test = |(file, (prospect, method)): (&write::Laid, &(usize, Option<String>))| {
        let (candidate, starter) =
            (prospects[*prospect].candidate, prospects[*prospect].drafts[0].draft.origin.starter);
        let test = Test { starter, class: file.class.clone(), method: method.clone() };
        NewTest { test, target: [&candidate.class, &candidate.name, &candidate.descriptor] }
    };
    let kills =
        firsthand_mutate::kills(&supervisor, &compiled.folder, &Vec::from_iter(offered.map(new_test)), timeout)?;
    Ok(gather(laid, kills, &prospects, analysis, &test_classes))
}

fn gather(
    laid: Vec<write::Laid>,
    kills: Vec<Option<Kills>>,
    prospects: &[Prospect<'_, '_>],
    analysis: &Analysis<'_>,
    tests: &TestClasses,
) -> Suggestions {
    let outcome = |it: &Prospect<'_, '_>| Outcome {
        method: it.candidate.id,
        test: Err(it.reason.clone()),
        disagreement: it.disagreement(),
    };
    let mut all = Suggestions { files: Vec::new(), outcomes: prospects.iter().map(outcome).collect() };
    let mut kills = kills.into_iter();
    for (file, write::Laid { class, text, tests: own }) in laid.into_iter().enumerate() {
        let first = &prospects[own[0].0].drafts[0].draft;
        for (prospect, method) in own {
            let draft = &prospects[prospect].drafts[0].draft;
            let kind = match draft.form {
                Form::Adapted { .. } => OfferKind::Adapted,
                Form::Refusal => OfferKind::Unsupported,
                Form::Subclass => OfferKind::Subclass,
                Form::Pinned => OfferKind::Pinned,
            };
            let source = (draft.origin.lead.class.clone(), draft.origin.lead.method.clone());
            all.outcomes[prospect].test = Ok(Offer { file, method, kind, source, kills: kills.next().flatten() });
        }
        let file = TestFile::beside(first.origin.lead.scope, first.origin.starter, analysis, tests, class, text);
        all.files.push(TestFile { is_pinned: first.form == Form::Pinned, ..file });
    }
    all
}
