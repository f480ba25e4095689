//! Each test needs what its framework or its suite sets up around it.
//!
//! Most would also pass without that, with zeros that let the mutants of `Sum.of` survive.

use std::path::PathBuf;

use firsthand_testkit::{Jvm, Project, maven};

use crate::mutate;

const APPLICATION: &str = "public class Sum {
  public static int of(int a, int b) {
    return a + b; //: math killed, primitive_returns killed
  }
  public static int weak(int a, int b) {
    return a * b; //: math survived, primitive_returns killed
  }
}";

/// A name without a dot is that of a Java class.
fn compile(files: &[(&str, &str)], libraries: Vec<PathBuf>) -> Project {
    let mut builder = Project::builder().main("Sum.java", APPLICATION).libraries(libraries);
    for (name, text) in files {
        let file = if name.contains('.') { (*name).to_owned() } else { format!("{name}.java") };
        builder = builder.test(&file, text);
    }
    builder.compile()
}

#[track_caller]
fn assert_judged(files: &[(&str, &str)], libraries: Vec<PathBuf>, start: impl Fn(Jvm) -> Jvm) {
    assert_judged_with(&compile(files, libraries), &[], start);
}

/// `settings` are the build's for its test framework.
#[track_caller]
fn assert_judged_with(project: &Project, settings: &[&str], start: impl Fn(Jvm) -> Jvm) {
    let recording = project.prepare_with(settings.iter().flat_map(|setting| ["--framework", setting]));
    start(recording.jvm()).run().success();
    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(project);
    assert_eq!(mutated.left_out(), [""; 0], "{}", mutated.outcome);
}

#[test]
fn junit_3_with_a_decorator_around_the_whole_suite_and_tests_that_take_arguments() {
    let all = "import junit.framework.*;
        public class All {
          static int two;
          public static Test suite() {
            TestSuite suite = new TestSuite();
            suite.addTestSuite(SumTest.class);
            suite.addTest(WeakTest.suite());
            return new junit.extensions.TestSetup(suite) {
              protected void setUp() { two = 2; }
              protected void tearDown() { two = 0; }
            };
          }
        }";
    let sum = "public class SumTest extends junit.framework.TestCase {
          public void testSum() { assertEquals(1 + All.two, Sum.of(1, All.two)); }
        }";
    let weak = r#"import junit.framework.*;
        public class WeakTest extends TestCase {
          final int a;
          WeakTest(int a) { super("testWeak"); this.a = a; }
          public static Test suite() {
            TestSuite suite = new TestSuite("WeakTest");
            suite.addTest(new WeakTest(0));
            suite.addTest(new WeakTest(4));
            return suite;
          }
          public void testWeak() { assertEquals(a > 0, Sum.weak(a, 2) > 0); }
        }"#;
    assert_judged(&[("All", all), ("SumTest", sum), ("WeakTest", weak)], maven::junit4(), |jvm| jvm.junit4(&["All"]));
}

/// As with guava-testlib: nothing in the names of the tests and suites leads to the project's classes.
#[test]
fn junit_3_suites_of_a_librarys_tests() {
    let tester = r#"package library; import java.util.function.*; import junit.framework.*;
        public class Tester extends TestCase {
          private BooleanSupplier check;
          public static Test suiteOf(BooleanSupplier check) {
            Tester test = new Tester();
            test.setName("testHolds");
            test.check = check;
            TestSuite inner = new TestSuite(Tester.class.getName()), outer = new TestSuite("checks of " + check);
            inner.addTest(test);
            outer.addTest(inner);
            return outer;
          }
          public String getName() { return super.getName() + "[" + check + "]"; }
          public void testHolds() { assertTrue(check.getAsBoolean()); }
        }"#;
    let library = Project::builder().main("library/Tester.java", tester).libraries(maven::junit4()).compile();
    let sum = "@org.junit.runner.RunWith(org.junit.runners.AllTests.class) public class SumTest {
          public static junit.framework.Test suite() { return library.Tester.suiteOf(() -> Sum.of(1, 2) == 3); }
        }";
    let weak = r#"import junit.framework.*;
        public class WeakTest {
          public static Test suite() {
            TestSuite suite = new TestSuite("made up");
            suite.addTest(new TestCase("of " + new Object()) {
              protected void runTest() { assertTrue(Sum.weak(4, 2) > 0); }
            });
            return suite;
          }
        }"#;
    let libraries = [maven::junit4(), vec![library.classes()]].concat();
    assert_judged(&[("SumTest", sum), ("WeakTest", weak)], libraries, |jvm| jvm.junit4(&["SumTest", "WeakTest"]));
}

const JUNIT_4: [(&str, &str); 3] = [
    (
        "All",
        "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
        @RunWith(Suite.class) @Suite.SuiteClasses({SumTest.class, WeakTest.class})
        public class All {
          static int two;
          @BeforeClass public static void open() { two = 2; }
          @AfterClass public static void close() { two = 0; }
        }",
    ),
    (
        "SumTest",
        "import org.junit.*;
        public class SumTest {
          int one;
          @Before public void prepare() { one = 1; }
          @Test(expected = ArithmeticException.class) public void sum() { int x = 1 / (Sum.of(one, All.two) - 1 - All.two); }
        }",
    ),
    (
        "WeakTest",
        r#"import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
        @RunWith(Parameterized.class)
        public class WeakTest {
          @Parameterized.Parameters(name = "of {0}") public static Object[] rows() { return new Object[] {0, Sum.weak(4, 2)}; }
          @Parameterized.Parameter public int a;
          @Test public void weak() { Assert.assertTrue(Sum.weak(4, 2) > 0); }
        }"#,
    ),
];

#[test]
fn junit_4_with_a_suites_set_up_and_parameters_that_the_mutant_renames() {
    assert_judged(&JUNIT_4, maven::junit4(), |jvm| jvm.junit4(&["All"]));
}

#[test]
fn the_same_under_the_vintage_engine() {
    assert_judged(&JUNIT_4, maven::junit5(), |jvm| jvm.junit5(&["All"]));
}

#[test]
fn jupiter_with_nested_parameterized_and_dynamic_tests() {
    let test = "import static org.junit.jupiter.api.Assertions.*;
        import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
        class SumTest {
          int one;
          @BeforeEach void prepare() { one = 1; }
          @Nested class Inner {
            @ParameterizedTest @ValueSource(ints = {0, 2}) void sum(int b) { assertEquals(1 + b, Sum.of(one, b)); }
          }
          @TestFactory DynamicTest[] weak() {
            return new DynamicTest[] {DynamicTest.dynamicTest(\"positive\", () -> assertTrue(Sum.weak(4, 2) > 0))};
          }
        }";
    assert_judged(&[("SumTest", test)], maven::junit5(), |jvm| jvm.junit5(&["SumTest"]));
}

/// The failed row is left out, and the test that the build filters out kills nothing.
#[test]
fn jupiter_with_tests_that_hand_state_to_each_other() {
    let sum = r#"import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;
        @TestInstance(TestInstance.Lifecycle.PER_CLASS) @TestMethodOrder(MethodOrderer.MethodName.class) class SumTest {
          int sum;
          @Test void adds() { sum = Sum.of(1, 2); }
          @Test void checks() { assertEquals(3, sum); }
          @Test @Tag("slow") void excluded() { assertEquals(8, Sum.weak(4, 2)); }
        }"#;
    let weak = r#"import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;
        class WeakTest {
          @TestFactory DynamicTest[] steps() {
            int[] product = {0};
            return new DynamicTest[] {
              DynamicTest.dynamicTest("multiplies", () -> product[0] = Sum.weak(4, 2)),
              DynamicTest.dynamicTest("is broken", () -> fail()),
              DynamicTest.dynamicTest("checks " + product, () -> assertTrue(product[0] > 0)),
            };
          }
        }"#;
    let project = compile(&[("SumTest", sum), ("WeakTest", weak)], maven::junit5());
    let recording = project.prepare();
    let arguments = ["execute", "--select-class=SumTest", "--select-class=WeakTest", "--exclude-tag=slow"];
    recording.jvm().main("org.junit.platform.console.ConsoleLauncher", &arguments).run();
    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(&project);
    assert_eq!(mutated.left_out(), ["steps failed"]);
    let of_sum = mutated.mutants().iter().filter(|mutant| mutant["name"] == "of");
    let killers: Vec<_> = of_sum.map(|mutant| &mutant["test"]["method"]).collect();
    assert_eq!(killers, ["checks"; 2]);
}

#[test]
fn jupiter_and_vintage_in_a_launcher_session_with_its_listeners() {
    let hooks = r#"import org.junit.platform.launcher.*;
        public class Hooks implements LauncherSessionListener, TestExecutionListener {
          static int open, running;
          public void launcherSessionOpened(LauncherSession session) { open++; }
          public void launcherSessionClosed(LauncherSession session) { open--; }
          public void executionStarted(TestIdentifier test) { running = test.isTest() ? 1 : 0; }
          static int one() { return open == 1 ? running : 0; }
        }"#;
    let sum = "class SumTest {
          @org.junit.jupiter.api.Test void sum() {
            org.junit.jupiter.api.Assertions.assertEquals(2 * Hooks.one(), Sum.of(Hooks.one(), Hooks.one()));
          }
        }";
    let weak = "public class WeakTest {
          @org.junit.Test public void weak() { org.junit.Assert.assertTrue(Sum.weak(4, 2) >= Hooks.one()); }
        }";
    let files = [
        ("Hooks", hooks),
        ("SumTest", sum),
        ("WeakTest", weak),
        ("META-INF/services/org.junit.platform.launcher.LauncherSessionListener", "Hooks"),
        ("META-INF/services/org.junit.platform.launcher.TestExecutionListener", "Hooks"),
    ];
    assert_judged(&files, maven::junit5(), |jvm| jvm.junit5(&["SumTest", "WeakTest"]));
}

#[test]
fn an_engine_that_selects_only_classes_and_names_its_tests_anew_each_time() {
    let engine = r#"import org.junit.platform.engine.*; import org.junit.platform.engine.discovery.*;
        import org.junit.platform.engine.support.descriptor.*;
        public class Engine implements TestEngine {
          public String getId() { return "own"; }
          public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
            TestDescriptor root = new EngineDescriptor(id, "own");
            for (ClassSelector selector : request.getSelectorsByType(ClassSelector.class)) {
              Class<?> type = selector.getJavaClass();
              if (Runnable.class.isAssignableFrom(type)) {
                String name = java.util.UUID.randomUUID().toString();
                root.addChild(new AbstractTestDescriptor(id.append("check", name), name, ClassSource.from(type)) {
                  public Type getType() { return Type.TEST; }
                });
              }
            }
            return root;
          }
          public void execute(ExecutionRequest request) {
            EngineExecutionListener listener = request.getEngineExecutionListener();
            listener.executionStarted(request.getRootTestDescriptor());
            for (TestDescriptor test : request.getRootTestDescriptor().getChildren()) {
              listener.executionStarted(test);
              try {
                ((Runnable) ((ClassSource) test.getSource().get()).getJavaClass().getConstructor().newInstance()).run();
                listener.executionFinished(test, TestExecutionResult.successful());
              } catch (Throwable thrown) {
                listener.executionFinished(test, TestExecutionResult.failed(thrown));
              }
            }
            listener.executionFinished(request.getRootTestDescriptor(), TestExecutionResult.successful());
          }
        }"#;
    let check = |name: &str, condition: &str| {
        format!(
            "public class {name} implements Runnable {{ public void run() {{ if (!({condition})) throw new Error(); }} }}"
        )
    };
    let suite = "import org.junit.platform.suite.api.*; @Suite @SelectClasses(WeakTest.class) class AllTests {}";
    let files = [
        ("Engine", engine),
        ("SumTest", &check("SumTest", "Sum.of(1, 2) == 3")),
        ("WeakTest", &check("WeakTest", "Sum.weak(4, 2) > 0")),
        ("AllTests", suite),
        ("META-INF/services/org.junit.platform.engine.TestEngine", "Engine"),
    ];
    assert_judged(&files, maven::junit5(), |jvm| jvm.junit5(&["SumTest", "AllTests"]));
}

const TESTNG_SUITE: [(&str, &str); 4] = [
    (
        "OpeningTest",
        "import org.testng.annotations.*;
        public class OpeningTest {
          static int two;
          @BeforeSuite public void open() { two = 2; }
          @AfterSuite public void close() { two = 0; }
          @Test public void nothing() {}
        }",
    ),
    (
        "SumTest",
        "import org.testng.annotations.*;
        public class SumTest {
          @Test public void sum() { org.testng.Assert.assertEquals(Sum.of(1, OpeningTest.two), 1 + OpeningTest.two); }
        }",
    ),
    (
        "WeakTest",
        r#"import org.testng.annotations.*;
        public class WeakTest {
          int product;
          @Test(dependsOnGroups = "first") public void multiplies() { product = Sum.weak(4, 2); }
          @Test(dependsOnMethods = "multiplies") public void checks() { org.testng.Assert.assertTrue(product > 0); }
        }"#,
    ),
    (
        "FirstTest",
        r#"public class FirstTest { @org.testng.annotations.Test(groups = "first") public void first() {} }"#,
    ),
];

#[test]
fn testng_with_set_up_and_dependencies_in_other_classes_alone_and_on_the_platform() {
    let libraries = maven::resolve(&["org.testng:testng:7.5.1"]);
    let engine = maven::artifact("org.junit.support:testng-engine:1.0.6");
    let project = compile(&TESTNG_SUITE, [libraries, maven::junit5(), vec![engine]].concat());
    let classes = TESTNG_SUITE.map(|(class, _)| class);
    let arguments = ["-usedefaultlisteners", "false", "-testclass", &classes.join(",")];
    assert_judged_with(&project, &[], |jvm| jvm.main("org.testng.TestNG", &arguments));
    assert_judged_with(&project, &[], |jvm| jvm.junit5(&classes));
}

#[test]
fn testng_with_the_builds_suite_file_and_listener() {
    let suite = r#"<suite name="all" parallel="methods">
          <listeners><listener class-name="Hooks$InFile"/></listeners>
          <test name="nothing"><classes><class name="SumTest"/></classes></test>
          <test name="something">
            <parameter name="b" value="2"/>
            <groups><run><exclude name="slow"/></run></groups>
            <classes><class name="Hooks"/><class name="SumTest"/><class name="WeakTest"/></classes>
          </test>
        </suite>"#;
    let hooks = "import org.testng.*;
        public class Hooks {
          static int opened, inFile, inBuild;
          @org.testng.annotations.BeforeSuite public void open() { opened = 1; }
          abstract static class Starts implements ISuiteListener { public void onFinish(ISuite suite) {} }
          public static class InFile extends Starts { public void onStart(ISuite suite) { inFile = 1; } }
          public static class InBuild extends Starts { public void onStart(ISuite suite) { inBuild = 1; } }
        }";
    let sum = r#"import org.testng.annotations.*;
        public class SumTest {
          @Parameters("b") @Test public void sum(@Optional("0") int given) {
            int b = given * Hooks.opened * Hooks.inFile * Hooks.inBuild;
            org.testng.Assert.assertEquals(Sum.of(b, b), 2 * b);
          }
        }"#;
    let weak = r#"import static org.testng.Assert.*; import org.testng.annotations.*;
        public class WeakTest {
          int two = 2;
          @Test public void weak() { assertTrue(Sum.weak(4, two) > 0); }
          @Test(groups = "slow") public void excluded() { assertEquals(Sum.weak(4, two), 8); }
        }"#;
    let files = [("testng.xml", suite), ("Hooks", hooks), ("SumTest", sum), ("WeakTest", weak)];
    let project = compile(&files, maven::resolve(&["org.testng:testng:6.14.3"]));
    let file = project.test_sources().join("testng.xml").display().to_string();
    let arguments = ["-usedefaultlisteners", "false", "-listener", "Hooks$InBuild", &file];
    let settings = [&format!("suiteXmlFiles={file}"), "listener=Hooks$InBuild"];
    assert_judged_with(&project, &settings, |jvm| jvm.main("org.testng.TestNG", &arguments));
}

#[test]
fn junit_3_and_4_with_the_builds_listener() {
    let hooks = "import org.junit.runner.*;
        public class Hooks extends org.junit.runner.notification.RunListener {
          static int open, running;
          public void testRunStarted(Description all) { open++; }
          public void testRunFinished(Result result) { open--; }
          public void testStarted(Description test) { running = 1; }
          public void testFinished(Description test) { running = 0; }
          static int one() { return open == 1 ? running : 0; }
          public static void main(String[] arguments) {
            JUnitCore core = new JUnitCore();
            core.addListener(new Hooks());
            System.exit(core.run(SumTest.class, WeakTest.class).getFailureCount());
          }
        }";
    let sum = "public class SumTest {
          @org.junit.Test public void sum() { org.junit.Assert.assertEquals(2 * Hooks.one(), Sum.of(Hooks.one(), Hooks.one())); }
        }";
    let weak = "public class WeakTest extends junit.framework.TestCase {
          public void testWeak() { assertTrue(Sum.weak(4, 2) >= Hooks.one()); }
        }";
    let project = compile(&[("Hooks", hooks), ("SumTest", sum), ("WeakTest", weak)], maven::junit4());
    assert_judged_with(&project, &["listener=Hooks"], |jvm| jvm.main("Hooks", &[]));
}

#[test]
fn jupiter_with_an_extension_that_the_builds_parameters_turn_on() {
    let hooks = "import org.junit.jupiter.api.extension.*;
        public class Hooks implements BeforeEachCallback {
          static int one;
          public void beforeEach(ExtensionContext context) { one = 1; }
        }";
    let sum = "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;
        class SumTest {
          @Test void sum() { assertEquals(2 * Hooks.one, Sum.of(Hooks.one, Hooks.one)); }
          @Test void weak() { assertTrue(Sum.weak(4, 2) >= Hooks.one); }
        }";
    let files =
        [("Hooks", hooks), ("SumTest", sum), ("META-INF/services/org.junit.jupiter.api.extension.Extension", "Hooks")];
    let parameter = "junit.jupiter.extensions.autodetection.enabled=true";
    let settings = [&*format!("configurationParameters={parameter}")];
    let arguments = ["execute", "--select-class=SumTest", "--config", parameter];
    let start = |jvm: Jvm| jvm.main("org.junit.platform.console.ConsoleLauncher", &arguments);
    assert_judged_with(&compile(&files, maven::junit5()), &settings, start);
}

#[test]
fn testng_with_a_data_provider() {
    let test = "import static org.testng.Assert.*; import org.testng.annotations.*;
        public class SumTest {
          int one;
          @BeforeClass public void prepare() { one = 1; }
          @DataProvider public Object[][] rows() { return new Object[][] {{0}, {2}}; }
          @Test(dataProvider = \"rows\") public void sum(int b) { assertEquals(Sum.of(one, b), 1 + b); }
          @Test public void weak() { assertTrue(Sum.weak(4, 2) > 0); }
        }";
    let start = |jvm: Jvm| jvm.main("org.testng.TestNG", &["-usedefaultlisteners", "false", "-testclass", "SumTest"]);
    assert_judged(&[("SumTest", test)], maven::resolve(&["org.testng:testng:7.5.1"]), start);
}

#[test]
fn spock_with_a_table_of_data() {
    let spec = r#"class SumSpec extends spock.lang.Specification {
          def "adds #b for #tag"() {
            expect: Sum.of(1, b) == 1 + b
            where:
            b | tag
            0 | new Object()
            2 | new Object()
          }
          def "multiplies"() { expect: Sum.weak(4, 2) > 0 }
        }"#;
    let spock = maven::resolve(&["org.spockframework:spock-core:2.4-groovy-4.0", "org.apache.groovy:groovy:4.0.29"]);
    assert_judged(&[("SumSpec.groovy", spec)], [maven::junit5(), spock].concat(), |jvm| jvm.junit5(&["SumSpec"]));
}

#[test]
fn kotest_with_static_state_a_project_configuration_and_identity_hashes_in_names() {
    let main = "public class Limits {
          public static final int MOST = triple(20);
          static int triple(int value) {
            return value * 3; //: math killed, primitive_returns killed
          }
          public static int less(int a, int b) {
            return a - b; //: math killed, primitive_returns killed
          }
          public static int weak(int a) {
            return a + 1; //: math survived, primitive_returns killed
          }
        }";
    let configuration = "package io.kotest.provided
        var five = 0
        class ProjectConfig : io.kotest.core.config.AbstractProjectConfig() {
            override suspend fun beforeProject() { five = 5 }
        }";
    let spec = r#"import io.kotest.provided.five
        class LimitsSpec : io.kotest.core.spec.style.FunSpec({
            test("most") { check(Limits.MOST == 60) }
            context("of ${Any()}") {
                var difference = 0
                test("subtracts ${Any()}") { difference = Limits.less(2 * five, five) }
                test("checks") { check(difference == five) }
            }
            test("weak") { check(Limits.weak(3) > 0) }
        })"#;
    let kotest = maven::resolve(&["io.kotest:kotest-runner-junit5-jvm:6.0.4"]);
    let builder = Project::builder().main("Limits.java", main).libraries([maven::junit5(), kotest].concat());
    let project = builder.test("ProjectConfig.kt", configuration).test("LimitsSpec.kt", spec).compile();
    let recording = project.prepare();
    recording.jvm().junit5(&["LimitsSpec"]).run().success();
    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(&project);
    assert_eq!(mutated.left_out(), [""; 0]);

    // The names are others in the next recording, but the tests are the same.
    let history = recording.data().join("mutation");
    let again = project.prepare();
    again.jvm().after(["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3"]).junit5(&["LimitsSpec"]).run().success();
    mutate(&again, &["--merge", "--history", history.to_str().unwrap()]).assert_as_marked(&project);
}

#[test]
fn a_method_too_large_for_the_switches_is_judged_all_the_same() {
    // Five bytes each, which leaves room for the probe of its entry and for little else.
    let filler = "a = Math.abs(a);".repeat(13_104);
    let main = format!(
        "public class Big {{ public static int of(int a) {{ {filler}\n return a + 1; //: math killed, primitive_returns killed\n }} }}"
    );
    let test =
        "public class BigTest { @org.junit.Test public void t() { org.junit.Assert.assertEquals(2, Big.of(1)); } }";
    let project =
        Project::builder().main("Big.java", &main).test("BigTest.java", test).libraries(maven::junit4()).compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["BigTest"]).run().success();
    mutate(&recording, &[]).assert_as_marked(&project);
}

#[test]
fn a_slow_test_kills_nothing_through_a_map_that_was_filled_without_the_mutant() {
    let main = "import java.util.*;
        public class Key {
          public static final Set<Key> KNOWN = new HashSet<>(Arrays.asList(new Key(3)));
          final int number;
          public Key(int number) { this.number = number; }
          public boolean equals(Object other) { return other instanceof Key; }
          public int hashCode() {
            return 31 * number + 4; //: math survived, math survived, primitive_returns survived
          }
        }";
    let test = "public class KeyTest {
          @org.junit.Test public void finds() throws Exception {
            Thread.sleep(550);
            org.junit.Assert.assertTrue(Key.KNOWN.contains(new Key(3)));
          }
        }";
    let builder = Project::builder().main("Key.java", main).test("KeyTest.java", test);
    assert_judged_with(&builder.libraries(maven::junit4()).compile(), &[], |jvm| jvm.junit4(&["KeyTest"]));
}

/// The first test starts the context and checks nothing. Spring keeps the bean where no static field leads to it.
#[test]
fn spring_with_mockito_and_a_bean_that_only_a_later_test_looks_at() {
    let main = "package app; import org.springframework.context.annotation.*;
        @Configuration public class Config {
          public static class Limits { public int most; }
          @Bean public Limits limits() {
            Limits limits = new Limits();
            limits.most = Math.abs(20) * 3; //: math killed
            return limits;
          }
          public static void tell(Runnable listener) {
            listener.run(); //: void_method_calls killed
          }
        }";
    let test = |name: &str, body: &str| {
        format!(
            "package app; import org.junit.jupiter.api.*; import static org.mockito.Mockito.*;
            @org.springframework.test.context.junit.jupiter.SpringJUnitConfig(Config.class) class {name} {{
              @org.springframework.beans.factory.annotation.Autowired Config.Limits limits;
              @Test void t() {{ {body} }}
            }}"
        )
    };
    let first = test("ATest", "Runnable mock = mock(Runnable.class); Config.tell(mock); verify(mock).run();");
    let second = test("BTest", "Assertions.assertEquals(60, limits.most);");
    let spring = maven::resolve(&[
        "org.springframework:spring-context:5.3.39",
        "org.springframework:spring-test:5.3.39",
        "org.mockito:mockito-core:5.20.0",
    ]);
    let builder = Project::builder().main("app/Config.java", main).libraries([maven::junit5(), spring].concat());
    let project = builder.test("app/ATest.java", &first).test("app/BTest.java", &second).compile();
    let recording = project.prepare();
    recording.jvm().junit5(&["app.ATest", "app.BTest"]).run().success();
    mutate(&recording, &[]).assert_as_marked(&project);
}
