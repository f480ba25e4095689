//! Facts of this machine, hash codes and the order of hash tables.

use std::process::Command;

use firsthand_testkit::{Jdk, Project, maven, run};

use crate::{candidate, firsthand, sources};

const OPTIONS: [&str; 3] = ["-Dshop.level=HIGH", "-Dshop.tier=gold", "-Dshop.unit=METRIC"];

fn inherit(command: &mut Command) {
    command.env("SHOP_REGION", "northwest");
    command.envs(newer_jdk().map(|jdk| ("JAVA_HOME_NEWER", jdk.home().to_owned())));
}

fn newer_jdk() -> Option<Jdk> {
    (Jdk::current().feature() + 1..40).find_map(Jdk::find)
}

#[test]
fn no_test_pins_the_machine_or_the_order_of_a_hash_table() {
    let project = Project::builder().fixture("tests/fixtures/proof/machine").libraries(maven::junit4()).compile();
    let recording = project.prepare_with(OPTIONS.map(|option| format!("--jvm-option={option}")));
    let mut tests = recording.jvm().before(OPTIONS).junit4(&["shop.FixedTest", "shop.TagsTest"]).command();
    inherit(&mut tests);
    run(&mut tests).success();

    let generated = firsthand(&recording, "generate", "--class shop.Facts --class shop.Broken --steps 3000", inherit);
    let tests = sources(&recording, "generated-tests");
    let is_pinned = |method: &str| {
        let mut lines = tests.lines().filter(|line| line.contains(&format!("Facts.{method}(")));
        lines.any(|line| line.contains("assert") && !line.contains("assertNotNull"))
    };
    let facts = "cores user home version system line digits bytes region regionLength tierLength isOnCi hasRegion";
    let orders = "hashed concurrent table salted saltedKeys colours code";
    for method in facts.split(' ').chain(orders.split(' ')) {
        assert!(!is_pinned(method), "{method} is pinned:\n{tests}");
    }
    assert!(!tests.contains("Facts.region()"), "it is null on another machine:\n{tests}");
    // The class cannot be loaded without the build's own level, and only the assertion on the order has to go.
    for method in ["twice", "sorted", "linked", "level"] {
        assert!(is_pinned(method), "{method} is not pinned: {}\n{tests}", generated.outcome);
    }
    assert!(tests.contains("assertNotNull(Facts.hashed())"), "{tests}");
    // Only another JDK shows that this one varies.
    assert!(newer_jdk().is_none() || !is_pinned("feature"), "{tests}");

    let error = "1 class cannot be loaded, and got no tests:\n  shop.Broken: java.lang.IllegalStateException: \
                 no licence for ${SHOP_REGION}, at Broken.java:4\n";
    assert!(generated.outcome.code == Some(2) && generated.outcome.stderr.contains(error), "{}", generated.outcome);

    let drawn = firsthand(&recording, "states", "--class shop.Tags --observers isFull", inherit);
    let tests = sources(&recording, "states");
    assert!(tests.contains("assertEquals(3, tags.size())"), "{}\n{tests}", drawn.outcome);
    // Both are steady only while there are few tags.
    for line in tests.lines().filter(|line| line.contains("tags.getJoined()") || line.contains("tags.getWorkers()")) {
        assert!(line.contains("(0, ") || (line.contains("(\"") && line.matches(',').count() == 1), "{tests}");
    }

    let suggested = firsthand(&recording, "suggest", "--class shop.Source*", inherit);
    // It needs the build's property to run, and expects nothing of its value.
    assert_eq!(candidate(&suggested, "isReady")["test"]["kind"], "adapted", "{}", suggested.outcome);
    for (method, reason) in
        [("tier", "unsteady"), ("workers", "unsteady"), ("names", "unsteady"), ("hashCode", "differs")]
    {
        assert_eq!(candidate(&suggested, method)["reason"]["kind"], reason, "{method}: {}", suggested.outcome);
    }
}
