//! The summary that `report` prints.

use firsthand_testkit::{files, run};

use crate::support::RECORDED;

#[test]
fn a_pipe_gets_one_plain_screen() {
    let outcome = run(RECORDED.firsthand("report").args(["--top", "20"]).env_remove("CLICOLOR_FORCE")).success();
    assert_eq!(outcome.stdout, files::read("tests/fixtures/depot/report.txt".as_ref()).replace('\r', ""));
    assert_eq!(outcome.stderr, "");
}

#[test]
fn colour_can_be_forced_and_no_color_wins_over_the_environment() {
    let coloured = |arguments: &[&str], variables: &[&str]| {
        let mut report = RECORDED.firsthand("report");
        report.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        run(report.args(arguments)).success().stdout.contains('\u{1b}')
    };
    assert!(coloured(&["--color", "always"], &[]));
    assert!(coloured(&[], &["CLICOLOR_FORCE"]));
    assert!(!coloured(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!coloured(&["--color", "never"], &["CLICOLOR_FORCE"]));
}
