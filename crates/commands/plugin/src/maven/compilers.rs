//! Where a module's sources are, and how they are compiled.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::protocol::Module;
use crate::protocol::maven::Compilation;
use crate::settings::Settings;

impl Module {
    /// Compilers do not tell Maven of all their folders, such as those of a multi-release jar.
    pub(super) fn add_source_roots(&mut self) {
        let main = self.roots_of("main", &["compile"]);
        self.sources.extend(main);
        let tests = self.roots_of("test", &["testCompile", "test-compile"]);
        self.test_sources.extend(tests);
    }

    /// The first of these parameters that the tests are compiled with, in the POM or by its property.
    pub(super) fn compiler_setting(&self, names: &[&str], properties: &BTreeMap<String, String>) -> Option<String> {
        names.iter().find_map(|name| {
            let property = if *name == "encoding" {
                "project.build.sourceEncoding".to_owned()
            } else {
                format!("maven.compiler.{name}")
            };
            let of_pom = self.compilations_for(&["testCompile"]).find_map(|parameters| parameters.text(name));
            let value = of_pom.or(properties.get(&property).map(String::as_str));
            value.filter(|value| !value.is_empty() && !value.contains("${")).map(str::to_owned)
        })
    }

    fn roots_of(&self, set: &str, goals: &[&str]) -> Vec<PathBuf> {
        let mut names = Vec::new();
        for parameters in self.compilations_for(goals) {
            names.extend(parameters.items("sourceDirs", ','));
            names.extend(parameters.items("compileSourceRoots", ','));
        }
        names.extend([format!("src/{set}/kotlin"), format!("src/{set}/groovy")]);
        names.iter().map(|name| self.resolve(name)).collect()
    }

    fn compilations_for(&self, goals: &[&str]) -> impl Iterator<Item = &Settings> {
        let has_goal = |compilation: &&Compilation| compilation.goals.iter().any(|goal| goals.contains(&goal.as_str()));
        self.compilations.iter().filter(has_goal).map(|compilation| &compilation.parameters)
    }
}
