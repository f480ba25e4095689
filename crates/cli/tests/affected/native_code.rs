//! Tests that may call native code always run, unless it is known what that code reads.

use firsthand_testkit::{agent, files, maven};

use crate::shop::Shop;

const LIBRARIES: [&str; 4] = [
    "com.github.luben:zstd-jni:1.5.7-20",
    "net.bytebuddy:byte-buddy-agent:1.17.7",
    "net.java.dev.jna:jna:5.17.0",
    "org.xerial:sqlite-jdbc:3.50.3.0",
];
const ATTACHES: &str = "net.bytebuddy.agent.ByteBuddyAgent.install(
    net.bytebuddy.agent.ByteBuddyAgent.AttachmentProvider.ForEmulatedAttachment.INSTANCE);";
const CALLS: &str = r#"com.sun.jna.NativeLibrary.getProcess().getFunction("getpid").invokeInt(new Object[0]);"#;

fn sql(database: &str, statement: &str) -> String {
    format!(
        r#"java.sql.DriverManager.getConnection("jdbc:sqlite:{database}").createStatement().execute("{statement}");"#
    )
}

#[test]
#[cfg(unix)]
fn unknown_native_code_keeps_the_later_tests_of_its_jvm_from_being_judged() {
    let mut shop = Shop::unrecorded();
    shop.libraries.extend(maven::resolve(&LIBRARIES));
    files::remove_folder(&shop.root().join("target/test-classes"));
    files::write(&shop.root().join("data/stock.db"), "");
    let tests = [
        ["AttachTest", ATTACHES],
        ["CompressTest", "com.github.luben.zstd.Zstd.compress(new byte[9]);"],
        ["DatabaseTest", &sql("data/stock.db", "select 1 as attachment")],
        ["JnaTest", CALLS],
        ["LaterTest", ""],
        ["OwnTest", &format!("System.load({:?});", agent().to_string_lossy())],
        ["SecondDatabaseTest", &sql(":memory:", "ATTACH 'data/stock.db' AS stock")],
    ]
    .map(|[name, body]| [name.to_owned(), format!("@Test void holds() throws Exception {{ {body} }}")]);
    shop.write_tests(&tests.each_ref().map(|[name, body]| [name.as_str(), body]));
    let names = tests.map(|[name, _]| format!("shop.{name}"));
    let prepared = shop.prepare(&[]);
    for of_jvm in [&names[..5], &names[5..6], &names[6..]] {
        shop.test(&prepared, of_jvm).success();
    }

    let reasons = shop.reasons();
    assert!(reasons.keys().eq(&names[3..]), "{reasons:#?}");
    assert_eq!(reasons["shop.OwnTest"], "it may call native code of shop.OwnTest, so it cannot be judged");
    files::write(&shop.root().join("data/stock.db"), "other");
    assert_eq!(shop.reasons()["shop.DatabaseTest"], "the file data/stock.db changed");
}
