//! Files, resources and variables.

use std::collections::BTreeSet;
use std::process::Command;

use firsthand_rundata::{AccessKind, Dependency};
use firsthand_testkit::{Project, files, maven, run};

use super::{Recorded, SHARED, TOKEN, shown};

#[test]
fn each_test_has_the_inputs_that_its_comment_lists_and_no_others() {
    let mut checked = 0;
    for source in files::walk(&SHARED.project.test_sources()).iter().map(|file| files::read(file)) {
        for comment in source.split("// inputs:").skip(1) {
            let (expected, rest) = comment.split_once('\n').unwrap();
            let test = rest.split_once("void ").unwrap().1.split_once('(').unwrap().0;
            let expected = expected.split(',').map(str::trim).filter(|input| !input.is_empty()).map(str::to_owned);
            // The JDK looks for its own services and settings whenever they are first needed.
            let inputs = SHARED.recorded.inputs(test).into_iter();
            let inputs = inputs.filter(|input| input.library.is_none() && input.kind != AccessKind::Resource);
            let mut actual = BTreeSet::from_iter(inputs.map(|input| format!("{:?} {}", input.kind, input.target)));
            // From Java 9 on a zip file is probed before it is read.
            actual.remove("Probe data/gone.zip");
            assert_eq!(actual, BTreeSet::from_iter(expected), "{test}");
            checked += 1;
        }
    }
    assert!(checked > 10);
}

#[test]
fn after_a_run_only_the_inputs_that_the_tests_changed_differ() {
    let now = SHARED.recorded.inputs_now();
    let dependencies = SHARED.recorded.footprints().dependencies.iter();
    let changed = dependencies.filter(|used| matches!(used, Dependency::Input(input) if !now.is_unchanged(input)));
    let mut changed = BTreeSet::from_iter(changed.map(shown));
    // These depend on whether the folder was listed before or after a test added a file, and on the test's own JVM.
    changed.retain(|input| !["List data", "Variable *"].contains(&input.as_str()));
    assert_eq!(changed, ["Read data/counter.txt".to_owned()].into());
    assert!(SHARED.recorded.inputs("makesWhatIsMissing").iter().any(|input| input.left.is_some()));
}

#[test]
fn a_file_that_a_test_writes_is_an_output_however_it_is_written_and_read() {
    let written = ["data/old-output.txt", "target/new-output.txt", "target/moved.txt"];
    let mut expected = Vec::from(written.map(|file| format!("Output Write {file}")));
    expected.extend(["data/old-output.txt", "target/moved.txt"].map(|file| format!("Output Read {file}")));
    expected.push("Output List target/made".to_owned());
    SHARED.recorded.assert_uses("readsOnlyWhatItMade", &Vec::from_iter(expected.iter().map(String::as_str)));
    SHARED.recorded.assert_uses("readsWithNio", &["Output Write data/b.txt"]);
    assert!(!SHARED.recorded.shown("readsWithIo").iter().any(|used| used.starts_with("Output")));
}

#[test]
fn resources_count_whether_they_are_found_or_not_and_also_from_a_cache() {
    let expected = ["app/Till.class", "absent.xml", "absent/all.xml"].map(|name| format!("Resource {name}"));
    SHARED.recorded.assert_uses("findsResources", &expected.each_ref().map(String::as_str));
    for name in ["app/rate.txt", "META-INF/services/app.Plugins"] {
        let expected = [format!("Lookup {name}"), format!("Read target/classes/{name}")];
        SHARED.recorded.assert_uses("findsResources", &expected.each_ref().map(String::as_str));
    }
    SHARED.recorded.assert_uses("findsBundleAgain", &["Bundle app/messages"]);
}

#[test]
fn what_class_loaders_read_is_no_input() {
    let all = SHARED.recorded.footprints().dependencies.iter().map(shown);
    let of_code = BTreeSet::from_iter(all.filter(|input| input.ends_with(".class") || input.ends_with(".jar")));
    assert!(of_code.iter().all(|input| input.ends_with("app/Till.class")), "{of_code:#?}");
}

#[test]
fn an_input_names_the_library_that_may_keep_it() {
    let library_of = |file| {
        SHARED.recorded.footprints().dependencies.iter().find_map(|dependency| match dependency {
            Dependency::Input(input) if input.target == file => Some(input.library.as_deref()),
            _ => None,
        })
    };
    assert_eq!(["logging.properties", "data/a.txt"].map(library_of), [Some(Some("java/util")), Some(None)]);
}

#[test]
fn neither_a_secret_nor_the_root_is_stored() {
    let all = format!("{:?}", SHARED.recorded.run);
    assert!(all.contains("FOOTPRINT_TOKEN") && !all.contains(TOKEN));
    assert!(!all.contains(SHARED.project.root().to_str().unwrap()));
}

#[test]
fn a_jar_of_the_project_counts_entry_by_entry() {
    let test = r#"import java.util.jar.*; public class T {
        @org.junit.Test public void opens() throws Exception { T.class.getResourceAsStream("/a.txt").close(); new A(); }
        @org.junit.Test public void scans() throws Exception {
            try (JarFile jar = new JarFile("target/app.jar")) { jar.entries(); jar.getInputStream(jar.getEntry("A.class")); }
        }
    }"#;
    let project =
        Project::builder().libraries(maven::junit4()).main("A.java", "public class A {}").main("a.txt", "one");
    let project = project.test("T.java", test).compile();
    let jar = project.root().join("target/app.jar");
    let pack = || {
        let mut command = Command::new(project.jdk().tool("jar"));
        run(command.arg("cf").arg(&jar).arg("-C").arg(project.root().join("packed")).arg(".")).success();
    };
    std::fs::rename(project.classes(), project.root().join("packed")).unwrap();
    files::create_folder(&project.classes());
    pack();
    let recording = project.prepare_with(["--classes".as_ref(), jar.as_os_str()]);
    let class_path = [vec![jar.clone()], project.class_path()].concat();
    let recorded = Recorded::of(&recording, |jvm| jvm.class_path(class_path.clone()).junit4(&["T"]));
    recorded.assert_uses("scans", &["List target/app.jar", "Resource A.class"]);

    files::write(&project.root().join("packed/a.txt"), "two");
    pack();
    let now = recorded.inputs_now();
    let changed = |test| Vec::from_iter(recorded.inputs(test).into_iter().filter(|input| !now.is_unchanged(input)));
    assert_eq!(Vec::from_iter(changed("opens").iter().map(|input| &input.target)), ["a.txt"]);
    assert!(changed("scans").is_empty());
}
