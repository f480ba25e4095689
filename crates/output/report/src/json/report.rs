//! `report --json`.

use std::io::{self, Write};

use firsthand_analysis as model;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::code::{Class, Excluded, File, Method, Module, Package, Totals};
use super::findings::{Finding, Sibling};
use super::shared::{Notice, VERSION};
use super::stream::{List, on_one_line, write_document};
use super::tests::{TestDetails, Tests};
use crate::report::Report;
use crate::schema::schema_of;

/// `per_test` needs an analysis that was made with the option of that name.
pub fn write_json(report: &Report<'_>, per_test: bool, out: &mut impl Write) -> io::Result<()> {
    let details = per_test.then(|| TestDetails::new(report));
    write_document(&Document::new(report, details.as_ref()), out)
}

pub fn report_json_schema() -> Schema {
    schema_of::<Document<'_>>()
}

/// Keys may be added without a change of `schema`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "firsthand report --json")]
struct Document<'a> {
    #[schemars(extend("const" = VERSION))]
    schema: u32,
    /// False if tests or classes may be missing from the data.
    complete: bool,
    /// True with --changed-since.
    changed_only: bool,
    notices: List<'a, Notice<'a>>,
    #[serde(serialize_with = "on_one_line")]
    totals: Totals,
    /// What is worth a test, best first.
    findings: List<'a, Finding<'a>>,
    /// Every sibling candidate, excused ones included.
    siblings: List<'a, Sibling<'a>>,
    /// By name, those without tests too.
    modules: List<'a, Module<'a>>,
    packages: List<'a, Package<'a>>,
    classes: List<'a, Class<'a>>,
    /// Every method that counts.
    methods: List<'a, Method<'a>>,
    files: List<'a, File<'a>>,
    excluded: List<'a, Excluded<'a>>,
    tests: Tests<'a>,
}

impl<'a> Document<'a> {
    fn new(report: &'a Report<'a>, details: Option<&'a TestDetails<'a>>) -> Self {
        let analysis = report.analysis;
        let has_code = |totals: &model::Totals| totals.methods.total() > 0;
        let modules = analysis.modules.iter().filter(|module| has_code(&module.totals));
        let packages = analysis.packages.iter().filter(|package| has_code(&package.totals));
        let classes = analysis.classes.iter().filter(|class| has_code(&class.totals));
        let files = analysis.files.iter().zip(report.paths).filter(|(file, _)| has_code(&file.totals));
        Self {
            schema: VERSION,
            complete: report.is_complete(),
            changed_only: analysis.narrowed,
            notices: Notice::list(report.notices),
            totals: Totals::new(report, &analysis.totals),
            findings: List::new(&analysis.findings, |finding| Finding::new(report, finding)),
            siblings: List::new(&analysis.siblings, |sibling| Sibling::new(report, sibling)),
            modules: List::new(modules, |module| Module::new(report, module)),
            packages: List::new(packages, |package| Package::new(report, package)),
            classes: List::new(classes, |class| Class::new(report, class)),
            methods: List::new(analysis.methods(), |id| Method::new(report, id)),
            files: List::new(files, |(file, path)| File::new(file, path)),
            excluded: List::new(&analysis.excluded, Excluded::new),
            tests: Tests::new(&analysis.traces, details),
        }
    }
}
