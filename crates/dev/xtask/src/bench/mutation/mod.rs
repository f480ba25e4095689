//! `mutate` next to PIT: the time and memory of both, and whose verdict is right where they differ.

mod application;
mod fresh_jvm;
mod libraries;
mod settling;
mod subject;
mod usage;
mod verdicts;

use anyhow::{Result, ensure};

use self::subject::{SUBJECTS, Subject};
use super::options::{Options, name_of};
use super::targets::Targets;

/// The name that stands for each `--project`, as a suite's does for that suite.
pub const PROJECTS: &str = "projects";

/// Runs each tool once on each subject.
pub fn measure(names: &[String], options: &Options, targets: &mut Targets) -> Result<()> {
    let has_projects = !options.project.is_empty();
    ensure!(has_projects || !names.iter().any(|name| name == PROJECTS), "name the {PROJECTS} with --project");
    let mut speedups = Vec::new();
    for recipe in SUBJECTS.iter().filter(|recipe| is_chosen(recipe.suite, names)) {
        let speedup = Subject::new(recipe).and_then(|subject| libraries::measure(&subject, targets));
        speedups.push(or_missed(speedup, recipe.suite, targets).unwrap_or(f64::NAN));
    }
    if speedups.len() > 1 {
        let suites = format!("{} of {} suites", speedups.len(), SUBJECTS.len());
        targets.add_at_least("geometric mean of PIT's time ÷ ours", &suites, geometric_mean(&speedups), 8.0, 20.0);
    }
    if is_chosen(PROJECTS, names) {
        for project in &options.project {
            or_missed(application::measure(project, targets), &name_of(project), targets);
        }
    }
    Ok(())
}

/// Holds the verdicts of the last [`measure`] against each other, and against fresh JVMs.
pub fn compare(names: &[String], options: &Options, targets: &mut Targets) {
    for recipe in SUBJECTS.iter().filter(|recipe| is_chosen(recipe.suite, names)) {
        let compared = Subject::new(recipe).and_then(|subject| verdicts::compare(&subject, options.sample, targets));
        or_missed(compared, recipe.suite, targets);
    }
}

/// All subjects are, unless some are among the names.
fn is_chosen(subject: &str, names: &[String]) -> bool {
    let is_subject = |name: &String| name == PROJECTS || SUBJECTS.iter().any(|recipe| recipe.suite == name);
    names.iter().any(|name| name == subject) || !names.iter().any(is_subject)
}

/// One subject's failure fails the benchmark, but only after the others are measured.
fn or_missed<T>(result: Result<T>, subject: &str, targets: &mut Targets) -> Option<T> {
    if let Err(error) = &result {
        println!("{subject} was not measured: {error:#}\n");
        targets.add("runs that failed", subject, 1.0, 0.0, None);
    }
    result.ok()
}

fn geometric_mean(values: &[f64]) -> f64 {
    values.iter().product::<f64>().powf(1.0 / values.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_one_subject_leaves_out_the_others() {
        let chosen = |names: &[&str]| {
            let names: Vec<_> = names.iter().map(ToString::to_string).collect();
            ["joda-time", "commons-math", PROJECTS].map(|subject| is_chosen(subject, &names))
        };
        assert_eq!(chosen(&["mutation", "verdicts"]), [true, true, true]);
        assert_eq!(chosen(&["mutation", "commons-math"]), [false, true, false]);
        assert_eq!(chosen(&["mutation", PROJECTS]), [false, false, true]);
    }

    #[test]
    fn a_subject_that_failed_leaves_no_mean() {
        assert_eq!(geometric_mean(&[2.0, 32.0]), 8.0);
        assert!(geometric_mean(&[100.0, f64::NAN]).is_nan());
    }
}
