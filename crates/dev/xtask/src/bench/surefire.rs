//! Measuring a project's tests as its own Surefire runs them.

use std::path::Path;

use anyhow::{Context, Result};
use firsthand_testkit::{files, maven};

use super::maven_log::seconds_in_goals;
use super::measure::{Cost, Runs};
use crate::suite::Suite;

/// The wall time is that of Surefire's goal, and the memory that of the largest JVM. The CPU time includes Maven's own,
/// which is the same under each agent.
pub fn run_tests(suite: &Suite, options: &[String], folder: &Path, runs: &mut Runs) -> Result<usize> {
    let quoted: Vec<_> = suite.jvm_options.iter().chain(options).map(|option| format!("\"{option}\"")).collect();
    let mut mvn = maven::command();
    mvn.current_dir(&suite.root).args(["surefire:test", "-Dorg.slf4j.simpleLogger.showDateTime=true"]);
    mvn.arg(format!("-DargLine={}", quoted.join(" ")));
    let log_file = folder.join("tests.log");
    let cost = Cost::of(&mut mvn, &log_file)?;
    let log = files::read(&log_file);
    runs.push(Cost { wall: seconds_in_goals(&log, "surefire")?, ..cost });
    tests_run(&log).with_context(|| format!("Surefire ran no test; see {}", log_file.display()))
}

/// From Surefire's total, without the tests that it skipped.
fn tests_run(log: &str) -> Option<usize> {
    let (_, total) = log.lines().rev().find_map(|line| line.split_once("] Tests run: "))?;
    let (found, _) = total.split_once(',')?;
    let (_, after_skipped) = total.split_once("Skipped: ")?;
    let skipped = after_skipped.split(',').next()?.trim();
    let ran = found.parse::<usize>().ok()?.checked_sub(skipped.parse().ok()?)?;
    (ran > 0).then_some(ran)
}

#[cfg(test)]
mod tests {
    use super::tests_run;

    #[test]
    fn the_count_is_the_last_total_without_skipped_tests() {
        let log = "1 [INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 1 s -- in a.ATest\n\
                   2 [WARNING] Tests run: 7, Failures: 0, Errors: 0, Skipped: 2\n3 [INFO] BUILD SUCCESS";
        assert_eq!(tests_run(log), Some(5));
        assert_eq!(tests_run("1 [INFO] Tests run: 0, Failures: 0, Errors: 0, Skipped: 0"), None);
    }
}
