//! PIT's `mutations.xml`, for the tools that read it.

use std::io::{self, Write};

use firsthand_mutants::{Mutant, Verdict};
use quick_xml::escape::escape;

use super::mutations::Mutations;
use crate::text::printable;

impl Mutations<'_> {
    pub fn write_pit_xml(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">")?;
        for (mutant, verdict) in self.with_verdicts() {
            self.write_mutation(mutant, verdict, out)?;
        }
        writeln!(out, "</mutations>")
    }

    fn write_mutation(&self, mutant: &Mutant, verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.report.analysis;
        let mutation = &mutant.mutation;
        let killer = match verdict {
            Verdict::Killed { test, .. } => format!("{0}.{1}({0})", test.class, test.method),
            _ => String::new(),
        };
        let file = &analysis.files[analysis.file_of(mutant.method)].name;
        let indexes = String::from_iter(mutation.pit_indexes.iter().map(|index| format!("<index>{index}</index>")));
        let elements = [
            element("sourceFile", file.rsplit('/').next().unwrap_or(file)),
            element("mutatedClass", &analysis.classes[mutant.method.class].name),
            element("mutatedMethod", analysis[mutant.method].name()),
            element("methodDescription", analysis[mutant.method].descriptor()),
            element("lineNumber", &mutation.line.unwrap_or(0).to_string()),
            element("mutator", &mutation.operator.pit_class()),
            format!("<indexes>{indexes}</indexes><blocks><block>0</block></blocks>"),
            element("killingTest", &killer),
            element("description", &mutation.description()),
        ];
        let detected = verdict.is_detected();
        let tests_run = verdict.tests_run().unwrap_or(0);
        let attributes = format!("detected='{detected}' status='{}' numberOfTestsRun='{tests_run}'", status(verdict));
        writeln!(out, "<mutation {attributes}>{}</mutation>", elements.concat())
    }
}

fn status(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Killed { .. } => "KILLED",
        Verdict::TimedOut { .. } => "TIMED_OUT",
        Verdict::Survived { .. } => "SURVIVED",
        Verdict::NoCoverage => "NO_COVERAGE",
        Verdict::Error { .. } | Verdict::Refused { .. } => "RUN_ERROR",
        Verdict::Unjudged { .. } => "NOT_STARTED",
    }
}

fn element(name: &str, text: &str) -> String {
    if text.is_empty() {
        return format!("<{name}/>");
    }
    // XML has no way to write these two.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    format!("<{name}>{}</{name}>", escape(text))
}
