//! The values of variables, properties and JVM options.

use std::process::Command;

use firsthand_testkit::{Project, files, maven, run};

use crate::{candidate, firsthand, sources};

const PROPERTY: &str = "pr0p-5ecret-value";
const VARIABLE: &str = "opensesame";
const INHERITED: &str = "1nher1ted-t0ken";
const PIN: &str = "73914";

fn inherit(command: &mut Command) {
    // The second is also a literal of the project, and so no secret.
    command.env("SHOP_INHERITED", INHERITED).env("SHOP_MODE", "closed");
}

#[test]
fn no_value_reaches_a_test_a_machine_or_a_report() {
    let project = Project::builder().fixture("tests/fixtures/proof/secrets").libraries(maven::junit5()).compile();
    let options = [format!("-Dshop.key={PROPERTY}"), format!("-Dshop.pin={PIN}")];
    let mut arguments: Vec<String> = options.iter().map(|option| format!("--jvm-option={option}")).collect();
    arguments.push(format!("--env=SHOP_TOKEN={VARIABLE}"));
    let recording = project.prepare_with(arguments);
    let mut tests = recording.jvm().before(options).junit5(&["shop.SessionTest", "shop.AnonymousTest"]).command();
    inherit(tests.env("SHOP_TOKEN", VARIABLE));
    run(&mut tests).success();

    let html = format!("--html {}", recording.data().join("html").display());
    let drawn = firsthand(&recording, "states", &format!("--class shop.Session --keep-values {html}"), inherit);
    let machines = drawn.json.to_string();
    for masked in ["Bearer ${shop.key}", "new Session(\\\"${SHOP_TOKEN}\\\")", "${SHOP_INHERITED}", "closed"] {
        assert!(machines.contains(masked), "no {masked} in {machines}");
    }
    // The name stands in for the value, where a test needs only some token.
    assert!(sources(&recording, "states").contains("new Session(\"${"), "{}", drawn.outcome);

    let generated = firsthand(&recording, "generate", "--class shop.Session --steps 3000", inherit);
    let generated_tests = sources(&recording, "generated-tests");
    assert!(generated_tests.contains("Session.guess("), "{generated_tests}");

    let suggested = firsthand(&recording, "suggest", "", inherit);
    let header = candidate(&suggested, "header");
    assert_eq!(header["reason"]["kind"], "holds_secret", "{header}");
    assert_eq!(header["disagreement"]["actual"], "\"Bearer ${SHOP_TOKEN}\"");

    files::write(
        &project.root().join("other/shop/OtherTest.java"),
        "package shop; class OtherTest { @org.junit.jupiter.api.Test void fails() {
           throw new IllegalStateException(\"no access with \" + Session.configured()); } }",
    );
    let compared = firsthand(&recording, "compare", "--suite other=other --class shop.Session --runs 1", inherit);
    let failure = &compared.json["suites"][0]["tests"][0]["failure"];
    assert_eq!(failure, "java.lang.IllegalStateException: no access with ${shop.key}");

    let reported = firsthand(&recording, "report", "", inherit);
    let why = firsthand(&recording, "why", "shop.Session.open", inherit);
    assert!(why.json.to_string().contains("${SHOP_INHERITED}"), "a test's name has it: {}", why.json);

    let mut written = Vec::new();
    for finished in [drawn, generated, suggested, compared, reported, why] {
        let outcome = finished.outcome.success();
        written.push(("the terminal".into(), outcome.stdout + &outcome.stderr));
    }
    let outputs = files::walk(recording.data()).into_iter();
    for file in files::with_extension(recording.data(), "fhrun") {
        let run = firsthand_rundata::Run::read(&std::fs::read(&file).unwrap()).unwrap();
        written.push((file, format!("{:?}", run.scopes)));
    }
    written.extend(
        outputs.map(|file| (file.clone(), String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned())),
    );
    for (place, text) in written {
        for secret in [PROPERTY, VARIABLE, INHERITED, PIN, &PROPERTY[..10], "o, p, e, n", "'o', 'p'"] {
            assert!(!text.contains(secret), "{} has {secret}:\n{text}", place.display());
        }
    }
}
