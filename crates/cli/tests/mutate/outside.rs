//! Mutants that would do harm outside the scratch copy, in tests that rightly work there.

use firsthand_testkit::files;

use crate::{app, mutate, property, record};

const CLEANER: &str = r#"
  public static void clean(File folder) {
    for (File file : folder.listFiles()) {
      if (file.getName().endsWith(".tmp")) { //: negate_conditionals refused
        file.delete();
      }
    }
  }"#;

#[test]
fn a_mutant_deletes_only_what_its_test_has_made_on_this_jdk() {
    let test = r#"
      @Test public void cleans() throws Exception {
        File folder = new File(System.getProperty("store"));
        File litter = File.createTempFile("litter", ".tmp", folder);
        App.clean(folder);
        assertFalse(litter.exists());
      }"#;
    let project = app(CLEANER, test).compile();
    let store = files::outside();
    files::write(&store.path().join("keep.txt"), "keep");
    let recording = record(&project, &[property("store", store.path())]);
    let before = files::snapshot(store.path());

    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(&project);
    assert_eq!(files::snapshot(store.path()), before);
    assert!(mutated.outcome.stdout.contains("keep.txt"), "{}", mutated.outcome);
}

#[test]
fn a_path_in_a_resource_does_not_let_a_mutant_into_the_checkout_on_this_jdk() {
    let test = r#"
      @Test public void cleans() throws Exception {
        App.clean(new File(new Scanner(AppTest.class.getResourceAsStream("folder.txt")).nextLine()));
      }"#;
    let project = app(CLEANER, test).compile();
    let data = project.root().join("data");
    files::write(&data.join("keep.txt"), "keep");
    files::write(&project.test_classes().join("folder.txt"), data.to_str().unwrap());
    let before = files::snapshot(&data);

    let mutated = mutate(&record(&project, &[]), &[]);
    assert!(mutated.left_out().is_empty(), "{}", mutated.outcome);
    assert_eq!(mutated.mutants().len(), 2);
    assert_eq!(files::snapshot(&data), before);
}

#[test]
fn a_refused_mutant_is_unjudged_while_another_of_its_tests_is_red() {
    let test = r#"
      @Test public void cleans() { App.clean(new File(System.getProperty("store"))); }
      @Test public void isRed() { cleans(); fail(); }"#;
    let project = app(CLEANER, test).compile();
    let store = files::outside();
    files::write(&store.path().join("keep.txt"), "keep");
    let option = property("store", store.path());
    let recording = project.prepare_with([format!("--jvm-option={option}")]);
    recording.jvm().after([option]).junit4(&["AppTest"]).run();
    assert_eq!(mutate(&recording, &[]).tally(), "no_coverage 1, unjudged 1");
}

#[test]
fn a_file_that_a_test_sets_aside_is_not_taken_for_litter() {
    let main = r#"
      public static int twice(int number) { return number * 2; }"#;
    let test = r#"
      File own = new File(System.getProperty("own")), aside = new File(own + ".bak"), config = new File(own, "config");
      @Before public void setAside() throws Exception { assertTrue(own.renameTo(aside) && own.mkdir() && config.createNewFile()); }
      @After public void putBack() { assertTrue(config.delete() && own.delete() && aside.renameTo(own)); }
      @Test public void doubles() { assertEquals(6, App.twice(3)); }"#;
    let project = app(main, test).compile();
    let home = files::outside();
    files::write(&home.path().join("own/config"), "precious");
    let before = files::snapshot(home.path());
    let mutated = mutate(&record(&project, &[property("own", &home.path().join("own"))]), &[]);
    assert_eq!(mutated.json["totals"]["killed"], 2, "{}", mutated.outcome);
    assert_eq!(files::snapshot(home.path()), before);
}

#[test]
fn what_code_tries_once_it_is_interrupted_does_not_hide_a_time_out() {
    let main = r#"
      public static void await(boolean isStuck) throws Exception {
        try {
          if (isStuck) Thread.currentThread().join(); //: negate_conditionals timed_out, void_method_calls no_coverage
        } catch (InterruptedException e) {
          new File(System.getProperty("log")).createNewFile();
        }
      }"#;
    let project = app(main, "@Test public void goesOn() throws Exception { App.await(false); }").compile();
    let folder = files::outside();
    let recording = record(&project, &[property("log", &folder.path().join("log"))]);
    mutate(&recording, &["--timeout", "1"]).assert_as_marked(&project);
    assert!(files::walk(folder.path()).is_empty());
}

#[test]
fn a_mutant_that_would_fill_the_disk_is_stopped_on_this_jdk() {
    let main = r#"
      public static void pad(OutputStream out, boolean isEndless) throws IOException {
        do {
          out.write(new byte[1 << 20]);
        } while (isEndless); //: negate_conditionals refused
      }"#;
    let test = r#"
      @Test public void pads() throws Exception {
        File file = File.createTempFile("padded", null);
        try (OutputStream out = new FileOutputStream(file)) { App.pad(out, false); } finally { file.delete(); }
      }"#;
    let project = app(main, test).compile();
    let mutated = mutate(&record(&project, &[]), &[]);
    mutated.assert_as_marked(&project);
    assert!(mutated.outcome.stdout.contains(" MB"), "{}", mutated.outcome);
}

/// As Tomcat does when it stops. The port is new in each run, so no footprint can have it.
#[test]
fn a_server_may_call_itself_at_any_address_of_the_machine_on_this_jdk() {
    let main = r#"
      public static void wake(boolean isAsleep, InetAddress address, int port) throws IOException {
        if (isAsleep) { //: negate_conditionals survived
          try (Socket call = new Socket(address, port)) {}
        }
      }"#;
    let test = r#"
      @Test public void stops() throws Exception {
        InetAddress own = Collections.list(NetworkInterface.getNetworkInterfaces()).stream()
            .flatMap(card -> Collections.list(card.getInetAddresses()).stream())
            .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
            .findFirst().orElseThrow(() -> new AssertionError("this machine has only loopback addresses"));
        try (ServerSocket server = new ServerSocket(0)) { App.wake(false, own, server.getLocalPort()); }
      }"#;
    let project = app(main, test).compile();
    mutate(&record(&project, &[]), &[]).assert_as_marked(&project);
}
