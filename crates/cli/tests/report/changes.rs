//! `--changed-since`, in a real Git repository.

use std::fs;
use std::process::Command;

use firsthand_testkit::{Outcome, files, run};

use crate::support::{Checkout, assert_refused, items, name};
use crate::till::{AFTER, NEW, assert_failed, without_new_lines};

const TILL: &str = "src/main/till/Till.java";

struct Repository {
    checkout: Checkout,
    source: String,
}

impl Repository {
    /// The till's first commit has `edit` of its source, and the working tree the source itself.
    fn new(edit: impl Fn(&str) -> String) -> Self {
        let checkout = Checkout::of(&NEW, &AFTER);
        let repository = Self { source: files::read(&checkout.path(TILL)), checkout };
        repository.git("init --initial-branch=main");
        for setting in ["user.name a", "user.email a@example.org", "commit.gpgSign false", "diff.mnemonicPrefix true"] {
            repository.git(&format!("config {setting}"));
        }
        repository.git("config color.diff always");
        repository.commit(&edit(&repository.source));
        repository.git("switch --create topic");
        files::write(&repository.checkout.path(TILL), &repository.source);
        repository
    }

    fn git(&self, arguments: &str) {
        run(Command::new("git").current_dir(self.checkout.path("")).args(arguments.split(' '))).success();
    }

    fn commit(&self, source: &str) {
        files::write(&self.checkout.path(TILL), source);
        self.git("add src");
        self.git("commit --allow-empty --message=change");
    }

    /// The methods of the report.
    fn changed(&self) -> Vec<String> {
        items(&self.checkout.json(&["--changed-since", "main"])["methods"]).map(name).collect()
    }

    fn check(&self, reference: &str) -> Outcome {
        let since = format!("--changed-since={reference}");
        self.checkout.firsthand(&["check", "--data", "target/data", "--min-line-coverage", "100%", &since])
    }
}

#[test]
fn report_and_rules_cover_what_changed_since_the_merge_base_committed_or_not() {
    let repository = Repository::new(without_new_lines);
    let new = ["Till.greet", "Till.discount", "Till.lambda$greet$0", "Till$1.<init>", "Till$1.getAsInt"];
    assert_eq!(repository.changed(), new);
    repository.commit(&repository.source);
    // What happens on main after the fork is not this branch's change.
    repository.git("switch main");
    repository.commit(&without_new_lines(&repository.source).replace("% 5", "% 10"));
    repository.git("switch topic");
    assert_eq!(repository.changed(), new);

    let outcome = repository.check("main");
    assert_failed(&outcome, &["5 methods changed since main", "(4 of 6 lines)", "Till.discount(int)"]);
    let summary = repository.checkout.report(&["--changed-since", "main"]).success().stdout;
    assert!(summary.contains("66% of 6 lines in changed code") && summary.contains("Worth a test (1)"), "{summary}");

    assert!(repository.check("HEAD").success().stdout.contains("nothing to judge"));
    assert!(repository.checkout.report(&["--changed-since", "HEAD"]).stdout.contains("no method has changed"));
}

#[test]
fn a_removed_line_changes_its_method_and_new_line_ends_change_none() {
    let longer = |source: &str| source.replace("cash += amount;", "cash += amount;\n    cash++;");
    assert_eq!(Repository::new(longer).changed(), ["Till.pay"]);
    assert_eq!(Repository::new(|source| source.replace("cash = 1", "cash = 2")).changed(), ["Till.<init>"]);
    assert_eq!(Repository::new(|source| source.replace('\n', "\r\n")).changed(), [""; 0]);
}

#[test]
fn an_untracked_file_has_changed_whether_or_not_its_source_root_is_known() {
    let repository = Repository::new(str::to_owned);
    repository.git("rm --cached src/main/till/Card.java");
    repository.git("commit --message=forget");
    repository.git("branch --force main");
    assert_failed(&repository.check("main"), &["5 methods changed", "Card.Credit.fee"]);
    fs::rename(repository.checkout.path("src/main"), repository.checkout.path("src/other")).unwrap();
    repository.git("add src/main src/other/till/Till.java");
    assert_failed(&repository.check("main"), &["5 methods changed", "Card.Credit.fee"]);
}

#[test]
fn an_unknown_reference_and_a_shallow_clone_are_explained() {
    let repository = Repository::new(without_new_lines);
    assert_refused(repository.check("mian"), &["no branch or commit `mian`", "origin/main"]);
    assert_refused(repository.check("--all"), &["no branch or commit `--all`"]);
    repository.commit(&repository.source);
    repository.git("clone --quiet --depth=1 --no-local --no-single-branch . shallow");
    let shallow = repository.checkout.path("shallow");
    files::copy_tree(&repository.checkout.path("target"), &shallow.join("target"), |_| true);
    let outcome = repository.checkout.bare(&["--data", "shallow/target/data", "--changed-since", "origin/main"]);
    assert_refused(outcome, &["shallow clone", "git fetch --unshallow", "fetch-depth: 0"]);
}

#[test]
fn every_changed_line_that_never_ran_is_in_the_log_in_markdown_and_in_sarif() {
    // One line of a method that never ran, and one of the class inside it, have changed too.
    let older = |source: &str| without_new_lines(source).replace("cash + delay", "cash").replace("* 2", "* 3");
    let checkout = Repository::new(older).checkout;
    let arguments = ["--changed-since", "main", "--top", "1", "--markdown", "c.md", "--sarif", "c.sarif"];
    let log = checkout.report(&arguments).success().stdout;
    assert!(log.contains(&format!("Changed lines that never ran (4)\n  {TILL}:32, 35, 41-42\n")), "{log}");
    assert!(log.contains("Worth a test (1 of 3"), "{log}");
    let markdown = files::read(&checkout.path("c.md"));
    assert!(
        markdown.contains("Changed lines that never ran (4)") && markdown.contains(": 32, 35, 41-42\n"),
        "{markdown}"
    );

    let sarif = files::read_json(&checkout.path("c.sarif"));
    let regions =
        items(&sarif["runs"][0]["results"]).map(|result| &result["locations"][0]["physicalLocation"]["region"]);
    let mut ranges: Vec<_> = regions.map(|region| format!("{}-{}", region["startLine"], region["endLine"])).collect();
    ranges.sort();
    assert_eq!(ranges, ["32-32", "35-35", "41-42"]);
}
