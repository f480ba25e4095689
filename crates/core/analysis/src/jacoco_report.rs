//! The analysis in the terms of JaCoCo's XML report, with the totals that rules judge.

use firsthand_coverage::{Counter, Coverage};
use firsthand_jacoco::{MeasuredClass, MeasuredMethod};

use crate::{Analysis, Counts, Method};

impl Analysis<'_> {
    /// Like the rules, it leaves out what the user silenced. What is unknown is missed, since the format has no other word.
    pub fn jacoco_classes(&self) -> Vec<MeasuredClass> {
        let listed = self.classes.iter().filter(|class| !class.excluded && !class.name.ends_with("package-info"));
        let measured = listed.map(|class| {
            let methods = class.methods.iter().filter(|method| !method.is_silenced()).map(|method| MeasuredMethod {
                name: method.name().to_owned(),
                descriptor: method.descriptor().to_owned(),
                coverage: coverage(method),
            });
            let source_file = class.outline.source_file.clone();
            MeasuredClass::of_methods(class.name.to_internal(), source_file, methods.collect())
        });
        measured.collect()
    }
}

fn coverage(method: &Method) -> Coverage {
    let fine = method.fine_counts.unwrap_or(method.probed);
    let mut lines = Vec::new();
    let mut on_lines = Counter::default();
    for line in &method.lines {
        let mut instructions = line.instructions;
        // Readers take a line for covered if one of its instructions is. Marks and imported XML name only the line.
        if method.reach_of(line).ran() && !instructions.any_covered() {
            instructions.covered = instructions.total;
        }
        on_lines += instructions;
        lines.push(firsthand_coverage::Line { number: line.number, instructions, branches: ran(line.branches) });
    }
    let unlined = fine.instructions.total.saturating_sub(on_lines.total);
    let unlined_covered = fine.instructions.covered.saturating_sub(on_lines.covered).min(unlined);
    let methods = Counter::one(method.reach().ran());
    Coverage {
        lines,
        unlined_instructions: Counter { covered: unlined_covered, total: unlined },
        unlined_branches: ran(method.unlined_branches),
        complexity: Counter { covered: fine.complexity.covered.max(methods.covered), ..fine.complexity },
        methods,
    }
}

fn ran(counts: Counts) -> Counter {
    Counter { covered: counts.ran(), total: counts.total() }
}
