//! Tests that share a database, a port or a file. They check nothing that a mutant changes, so every kill is false.

use std::net::TcpListener;

use firsthand_testkit::{Project, files, maven};

use crate::{app, mutate, property, record};

/// Enough for two workers.
const METHODS: usize = 24;

/// Each test passes a result to `use`.
fn sharing(fixture: &str) -> firsthand_testkit::ProjectBuilder {
    let method = |number: usize| format!("public static int price{number}(int amount) {{ return amount * 2; }}\n");
    let test =
        |number: usize| format!("@Test public void test{number}() throws Exception {{ use(App.price{number}(7)); }}\n");
    app(&String::from_iter((0..METHODS).map(method)), &(String::from_iter((0..METHODS).map(test)) + fixture))
}

#[track_caller]
fn assert_all_survive(project: &Project, options: &[String]) {
    let mutated = mutate(&record(project, options), &["--threads", "2"]);
    assert_eq!(mutated.tally(), format!("survived {}", 2 * METHODS), "{}", mutated.outcome);
    assert!(mutated.left_out().is_empty(), "{}", mutated.outcome);
}

#[test]
fn workers_take_turns_at_a_database_file() {
    let fixture = r#"
      void use(int price) throws Exception {
        try (java.sql.Connection db = java.sql.DriverManager.getConnection("jdbc:h2:file:" + System.getProperty("db"))) {
          db.createStatement().execute("create table if not exists prices(price int); delete from prices");
          assertEquals(1, db.createStatement().executeUpdate("insert into prices values(" + price + ")"));
        }
      }"#;
    let project = sharing(fixture).libraries([maven::artifact("com.h2database:h2:2.2.224")]).compile();
    let folder = files::outside();
    assert_all_survive(&project, &[property("db", &folder.path().join("shop"))]);
}

#[test]
fn workers_take_turns_at_a_fixed_port_on_this_jdk() {
    let fixture = r#"
      void use(int price) throws Exception {
        try (ServerSocket server = new ServerSocket(Integer.getInteger("port"), 1, InetAddress.getLoopbackAddress())) {
          Thread.sleep(20);
        }
      }"#;
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    assert_all_survive(&sharing(fixture).compile(), &[format!("-Dport={port}")]);
}

#[test]
fn a_port_that_a_worker_keeps_open_is_freed_for_the_next() {
    let fixture = r#"
      static ServerSocket server;
      void use(int price) throws Exception {
        if (server == null) server = new ServerSocket(Integer.getInteger("port"), 1, InetAddress.getLoopbackAddress());
      }"#;
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    assert_all_survive(&sharing(fixture).compile(), &[format!("-Dport={port}")]);
}

#[test]
fn a_test_that_fails_by_chance_kills_nothing() {
    let fixture = r#"
      void use(int price) throws Exception {
        boolean isShaky = new File(System.getProperty("shaky")).exists();
        assertFalse(isShaky && new java.security.SecureRandom().nextInt(4) == 0);
      }"#;
    let project = sharing(fixture).compile();
    let folder = files::outside();
    let shaky = folder.path().join("shaky");
    let recording = record(&project, &[property("shaky", &shaky)]);
    files::write(&shaky, "");

    let mutated = mutate(&recording, &["--threads", "2"]);
    assert_eq!(mutated.json["totals"]["killed"], 0, "{}", mutated.outcome);
    assert!(!mutated.left_out().is_empty(), "{}", mutated.outcome);
}
