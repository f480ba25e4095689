//! The rows of modules in the summary, in JSON and in Markdown.

use std::process::Command;

use firsthand_testkit::{Outcome, Project, cli, files, maven, run};
use serde_json::Value;

use crate::support::{items, record, text};

const MODULES: usize = 60;

/// Module N has one class with N + 1 lines. The one test runs the first module's.
fn source(module: usize) -> String {
    let statements = "total++;\n".repeat(module);
    format!(
        "package m{module}; public class Sum {{\npublic static int of(int total) {{\n{statements}return total > 0 ? total : 0; }} }}"
    )
}

#[test]
fn each_module_has_a_row_and_sixty_fit_a_screen() {
    let test = "public class SumTest { @org.junit.Test public void sums() { m0.Sum.of(1); } }";
    let mut project = Project::builder().test("SumTest.java", test).libraries(maven::junit4());
    for module in 0..MODULES {
        project = project.main(&format!("m{module}/Sum.java"), &source(module));
    }
    let project = project.compile();
    let recording = record(&project, &["SumTest"]);

    // The same classes, laid out as a build that keeps all its output in one folder.
    let top = files::scratch();
    let mut list = String::from("firsthand modules 2\nroot\t..\n");
    for module in 0..MODULES {
        let classes = format!("build/{module}");
        let package = format!("m{module}");
        files::copy_tree(&project.classes().join(&package), &top.path().join(&classes).join(&package), |_| true);
        list += &format!("code\t{classes}\nmodule\tparts/part-{module}\t{classes}\n");
    }
    files::write(&top.path().join("data/modules.txt"), list + "end\n");
    files::copy_tree(recording.data(), &top.path().join("data"), |_| true);
    let firsthand = |arguments: &[&str]| -> Outcome {
        run(Command::new(cli()).current_dir(top.path()).args(arguments).args(["--data", "data", "--root", "."]))
    };

    let summary = firsthand(&["report", "--json", "report.json", "--markdown", "report.md"]).success().stdout;
    assert!(summary.lines().count() <= 20 && summary.contains("Worth a test"), "{summary}");
    let table = "  module           lines  missed  line coverage  branch coverage  direct API
  parts/part-59       60      60             0%               0%          0%
";
    assert!(summary.contains(table) && summary.contains("  54 more modules  1,485   1,484  "), "{summary}");
    assert!(firsthand(&["report", "--top", "60"]).stdout.contains("  parts/part-0 "));
    let only_two = firsthand(&["report", "--include", "m0.*", "--include", "m1.*"]).stdout;
    assert!(
        only_two.contains("\n  parts/part-0      1       0           100%              50%        100%\n"),
        "{only_two}"
    );
    assert!(!firsthand(&["report", "--include", "m0.*"]).stdout.contains("module"));

    let report: Value = files::read_json(&top.path().join("report.json"));
    let lines = |module: &Value| module["totals"]["lines"]["total"].as_u64().unwrap();
    assert_eq!(items(&report["modules"]).count(), MODULES);
    assert_eq!(report["totals"]["lines"]["total"], items(&report["modules"]).map(lines).sum::<u64>());
    let tested = &report["modules"][0];
    assert_eq!((text(&tested["name"]), &tested["totals"]["branch_coverage"]), ("parts/part-0", &0.5.into()));
    assert_eq!(report["classes"][0]["module"], "parts/part-0");
    let markdown = files::read(&top.path().join("report.md"));
    assert_eq!(markdown.matches("| `parts/part-").count(), MODULES);
    assert!(markdown.contains("| `parts/part-0` | 1 | 0 | 100% | 50% | 100% |\n"), "{markdown}");
}
