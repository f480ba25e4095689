//! A class without any tests, whose methods need every kind of value.

use firsthand_testkit::{Project, maven};

use crate::{generate, items, text};

#[test]
fn every_kind_of_value_is_made_and_a_seed_repeats_the_run() {
    // Without a launcher, as in a project that has never run a test.
    let api = maven::resolve(&["org.junit.jupiter:junit-jupiter-api:5.13.4"]);
    let project = Project::builder().fixture("tests/fixtures/generate/kinds").libraries(api).compile();
    let recording = project.prepare();
    let found = generate(&recording, "--class shop.Kinds --seed 5 --steps 20000");
    let source = found.source("KindsGeneratedTest");
    assert_eq!(generate(&recording, "--class shop.Kinds --seed 5 --steps 20000").source("KindsGeneratedTest"), source);

    for wanted in [
        "They pin today's behaviour",
        "new Kinds.Meter() {",
        "new Kinds.Rate(",
        " -> ",
        "Map<String, List<",
        ".count(666667)",
    ] {
        assert!(source.contains(wanted), "no {wanted} in\n{source}");
    }
    for unwanted in
        ["now()", "dice()", "assertTrue(Kinds.mostly())", "setLimit", "UTC", "reflect", "firsthand", "rawtypes"]
    {
        assert!(!source.contains(unwanted), "{unwanted} in\n{source}");
    }
    assert!(items(&found.classes[0]["dropped"]).is_empty(), "{}", found.outcome);

    found.compile(&project);
    let class_path = [&project.class_path()[..2], &maven::junit5()].concat();
    recording.jvm().class_path(class_path).junit5(&["shop.KindsGeneratedTest"]).run().success();
    let report = recording.report();
    let takers =
        Vec::from_iter(items(&report["methods"]).iter().filter(|method| text(&method["name"]).starts_with("of")));
    assert_eq!(takers.len(), 7);
    for method in takers {
        assert_eq!(method["branches"]["direct"], method["branches"]["total"], "{method}\n{source}");
    }
}
