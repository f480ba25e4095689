//! A Maven project that the user names, as a suite.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use firsthand_testkit::{files, maven, run};

use super::{Framework, Suite};

const CLASS_PATH_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

/// Compiles a copy of a project of one module. It names no test class, since its own Surefire finds and runs them.
pub fn compiled(name: &str, project: &Path) -> Result<Suite> {
    ensure!(project.join("pom.xml").is_file(), "{} has no pom.xml; give --project a Maven project", project.display());
    eprintln!("Compiling {name}");
    let root = files::target().join("bench").join(name).join("project");
    files::remove_folder(&root);
    files::copy_tree(project, &root, |file| !file.starts_with("target") && !file.starts_with(".git"));
    let mut mvn = maven::command();
    mvn.current_dir(&root).args(["--quiet", "test-compile", CLASS_PATH_GOAL, "-Dmdep.outputFile=target/class-path"]);
    let outcome = run(&mut mvn);
    ensure!(outcome.code == Some(0), "{name} does not compile: {outcome}");

    let classes = root.join("target/classes");
    let package = if classes.is_dir() { common_package(&classes) } else { None };
    let package = package.with_context(|| format!("{name} is not one module whose classes lie below one package"))?;
    Ok(Suite {
        name: name.to_owned(),
        package: package.leak(),
        framework: Framework::Jupiter,
        libraries: env::split_paths(files::read(&root.join("target/class-path")).trim()).collect(),
        encoding: "UTF-8",
        jvm_options: Vec::new(),
        test_class_names: Vec::new(),
        root,
    })
}

/// The innermost package that all classes lie in or below.
fn common_package(classes: &Path) -> Option<String> {
    let mut class_files = files::with_extension(classes, "class");
    class_files.retain(|file| !file.ends_with("module-info.class"));
    let mut folders = class_files.first()?.ancestors().skip(1);
    let common = folders.find(|folder| class_files.iter().all(|file| file.starts_with(folder)))?;
    let parts: Vec<_> = common.strip_prefix(classes).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    (!parts.is_empty()).then(|| parts.join("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_package_has_all_classes_below_it() {
        let classes = files::scratch();
        for class in ["module-info", "org/shop/cart/Cart", "org/shop/till/Till"] {
            files::write(&classes.path().join(format!("{class}.class")), "");
        }
        assert_eq!(common_package(classes.path()).as_deref(), Some("org.shop"));
        files::write(&classes.path().join("com/Other.class"), "");
        assert_eq!(common_package(classes.path()), None);
    }
}
