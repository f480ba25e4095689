//! Each test needs what its framework or its suite sets up around it.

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

fn assert_judged(tests: &[(&str, &str)], libraries: Vec<std::path::PathBuf>, start: impl Fn(Jvm) -> Jvm) {
    let builder = Project::builder().main("Sum.java", APPLICATION).libraries(libraries);
    let project = tests.iter().fold(builder, |it, (name, text)| it.test(&format!("{name}.java"), text)).compile();
    let recording = project.prepare();
    start(recording.jvm()).run().success();
    let mutated = mutate(&recording, &[]);
    mutated.assert_as_marked(&project);
    assert_eq!(mutated.left_out(), [""; 0]);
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
          public void testSum() { assertEquals(3, Sum.of(1, All.two)); }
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
          @Test(expected = ArithmeticException.class) public void sum() { int x = 1 / (Sum.of(one, All.two) - 3); }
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
