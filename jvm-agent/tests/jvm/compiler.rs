//! A large real program as the application: the JDK's own compiler.

use std::process::Command;

use firsthand_testkit::{Project, files, run};

use crate::support::{java_at_least, list, method, record};

const MAIN: &str = r#"
import java.nio.file.*;
public class Main {
  public static void main(String[] arguments) throws Exception {
    ClassLoader loader = javax.tools.ToolProvider.getSystemJavaCompiler().getClass().getClassLoader();
    // Listing its methods links a class, and so verifies it.
    for (String name : Files.readAllLines(Paths.get("classes.txt"))) Class.forName(name, false, loader).getDeclaredMethods();
    System.exit(javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", "compiled", "src/test/Main.java"));
  }
}"#;

#[test]
fn all_of_javac_verifies_with_probes_and_compiles_the_same_bytes() {
    let project = Project::builder().test("Main.java", MAIN).javac_options(&["-g:source,lines"]).compile();
    let jdk = project.jdk();
    let classes = project.classes();
    if java_at_least(9) {
        let mut extract = Command::new(jdk.tool("jimage"));
        extract.args(["extract", "--include", "regex:/jdk.compiler/.*class", "--dir"]).arg(project.root());
        run(extract.arg(jdk.home().join("lib/modules"))).success();
        files::copy_tree(&project.root().join("jdk.compiler"), &classes, |file| !file.ends_with("module-info.class"));
    } else {
        let mut extract = Command::new(jdk.tool("jar"));
        run(extract.current_dir(&classes).arg("xf").arg(jdk.home().join("lib/tools.jar")).arg("com/sun/tools/javac"))
            .success();
    }
    let names = files::with_extension(&classes, "class").into_iter();
    let names: Vec<_> = names
        .map(|file| file.strip_prefix(&classes).unwrap().with_extension("").to_str().unwrap().replace('/', "."))
        .collect();
    assert!(names.len() > 700);
    files::write(&project.root().join("classes.txt"), names.join("\n"));
    files::create_folder(&project.root().join("compiled"));
    files::create_folder(&project.sources());

    let report = record(&project, |jvm| jvm.class_path(vec![project.test_classes()]).main("Main", &[]));
    let [instrumented, plain] = [project.root().join("compiled"), project.test_classes()]
        .map(|folder| std::fs::read(folder.join("Main.class")).unwrap());
    assert_eq!(instrumented, plain);
    let kinds: Vec<_> = list(&report["notices"]).iter().filter(|notice| notice["kind"] != "no_tests").collect();
    assert!(kinds.is_empty(), "{kinds:?}");
    assert_eq!(report["totals"]["lines"]["unknown"], 0);
    assert_ne!(method(&report, "com.sun.tools.javac.jvm.Gen", "genClass")["reach"], "missed");
}
