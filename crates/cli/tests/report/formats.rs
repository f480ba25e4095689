//! SARIF, Markdown, LCOV and CSV, each as an independent reader sees it.

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use firsthand_testkit::{Project, Recording, cli, files, maven, run};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::{Checkout, DEPOT, RECORDED, REPORT, assert_refused, each_finding, items, record, text};
use crate::{odd, till};

/// As outside any CI service.
fn printed(recording: &Recording, arguments: &[&str]) -> String {
    run(recording.firsthand("report").args(arguments).env_remove("GITHUB_SHA").env_remove("CI_COMMIT_SHA"))
        .success()
        .stdout
}

fn sarif_results(log: &str) -> Vec<Value> {
    items(&serde_json::from_str::<Value>(log).unwrap()["runs"][0]["results"]).cloned().collect()
}

#[derive(Debug, PartialEq)]
struct Place<'r> {
    uri: &'r str,
    line: u64,
}

fn place(result: &Value) -> Place<'_> {
    let location = &result["locations"][0]["physicalLocation"];
    Place { uri: text(&location["artifactLocation"]["uri"]), line: location["region"]["startLine"].as_u64().unwrap() }
}

#[test]
fn sarif_has_each_gap_of_a_finding_at_its_path_in_the_repository() {
    let checkout = Checkout::new();
    let repository = files::scratch();
    files::copy_tree(&checkout.path(""), &repository.path().join("modules/depot"), |_| true);
    files::write(&repository.path().join(".git"), "gitdir: elsewhere");
    let mut report = Command::new(cli());
    report.current_dir(repository.path().join("modules")).args([
        "report",
        "--data",
        "depot/target/data",
        "--sarif",
        "-",
    ]);
    let results = sarif_results(&run(&mut report).success().stdout);

    assert_eq!(results.len(), each_finding(&REPORT).flat_map(|finding| items(&finding["gaps"])).count());
    assert_eq!(place(&results[1]), Place { uri: "modules/depot/src/main/depot/Trucks.java", line: 25 });
    assert_eq!(place(&results[2]), Place { uri: "modules/depot/src/main/depot/Trucks.java", line: 18 });
    assert_eq!(results[2]["ruleId"], "untested_sibling");
    assert_eq!(
        results[2]["message"]["text"],
        "Trucks.Lorry.load(int): never ran, 2 branches; its sibling in Trucks.Van is tested: adapt TrucksTest.loadIsCapped."
    );
}

#[test]
fn a_fingerprint_outlives_moved_lines_and_is_unique() {
    let before = results_by_fingerprint(&till::BEFORE);
    let after = results_by_fingerprint(&till::AFTER);
    let method = |result: &Value| result["locations"][0]["logicalLocations"][0]["name"].clone();
    for (fingerprint, result) in &before {
        assert_eq!(method(&after[fingerprint]), method(result));
    }
    let has_moved = |fingerprint: &String| place(&after[fingerprint]).line != place(&before[fingerprint]).line;
    assert!(before.keys().any(has_moved), "no line moved");
}

fn results_by_fingerprint(recording: &Recording) -> BTreeMap<String, Value> {
    let mut results = BTreeMap::new();
    for result in sarif_results(&printed(recording, &["--sarif", "-"])) {
        let earlier = results.insert(result["partialFingerprints"].to_string(), result);
        assert_eq!(earlier, None, "two results have one fingerprint");
    }
    results
}

#[test]
fn sarif_keeps_names_from_being_placeholders_and_escapes_paths() {
    let results = sarif_results(&printed(&odd::RECORDED, &["--sarif", "-"]));
    let has = |part: &str| results.iter().any(|result| text(&result["message"]["text"]).contains(part));
    assert!(odd::NAMES[..3].iter().all(|name| has(name)) && has("#1 {{0}}"), "{results:#?}");
    assert!(
        results.iter().any(|result| place(result) == Place { uri: "src/main/a%20b%23%25%C3%BC/Util.java", line: 4 }),
        "{results:#?}"
    );
}

#[test]
fn markdown_reads_as_expected_and_links_on_a_ci_service() {
    let arguments = ["--min-line-coverage", "50%", "--max-sibling-candidates", "4", "--markdown", "-"];
    let service = [("GITHUB_SERVER_URL", "https://example.org"), ("GITHUB_REPOSITORY", "o/r"), ("GITHUB_SHA", "abc")];
    let checkout = Checkout::new();
    files::create_folder(&checkout.path(".git"));
    let mut check = Command::new(cli());
    let outcome = run(check
        .current_dir(checkout.path(""))
        .args(["check", "--data", "target/data"])
        .args(arguments)
        .envs(service));
    assert_eq!(outcome.code, Some(1), "{outcome}");
    assert_eq!(outcome.stdout, files::read("tests/fixtures/depot/comment.md".as_ref()).replace('\r', ""));
}

#[test]
fn markdown_has_names_only_as_code() {
    let markdown = printed(&odd::RECORDED, &["--markdown", "-"]);
    let mut code = String::new();
    let mut rest = String::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Code(text) => code += &text,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => rest += &text,
            Event::Start(Tag::Link { .. } | Tag::Emphasis) => panic!("{event:?} in {markdown}"),
            _ => {}
        }
    }
    assert!(code.contains(odd::METHOD) && code.contains(odd::NAMES[0]), "{markdown}");
    assert!(["script", "@", "|", "`"].iter().all(|part| !rest.contains(part)), "{rest}");
}

#[test]
fn markdown_of_a_large_project_fits_a_comment() {
    let mut project = Project::builder().libraries(maven::junit4());
    for class in 0..300 {
        let package = format!("{}{class}", "p".repeat(60));
        let name = format!("{}{class}", "m".repeat(400));
        let source =
            format!("package {package}; public class C {{ public int {name}(int x) {{ return x > 0 ? 1 : 2; }} }}");
        project = project.main(&format!("{package}/C.java"), &source);
    }
    let project = project.test("T.java", "public class T { @org.junit.Test public void t() {} }").compile();
    let markdown = printed(&record(&project, &["T"]), &["--markdown", "-"]);
    assert!((30_000..65_536).contains(&markdown.len()), "{} bytes", markdown.len());
    assert!(
        markdown.contains("Worth a test (300)") && markdown.contains("reports have ") && markdown.contains("| and ")
    );
    assert_eq!(markdown.matches("<details>").count(), markdown.matches("</details>").count());
}

struct GenhtmlReport {
    summary: String,
    folder: tempfile::TempDir,
}

fn genhtml(project: &Project, tracefile: &str) -> GenhtmlReport {
    let folder = files::scratch();
    files::write(&folder.path().join("lcov.info"), tracefile);
    let repository = project.root().ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(project.root());
    let mut genhtml = firsthand_testkit::Tool::Genhtml.command();
    genhtml
        .current_dir(repository)
        .args(["--branch-coverage", "--show-details", "--output-directory"])
        .arg(folder.path());
    let outcome = run(genhtml.arg(folder.path().join("lcov.info"))).success();
    assert_eq!(outcome.stderr, "");
    GenhtmlReport { summary: outcome.stdout, folder }
}

#[test]
fn genhtml_finds_the_totals_of_the_report_with_and_without_test_names() {
    for arguments in [&["--lcov", "-"][..], &["--lcov", "-", "--lcov-test-names"]] {
        let tracefile = printed(&RECORDED, arguments);
        assert_eq!(tracefile.contains("TN:depot_TrucksTest_lowGear\n"), arguments.len() == 3);
        let summary = genhtml(&DEPOT, &tracefile).summary;
        for (key, unit) in [("lines", "lines"), ("methods", "functions"), ("branches", "branches")] {
            let [total, missed] = ["total", "missed"].map(|count| REPORT["totals"][key][count].as_u64().unwrap());
            assert!(summary.contains(&format!("({} of {total} {unit})", total - missed)), "{summary}");
        }
    }
}

#[test]
fn lcov_gives_each_test_a_plain_name_of_its_own_and_its_lines() {
    let tracefile = printed(
        &odd::RECORDED,
        &["--lcov", "-", "--lcov-test-names", "--exclude", "odd.Lost", "--exclude", "odd.left.*"],
    );
    for name in ["odd_GatesTest_a_b", "odd_GatesTest_a_b__2"] {
        assert!(
            tracefile.contains(&format!("TN:{name}\nSF:src/main/odd/Gates.java\nDA:5,1\nDA:7,1\nDA:10,1\nLF")),
            "{tracefile}"
        );
    }
    let folder = genhtml(&odd::PROJECT, &tracefile).folder;
    let pages: String = files::with_extension(folder.path(), "html").iter().map(|page| files::read(page)).collect();
    assert!(pages.contains("odd_GatesTest__script_window_hit_1__script_") && !pages.contains(odd::NAMES[0]));
}

fn csv_rows(recording: &Recording) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(printed(recording, &["--csv", "-"]).as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn csv_has_the_methods_of_the_json() {
    let rows = csv_rows(&RECORDED);
    assert_eq!(rows.len(), items(&REPORT["methods"]).count());
    for (row, method) in rows.iter().zip(items(&REPORT["methods"])) {
        assert_eq!(
            json!([row["class"], row["method"], row["reach"]]),
            json!([method["class"], method["name"], method["reach"]])
        );
        assert_eq!(row["lines_indirect"], method["lines"]["indirect"].to_string());
        assert_eq!(row["branches_missed"], method["branches"]["missed"].to_string());
    }
    let cart = rows.iter().find(|row| row["class"] == "depot.Trucks$1" && row["method"] == "load").unwrap();
    assert_eq!(
        [&cart["finding"], &cart["rank"], &cart["test_to_adapt"]],
        ["untested_sibling", "2", "TrucksTest.loadIsCapped"]
    );
}

#[test]
fn no_cell_of_the_csv_is_a_formula() {
    let cells: Vec<_> = csv_rows(&odd::RECORDED).into_iter().flat_map(HashMap::into_values).collect();
    assert!(cells.contains(&format!("'{}", odd::METHOD)) && cells.contains(&"GatesTest.=1+1".to_owned()), "{cells:?}");
    assert!(cells.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
}

#[test]
fn a_failed_check_writes_every_report_and_no_two_share_a_file() {
    let checkout = Checkout::new();
    let check = |more: &str| {
        let arguments = format!("check --data target/data --min-line-coverage 99% {more}");
        checkout.firsthand(&Vec::from_iter(arguments.split(' ')))
    };
    let outcome = check("--html out --sarif out/s --markdown out/m --lcov out/l --csv out/c");
    assert!(outcome.code == Some(1) && outcome.stdout.contains("out/index.html"), "{outcome}");
    assert!(
        ["index.html", "s", "m", "l", "c"].iter().all(|file| !files::read(&checkout.path("out").join(file)).is_empty())
    );
    assert_refused(check("--sarif x --csv ./x"), &["named twice"]);
    assert_refused(check("--html out --csv out/index.html"), &["named twice"]);
}
