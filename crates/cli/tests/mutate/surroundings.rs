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

#[test]
fn a_mutant_that_hangs_in_most_tests_is_killed_by_the_one_that_fails() {
    let main = r#"
      public static int turnsUntil(long end) {
        int turns = 0;
        for (long at = 0; at != end; at = next(at)) turns++;
        return turns;
      }
      static long next(long at) {
        return at + 1; //: math killed, primitive_returns timed_out
      }"#;
    let hanging =
        (1..=8).map(|end| format!("@Test public void to{end}() {{ assertEquals({end}, App.turnsUntil({end})); }}"));
    // It is the slowest, and so the last to be tried.
    let failing = "@Test public void goesUp() throws Exception { Thread.sleep(30); assertEquals(0, App.next(-1)); }";
    let project = app(main, &(hanging.collect::<String>() + failing)).compile();
    mutate(&record(&project, &[]), &["--timeout=3"]).assert_as_marked(&project);
}

#[test]
fn a_loop_that_repeats_its_variables_times_out_at_once_and_one_that_is_entered_again_does_not() {
    let main = r#"
      public static long oddPart(long number) {
        while (number % 2 == 0) {
          number = number / 2; //: math timed_out
        }
        return number;
      }
      public static void spin(boolean isLong) {
        int rounds = isLong ? 12_000_000 : 0; //: negate_conditionals survived
        for (Iterator<Integer> round = Collections.nCopies(rounds, 0).iterator(); round.hasNext(); round.next()) {
          for (int bits = 3; bits > 0; ) bits = 0;
        }
      }"#;
    let test = r#"
      @Test public void halves() { assertEquals(3, App.oddPart(12)); }
      @Test public void spins() { App.spin(false); }"#;
    let project = app(main, test).compile();
    // Within the budget, no timeout could run out.
    mutate(&record(&project, &[]), &["--timeout=3600", "--budget=2m", "--mutators=MATH,NEGATE_CONDITIONALS"])
        .assert_as_marked(&project);
}

/// The test's pause earns it seconds on the clock.
#[test]
fn a_long_loop_that_ends_in_time_survives_however_many_its_steps() {
    let main = r#"
      public static void count(boolean isLong) {
        long end = isLong ? 150_000_000 : 0;
        java.util.stream.LongStream.range(0, end).spliterator().forEachRemaining((long number) -> {});
      }"#;
    let project =
        app(main, "@Test public void counts() throws Exception { Thread.sleep(400); App.count(false); }").compile();
    assert_eq!(mutate(&record(&project, &[]), &["--timeout=1"]).tally(), "survived 2");
}

/// The mutant needs less than half of its second, but gets only a quarter of a core.
#[test]
fn a_busy_machine_turns_no_survivor_into_a_time_out() {
    let main = "public static void run(boolean isHard, Runnable work) { if (isHard) work.run(); }";
    let test = r#"
      volatile boolean isDone;
      static void work() { java.math.BigInteger.TEN.pow(5_000).toString(); }
      @Test public void works() { App.run(false, this::workAmongOthers); }
      void workAmongOthers() {
        for (int thread = 1; thread < 4 * Runtime.getRuntime().availableProcessors(); thread++) {
          new Thread(() -> { while (!isDone) work(); }).start();
        }
        java.lang.management.ThreadMXBean clock = java.lang.management.ManagementFactory.getThreadMXBean();
        long end = clock.getCurrentThreadCpuTime() + 400_000_000;
        try { while (clock.getCurrentThreadCpuTime() < end && !Thread.interrupted()) work(); } finally { isDone = true; }
      }"#;
    let project = app(main, test).compile();
    let mutated = mutate(&record(&project, &[]), &["--timeout=1"]);
    assert_eq!(mutated.tally(), "no_coverage 1, survived 1", "{}", mutated.outcome);
}

#[test]
fn tests_that_were_deleted_since_the_recording_cost_only_their_own_kills() {
    let main = "public class App {
      public static int kept(int n) { return n * 2; } //: math killed, primitive_returns killed
      public static int weak(int n) { return n * 3; } //: math survived, primitive_returns survived
      public static int lost(int n) { return n * 4; } //: math no_coverage, primitive_returns no_coverage
    }";
    let test = |name: &str, methods: &str| {
        format!(
            "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*; class {name} {{{methods}}}"
        )
    };
    let kept = "@Test void kept() { assertEquals(6, App.kept(3)); App.weak(3); }";
    let dropped = "@Test void dropped() { assertEquals(9, App.weak(3)); }";
    let builder = || Project::builder().main("App.java", main).libraries(firsthand_testkit::maven::junit5());
    let gone = test("GoneTest", "@Test void gone() { assertEquals(27, App.kept(3) + App.weak(3) + App.lost(3)); }");
    let before = builder().test("AppTest.java", &test("AppTest", &format!("{kept} {dropped}")));
    let project = before.test("GoneTest.java", &gone).compile();
    let recording = project.prepare();
    recording.jvm().junit5(&["AppTest", "GoneTest"]).run().success();

    let after = builder().test("AppTest.java", &test("AppTest", kept)).compile();
    files::remove_folder(&project.test_classes());
    files::copy_tree(&after.test_classes(), &project.test_classes(), |_| true);
    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(&project);
    assert_eq!(mutated.left_out(), ["dropped deleted", "gone deleted"]);
}
