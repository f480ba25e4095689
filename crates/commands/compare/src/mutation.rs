//! Runs the mutants of the measured classes against one suite.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::time::Duration;

use firsthand_analysis::Analysis;
use firsthand_classfile::ClassName;
use firsthand_mutants::{Mutant, MutationResult, Operator, Selection, Verdict};
use firsthand_project::Project;
use firsthand_worker::{Code, Context, Result};

use crate::evaluator::{Evaluator, top_level_class};
use crate::suite::SuiteClassPath;

/// The most that a mutant's test may take beyond its usual time.
const MAX_EXTRA_TIME: Duration = Duration::from_secs(5);

/// `analysis` is that of the suite's recordings.
pub fn run(
    evaluator: &Evaluator<'_>,
    analysis: &Analysis<'_>,
    class_path: &SuiteClassPath,
    code: Code,
) -> Result<Verdicts> {
    let mut mutants = firsthand_mutants::all_of(analysis, evaluator.context.classes, &Selection::default(), |id| {
        !analysis[id].is_silenced()
    });
    if evaluator.samples_mutants {
        mutants = sample(&mutants, analysis);
    }
    let projects = &[with_suite(evaluator.supervisor.project(), class_path)];
    let project_of = &vec![Some(0); analysis.traces.recordings.len()];
    let context = Context { analysis, projects, project_of, current: 0, ..evaluator.context };
    let options = firsthand_mutate::Options {
        threads: NonZero::new(evaluator.threads),
        timeout: evaluator.timeout.min(MAX_EXTRA_TIME),
        ..firsthand_mutate::Options::default()
    };
    let results = firsthand_mutate::run_without_history(&options, context, mutants, code)?;

    let mut verdicts = Verdicts::new();
    for MutationResult { mutant, verdict, .. } in results.mutants {
        if let Some(verdict) = verdict {
            verdicts.insert(MutantId::of(&mutant, analysis), verdict);
        }
    }
    Ok(verdicts)
}

pub type Verdicts = BTreeMap<MutantId, Verdict>;

/// Names a mutant alike in the analyses of all suites.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MutantId {
    pub top_level_class: String,
    class: ClassName,
    /// Positions in the class file.
    method: usize,
    instruction: usize,
    operator: Operator,
}

impl MutantId {
    fn of(Mutant { method, mutation }: &Mutant, analysis: &Analysis<'_>) -> Self {
        Self {
            top_level_class: top_level_class(analysis, analysis.file_of(*method)),
            class: analysis.classes[method.class].name.clone(),
            method: mutation.member,
            instruction: mutation.places[0],
            operator: mutation.operator,
        }
    }
}

/// The project as if the suite were among its tests.
fn with_suite(project: &Project, class_path: &SuiteClassPath) -> Project {
    Project {
        classpath: [class_path.entries().as_slice(), &project.classpath].concat(),
        test_classes: [class_path.classes.as_slice(), &project.test_classes].concat(),
        ..project.clone()
    }
}

fn sample(mutants: &[Mutant], analysis: &Analysis<'_>) -> Vec<Mutant> {
    let class_of = |mutant: &Mutant| top_level_class(analysis, analysis.file_of(mutant.method));
    let mut sampled = Vec::new();
    for of_class in mutants.chunk_by(|first, second| class_of(first) == class_of(second)) {
        sampled.extend(of_class.iter().step_by(stride(of_class.len())).cloned());
    }
    sampled
}

/// As the harness of the SBFT contest has it: every second of 201 to 400, and every third above that.
fn stride(mutants: usize) -> usize {
    match mutants {
        ..=200 => 1,
        201..=400 => 2,
        _ => 3,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn many_mutants_are_sampled_as_the_harness_does() {
        let kept = [200, 201, 400, 401].map(|count| (0..count).step_by(super::stride(count)).count());
        assert_eq!(kept, [200, 101, 200, 134]);
    }
}
