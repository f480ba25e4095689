//! Each framework and assertion library gets tests in its own words.

use firsthand_testkit::{Project, maven};

use crate::suggest;

fn project(libraries: &[&str], tests: &[(&str, &str)]) -> Project {
    let shapes = "package app;\npublic abstract class Shape {\n\
        public abstract String name();\npublic abstract double area();\npublic abstract void grow();\n\
        public static class Square extends Shape {\n\
        public String name() { return \"square\"; }\npublic double area() { return 1; }\npublic void grow() { area(); }\n}\n\
        public static class Disc extends Shape {\n\
        public String name() { return \"\\\"rund\\u00e9\\\"\\n\"; }\npublic double area() { return 1; }\n\
        public void grow() { throw new UnsupportedOperationException(); }\n}\n}\n";
    let builder = Project::builder().libraries(maven::resolve(libraries)).main("app/Shape.java", shapes);
    tests.iter().fold(builder, |builder, (path, text)| builder.test(path, text)).compile()
}

const KINDS: [&str; 3] = ["Shape$Disc.name pinned", "Shape$Disc.area adapted", "Shape$Disc.grow unsupported"];

#[test]
fn jupiter_and_assertj_with_tabs_and_crlf() {
    let test = "/* Licence 😀 */\npackage app;\n\nimport static org.assertj.core.api.Assertions.*;\n\nimport org.junit.jupiter.api.*;\n\n\
        class SquareTest {\n\tShape shape = new Shape.Square();\n\n\t@Nested\n\tclass Fresh {\n\
        \t\t@Test\n\t\tvoid areaIsOne() {\n\t\t\tassertThat(shape.area())\n\t\t\t\t.isEqualTo(1.0);\n\t\t}\n\t}\n\n\
        \t@Test\n\tvoid grows() {\n\t\tnew Shape.Square().grow();\n\t\tassertThat(shape.name()).isEqualTo(\"square\");\n\t}\n}\n";
    let libraries = ["org.junit.platform:junit-platform-console-standalone:1.13.4", "org.assertj:assertj-core:3.27.3"];
    let project = project(&libraries, &[("app/SquareTest.java", &test.replace('\n', "\r\n"))]);
    let recording = project.prepare();
    recording.jvm().junit5(&["app.SquareTest"]).run().success();
    let found = suggest(&recording, &[]);
    assert_eq!(found.kinds(), KINDS);
    let expected = "/* Licence 😀 */\npackage app;\n\n\
        import static org.assertj.core.api.Assertions.assertThat;\nimport static org.assertj.core.api.Assertions.assertThatThrownBy;\n\n\
        import org.junit.jupiter.api.Test;\n\nclass ShapeDiscTest {\n\n\
        \t// Adapted from SquareTest.Fresh.areaIsOne.\n\t@Test\n\tvoid areaIsOne() {\n\t\tShape shape = new Shape.Disc();\n\
        \t\tassertThat(shape.area())\n\t\t\t.isEqualTo(1.0);\n\t}\n\n\
        \t// The counterpart of SquareTest.grows.\n\t@Test\n\tvoid growIsUnsupported() {\n\t\tShape.Disc disc = new Shape.Disc();\n\
        \t\tassertThatThrownBy(() -> disc.grow()).isInstanceOf(UnsupportedOperationException.class);\n\t}\n}\n";
    assert_eq!(found.text("app.ShapeDiscTest"), expected.replace('\n', "\r\n"));
    assert!(
        found.text("app.ShapeDiscPinnedTest").contains(r#"assertThat(shape.name()).isEqualTo("\"rund\u00e9\"\n");"#)
    );
}

#[test]
fn testng_has_the_actual_value_first() {
    let test = "package app;\nimport org.testng.Assert;\nimport org.testng.annotations.*;\npublic class SquareTest {\n  Shape shape;\n\
        \x20 @BeforeMethod public void make() { shape = new Shape.Square(); }\n\
        \x20 @Test public void all() {\n    Assert.assertEquals(shape.name(), \"square\");\n\
        \x20   Assert.assertEquals(shape.area(), 1.0);\n    shape.grow();\n  }\n}\n";
    let project = project(&["org.testng:testng:7.5.1"], &[("app/SquareTest.java", test)]);
    let recording = project.prepare();
    recording
        .jvm()
        .main("org.testng.TestNG", &["-usedefaultlisteners", "false", "-testclass", "app.SquareTest"])
        .run()
        .success();
    let found = suggest(&recording, &[]);
    assert_eq!(found.kinds(), KINDS);
    assert!(
        found.text("app.ShapeDiscPinnedTest").contains(r#"Assert.assertEquals(shape.name(), "\"rund\u00e9\"\n");"#)
    );
}

#[test]
fn a_junit_3_suite_is_told_what_to_add_and_set_up_is_kept_where_it_matters() {
    let test = "package app;\nimport java.util.Locale;\npublic class TestSquare extends junit.framework.TestCase {\n\
        \x20   private Locale before;\n    private int unused;\n\
        \x20   public static junit.framework.Test suite() { TestAll.class.getName(); return new junit.framework.TestSuite(TestSquare.class); }\n\
        \x20   protected void setUp() {\n        before = Locale.getDefault();\n        unused = 1;\n        Locale.setDefault(Locale.FRANCE);\n    }\n\
        \x20   protected void tearDown() {\n        Locale.setDefault(before);\n    }\n\
        \x20   public void testArea() {\n        assertEquals(\"1,0\", String.format(\"%.1f\", new Shape.Square().area()));\n    }\n}\n";
    let suite = "package app;\nimport junit.framework.*;\npublic class TestAll {\n\
        public static Test suite() { TestSuite suite = new TestSuite(); suite.addTest(TestSquare.suite()); return suite; }\n}\n";
    let project = project(&["junit:junit:3.8.2"], &[("app/TestSquare.java", test), ("app/TestAll.java", suite)]);
    let recording = project.prepare();
    recording.jvm().main("junit.textui.TestRunner", &["app.TestAll"]).run().success();
    let found = suggest(&recording, &["--apply"]);
    let text = found.text("app.ShapeDiscTest");
    assert!(
        text.contains("Locale.setDefault(Locale.FRANCE);") && text.contains("Locale.setDefault(before);"),
        "{text}"
    );
    assert!(!text.contains("unused"), "{text}");
    let advice = "add to src/test/app/TestAll.java:\n  suite.addTestSuite(ShapeDiscTest.class);\n";
    assert!(found.outcome.stdout.ends_with(advice), "{}", found.outcome);
}

#[test]
fn a_result_in_a_variable_can_disagree_and_clean_up_and_globals_are_not_lost() {
    let test = "package app;\nimport static org.junit.Assert.*;\nimport org.junit.*;\npublic class ATest {\n  Port port;\n\
        \x20 @Before public void open() { port = new Port.A(); }\n  @After public void close() { port.close(); }\n\
        \x20 @Test public void reads() {\n    int read = port.read();\n    assertEquals(1, read);\n  }\n\
        \x20 @Test public void names() {\n    System.setProperty(\"port\", \"p\");\n    assertEquals(\"p\", port.name());\n\
        \x20   System.clearProperty(\"port\");\n  }\n}\n";
    let name = "public String name() { return System.getProperty(\"port\"); }";
    let ports = format!(
        "package app;\npublic abstract class Port {{\npublic abstract int read();\npublic abstract String name();\npublic void close() {{}}\n\
         public static class A extends Port {{\npublic int read() {{ return 1; }}\n{name}\n}}\n\
         public static class B extends Port {{\npublic int read() {{ return Integer.parseInt(\"x\"); }}\n{name}\n}}\n}}\n"
    );
    let project = Project::builder()
        .libraries(maven::junit4())
        .main("app/Port.java", &ports)
        .test("app/ATest.java", test)
        .compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["app.ATest"]).run().success();
    let found = suggest(&recording, &[]);
    assert_eq!(found.kinds(), ["Port$B.read pinned", "Port$B.name no_template"]);
    assert!(
        found.outcome.stdout.contains("port.read(): expected no exception, got NumberFormatException"),
        "{}",
        found.outcome
    );
    assert!(found.text("app.PortBPinnedTest").contains("port.close();"));
}
