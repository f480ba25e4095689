//! PIT's `mutations.xml`, for the tools that read it.

use std::io::{self, Write};

use firsthand_mutants::{Mutant, Verdict};
use quick_xml::escape::escape;

use super::Mutations;
use crate::text::printable;

impl Mutations<'_> {
    pub fn write_pit_xml(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">")?;
        self.judged().try_for_each(|(mutant, verdict)| self.write_mutation(mutant, verdict, out))?;
        writeln!(out, "</mutations>")
    }

    fn write_mutation(&self, mutant: &Mutant, verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
        let (analysis, mutation) = (self.report.analysis, &mutant.mutation);
        let (status, killer) = match verdict {
            Verdict::Killed { test, .. } => ("KILLED", format!("{0}.{1}({0})", test.class, test.method)),
            Verdict::TimedOut { .. } => ("TIMED_OUT", String::new()),
            Verdict::Survived { .. } => ("SURVIVED", String::new()),
            Verdict::NoCoverage => ("NO_COVERAGE", String::new()),
            Verdict::Error { .. } | Verdict::Refused { .. } => ("RUN_ERROR", String::new()),
            Verdict::Unjudged { .. } => ("NOT_STARTED", String::new()),
        };
        let (detected, tests) = (verdict.is_detected(), verdict.tests_run().unwrap_or(0));
        let element = |name: &str, text: &str| match text {
            "" => format!("<{name}/>"),
            _ => format!("<{name}>{}</{name}>", escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))),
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
            element("description", &self.change(mutant).words),
        ];
        let attributes = format!("detected='{detected}' status='{status}' numberOfTestsRun='{tests}'");
        writeln!(out, "<mutation {attributes}>{}</mutation>", elements.concat())
    }
}
