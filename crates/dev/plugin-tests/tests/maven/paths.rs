//! The class path and module path that we describe are those of Surefire's own JVM, whatever its version adds.

use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;
use std::process::Command;

use firsthand_project::RunFolder;
use firsthand_testkit::{cli, files, plugin, run};

use crate::build::Build;
use crate::shared::assert_all_killed;

const JUPITER: &str = "org.junit.jupiter:junit-jupiter:5.13.4";
const JUPITER_API: &str = "org.junit.jupiter:junit-jupiter-api:5.11.0";
const JUNIT4: &str = "junit:junit:4.13.2";
const TESTNG: &str = "org.testng:testng:7.10.2";

/// Tests call it to write down how their JVM was started.
const PROBE: &str = r#"package probe;
public class Probe {
  public static void write() throws Exception {
    String options = String.join("\n", java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
    String text = System.getProperty("java.class.path") + "\n" + System.getProperty("jdk.module.path", "") + "\n";
    java.nio.file.Files.writeString(java.nio.file.Path.of("target/jvm.txt"), text + options);
  }
}"#;

/// One module of the build.
#[derive(Default)]
struct Module {
    name: &'static str,
    surefire: &'static str,
    /// The first is the framework that its test is written for.
    libraries: &'static [&'static str],
    /// What else Surefire's block has.
    settings: &'static str,
    /// The descriptors of its application and of its tests, if it has them.
    main_module: Option<&'static str>,
    test_module: Option<&'static str>,
}

fn modules() -> Vec<Module> {
    let plain = |name, surefire, libraries| Module { name, surefire, libraries, ..Module::default() };
    vec![
        plain("unaligned", "2.22.2", &["org.junit.jupiter:junit-jupiter:5.8.2"]),
        plain("api", "3.5.4", &[JUPITER_API, JUNIT4]),
        plain("vintage", "3.6.0", &[JUNIT4]),
        plain("testng", "3.6.0", &[TESTNG]),
        Module {
            settings: "<configuration><suiteXmlFiles><file>suite.xml</file></suiteXmlFiles></configuration>",
            ..plain("suite", "3.5.4", &[TESTNG])
        },
        Module {
            settings: "<dependencies><dependency><groupId>org.junit.jupiter</groupId>
                         <artifactId>junit-jupiter-engine</artifactId><version>5.12.2</version>
                       </dependency></dependencies>
                       <configuration>
                         <classpathDependencyScopeExclude>runtime</classpathDependencyScopeExclude>
                         <additionalClasspathElements>${basedir}/a,${basedir}/b</additionalClasspathElements>
                         <additionalClasspathDependencies><dependency>
                           <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
                         </dependency></additionalClasspathDependencies>
                         <promoteUserPropertiesToSystemProperties>false</promoteUserPropertiesToSystemProperties>
                       </configuration>",
            ..plain("adjusted", "3.5.4", &["org.junit.jupiter:junit-jupiter-api:5.12.2"])
        },
        Module { main_module: Some("module patched { requires probe; }"), ..plain("patched", "3.5.4", &[JUPITER]) },
        Module {
            main_module: Some("module outside { requires transitive probe; exports outside; }"),
            test_module: Some("open module tests { requires outside; requires org.junit.jupiter.api; }"),
            ..plain("outside", "3.5.4", &[JUPITER])
        },
    ]
}

#[test]
fn workers_have_the_paths_of_each_version_of_surefire_also_when_the_pom_alone_is_asked() {
    let build = Build::shop();
    let modules = modules();
    write_build(&build, &modules);
    build.mvn(&["test", "-Dgiven=1"]).success();
    let real: Vec<_> = modules.iter().map(|module| Jvm::of_surefire(&build, module)).collect();
    for (module, real) in modules.iter().zip(&real) {
        assert_eq!(&Jvm::described(&build, module), real, "{}", module.name);
    }
    let launch = |name| run_of(&build, name).project(None).unwrap().launch;
    assert_eq!(["api", "adjusted"].map(|name| launch(name).properties.contains_key("given")), [true, false]);
    assert_eq!(PathBuf::from(&launch("suite").framework["suiteXmlFiles"]), build.path("suite/suite.xml"));

    let other_state = files::scratch();
    let mutate = ["firsthand:mutate", "-Dfirsthand.classes=*Sum"];
    let outcome = build.mvn_with(&mutate, |mvn| mvn.env("XDG_STATE_HOME", other_state.path())).success();
    assert_all_killed(&outcome, &build.path("target/firsthand/mutate.json"));
    for (module, real) in modules.iter().zip(&real) {
        let described = Jvm::described(&build, module);
        assert_eq!([&described.class_path, &described.module_path], [&real.class_path, &real.module_path]);
    }

    // A third machine merges the verdicts without knowing how the tests start.
    files::remove_folder(other_state.path());
    let mut merge = Command::new(cli());
    merge.current_dir(build.path("")).env("XDG_STATE_HOME", other_state.path());
    run(merge.args(["mutate", "--data=target/firsthand", "--class=*Sum", "--merge", "--min-mutation-score=100%"]))
        .success();
}

#[derive(Debug, PartialEq)]
struct Jvm {
    class_path: Vec<PathBuf>,
    module_path: Vec<PathBuf>,
    module_options: BTreeSet<String>,
}

impl Jvm {
    fn of_surefire(build: &Build, module: &Module) -> Jvm {
        let text = files::read(&build.path(&format!("{}/target/jvm.txt", module.name)));
        let lines: Vec<_> = text.lines().collect();
        let entries = |line: &str| {
            let is_wanted = |entry: &PathBuf| entry != "" && !entry.iter().any(|part| part == "surefire");
            env::split_paths(line).filter(is_wanted).collect()
        };
        let module_options = module_options(lines[2..].iter().copied());
        Jvm { class_path: entries(lines[0]), module_path: entries(lines[1]), module_options }
    }

    fn described(build: &Build, module: &Module) -> Jvm {
        let project = run_of(build, module.name).project(None).unwrap();
        let module_options = module_options(project.launch.jvm_options.iter().map(String::as_str));
        Jvm { class_path: project.classpath, module_path: project.module_path, module_options }
    }
}

fn run_of(build: &Build, module: &str) -> RunFolder {
    RunFolder::at(&build.path(&format!("{module}/target/firsthand/runs/surefire")))
}

fn module_options<'o>(options: impl Iterator<Item = &'o str>) -> BTreeSet<String> {
    options.filter(|option| option.starts_with("--add-") || option.starts_with("--patch-")).map(String::from).collect()
}

fn write_build(build: &Build, modules: &[Module]) {
    files::remove_folder(&build.path("src"));
    let names: String = modules.iter().map(|module| format!("<module>{}</module>", module.name)).collect();
    build.write(
        "pom.xml",
        &format!(
            "<project><modelVersion>4.0.0</modelVersion>
               <groupId>paths</groupId><artifactId>top</artifactId><version>1</version><packaging>pom</packaging>
               <properties>
                 <maven.compiler.release>17</maven.compiler.release>
                 <surefire.useManifestOnlyJar>false</surefire.useManifestOnlyJar>
               </properties>
               <modules><module>probe</module>{names}</modules>
               <build><plugins>
                 <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin>
                 <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
                 <plugin>
                   <groupId>dev.firsthand</groupId><artifactId>firsthand-maven-plugin</artifactId>
                   <version>{}</version>
                   <executions><execution><goals><goal>record</goal></goals></execution></executions>
                 </plugin>
               </plugins></build>
             </project>",
            plugin::TEST_VERSION
        ),
    );
    build.write("probe/pom.xml", &pom("probe", ""));
    build.write("probe/src/main/java/probe/Probe.java", PROBE);
    build.write("probe/src/main/java/module-info.java", "module probe { requires java.management; exports probe; }");
    let suite = r#"<suite name="s"><test name="t"><classes><class name="suite.SumTest"/></classes></test></suite>"#;
    build.write("suite/suite.xml", suite);
    modules.iter().for_each(|module| write_module(build, module));
}

fn write_module(build: &Build, module: &Module) {
    let Module { name, surefire, settings, .. } = module;
    let mut dependencies = dependency("paths:probe:1", if module.main_module.is_some() { "compile" } else { "test" });
    if settings.contains("ScopeExclude") {
        dependencies += &dependency("org.hamcrest:hamcrest:2.2", "runtime");
    }
    dependencies.extend(module.libraries.iter().map(|library| dependency(library, "test")));
    let content = format!(
        "<dependencies>{dependencies}</dependencies>
         <build><plugins><plugin>
           <artifactId>maven-surefire-plugin</artifactId><version>{surefire}</version>{settings}
         </plugin></plugins></build>"
    );
    build.write(&format!("{name}/pom.xml"), &pom(name, &content));

    let sum = format!("package {name}; public class Sum {{ public int of(int a, int b) {{ return a + b; }} }}");
    build.write(&format!("{name}/src/main/java/{name}/Sum.java"), &sum);
    let annotation = match module.libraries[0] {
        JUNIT4 => "org.junit.Test",
        TESTNG => "org.testng.annotations.Test",
        _ => "org.junit.jupiter.api.Test",
    };
    let package = if module.test_module.is_some() { "tests" } else { name };
    let is_modular = module.main_module.is_some();
    let test = format!(
        "package {package};
         public class SumTest {{
           @{annotation} public void adds() throws Exception {{
             probe.Probe.write();
             if (getClass().getModule().isNamed() != {is_modular}) throw new AssertionError();
             if (new {name}.Sum().of(2, 3) != 5) throw new AssertionError();
           }}
         }}"
    );
    build.write(&format!("{name}/src/test/java/{package}/SumTest.java"), &test);
    if let Some(descriptor) = module.main_module {
        build.write(&format!("{name}/src/main/java/module-info.java"), descriptor);
    }
    if let Some(descriptor) = module.test_module {
        build.write(&format!("{name}/src/test/java/module-info.java"), descriptor);
    }
}

fn pom(name: &str, content: &str) -> String {
    format!(
        "<project><modelVersion>4.0.0</modelVersion>
           <parent><groupId>paths</groupId><artifactId>top</artifactId><version>1</version></parent>
           <artifactId>{name}</artifactId>{content}
         </project>"
    )
}

fn dependency(coordinates: &str, scope: &str) -> String {
    let parts: Vec<_> = coordinates.split(':').collect();
    format!(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version><scope>{scope}</scope>\
         </dependency>",
        parts[0], parts[1], parts[2]
    )
}
