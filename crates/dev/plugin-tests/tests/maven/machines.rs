//! Where the native files go, and which JVM they are for.

use std::path::Path;
use std::{fs, thread};

use firsthand_project::RunFolder;
use firsthand_testkit::{Jdk, agent, cli, compile, declarations, files, plugin, run};

use crate::build::{Build, MAVEN_4, assert_failed, reach};
use crate::publishing::{ALL, deploy_to_folder, take_deployed};

/// `cargo xtask matrix` runs this with JDKs other than Maven's own.
#[test]
fn tests_are_recorded_in_a_toolchain_on_this_jdk() {
    let build = Build::shop();
    let jdk = Jdk::current();
    build
        .write("toolchains.xml", &toolchains(jdk.home()))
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
fn parallel_builds_never_see_half_a_native_file_and_a_damaged_one_is_replaced() {
    let scratch = files::scratch();
    let classes = scratch.path().join("classes");
    let jdk = Jdk::system();
    let source = files::workspace().join("maven-plugin/src");
    let generated = scratch.path().join("generated");
    declarations::write_for_maven(&generated);
    let mut sources = files::with_extension(&source.join("launcher"), "java");
    sources.push(generated.join("dev/firsthand/launcher/Parameters.java"));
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
    assert_eq!(Vec::from_iter(unpacked.iter().map(|file| file.file_name())), [cli().file_name(), agent().file_name()]);
    fs::write(&unpacked[0], "cut").unwrap();
    unpack();
}

/// The build's folder and the temporary folder refuse to run programs, in a mount namespace that only this Maven is in.
#[cfg(target_os = "linux")]
#[test]
fn a_build_on_file_systems_that_run_no_programs_is_recorded() {
    let build = Build::shop();
    build.mvn(&["test"]).success();
    files::remove_folder(&build.path("target"));
    let script = r#"mount --bind "$PWD" "$PWD" && mount -o remount,bind,noexec "$PWD" && cd "$PWD" && mkdir tmp &&
                    export TMPDIR="$PWD/tmp" MAVEN_OPTS="$MAVEN_OPTS -Djava.io.tmpdir=$PWD/tmp" &&
                    exec mvn --batch-mode --offline test"#;
    let mut unshare = std::process::Command::new("unshare");
    unshare.current_dir(build.path("")).args(["--map-root-user", "--mount", "sh", "-c", script]);
    let outcome = run(build.with_maven(&mut unshare)).success();
    assert!(outcome.stdout.contains(&format!("{} tests ran", crate::build::TESTS)), "{outcome}");
}

/// The matrix runs all tests on it. Here it gets the calls into Maven that have changed most.
#[test]
fn maven_4_records_in_the_builds_toolchain_and_deploys_after_the_gate() {
    let build = Build::library().on_maven(MAVEN_4);
    let jdk = Jdk::system();
    let java = build.path("jdk/bin").join(jdk.tool("java").file_name().unwrap());
    #[cfg(unix)]
    std::os::unix::fs::symlink(jdk.home(), build.path("jdk")).unwrap();
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(jdk.home(), build.path("jdk")).unwrap();
    build.write("toolchains.xml", &toolchains(&build.path("jdk")));
    let chooser = "<plugin><artifactId>maven-toolchains-plugin</artifactId><version>3.2.0</version>\
                   <executions><execution><goals><goal>toolchain</goal></goals></execution></executions>\
                   <configuration><toolchains><jdk><vendor>other</vendor></jdk></toolchains></configuration></plugin>";
    deploy_to_folder(build.edit("pom.xml", "<plugins>", &format!("<plugins>{chooser}")), "3.1.4", "3.1.4");
    let deploy = || build.mvn(&["deploy", "-Dmaven.install.skip", "--toolchains", "toolchains.xml", "--threads", "2"]);
    assert!(deploy().success().stdout.contains("2 rules passed"));
    assert_eq!((reach(&build.report(), "renew"), take_deployed(&build)), ("direct", ALL.map(String::from).to_vec()));
    let run = RunFolder::at(&build.path("loans/target/firsthand/runs/surefire"));
    assert_eq!(run.project(None).unwrap().java, Some(java));

    build.edit("pom.xml", "50%", "100%");
    assert_failed(&deploy(), &["min-direct-api-coverage 100%"]);
    assert_eq!(take_deployed(&build), [""; 0]);
}

fn toolchains(home: &Path) -> String {
    format!(
        "<toolchains><toolchain><type>jdk</type><provides><vendor>other</vendor></provides>\
         <configuration><jdkHome>{}</jdkHome></configuration></toolchain></toolchains>",
        home.display()
    )
}
