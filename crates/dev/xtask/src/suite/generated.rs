//! Generated projects: a tiny one for start-up time, and large ones for scale.

use std::ops::Range;
use std::path::{Path, PathBuf};

use firsthand_testkit::files;

use super::{Framework, Suite, compile_for_java_8, test_source_names};

pub const TESTS_PER_CLASS: usize = 10;
const CLASSES_PER_PACKAGE: usize = 100;
/// Packages do not use each other, so javac can take a few at a time in little memory.
const PACKAGES_PER_COMPILATION: usize = 20;

/// One class with one test.
pub fn start_up() -> Suite {
    generate("start-up", 1, 1)
}

/// `classes` application classes, each with a test class of [`TESTS_PER_CLASS`] tests. No two tests hit the same
/// lines, and each package is a family of siblings with gaps.
pub fn large(classes: usize) -> Suite {
    generate(&format!("generated-{classes}"), classes, TESTS_PER_CLASS)
}

/// Writes the sources of the first `classes` classes of one package, and of their tests, into a Maven module.
pub fn write_package(module: &Path, package: usize, classes: usize) {
    let numbers = package * CLASSES_PER_PACKAGE..package * CLASSES_PER_PACKAGE + classes;
    write(&module.join("src/main/java"), numbers.clone(), "", application_class);
    write(&module.join("src/test/java"), numbers, "Test", |number| test_class(number, TESTS_PER_CLASS));
}

fn generate(name: &str, classes: usize, tests: usize) -> Suite {
    let framework = Framework::JUnit4 { threads: 1 };
    let libraries = framework.jars();
    let version = files::fingerprint((application_class(0), application_class(1), test_class(1, tests)));
    let root = files::cached("suites", &format!("{name}-{version}"), |root| {
        eprintln!("Generating and compiling {name}");
        let main_output = root.join("target/classes");
        let test_output = root.join("target/test-classes");
        let test_libraries = [std::slice::from_ref(&main_output), &libraries].concat();
        let batch = CLASSES_PER_PACKAGE * PACKAGES_PER_COMPILATION;
        for start in (0..classes).step_by(batch) {
            let numbers = start..classes.min(start + batch);
            let main = write(&root.join("src/main/java"), numbers.clone(), "", application_class);
            compile_for_java_8(&main, &[], &main_output, "UTF-8");
            let test = write(&root.join("src/test/java"), numbers, "Test", |number| test_class(number, tests));
            compile_for_java_8(&test, &test_libraries, &test_output, "UTF-8");
        }
    });
    let test_class_names = test_source_names(&root);
    Suite {
        name: name.to_owned(),
        root,
        package: "big",
        framework,
        libraries,
        encoding: "UTF-8",
        jvm_options: Vec::new(),
        test_class_names,
    }
}

fn write(folder: &Path, numbers: Range<usize>, suffix: &str, text: impl Fn(usize) -> String) -> Vec<PathBuf> {
    let write_one = |number| {
        let package = number / CLASSES_PER_PACKAGE;
        let file = folder.join(format!("big/p{package}/C{number}{suffix}.java"));
        files::write(&file, format!("package big.p{package};\n{}", text(number)));
        file
    };
    numbers.map(write_one).collect()
}

/// The first class of a package is the superclass of the others.
fn application_class(number: usize) -> String {
    let first = number - number % CLASSES_PER_PACKAGE;
    let extends = if number == first { String::new() } else { format!(" extends C{first}") };
    let inherited = if number == first { "x" } else { "super.rate(x)" };
    format!(
        "public class C{number}{extends} {{
  public int rate(int x) {{
    int sum = {inherited};
    if ((x & 1) != 0)
      sum += rate(x, 2);
    if ((x & 2) != 0)
      sum += half(x);
    if ((x & 4) != 0)
      sum += 4;
    if ((x & 8) != 0)
      sum += 8;
    return sum + 1;
  }}
  public int rate(int x, int times) {{
    if (times < 0)
      throw new IllegalArgumentException();
    return x * times;
  }}
  private int half(int x) {{
    return x / 2;
  }}
  public int undo(int x) {{
    return x > {number} ? x - {number} : x + 1;
  }}
}}
"
    )
}

fn test_class(number: usize, tests: usize) -> String {
    let test = |index| {
        let method = if index == 0 && number % 2 == 1 { "undo" } else { "rate" };
        format!(
            "  @org.junit.Test public void t{index}() {{\n    \
             org.junit.Assert.assertTrue(new C{number}().{method}({index}) > 0);\n  }}\n"
        )
    };
    format!("public class C{number}Test {{\n{}}}\n", (0..tests).map(test).collect::<String>())
}
