//! `firsthand why` takes every name that Firsthand prints, and finds the thing that was meant.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_testkit::{Recording, files, run};
use serde_json::Value;

use crate::support::{items, text};
use crate::till::check;
use crate::why::{answer, why};
use crate::{kotlin_names, spring, support};

/// In `why`'s lists, the cells that start like this are our own words.
const OWN_WORDS: [&str; 12] = [
    "in ",
    "line ",
    "direct",
    "indirect",
    "internal",
    "missed",
    "never ran",
    "reached by ",
    "no test ",
    "nothing ",
    "a guess",
    "with a mock",
];

#[test]
fn in_java() {
    Asker::new(&support::RECORDED).ask_about_all();
}

#[test]
fn in_a_spring_service() {
    Asker::new(&spring::RECORDED).ask_about_all();
}

#[test]
fn in_kotlin() {
    Asker::new(&kotlin_names::RECORDED).ask_about_all();
}

struct Asker<'r> {
    recording: &'r Recording<'r>,
    report: Value,
    answers: BTreeMap<String, Value>,
}

impl<'r> Asker<'r> {
    fn new(recording: &'r Recording<'r>) -> Self {
        Self { recording, report: recording.report(), answers: BTreeMap::new() }
    }

    fn ask_about_all(mut self) {
        self.findings();
        self.baseline();
        self.rules();
        self.own_answers();
    }

    fn ask(&mut self, name: &str) -> &Value {
        self.answers.entry(name.to_owned()).or_insert_with(|| answer(self.recording, name))
    }

    fn findings(&mut self) {
        for finding in items(&self.report["findings"].clone()) {
            let subject = text(&finding["subject"]);
            let is_meant = |code: &Value| code["methods"][0] == finding["methods"][0];
            assert!(items(&self.ask(subject)["code"]).any(is_meant), "{subject}");
        }
        // Markdown marks each name as code, and each quote of the source.
        let markdown = run(self.recording.firsthand("report").args(["--markdown", "-"])).success().stdout;
        let sources =
            items(&self.report["files"]).map(|file| self.recording.data().join("../..").join(text(&file["path"])));
        let sources: String = sources.map(|path| files::read(&path)).collect();
        let is_quote =
            |span: &str| sources.contains(span.split(['…']).next().unwrap().trim_end_matches("...").trim_end());
        let (_, findings) = markdown.split_once("#### Worth a test").unwrap();
        for span in findings.split('`').skip(1).step_by(2).filter(|span| !is_quote(span)) {
            self.ask(span);
        }
    }

    /// An entry stands for just the methods whose missed lines it sums up.
    fn baseline(&mut self) {
        let folder = files::scratch();
        let file = folder.path().join("baseline.txt");
        run(self.recording.firsthand("baseline").arg("--baseline").arg(&file)).success();
        let baseline = files::read(&file);
        assert!(baseline.lines().count() > 10);
        for (name, facts) in baseline.lines().skip(2).map(|line| line.rsplit_once(": ").unwrap()) {
            let missed = facts.split(", ").find(|fact| fact.contains(" line") && fact.ends_with("missed"));
            let missed: u64 = missed.map_or(0, |fact| fact.split(' ').next().unwrap().parse().unwrap());
            let found = items(&self.ask(name)["code"]).map(|code| code["lines"]["missed"].as_u64().unwrap());
            assert_eq!(found.sum::<u64>(), missed, "{name}");
        }
    }

    /// What a rule names has as many lines as the rule has counted.
    fn rules(&mut self) {
        for element in ["METHOD", "CLASS", "SOURCEFILE", "PACKAGE"] {
            let rule = format!("element={element},counter=LINE,value=TOTALCOUNT,maximum=0");
            let verdict = check(self.recording, &["--rule", &rule, "--top", "999"]).stdout;
            let broken = verdict.lines().filter_map(|line| line.trim().split_once(": the number of all lines is "));
            let broken: Vec<_> = broken.collect();
            assert!(!broken.is_empty(), "{verdict}");
            for (name, rest) in broken {
                let lines: u64 = rest.split(',').next().unwrap().parse().unwrap();
                assert!(items(&self.ask(name)["code"]).any(|code| code["lines"]["total"] == lines), "{name}");
            }
        }
    }

    fn own_answers(&mut self) {
        for known in self.answers.clone().values() {
            for code in items(&known["code"]) {
                let name = text(&code["name"]);
                let is_same = |other: &Value| items(&other["methods"]).any(|method| *method == code["methods"][0]);
                assert!(items(&self.ask(name)["code"]).any(is_same), "{name}");
            }
        }
        let classes = items(&self.report["classes"]).map(|class| text(&class["name"]));
        let test_classes = items(&self.report["tests"]["list"]).map(|test| text(&test["class"]));
        let mut names = BTreeSet::new();
        for class in classes.chain(test_classes).collect::<BTreeSet<_>>() {
            names.extend(names_in_lists(&why(self.recording, class).success().stdout));
        }
        assert!(names.len() > 10);
        for name in names {
            self.ask(&name);
        }
    }
}

fn names_in_lists(words: &str) -> Vec<String> {
    let lists = words.split("\n\n").skip(1).filter(|list| !list.starts_with("What never ran"));
    let rows = lists.filter(|list| list.lines().next().unwrap().ends_with(')')).flat_map(|list| list.lines().skip(1));
    let cells = rows.flat_map(|row| row.split("  ")).map(str::trim);
    let mut names = Vec::new();
    for cell in cells.filter(|cell| !cell.is_empty() && !OWN_WORDS.iter().any(|start| cell.starts_with(start))) {
        match cell.strip_prefix("from ") {
            Some(sites) => names.extend(sites.split([',', ' ']).filter(|site| site.contains(':')).map(str::to_owned)),
            None => names.push(cell.to_owned()),
        }
    }
    names
}
