//! `generate --json`, and its schema.

use std::collections::BTreeSet;
use std::io::{self, Write};

use firsthand_analysis::Analysis;
use firsthand_load::Analysed;
use firsthand_load::inputs::Inputs;
use firsthand_mutants::Mutant;
use firsthand_report::Change;
use firsthand_sequences::Member;
use firsthand_testwriter::TestFile;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::results::{self, ClassResult, DefectKind, Generation, ProvenTest, WrittenFiles, member_of};

pub fn write_json(
    generation: &Generation,
    written: &WrittenFiles,
    inputs: &Inputs,
    analysed: &Analysed<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let converter =
        Converter { analysis: &analysed.analysis, sources: analysed.paths_from(&inputs.root), inputs, written };
    let classes = generation.classes.iter().map(|class| converter.class(class)).collect();
    serde_json::to_writer_pretty(&mut *out, &Document { schema: 1, classes })?;
    out.write_all(b"\n")
}

pub fn json_schema() -> Schema {
    firsthand_report::schema_of::<Document>()
}

/// Keys may be added without a change of `schema`. Paths are relative to the project's root.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand generate --json")]
struct Document {
    #[schemars(extend("const" = 1))]
    schema: u32,
    classes: Vec<Class>,
}

#[derive(Serialize, JsonSchema)]
struct Class {
    class: String,
    /// How many sequences were tried; one with mutants counts as several.
    steps: u64,
    /// Why nothing could be tried.
    obstacle: Option<String>,
    file: Option<File>,
    tests: Vec<Test>,
    defects: Vec<Defect>,
    /// How many of the report's findings lie in it.
    findings: usize,
    /// Those that a new test calls directly.
    closed: Vec<Method>,
    probes: Probes,
    mutants: Mutants,
    /// What calls did that would tie a test to its machine or moment.
    stopped: Vec<Stopped>,
    /// For each method of which the guard stopped a call, what that tried to do. It is no defect.
    refused: Vec<Refused>,
    dropped: Vec<Dropped>,
}

#[derive(Serialize, JsonSchema)]
struct File {
    class: String,
    path: Option<String>,
    applied_to: Option<String>,
}

/// What it adds to the project's tests, and to the other new ones.
#[derive(Serialize, JsonSchema)]
struct Test {
    method: String,
    statements: usize,
    /// Those of which it covers more.
    lines: Vec<u32>,
    /// Those that it is the first to call directly.
    calls: Vec<Method>,
    kills: Vec<Kill>,
}

#[derive(Serialize, JsonSchema)]
struct Method {
    /// A binary name: a.b.C$D.
    class: String,
    name: String,
    descriptor: String,
}

#[derive(Serialize, JsonSchema)]
struct Kill {
    method: Method,
    line: Option<u32>,
    operator: String,
    description: String,
}

#[derive(Serialize, JsonSchema)]
struct Defect {
    kind: DefectKind,
    message: String,
    exception: Option<String>,
    class: String,
    method: String,
    path: Option<String>,
    line: Option<u32>,
    /// It fails.
    test: FailingTest,
}

#[derive(Serialize, JsonSchema)]
struct FailingTest {
    class: String,
    method: String,
    path: Option<String>,
}

/// JaCoCo's probes of lines and branches that no test had hit.
#[derive(Serialize, JsonSchema)]
struct Probes {
    open: usize,
    covered: usize,
}

/// Those that no test was known to kill.
#[derive(Serialize, JsonSchema)]
struct Mutants {
    alive: usize,
    killed: usize,
}

#[derive(Serialize, JsonSchema)]
struct Stopped {
    what: String,
    methods: BTreeSet<String>,
}

#[derive(Serialize, JsonSchema)]
struct Refused {
    method: String,
    what: String,
}

#[derive(Serialize, JsonSchema)]
struct Dropped {
    reason: String,
    tests: usize,
}

struct Converter<'c> {
    analysis: &'c Analysis<'c>,
    /// The path of each of the analysis's files.
    sources: Vec<String>,
    inputs: &'c Inputs,
    written: &'c WrittenFiles,
}

impl Converter<'_> {
    fn class(&self, result: &ClassResult) -> Class {
        let closed = result.closed_findings.iter().map(|method| member_of(*method, self.analysis));
        let stopped = result.environment_uses.clone().into_iter();
        Class {
            class: result.class.to_string(),
            steps: result.steps,
            obstacle: result.obstacle.as_ref().map(ToString::to_string),
            file: result.file.as_ref().map(|file| self.file(file)),
            tests: result.tests.iter().map(|test| self.test(test)).collect(),
            defects: result.defects.iter().map(|defect| self.defect(defect)).collect(),
            findings: result.findings,
            closed: closed.map(Method::from).collect(),
            probes: Probes { open: result.open_probes, covered: result.covered_probes() },
            mutants: Mutants { alive: result.live_mutants, killed: result.killed_mutants() },
            stopped: stopped.map(|(what, methods)| Stopped { what, methods }).collect(),
            refused: result.refusals.clone().into_iter().map(|(method, what)| Refused { method, what }).collect(),
            dropped: result.dropped.clone().into_iter().map(|(reason, tests)| Dropped { reason, tests }).collect(),
        }
    }

    fn file(&self, file: &TestFile) -> File {
        File {
            class: file.class.to_string(),
            path: self.path_of_test(&file.class),
            applied_to: self.written.in_test_sources.get(file.class.as_str()).map(|path| self.inputs.path_of(path)),
        }
    }

    fn test(&self, test: &ProvenTest) -> Test {
        Test {
            method: test.method.clone(),
            statements: test.statements,
            lines: test.lines.clone(),
            calls: test.direct_calls.iter().cloned().map(Method::from).collect(),
            kills: test.kills.iter().map(|mutant| self.kill(mutant)).collect(),
        }
    }

    fn kill(&self, mutant: &Mutant) -> Kill {
        Kill {
            method: member_of(mutant.method, self.analysis).into(),
            line: mutant.mutation.line,
            operator: mutant.mutation.operator.name().to_owned(),
            description: Change::new(&mutant.mutation, None).words,
        }
    }

    fn defect(&self, defect: &results::Defect) -> Defect {
        Defect {
            kind: defect.kind,
            message: defect.message.clone(),
            exception: defect.exception.clone(),
            class: defect.class.to_string(),
            method: defect.method.clone(),
            path: defect.source_file(self.analysis).map(|file| self.sources[file].clone()),
            line: defect.line,
            test: FailingTest {
                class: defect.test.class.to_string(),
                method: defect.test.method.clone(),
                path: self.path_of_test(&defect.test.class),
            },
        }
    }

    fn path_of_test(&self, class: &str) -> Option<String> {
        self.written.path_in_folder(class).map(|path| self.inputs.path_of(path))
    }
}

impl From<Member> for Method {
    fn from(member: Member) -> Self {
        Self { class: member.owner, name: member.name, descriptor: member.descriptor }
    }
}
