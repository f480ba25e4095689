//! Workers start as Surefire's JVMs do, on this machine and on another, and end with Maven.

use std::process::Command;

use firsthand_testkit::{cli, files, run};

use crate::build::{Build, assert_failed};
use crate::shared::{SECRET, assert_all_killed, assert_no_secret_in};

const SETTINGS: &str = "
    <argLine>@{argLine} -Dearly=${env.GIVEN}-1 -Djar=${org.opentest4j:opentest4j:jar}</argLine>
    <enableAssertions>false</enableAssertions>
    <systemPropertyVariables>
      <late>${env.GIVEN}-2</late>
      <user.language>xx</user.language>
      <fork>fork-${surefire.threadNumber}</fork>
      <data>${project.basedir}/../data.txt</data>
    </systemPropertyVariables>
    <environmentVariables><TOKEN>${env.GIVEN}-3</TOKEN></environmentVariables>
    <excludedEnvironmentVariables>GIVEN</excludedEnvironmentVariables>";

/// It alone can kill the mutants of `Sum`, and passes only in a JVM like Surefire's.
const FACTS: &str = r#"
    assertTrue(System.getProperty("early").endsWith("-1") && System.getProperty("late").endsWith("-2"));
    assertTrue(System.getenv("TOKEN").endsWith("-3") && System.getProperty("keycloak.key").endsWith("-4"));
    assertNull(System.getenv("GIVEN"));
    assertFalse(getClass().desiredAssertionStatus());
    assertEquals("xx", System.getProperty("user.language"));
    assertNotEquals("xx", java.util.Locale.getDefault().getLanguage());
    assertEquals("fork-1", System.getProperty("fork"));
    for (String name : new String[] {"jar", "data", "basedir", "localRepository"}) {
      assertTrue(new java.io.File(System.getProperty(name)).exists(), name);
    }
    assertEquals(5, new Sum().of(2, 3));"#;

#[test]
fn workers_get_what_surefire_gives_without_a_secret_in_the_project_also_on_another_machine() {
    let build = Build::shop();
    let jar_properties = "<plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version><executions>\
                          <execution><goals><goal>properties</goal></goals></execution></executions></plugin>";
    build.edit("pom.xml", "<plugins>", &format!("<plugins>{jar_properties}"));
    build.configure_surefire(SETTINGS).add_test("FactsTest", FACTS).write("../data.txt", "");
    build.write("src/main/java/shop/Sum.java", "package shop; class Sum { int of(int a, int b) { return a + b; } }");
    let key = format!("-Dkeycloak.key={SECRET}-4");
    let mutate = ["firsthand:mutate", "-Dfirsthand.classes=*Sum"];
    let verdicts = build.path("target/firsthand/mutate.json");

    build.mvn_with(&["test", &key], |mvn| mvn.env("GIVEN", SECRET)).success();
    // What the recording build was given on its command line still holds.
    assert_all_killed(&build.mvn_with(&mutate, |mvn| mvn.env("GIVEN", SECRET)).success(), &verdicts);
    assert_no_secret_in(&build.path(""), &["target/surefire-reports"]);

    let other_state = files::scratch();
    let bare = |arguments: &[&str]| {
        let mut command = Command::new(cli());
        command.current_dir(build.path("")).env("XDG_STATE_HOME", other_state.path());
        run(command.args(arguments).arg("--data=target/firsthand"))
    };
    bare(&["check", "--min-line-coverage=1%"]).success();
    let refused = bare(&["mutate", "--class=*Sum", "--fresh"]);
    assert!(refused.code == Some(2) && refused.stderr.contains("Maven or Gradle plugin"), "{refused}");

    let elsewhere = |arguments: &[&str]| {
        let arguments = [arguments, &mutate, &[&key, "-Dfirsthand.fresh"]].concat();
        build.mvn_with(&arguments, |mvn| mvn.env("GIVEN", SECRET).env("XDG_STATE_HOME", other_state.path()))
    };
    assert_all_killed(&elsewhere(&[]).success(), &verdicts);

    files::remove_folder(other_state.path());
    build.edit("pom.xml", "<argLine>", "<argLine>-Dport=${reserved.port} ");
    assert_failed(&elsewhere(&[]), &["only the lifecycle sets; put `test -DskipTests` before this goal"]);
    assert_all_killed(&elsewhere(&["test", "-DskipTests"]).success(), &verdicts);
    assert_no_secret_in(&build.path(""), &["target/surefire-reports"]);
}

#[test]
#[cfg(unix)]
fn a_crash_of_the_command_is_relayed_as_our_own_failure() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let build = Build::shop();
    let agent = firsthand_testkit::agent();
    let crash = r#"read -r request; case $request in *'"goal":"mutate"'*) echo garbled >&2; exit 3;; esac"#;
    let relay = r#"{ printf '%s\n' "$request"; cat; } <&3 2>/dev/null >"$0.$$" &"#;
    let script = format!(
        "#!/bin/sh\n{crash}\nmkfifo \"$0.$$\"; exec 3<&0\n{relay}\nexec '{}' plugin <\"$0.$$\"",
        cli().display()
    );
    build.write("natives/firsthand", &script);
    fs::set_permissions(build.path("natives/firsthand"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::copy(&agent, build.path("natives").join(agent.file_name().unwrap())).unwrap();
    let outcome = build.mvn(&["test", "firsthand:mutate", "-Dfirsthand.natives=natives"]);
    assert_failed(&outcome, &["exit code 3, through no fault of this project: garbled"]);
}

#[test]
#[cfg(target_os = "linux")]
fn workers_end_when_maven_is_killed_but_not_when_the_terminal_of_nohup_closes() {
    use crate::shared::processes::{HANGS, Running, assert_workers_end_with};

    let build = Build::shop();
    let checkout = build.path("").canonicalize().unwrap();
    files::remove_folder(&build.path("src/test"));
    build.configure_surefire(&format!("<argLine>-Dkey={SECRET}</argLine>")).add_test("HangingTest", HANGS);
    build.mvn_with(&["test"], |mvn| mvn.env("CHECKOUT", &checkout)).success();
    let mut mvn = firsthand_testkit::maven::command();
    mvn.current_dir(&checkout).env("CHECKOUT", &checkout).env_remove("FIRSTHAND_SKIP");
    mvn.args(["--offline", "firsthand:mutate", "-Dfirsthand.timeout=3600"]);
    assert_workers_end_with(build.with_maven(&mut mvn), &checkout);

    let mut nohup = Command::new("nohup");
    nohup.current_dir(&checkout).env("CHECKOUT", &checkout).stdout(std::process::Stdio::null()).arg(cli());
    let running = Running::start(nohup.args(["mutate", "--data=target/firsthand", "--timeout=3600"]), &checkout);
    let ignores_hangup = running.ignores_hangup();
    running.kill_and_wait_for_the_rest();
    assert!(ignores_hangup);
}
