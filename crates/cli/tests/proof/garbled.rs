//! A worker whose answers cannot be read.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use firsthand_testkit::{Project, files, maven, run};

#[test]
fn a_garbled_answer_is_our_own_failure_under_every_command() {
    let places = "package shop; class Places { static final String OUTSIDE = \".\"; }";
    let project = Project::builder().fixture("tests/fixtures/proof/refusals").main("shop/Places.java", places);
    let project = project.libraries(maven::junit4()).compile();
    files::write(&project.root().join("precious.txt"), "mine");
    // Only the JVMs that run the project's code have the guard's agent.
    let java = project.root().join("java");
    let real_java = project.jdk().tool("java");
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n\
         *-javaagent*) {real_java:?} \"$@\" | while read -r line; do printf '%s\\n' \"${{line%?}}\"; done ;;\n\
         *) exec {real_java:?} \"$@\" ;;\nesac\n"
    );
    files::write(&java, script);
    fs::set_permissions(&java, Permissions::from_mode(0o755)).unwrap();
    let recording = project.prepare_with(["--java".as_ref(), java.as_os_str()]);
    recording.jvm().junit4(&["shop.StoreTest"]).run().success();

    for (command, arguments) in [
        ("suggest", "--class shop.OnDisk"),
        ("states", "--class shop.OnDisk"),
        ("generate", "--class shop.OnDisk"),
        ("compare", "--suite own=src/test"),
    ] {
        let outcome = run(recording.firsthand(command).args(arguments.split(' ')));
        assert!(outcome.code == Some(3) && outcome.stderr.contains("garbled"), "{outcome}");
    }
}
