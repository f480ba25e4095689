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

use std::time::Duration;

use firsthand_analysis::{Analysis, MethodId};
use firsthand_mutate::{Kills, NewTest};
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::prove::{Harness, NewClass, ProposedTest};
use firsthand_testwriter::{TestFile, parts, syntax};
use firsthand_worker::{Context, Supervisor};
use firsthand_worker::{Error, Result};

pub use outcome::{Disagreement, Offer, OfferKind, Outcome, Reason, Suggestions};

use crate::adapt::{Form, Values};
use crate::read::{Bytecode, Sources, TestClasses, Types, Uses};
use crate::search::{Prospect, Search};

/// Writes tests for the candidates, from the tests of the context's project.
///
/// `timeout` is for each test. `is_taken` says whether a class of this binary name exists anywhere but in the project's
/// test classes.
pub fn suggest(
    context: Context<'_>,
    candidates: &[MethodId],
    timeout: Duration,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<Suggestions> {
    let Context { analysis, classes, stages, .. } = context;
    let project = context.project();
    let candidates = read::candidates(analysis, candidates, &|recording| context.is_own(recording));
    let test_classes = TestClasses::read(project)?;
    let recordings = analysis.traces.recordings.iter().enumerate().filter(|(number, _)| context.is_own(*number));
    let uses = Uses::new(recordings.flat_map(|(_, recording)| &recording.run.calls));
    let leads = candidates.iter().flat_map(|candidate| &candidate.leads);
    if !leads.clone().any(|lead| test_classes.source(&lead.class).is_some()) {
        let reason = |candidate: &read::Candidate| {
            if candidate.leads.is_empty() { Reason::NoDirectTest } else { Reason::NoSource }
        };
        let outcomes = candidates.iter().map(|it| Outcome {
            method: it.id,
            test: Err(reason(it)),
            disagreement: None,
            refused: Vec::new(),
        });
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
    let mut subjects: Vec<&str> = candidates.iter().map(|candidate| candidate.class.as_str()).collect();
    subjects.dedup();
    let environments = &OtherEnvironments::new(&supervisor, &compiler, &bytecode, &subjects, timeout)?;
    drop(reading);

    let harness =
        Harness { environments, context, supervisor: &supervisor, compiler: &compiler, bytecode: &bytecode, timeout };
    let mut prospects = Search { harness: &harness, sources: &sources, types: &types, values: &values, uses: &uses }
        .run(&candidates)?;
    let is_taken = |class: &str| test_classes.contains(class) || bytecode.get(class).is_some() || is_taken(class);
    let proven = prove::prove(&harness, &mut prospects, &is_taken)?;

    let _counting = stages("Counting the mutants that each test kills", None);
    let new_test = |proposed: &ProposedTest| {
        let candidate = prospects[proposed.id].candidate;
        NewTest { test: proposed.test.clone(), target: [&candidate.class, &candidate.name, &candidate.descriptor] }
    };
    let new_tests: Vec<_> = proven.classes.iter().flat_map(|class| &class.proposed_tests).map(new_test).collect();
    let kills = firsthand_mutate::kills(&supervisor, &proven.folder, &new_tests, timeout)?;
    Ok(gather(proven.classes, kills, &prospects, analysis, &test_classes))
}

/// `kills` has an entry for each claim of the classes.
fn gather(
    classes: Vec<NewClass>,
    kills: Vec<Option<Kills>>,
    prospects: &[Prospect<'_, '_>],
    analysis: &Analysis<'_>,
    tests: &TestClasses,
) -> Suggestions {
    let outcome = |it: &Prospect<'_, '_>| Outcome {
        method: it.candidate.id,
        test: Err(it.reason.clone()),
        disagreement: it.disagreement(),
        refused: it.refused.clone(),
    };
    let mut all = Suggestions { files: Vec::new(), outcomes: prospects.iter().map(outcome).collect() };
    let mut kills = kills.into_iter();
    for (file, NewClass { name: class, text, proposed_tests }) in classes.into_iter().enumerate() {
        let first = &prospects[proposed_tests[0].id].drafts[0].draft;
        for proposed in proposed_tests {
            let (prospect, method) = (proposed.id, proposed.test.method);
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
