//! JaCoCo's data, both ways, with JaCoCo itself on the other side.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use firsthand_testkit::{Jdk, Jvm, compile, files, jacoco, run};
use serde_json::{Value, json};

use crate::support::{
    Checkout, DEPOT, DEPOT_TESTS, RECORDED, REPORT, Reported, assert_refused, entry, items, name, notice_kinds,
};

/// JaCoCo's `.exec` and XML of the unit tests, and of a run that only JaCoCo saw.
static UNIT: LazyLock<[PathBuf; 2]> = LazyLock::new(|| by_jacoco("unit", DEPOT.jvm().junit4(&DEPOT_TESTS)));
static NIGHT: LazyLock<[PathBuf; 2]> = LazyLock::new(|| by_jacoco("night", DEPOT.jvm().main("depot.NightShift", &[])));

fn by_jacoco(name: &str, jvm: Jvm) -> [PathBuf; 2] {
    let [exec, xml] = ["exec", "xml"].map(|extension| DEPOT.root().join(name).with_extension(extension));
    jvm.after([jacoco::agent_option(&exec)]).run().success();
    run(&mut jacoco::xml_report(&exec, &DEPOT.classes(), &xml)).success();
    [exec, xml]
}

fn alone(checkout: &Checkout, data: &Path) -> Value {
    let arguments = ["--jacoco", data.to_str().unwrap(), "--classes", "target/classes", "--json", "-"];
    serde_json::from_str(&checkout.bare(&arguments).success().stdout).unwrap()
}

#[test]
fn what_only_jacoco_saw_is_unattributed_and_no_candidate() {
    let [by_exec, by_xml] = NIGHT.each_ref().map(|file| RECORDED.report_with(["--jacoco".as_ref(), &**file]));
    for report in [&by_exec, &by_xml] {
        let load = entry(&report["methods"], "Trucks$Lorry.load");
        assert_eq!(
            [&load["lines"]["unattributed"], &load["branches"]["unattributed"], &load["branches"]["missed"]],
            [1; 3]
        );
        assert!(items(&report["siblings"]).all(|sibling| name(sibling) != "Trucks$Lorry.load"));
        for reach in ["direct", "indirect", "internal"] {
            assert_eq!(report["totals"]["lines"][reach], REPORT["totals"]["lines"][reach]);
        }
    }
    // Each side took one branch of two. Only the probes tell that they took different ones.
    let gained = |report: &Value| entry(&report["methods"], "Orders.getPrice")["branches"]["unattributed"].clone();
    assert_eq!([gained(&by_exec), gained(&by_xml)], [1, 0]);
    assert_eq!((notice_kinds(&by_exec), notice_kinds(&by_xml)), (vec![], vec!["branches_lower_bound"]));
}

#[test]
fn jacoco_data_of_the_same_tests_changes_nothing() {
    for file in &*UNIT {
        assert_eq!(RECORDED.report_with(["--jacoco".as_ref(), &**file])["methods"], REPORT["methods"]);
    }
}

#[test]
fn jacoco_data_alone_gives_the_candidates_and_says_why_nothing_is_direct() {
    let checkout = Checkout::new();
    let candidates = |report: &Value| {
        Value::from_iter(items(&report["siblings"]).map(|sibling| json!([name(sibling), sibling["tested_in"]])))
    };
    let [by_exec, by_xml] = UNIT.each_ref().map(|file| alone(&checkout, file));
    for report in [&by_exec, &by_xml] {
        assert_eq!(candidates(report), candidates(&REPORT));
        assert!(notice_kinds(report).contains(&"jacoco_only"));
        assert!(report["totals"]["direct_ratio"].is_null() && report["totals"]["direct_api_coverage"].is_null());
    }
    assert_eq!(by_exec["totals"], by_xml["totals"]);
}

#[test]
fn old_jacoco_data_does_not_make_up_for_a_run_that_recorded_nothing() {
    let checkout = Checkout::new();
    std::fs::remove_file(checkout.run_file()).unwrap();
    let report = checkout.json(&["--jacoco", UNIT[0].to_str().unwrap()]);
    assert!(report["complete"] == false && notice_kinds(&report).contains(&"empty_run"));
}

#[test]
fn what_the_xml_lacks_is_unknown_if_there_is_no_other_data() {
    let checkout = Checkout::new();
    let xml = files::read(&UNIT[1]).replace("\"depot/Tax\"", "\"depot/Fee\"").replace("\"cancel\"", "\"revoke\"");
    files::write(&checkout.path("part.xml"), xml);
    let report = alone(&checkout, &checkout.path("part.xml"));
    for method in ["Tax.on", "Tax.before1998", "Orders.cancel"].map(|name| entry(&report["methods"], name)) {
        assert!(method["reach"] == "unknown" && method["branches"]["missed"] == 0, "{method}");
    }
    assert_eq!(entry(&report["methods"], "Orders.setPriority")["reach"], "missed");
    let about =
        items(&report["notices"]).filter(|notice| notice["kind"] == "not_in_xml").map(|notice| &notice["class"]);
    assert_eq!(about.collect::<Vec<_>>(), ["depot.Orders", "depot.Tax"]);
    assert_eq!(checkout.json(&["--jacoco", "part.xml"])["methods"], REPORT["methods"]);
}

#[test]
fn a_class_that_jacoco_left_instrumented_must_be_restored() {
    let checkout = Checkout::new();
    let original = DEPOT.classes().join("depot/Tax.class");
    let folder = checkout.path("target/classes/depot");
    run(jacoco::cli().arg("instrument").arg(original).arg("--dest").arg(folder)).success();
    let Reported { report, warnings } = checkout.json_and_warnings(&[]);
    assert_eq!((notice_kinds(&report), &report["complete"]), (vec!["instrumented"], &json!(false)));
    assert!(warnings.contains("Tax.class") && warnings.contains("restore-instrumented-classes"), "{warnings}");
}

#[test]
fn data_of_another_build_is_not_merged() {
    let checkout = Checkout::new();
    let source = checkout.path("src/main/depot/Tax.java");
    files::write(&source, format!("\n{}", files::read(&source)));
    compile::java(&Jdk::current(), &[source], &[], &checkout.path("target/classes"), &[]);
    for file in &*UNIT {
        let report = alone(&checkout, file);
        assert_eq!(entry(&report["methods"], "Tax.on")["reach"], "unknown");
        assert!(notice_kinds(&report).contains(&"not_merged"));
    }
}

#[test]
fn jacoco_makes_its_own_report_of_our_exec() {
    let checkout = Checkout::new();
    checkout.report(&["--jacoco-exec", "out/our.exec"]).success();
    run(&mut jacoco::xml_report(&checkout.path("out/our.exec"), &DEPOT.classes(), &checkout.path("via.xml"))).success();
    // JaCoCo lists classes in the order of a hash table.
    let elements = |file: &Path| {
        let xml = files::read(file).replace("/></class>", "/></class>\n").replace("<class ", "\n<class ");
        let mut parts: Vec<_> =
            xml.replace("<sourcefile ", "\n<sourcefile ").lines().skip(1).map(String::from).collect();
        parts.retain(|part| !part.is_empty());
        let own = |part: &String| part.split_inclusive("</sourcefile>").next().unwrap().to_owned();
        parts.iter().map(own).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(elements(&checkout.path("via.xml")), elements(&UNIT[1]));

    checkout.report(&["--exclude", "depot.Tax", "--jacoco-exec", "some.exec", "--jacoco-xml", "some.xml"]).success();
    for file in ["some.exec", "some.xml"] {
        let text = String::from_utf8_lossy(&std::fs::read(checkout.path(file)).unwrap()).into_owned();
        assert!(text.contains("depot/Orders") && !text.contains("depot/Tax"), "{file}");
    }
}

#[test]
fn our_xml_has_the_totals_that_rules_judge() {
    let checkout = Checkout::new();
    let merged = ["--jacoco", NIGHT[0].to_str().unwrap()];
    for options in [&[][..], &merged, &["--excuse", "depot.Tax"], &["--exclude", "depot.Orders"]] {
        let counters = ["INSTRUCTION", "BRANCH", "LINE", "COMPLEXITY", "METHOD", "CLASS"];
        let rules = counters.map(|counter| format!("--rule=counter={counter},minimum=0"));
        let mut arguments = vec!["check", "--data", "target/data", "--json", "-", "--jacoco-xml", "our.xml"];
        arguments.extend(rules.iter().map(String::as_str).chain(options.iter().copied()));
        let outcome: Value = serde_json::from_str(&checkout.firsthand(&arguments).success().stdout).unwrap();

        let xml = files::read(&checkout.path("our.xml"));
        let of_bundle = &xml[xml.rfind("</package>").unwrap()..];
        for (counter, rule) in counters.iter().zip(items(&outcome["rules"])) {
            let [missed, covered] = ["missed", "covered"].map(|key| &rule["measured"][key]);
            let judged = format!(r#"type="{counter}" missed="{missed}" covered="{covered}""#);
            assert!(of_bundle.contains(&judged), "with {options:?}, {judged} is not in {of_bundle}");
        }
    }
}

#[test]
fn unusable_jacoco_data_is_named_with_its_cause() {
    let checkout = Checkout::new();
    let [exec, xml] = UNIT.each_ref().map(|file| std::fs::read(file).unwrap());
    for (bytes, cause) in [
        (&exec[..exec.len() - 1], "cut off"),
        (&xml[..xml.len() / 2], "generate the report again"),
        (b"<html></html>", "neither JaCoCo's execution data nor its XML"),
    ] {
        files::write(&checkout.path("given"), bytes);
        assert_refused(checkout.report(&["--jacoco", "given"]), &["cannot use given", cause]);
    }
    assert_refused(checkout.report(&["--jacoco", "absent.exec"]), &["cannot read absent.exec"]);
    files::write(&checkout.path("empty.exec"), "");
    assert_refused(
        checkout.bare(&["--jacoco", "empty.exec", "--classes", "target/classes"]),
        &["no data for any class"],
    );
    assert_refused(checkout.bare(&["--jacoco", "empty.exec"]), &["add --classes"]);
}

struct Counter {
    missed: u64,
    covered: u64,
}

#[test]
fn rules_count_what_jacoco_counts_and_its_data_alone_passes_no_rule_on_callers() {
    let checkout = Checkout::new();
    let [exec, xml] = &*UNIT;
    let alone = ["check", "--jacoco", exec.to_str().unwrap(), "--classes", "target/classes"];
    let xml = files::read(xml);
    let of_bundle = &xml[xml.rfind("</package>").unwrap()..];
    for counter in ["INSTRUCTION", "BRANCH", "LINE", "COMPLEXITY", "METHOD", "CLASS"] {
        let rule = format!("counter={counter},minimum=0");
        let [imported, recorded] = [&alone[..], &["check", "--data", "target/data"]].map(|data| {
            let outcome = checkout.firsthand(&[data, &["--rule", &rule, "--json", "-"]].concat()).success();
            let measured = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["rules"][0]["measured"];
            let count = |key: &str| measured[key].as_u64().unwrap();
            Counter { missed: count("missed"), covered: count("covered") }
        });
        let ours = format!(r#"type="{counter}" missed="{}" covered="{}""#, imported.missed, imported.covered);
        assert!(of_bundle.contains(&ours), "{ours} is not in {of_bundle}");
        // A recording also has the code that ended in an exception.
        assert!(recorded.covered >= imported.covered, "{counter}");
        assert_eq!(recorded.missed + recorded.covered, imported.missed + imported.covered, "{counter}");
    }
    let outcome = checkout.firsthand(&[&alone[..], &["--max-indirect-methods", "0"]].concat());
    crate::till::assert_failed(&outcome, &["does not say who called"]);
}
