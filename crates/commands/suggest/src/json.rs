//! `suggest --json`. The doc comments here are the descriptions in its schema.

use std::io::{self, Write};

use firsthand_analysis::{Analysis, MethodId};
use firsthand_load::inputs::Inputs;
use firsthand_mutate::Kills;
use firsthand_report::Change;
use firsthand_testwriter::Written;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::outcome::{self, Offer, OfferKind, Outcome, Suggestions, TestName};

const VERSION: u32 = 1;

pub fn write_json(
    suggestions: &Suggestions,
    written: &Written<'_>,
    analysis: &Analysis<'_>,
    inputs: &Inputs,
    out: &mut dyn Write,
) -> io::Result<()> {
    let candidates = suggestions.outcomes.iter().map(|outcome| Candidate::new(outcome, suggestions, analysis));
    let document =
        Document { schema: VERSION, candidates: candidates.collect(), files: files(suggestions, written, inputs) };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    out.write_all(b"\n")
}

pub fn json_schema() -> Schema {
    firsthand_report::schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`. Paths are relative to the project's root.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand suggest --json")]
struct Document<'a> {
    #[schemars(extend("const" = VERSION))]
    schema: u32,
    candidates: Vec<Candidate<'a>>,
    files: Vec<File<'a>>,
}

/// It has either a test or a reason.
#[derive(Serialize, JsonSchema)]
struct Candidate<'a> {
    #[serde(flatten)]
    method: Method<'a>,
    test: Option<Test<'a>>,
    reason: Option<Reason<'a>>,
    disagreement: Option<Disagreement<'a>>,
    /// What tests for it tried to do, and the guard refused; up to three. No such test is offered.
    refused: &'a [String],
}

impl<'a> Candidate<'a> {
    fn new(outcome: &'a Outcome, suggestions: &'a Suggestions, analysis: &'a Analysis<'_>) -> Self {
        Self {
            method: Method::new(outcome.method, analysis),
            test: outcome.test.as_ref().ok().map(|offer| Test::new(offer, suggestions)),
            reason: outcome.test.as_ref().err().map(Reason::new),
            disagreement: outcome.disagreement.as_ref().map(|disagreement| Disagreement::new(disagreement, analysis)),
            refused: &outcome.refused,
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Method<'a> {
    /// A binary name: a.b.C$D.
    class: &'a str,
    name: &'a str,
    descriptor: &'a str,
}

impl<'a> Method<'a> {
    fn new(id: MethodId, analysis: &'a Analysis<'_>) -> Self {
        let method = &analysis[id];
        Self { class: &analysis.classes[id.class].name, name: method.name(), descriptor: method.descriptor() }
    }
}

#[derive(Serialize, JsonSchema)]
struct Test<'a> {
    class: &'a str,
    /// Null for a subclass, which inherits its tests.
    method: Option<&'a str>,
    kind: OfferKind,
    adapted_from: &'a TestName,
    /// Those of the candidate's mutants that the test kills; null if they could not be tried.
    mutants: Option<Mutants>,
}

impl<'a> Test<'a> {
    fn new(offer: &'a Offer, suggestions: &'a Suggestions) -> Self {
        Self {
            class: &suggestions.files[offer.file].class,
            method: offer.test_method.as_deref(),
            kind: offer.kind,
            adapted_from: &offer.adapted_from,
            mutants: offer.kills.as_ref().map(Mutants::new),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Mutants {
    killed: Vec<Mutant>,
    /// How many mutants the candidate has.
    of: usize,
}

#[derive(Serialize, JsonSchema)]
struct Mutant {
    line: Option<u32>,
    operator: &'static str,
    description: String,
}

impl Mutants {
    fn new(kills: &Kills) -> Self {
        let killed = kills.killed.iter().map(|mutation| Mutant {
            line: mutation.line,
            operator: mutation.operator.name(),
            description: Change::new(mutation, None).words,
        });
        Self { killed: killed.collect(), of: kills.of }
    }
}

#[derive(Serialize, JsonSchema)]
struct Reason<'a> {
    /// A stable name for the cause.
    kind: &'static str,
    message: &'static str,
    /// The compiler's message, or what was thrown.
    detail: Option<&'a str>,
}

impl<'a> Reason<'a> {
    fn new(reason: &'a outcome::Reason) -> Self {
        Self { kind: reason.keyword(), message: reason.message(), detail: reason.detail() }
    }
}

#[derive(Serialize, JsonSchema)]
struct Disagreement<'a> {
    twin: Method<'a>,
    test: &'a TestName,
    /// The source that makes the receiver.
    instance: &'a str,
    call: &'a str,
    expected: &'a str,
    actual: &'a str,
    /// 2 if both objects were made of the same things, plus 1 if only one of them throws.
    #[schemars(range(max = 3))]
    suspicion: u8,
}

impl<'a> Disagreement<'a> {
    fn new(disagreement: &'a outcome::Disagreement, analysis: &'a Analysis<'_>) -> Self {
        let outcome::Disagreement { twin, test, instance, call, expected, actual, suspicion } = disagreement;
        Self { twin: Method::new(*twin, analysis), test, instance, call, expected, actual, suspicion: *suspicion }
    }
}

#[derive(Serialize, JsonSchema)]
struct File<'a> {
    class: &'a str,
    path: String,
    pinned: bool,
    applied_to: Option<String>,
    /// The suite that must list the class for the build to run it, and the line to add.
    suite: Option<Suite<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Suite<'a> {
    class: &'a str,
    path: Option<String>,
    line: String,
}

fn files<'a>(suggestions: &'a Suggestions, written: &Written<'_>, inputs: &Inputs) -> Vec<File<'a>> {
    let mut files = Vec::new();
    for (position, file) in suggestions.files.iter().enumerate() {
        let suite = file.suite.as_ref().map(|suite| Suite {
            class: &suite.class,
            path: suite.file.as_deref().map(|path| inputs.path_of(path)),
            line: suite.line_for(&file.class),
        });
        files.push(File {
            class: &file.class,
            path: inputs.path_of(&written.paths[position]),
            pinned: file.is_pinned,
            applied_to: written.applied[position].as_deref().map(|path| inputs.path_of(path)),
            suite,
        });
    }
    files
}
