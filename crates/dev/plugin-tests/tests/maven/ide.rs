//! What an IDE does with a build: it debugs its tests, and runs them with the options that it reads from the POM.

use std::io::{self, BufRead, BufReader, Read};
use std::process::Stdio;

use firsthand_testkit::{Jdk, files};

use crate::build::{Build, TESTS, entry};

#[test]
fn a_breakpoint_stops_in_a_named_module_and_after_clean_the_poms_options_start_a_jvm() {
    let build = Build::shop();
    build.write("src/main/java/module-info.java", "module shop { exports shop; }");
    build.edit("pom.xml", "<properties>", "<properties><argLine>-Xmx200m</argLine>");
    build.configure_surefire("<systemPropertyVariables><imported>${argLine}</imported></systemPropertyVariables>");
    build.add_test(
        "ModuleTest",
        r#"assertEquals("shop", Cart.class.getModule().getName());
           assertEquals("-Xmx200m", System.getProperty("imported"));
           GiftCard card = new GiftCard(9); card.charge(9); card.refund(7);"#,
    );
    // Everything is downloaded first, so that only one JVM comes to the debugger.
    build.mvn(&["clean", "compile", "compiler:testCompile", "surefire:test"]).success();
    assert!(!build.path("target/firsthand").exists());

    let mut debugger = Jdk::system().java();
    debugger.args(["tests/fixtures/Debugger.java", "shop.GiftCard", "refund"]).stdout(Stdio::piped());
    let mut debugger = debugger.spawn().unwrap();
    let mut said = BufReader::new(debugger.stdout.take().unwrap());
    let port = said.by_ref().lines().next().unwrap().unwrap();
    let outcome = build
        .mvn(&["test", &format!("-Dmaven.surefire.debug=-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:{port}")]);
    debugger.kill().and_then(|()| debugger.wait()).unwrap();
    outcome.success();

    let source = files::read(&build.path("src/main/java/shop/GiftCard.java"));
    let line = 2 + source.lines().position(|line| line.contains("void refund(")).unwrap();
    assert_eq!(io::read_to_string(said).unwrap().trim(), format!("shop.GiftCard:{line} amount=7 from shop.ModuleTest"));
    let report = build.report();
    assert_eq!(report["tests"]["count"], TESTS + 1);
    assert_eq!(entry(&report, "methods", "GiftCard.refund(J)V").unwrap()["called_directly"], true);
}
