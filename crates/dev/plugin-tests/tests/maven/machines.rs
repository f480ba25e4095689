//! Where the native files go, and which JVM they are for.

use std::{fs, thread};

use firsthand_testkit::{Jdk, agent, cli, compile, files, plugin, run};

use crate::build::{Build, reach};

/// `cargo xtask matrix` runs this with JDKs other than Maven's own.
#[test]
fn tests_are_recorded_in_a_toolchain_on_this_jdk() {
    let (build, jdk) = (Build::shop(), Jdk::current());
    let toolchains = format!(
        "<toolchains><toolchain><type>jdk</type><provides><vendor>other</vendor></provides>\
         <configuration><jdkHome>{}</jdkHome></configuration></toolchain></toolchains>",
        jdk.home().display()
    );
    build
        .write("toolchains.xml", &toolchains)
        .configure_surefire("<jdkToolchain><vendor>other</vendor></jdkToolchain>");
    build.edit("pom.xml", "release>17", "release>8");
    files::remove_folder(&build.path("src"));
    build.write("src/main/java/shop/Till.java", "package shop; public class Till { public int sum() { return 0; } }");
    build.add_test("TillTest", "assertEquals(0, new Till().sum());");
    build.mvn(&["test", "--toolchains", "toolchains.xml"]).success();
    assert_eq!(reach(&build.report(), "sum"), "direct");
    let java = build.description("surefire")["java"].as_str().unwrap().to_owned();
    assert_eq!(fs::canonicalize(java).unwrap(), fs::canonicalize(jdk.tool("java")).unwrap());
}

#[test]
#[ignore = "long"]
fn parallel_builds_never_see_half_a_native_file_and_a_damaged_one_is_replaced() {
    let scratch = files::scratch();
    let (classes, jdk) = (scratch.path().join("classes"), Jdk::system());
    let mut sources = files::with_extension(&files::workspace().join("maven-plugin/src/launcher"), "java");
    sources.push(files::workspace().join("crates/dev/plugin-tests/tests/fixtures/Unpack.java"));
    compile::java(&jdk, &sources, &[], &classes, &[]);
    plugin::stage_natives(&firsthand_testkit::Profile::current(), &classes.join("dev/firsthand/natives"));

    let places = ["a", "b"].map(|name| scratch.path().join(name));
    let unpack = || {
        let outcome = run(jdk.java().arg("-cp").arg(&classes).arg("Unpack").args(&places)).success();
        assert_eq!(Vec::from_iter(outcome.stdout.lines()), [&format!("firsthand {}", plugin::VERSION); 6], "{outcome}");
    };
    thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(unpack))));
    let unpacked = files::walk(&places[0]);
    assert_eq!(Vec::from_iter(unpacked.iter().map(|it| it.file_name())), [cli().file_name(), agent().file_name()]);
    fs::write(&unpacked[0], "cut").unwrap();
    unpack();
}

/// The build's folder and `/tmp` refuse to run programs, in a mount namespace that only this Maven is in.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a mount namespace; `cargo xtask mavens` runs it"]
fn a_build_on_file_systems_that_run_no_programs_is_recorded() {
    let build = Build::shop();
    build.mvn(&["test"]).success();
    files::remove_folder(&build.path("target"));
    let script = r#"mount -t tmpfs -o noexec none /tmp && mount --bind "$PWD" "$PWD" &&
                    mount -o remount,bind,noexec "$PWD" && cd "$PWD" && exec mvn --batch-mode --offline test"#;
    let mut unshare = std::process::Command::new("unshare");
    unshare.current_dir(build.path("")).args(["--map-root-user", "--mount", "sh", "-c", script]);
    let outcome = run(build.with_maven(&mut unshare)).success();
    assert!(outcome.stdout.contains(&format!("{} tests ran", crate::build::TESTS)), "{outcome}");
}
