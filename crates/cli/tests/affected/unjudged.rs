//! The tests that run in every affected run.

use crate::shop::Shop;

const STARTS_A_PROGRAM: &str = r#"@Test void starts() throws Exception {
    new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-version").start().waitFor();
}"#;
const TALKS_TO_ITSELF: &str = "@Test void talks() throws Exception {
    java.net.InetAddress local = java.net.InetAddress.getLoopbackAddress();
    try (java.net.ServerSocket server = new java.net.ServerSocket(0, 1, local)) {
        new java.net.Socket(local, server.getLocalPort()).close();
    }
}";

#[test]
fn a_test_that_failed_starts_a_program_or_talks_to_another_process_always_runs() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let talks =
        format!(r#"@Test void talks() throws Exception {{ new java.net.Socket("127.0.0.1", {port}).close(); }}"#);
    let shop = Shop::recorded();
    shop.write_tests(&[
        ["DisabledTest", "@Test @Disabled void never() {} @Nested @Disabled class Inner { @Test void never() {} }"],
        ["FailingTest", "@Test void fails() { Assertions.fail(); }"],
        ["OwnServerTest", TALKS_TO_ITSELF],
        ["ProgramTest", STARTS_A_PROGRAM],
        ["ServerTest", &talks],
    ]);
    assert_eq!(shop.test(&shop.prepare(&["--affected"]), &shop.due()).code, Some(1));
    assert_eq!(shop.notice_of_due(), None);

    let always = ["shop.FailingTest", "shop.ProgramTest", "shop.ServerTest"];
    assert_eq!(shop.due(), always);
    assert_eq!(shop.test(&shop.prepare(&["--affected"]), &always).code, Some(1));
    assert_eq!(
        shop.firsthand("finish", &["--ran-everything"]).success().stdout,
        "3 of 33 test classes ran; most because they failed last time; 2 cannot be judged and always run\n"
    );
    assert_eq!(shop.due(), always);
}
