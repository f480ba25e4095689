//! Figures 1 and 3 to 6 of Huo and Clause, "Interpreting Coverage Information Using Direct and Indirect Coverage".

use serde_json::json;

use crate::support::{check_expectations, compile, entry, items, name, record};

#[test]
fn the_figures_have_the_papers_classes_scores_and_causes() {
    let project = compile("paper");
    let tests = ["1.ExampleTest", "3.LogsTest", "4.PortsTest", "5.RouteTest", "6.OptionTest"]
        .map(|test| format!("figure{test}"));
    let report = record(&project, &tests.each_ref().map(String::as_str)).report_with(["--per-test"]);
    check_expectations(&project, &report);

    for (method, ratio, cause, instead) in [
        ("Example.m2", 0.0, "other", None),
        ("Logs.open(Ljava/io/File;Z)Ljava/io/Writer;", 0.0, "overloading", Some("Logs.open")),
        ("Ports.parse(Ljava/lang/String;I)I", 0.8, "overloading", Some("Ports.parse")),
        ("Segment.length", 0.0, "inheritance", Some("Route.length")),
        ("Option.accepts", 0.4, "inheritance", Some("Setting.accepts")),
    ] {
        let method = entry(&report["methods"], method);
        let causes = if ratio == 0.0 { json!([cause, null]) } else { json!([null, cause]) };
        assert_eq!(json!([method["cause"], method["partly_indirect_cause"]]), causes, "{method}");
        assert_eq!(method["direct_ratio"], ratio, "{method}");
        assert_eq!(items(&method["called_instead"]).map(name).next().as_deref(), instead, "{method}");
    }
    assert!(entry(&report["methods"], "Example.m4")["cause"].is_null());
    // The constructor of Segment is the fourth indirect method.
    assert_eq!(report["totals"]["distribution"], json!({"direct": 11, "partly_indirect": 2, "indirect": 4}));

    // The paper's two mappings for Figure 1, with the constructor that it leaves out.
    let test2 = entry(&report["tests"]["list"], "ExampleTest.test2");
    assert_eq!(test2["lines"], json!({"src/main/figure1/Example.java": [4, 10, 14, 18]}));
    assert_eq!(
        test2["direct"],
        json!(["figure1.Example.<init>()V", "figure1.Example.m3(I)I", "figure1.Example.m4(II)I"])
    );
}
