//! The steps of `suggest` for one project: read its tests, search for drafts, prove them, and count what they kill.

use firsthand_analysis::{Analysis, MethodId};
use firsthand_classfile::ClassName;
use firsthand_mutate::{Kills, NewTest};
use firsthand_testwriter::TestFile;
use firsthand_testwriter::environments::OtherEnvironments;
use firsthand_testwriter::prove::{Harness, NewClass, Proven};
use firsthand_testwriter::read::{Bytecode, Sources, TestClasses, Types};
use firsthand_testwriter::syntax::parse;
use firsthand_worker::{Context, Result, Supervisor};

use crate::adapt::{Form, ValuePool};
use crate::candidates::{Candidate, find_candidates};
use crate::options::Options;
use crate::outcome::{Offer, OfferKind, Outcome, Reason, Suggestions};
use crate::prove::prove;
use crate::search::{Attempts, SearchInputs, search};
use crate::uses::Uses;

/// Writes tests for the methods, from the tests of the context's project.
///
/// `is_taken` says whether a class of this binary name exists anywhere but among the project's compiled classes.
pub fn suggest(
    options: &Options,
    context: Context<'_>,
    methods: &[MethodId],
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<Suggestions> {
    let candidates = find_candidates(context, methods);
    let test_classes = TestClasses::read(context.project())?;
    let mut twin_tests = candidates.iter().flat_map(|candidate| &candidate.twin_tests);
    if !twin_tests.any(|test| test_classes.source(&test.name.class).is_some()) {
        return Ok(Suggestions { files: Vec::new(), outcomes: candidates.iter().map(without_source).collect() });
    }

    let reading = (context.stages)("Reading the twins' tests", None);
    let supervisor = &Supervisor::open(context.project())?;
    let compiler = &supervisor.compiler()?;
    let bytecode = &Bytecode::new(context.classes);
    let uses = &Uses::new(context);
    let files = test_classes.files(classes_to_read(&candidates, uses).iter().map(ClassName::as_str));
    let units = parse(compiler, &files)?;
    let sources = &Sources::new(&units, &test_classes);
    let types = &Types::new(compiler, bytecode);
    let values = &ValuePool::new(sources, types);
    let mut subjects: Vec<&str> = candidates.iter().map(|candidate| candidate.class.as_str()).collect();
    subjects.dedup();
    let timeout = options.timeout.get();
    let environments = &OtherEnvironments::new(supervisor, compiler, bytecode, &subjects, timeout)?;
    drop(reading);

    let harness = &Harness { context, supervisor, compiler, bytecode, environments, timeout };
    let mut attempts = search(&SearchInputs { harness, sources, types, values, uses }, &candidates)?;
    let exists = |class: &str| test_classes.contains(class) || bytecode.get(class).is_some() || is_taken(class);
    let proven = prove(harness, &mut attempts, &exists)?;
    let kills = count_kills(harness, &proven, &candidates)?;
    Ok(gather(proven.classes, kills, &attempts, context.analysis, &test_classes))
}

fn without_source(candidate: &Candidate) -> Outcome {
    let reason = if candidate.twin_tests.is_empty() { Reason::NoDirectTest } else { Reason::NoSource };
    Outcome { method: candidate.id, test: Err(reason), disagreement: None, refused: Vec::new() }
}

/// Those of the twins' tests, and some that show how to get an instance of each candidate's class.
fn classes_to_read(candidates: &[Candidate], uses: &Uses<'_>) -> Vec<ClassName> {
    let mut classes = Vec::new();
    for candidate in candidates.iter().filter(|candidate| !candidate.twin_tests.is_empty()) {
        classes.extend(candidate.twin_tests.iter().map(|test| test.name.class.clone()));
        classes.extend(uses.examples(&candidate.class));
    }
    classes
}

/// For each test of the proven classes.
fn count_kills(harness: &Harness<'_>, proven: &Proven, candidates: &[Candidate]) -> Result<Vec<Option<Kills>>> {
    let _counting = (harness.context.stages)("Counting the mutants that each test kills", None);
    let mut new_tests = Vec::new();
    for proposed in proven.classes.iter().flat_map(|class| &class.proposed_tests) {
        let candidate = &candidates[proposed.id];
        new_tests.push(NewTest { test: proposed.test.clone(), target: candidate.method() });
    }
    firsthand_mutate::kills(harness.supervisor, &proven.folder, &new_tests, harness.timeout)
}

/// `kills` has an entry for each test of the classes.
fn gather(
    classes: Vec<NewClass>,
    kills: Vec<Option<Kills>>,
    attempts: &[Attempts<'_, '_>],
    analysis: &Analysis<'_>,
    test_classes: &TestClasses,
) -> Suggestions {
    let mut outcomes: Vec<Outcome> = attempts.iter().map(Attempts::outcome_without_test).collect();
    let mut files = Vec::new();
    let mut kills = kills.into_iter();
    for NewClass { name, text, proposed_tests } in classes {
        let first = &attempts[proposed_tests[0].id].drafts[0].draft;
        for proposed in proposed_tests {
            let draft = &attempts[proposed.id].drafts[0].draft;
            outcomes[proposed.id].test = Ok(Offer {
                file: files.len(),
                test_method: proposed.test.method,
                kind: kind_of(draft.form),
                adapted_from: draft.origin.test.name.clone(),
                kills: kills.next().flatten(),
            });
        }
        let file = TestFile::beside(first.origin.test.scope, first.origin.starter, analysis, test_classes, name, text);
        files.push(TestFile { is_pinned: first.form == Form::Pinned, ..file });
    }
    Suggestions { files, outcomes }
}

fn kind_of(form: Form) -> OfferKind {
    match form {
        Form::Adapted { .. } => OfferKind::Adapted,
        Form::Unsupported => OfferKind::Unsupported,
        Form::Subclass => OfferKind::Subclass,
        Form::Pinned => OfferKind::Pinned,
    }
}
