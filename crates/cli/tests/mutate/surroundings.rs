//! Verdicts that depend on more than the classes: on files, on a server, on time, memory and libraries.

use firsthand_testkit::{Project, files, run};

use crate::{app, mutate, property, record};

const DOUBLE: &str = "public static int twice(int number) { return number * 2; }";

#[test]
fn an_outage_is_over_when_it_is_over() {
    let test = r#"
      @Test public void doubles() {
        assertFalse("the server is down", new File(System.getProperty("down")).exists());
        assertEquals(6, App.twice(3));
      }"#;
    let project = app(DOUBLE, test).compile();
    let folder = files::outside();
    let down = folder.path().join("down");
    let recording = record(&project, &[property("down", &down)]);

    files::write(&down, "");
    let during = run(&mut recording.firsthand("mutate"));
    assert!(during.code == Some(2) && during.to_string().contains("the server is down"), "{during}");
    std::fs::remove_file(&down).unwrap();
    assert_eq!(mutate(&recording, &[]).tally(), "killed 2");
}

#[test]
fn a_verdict_is_reused_only_while_the_data_files_of_its_tests_stay_as_they_were() {
    let test = r#"
      @Test public void doubles() throws Exception {
        String expected = new Scanner(new File("cases.txt")).next();
        int actual = App.twice(3);
        assertTrue(expected.equals("any") || expected.equals("" + actual));
      }"#;
    let project = app(DOUBLE, test).compile();
    files::write(&project.root().join("cases.txt"), "6");
    let recording = record(&project, &[]);
    assert_eq!(mutate(&recording, &[]).tally(), "killed 2");
    assert_eq!(mutate(&recording, &[]).json["reused"], 2);

    files::write(&project.root().join("cases.txt"), "any");
    assert_eq!(mutate(&recording, &[]).tally(), "survived 2");
    files::write(&project.root().join("cases.txt"), "6");
    let again = mutate(&recording, &[]);
    assert_eq!((again.tally().as_str(), &again.json["reused"]), ("killed 2", &2.into()));
}

#[test]
fn a_test_finds_the_files_beside_its_project() {
    let test = r#"
      @Test public void doubles() throws Exception {
        for (String base : new String[] {".", System.getProperty("basedir")}) {
          assertEquals(new Scanner(new File(base, System.getProperty("beside"))).nextInt(), App.twice(3));
        }
      }"#;
    let project = app(DOUBLE, test).compile();
    let beside = files::scratch();
    files::write(&beside.path().join("six.txt"), "6");
    let relative = format!("-Dbeside=../{}/six.txt", beside.path().file_name().unwrap().display());
    let mutated = mutate(&record(&project, &[relative, property("basedir", project.root())]), &[]);
    assert_eq!(mutated.tally(), "killed 2", "{}", mutated.outcome);
}

#[test]
fn a_mutant_that_is_only_slower_or_needs_more_memory_survives() {
    let main = r#"
      public static void pause(boolean isTired) throws Exception {
        if (isTired) { //: negate_conditionals survived
          java.util.concurrent.locks.LockSupport.parkNanos(2_000_000_000L); //: void_method_calls no_coverage
        }
      }
      public static void hoard(boolean isGreedy) {
        if (isGreedy) { //: negate_conditionals survived
          byte[][] hoard = new byte[1100][1 << 20];
        }
      }"#;
    let test = r#"
      @Test public void pauses() throws Exception { App.pause(false); }
      @Test public void hoards() { App.hoard(false); }"#;
    let project = app(main, test).compile();
    mutate(&record(&project, &[]), &[]).assert_as_marked(&project);
}

#[test]
fn a_test_that_reads_a_field_by_reflection_meets_the_mutants_of_its_initializer() {
    let main = r#"
      private static final int LIMIT = limit(4);
      static int limit(int half) {
        return half + half; //: math killed, primitive_returns killed
      }
      public static void load() {}"#;
    let test = r#"
      @Test public void a_loads() { App.load(); }
      @Test public void b_peeks() throws Exception {
        java.lang.reflect.Field field = Class.forName("App").getDeclaredField("LIMIT");
        field.setAccessible(true);
        assertEquals(8, field.get(null));
      }"#;
    let project = app(main, test).compile();
    mutate(&record(&project, &[]), &[]).assert_as_marked(&project);
}

/// The library keeps the first answer that it gets, for as long as the JVM lives.
#[test]
fn what_a_library_keeps_of_the_unchanged_code_hides_no_mutant() {
    let cache = r#"public class Cache {
      private static Object kept;
      public static Object get(java.util.function.Supplier<Object> maker) { return kept == null ? kept = maker.get() : kept; }
    }"#;
    let library = Project::builder().main("Cache.java", cache).compile();
    let main = r#"
      public static int port(int base) {
        return base + 80; //: math killed, primitive_returns killed
      }"#;
    let test = "@Test public void isKept() { assertEquals(8080, Cache.get(() -> App.port(8000))); }";
    let project = app(main, test).libraries([library.classes()]).compile();
    mutate(&record(&project, &[]), &[]).assert_as_marked(&project);
}
