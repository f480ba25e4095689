//! What `generate` prints: defects first, since they matter most.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use firsthand_load::Analysed;
use firsthand_project::paths::shown;
use firsthand_report::{OptionSpelling, Sections, count};
use firsthand_testwriter::syntax::simple_name;

use crate::options::Options;
use crate::results::{ClassResult, Defect, Generation, WrittenFiles};

const MAX_METHODS_IN_A_LINE: usize = 4;

#[derive(Debug)]
pub struct Summary<'s> {
    pub generation: &'s Generation,
    pub written: &'s WrittenFiles,
    pub options: &'s Options,
    pub analysed: &'s Analysed<'s>,
    /// The file that has what a list leaves out.
    pub json: Option<&'s Path>,
    pub spelling: &'s OptionSpelling,
}

impl Summary<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let classes = &self.generation.classes;
        if classes.is_empty() {
            return writeln!(out, "Firsthand: {}", self.why_nothing());
        }
        let mut defects: Vec<&Defect> = self.all_defects().filter(|defect| !defect.is_rejection()).collect();
        defects.sort_by_key(|defect| defect.rank());
        let one_line_each =
            |lines: fn(&ClassResult) -> Vec<String>| classes.iter().flat_map(lines).map(|line| vec![line]).collect();

        let mut sections = Sections::new(self.heading(defects.len()), self.options.top, self.json);
        sections.add("Defects, each with a failing test", self.defect_entries(&defects));
        sections
            .add(&format!("Tests that pin today's behaviour, in {}", shown(&self.written.folder)), self.test_entries());
        sections.add("Refused by the guard", one_line_each(refusals));
        sections.add("Not tested", one_line_each(limitations));
        sections.end(self.closing_lines(), out)
    }

    fn why_nothing(&self) -> String {
        if !self.options.class.is_empty() {
            return "those classes have no code to test".to_owned();
        }
        format!(
            "no findings and no surviving mutants are left; {} aims at whole classes",
            self.spelling.option("class")
        )
    }

    fn heading(&self, defects: usize) -> String {
        let defects = count(defects, "defect");
        let tests = count(self.total(|class| class.tests.len()), "proven test");
        let classes = count(self.generation.classes.len(), "class");
        let mut heading = format!("Firsthand: {defects} and {tests} for {classes}");
        let findings = self.total(|class| class.findings);
        if self.options.class.is_empty() && findings > 0 {
            let closed = self.total(|class| class.closed_findings.len());
            heading += &format!("; they close {closed} of {}", count(findings, "finding"));
        }
        heading
    }

    fn defect_entries(&self, defects: &[&Defect]) -> Vec<Vec<String>> {
        let paths = self.analysed.paths_from_here();
        let mut entries = Vec::new();
        for defect in defects {
            let place = defect.source_file(&self.analysed.analysis).map_or(defect.class.as_str(), |file| &paths[file]);
            let line = defect.line.map(|line| format!(":{line}")).unwrap_or_default();
            entries.push(vec![
                format!("{place}{line}  {}", defect.message),
                format!("  shown by {}.{}", simple_name(&defect.test.class), defect.test.method),
            ]);
        }
        entries
    }

    fn test_entries(&self) -> Vec<Vec<String>> {
        let mut classes: Vec<&ClassResult> = self.generation.classes.iter().collect();
        classes.sort_by_key(|class| Reverse((class.closed_findings.len(), class.tests.len())));
        let mut entries = Vec::new();
        for class in classes {
            if let Some(file) = &class.file {
                entries.push(vec![format!("{}  {}", file.class, gains(class))]);
            }
        }
        entries
    }

    fn closing_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let rejections = self.all_defects().filter(|defect| defect.is_rejection()).count();
        if rejections > 0 {
            lines.push(format!(
                "Preconditions that throw without a `throws` clause: {rejections}, in the *Rejections classes."
            ));
        }
        if self.options.apply {
            let applied: Vec<_> = self.generation.classes.iter().filter_map(|class| class.file.as_ref()).collect();
            lines.push(format!("Added {} to the test sources.", count(applied.len(), "class")));
            lines.extend(firsthand_testwriter::how_to_run(&applied));
        } else if self.total(|class| class.tests.len()) > 0 {
            lines.push(format!("Read the tests, then add them to yours with {}.", self.spelling.option("apply")));
        }
        lines
    }

    fn all_defects(&self) -> impl Iterator<Item = &Defect> {
        self.generation.classes.iter().flat_map(|class| &class.defects)
    }

    fn total(&self, of_class: impl Fn(&ClassResult) -> usize) -> usize {
        self.generation.classes.iter().map(of_class).sum()
    }
}

fn gains(class: &ClassResult) -> String {
    let mut parts = vec![count(class.tests.len(), "test")];
    let direct_calls: usize = class.tests.iter().map(|test| test.direct_calls.len()).sum();
    if direct_calls > 0 {
        parts.push(count(direct_calls, "new direct call"));
    }
    if class.covered_probes() > 0 {
        parts.push(format!("{}% of the uncovered code", 100 * class.covered_probes() / class.open_probes));
    }
    if class.live_mutants > 0 {
        parts.push(format!("{} of {}", class.killed_mutants(), count(class.live_mutants, "live mutant")));
    }
    parts.join(", ")
}

fn refusals(class: &ClassResult) -> Vec<String> {
    let name = simple_name(&class.class);
    let mut lines = Vec::new();
    for (method, what) in &class.refusals {
        lines.push(match method.as_str() {
            "<clinit>" => format!("The static initializer of {name} tried to {what}"),
            "<init>" => format!("new {name} tried to {what}"),
            _ => format!("{name}.{method} tried to {what}"),
        });
    }
    lines
}

/// Why a class has no test, or not more.
fn limitations(class: &ClassResult) -> Vec<String> {
    let name = simple_name(&class.class);
    let mut lines = Vec::new();
    if let Some(obstacle) = &class.obstacle {
        lines.push(format!("{name}: {obstacle}"));
    }
    for (what, methods) in &class.environment_uses {
        let listed = methods.iter().take(MAX_METHODS_IN_A_LINE);
        let listed: Vec<&str> =
            listed.map(|method| if method.starts_with('<') { "a constructor" } else { method }).collect();
        lines.push(format!("{name}: calls of {} that {what}", listed.join(", ")));
    }
    for (reason, tests) in &class.dropped {
        lines.push(format!("{name}: {} that {reason}", count(*tests, "test")));
    }
    let has_gaps = class.open_probes + class.live_mutants + class.findings > 0;
    if has_gaps && class.tests.is_empty() && class.refusals.is_empty() && lines.is_empty() {
        lines.push(format!("{name}: no call was found that adds anything"));
    }
    lines
}
