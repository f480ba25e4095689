//! Survivors among the findings.

use firsthand_testkit::{files, run};
use serde_json::Value;

use crate::{app, mutate, record, text};

#[test]
fn a_dropped_save_comes_first_in_every_format_and_a_to_string_last() {
    let main = "
        public interface Store { Object save(String name); }
        Store store = name -> name;
        public String toString() {
            return \"App\";
        }
        public int sign(int n) {
            return n < 0 ? -1 : 1;
        }
        public void edit(String name) {
            apply(name);
        }
        private void apply(String name) {
            store.save(name.trim());
        }";
    let test = "@Test public void edits() { App app = new App(); app.toString(); app.edit(\"a\"); assertEquals(1, app.sign(1)); }";
    let project = app(main, test).compile();
    let recording = record(&project, &[]);
    let summary = mutate(&recording, &["--top", "9"]).outcome.stdout;
    let survivors = summary.split_once("\nSurvivors").unwrap().1;
    let names: Vec<_> = survivors.split_whitespace().filter(|word| word.starts_with("App.")).collect();
    assert_eq!((names[0], names[names.len() - 1]), ("App.edit(String)", "App.toString()"), "{summary}");

    let [json, markdown, sarif] = ["r.json", "r.md", "r.sarif"].map(|name| recording.data().join(name));
    let mut report = recording.firsthand("report");
    report.arg("--json").arg(&json).arg("--markdown").arg(&markdown).arg("--sarif").arg(&sarif);
    let log = run(&mut report).success().stdout;
    let problem = "no test fails without `apply(name)`";
    assert!(log.contains(&format!("App.java:11  App.edit(String)  {problem}")), "{log}");
    assert!(files::read(&markdown).lines().any(|line| line.starts_with("1. ") && line.contains(problem)));
    let result: &Value = &files::read_json(&sarif)["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "survivor");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 11);
    let answer = run(recording.firsthand("why").arg("App.edit")).success().stdout;
    assert!(answer.contains(&format!("\nSurvivors (1)\n  line 11  {problem}\n")), "{answer}");
    let report = files::read_json(&json);
    let last = report["findings"].as_array().unwrap().last().unwrap();
    assert_eq!((text(&last["subject"]), text(&last["minor"])), ("App.toString()", "boilerplate"));
}
