//! Makes the machines of one class after another.

use std::time::Duration;

use firsthand_sequences::{Branches, Executor, ExecutorOptions};
use firsthand_testwriter::has_source;
use firsthand_worker::{Context, Result, Supervisor};

use crate::classes::is_used;
use crate::extractor::Extractor;
use crate::model::ClassMachines;
use crate::options::Options;
use crate::subject::Subject;
use crate::{abstraction, concrete, gap_tests, rank, rerun};

/// A call on a copy that takes longer is taken to hang.
const CALL_TIMEOUT: Duration = Duration::from_secs(2);

/// Classes are positions in the analysis. Each goes by the tests of the first project that uses it.
///
/// `is_taken` says whether the new tests for a class may not have a binary name. `finished` gets the machines of each class
/// as soon as they are done, so that an interruption loses only one.
pub fn run(
    options: &Options,
    context: Context<'_>,
    classes: &[usize],
    is_taken: impl Fn(usize, &str) -> bool,
    mut finished: impl FnMut(usize, ClassMachines) -> Result<()>,
) -> Result<()> {
    let mut remaining = classes.to_vec();
    for project in 0..context.projects.len() {
        let context = context.for_project(project);
        let is_used_here = |class: &mut usize| is_used(context.analysis, *class, |recording| context.is_own(recording));
        let of_project: Vec<usize> = remaining.extract_if(.., is_used_here).collect();
        if of_project.is_empty() {
            continue;
        }
        let supervisor = Supervisor::open(context.project())?;
        let extractor = Extractor::new(context, options, &supervisor)?;
        for class in of_project {
            let is_name_taken = |name: &str| is_taken(class, name) || has_source(name, context.projects);
            finished(class, machines_of(&extractor, class, &is_name_taken)?)?;
        }
    }
    Ok(())
}

fn machines_of(extractor: &Extractor<'_>, class: usize, is_taken: &dyn Fn(&str) -> bool) -> Result<ClassMachines> {
    let Extractor { context, options, supervisor, .. } = *extractor;
    let name = context.analysis.classes[class].name.as_str();
    let branches = Branches::of(supervisor, &extractor.bytecode, name)?;
    let executor_options = ExecutorOptions {
        ahead: vec![branches.classes.clone()],
        subject: name.to_owned(),
        ignored_fields: options.machines.ignored_fields(),
        timeout: CALL_TIMEOUT,
    };
    let mut executor = Executor::new(supervisor, executor_options)?;
    let subject = Subject::new(extractor, class, &mut executor)?;
    let recorded = rerun::record_calls(extractor, &subject)?;

    let exploring = (context.stages)("Replaying states, and trying calls on them", None);
    let mut concrete = concrete::build(&subject, recorded.call_log, &mut executor, options)?;
    concrete::mask_secrets(&mut concrete, supervisor.secrets());
    drop(executor);
    let functions = abstraction::functions(&concrete, &branches, &options.machines);
    let best = rank::best_machines(&concrete, &functions, &recorded.test_names, options);
    drop(exploring);

    let states = &concrete.states;
    let mut result = ClassMachines {
        class: name.to_owned(),
        tests: recorded.outcomes,
        calls: concrete.test_call_count(),
        seen_states: states.iter().filter(|state| state.is_seen).count(),
        replayed_states: states.iter().filter(|state| state.is_seen && state.is_replayed()).count(),
        generated_states: states.iter().filter(|state| !state.is_seen && state.is_replayed()).count(),
        never_called: concrete.never_called.clone(),
        machines: best.machines,
        machines_left_out: best.left_out,
        notes: [concrete.notes.clone(), abstraction::notes_on_unreadable(&concrete, &options.machines)].concat(),
        refused: concrete.refused.clone(),
        new_tests: None,
    };
    if let Some(model_test) = recorded.model_test {
        gap_tests::add_to(&mut result, extractor, &concrete, model_test, is_taken)?;
    }
    result.refused.sort_by(|first, second| first.method.cmp(&second.method));
    result.refused.dedup_by(|later, earlier| later.method == earlier.method);
    Ok(result)
}
