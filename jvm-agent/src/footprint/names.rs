//! What tests ask for by name: classes, resources, bundles and variables.

use firsthand_project::digest::ABSENT;
use firsthand_rundata::{AccessKind, Dependency, Input};

use super::readers::{self, Reader};
use super::state::{Answer, Footprint};
use crate::locks::lock;
use crate::slots::Slot;
use crate::vm::Env;

const JDK_BUNDLES: [&str; 3] = ["sun.", "jdk.", "com.sun."];

/// The libraries that list all variables only to find settings by name, and how those of their own start.
const VARIABLES_OF_LIBRARIES: [(&str, &str); 12] = [
    ("com/hazelcast/", "HZ_*"),
    ("com/typesafe/config/", "CONFIG_FORCE_*"),
    ("io/cucumber/", "CUCUMBER_*"),
    ("io/kotest/", "KOTEST_*"),
    ("io/micronaut/", "MICRONAUT_*"),
    ("io/quarkus/", "QUARKUS_*"),
    ("io/smallrye/", "QUARKUS_*"),
    ("liquibase/", "LIQUIBASE_*"),
    ("org/apache/logging/", "LOG4J*"),
    ("org/flywaydb/", "FLYWAY_*"),
    ("org/springframework/", "SPRING_*"),
    ("org/testcontainers/", "TESTCONTAINERS_*"),
];

impl Footprint {
    /// `name` is as `Class.getName` gives it.
    pub(super) fn class(&self, name: &str, dependency: impl FnOnce(String) -> Dependency) -> Answer {
        let element = name.strip_suffix(';').and_then(|array| array.trim_start_matches('[').strip_prefix('L'));
        let class = element.unwrap_or(name).replace('.', "/");
        let is_project = self.calls.index.contains(&class);
        Answer::lasting(if is_project { self.run_file.dependency(dependency(class)) } else { None })
    }

    pub(super) fn missed_class(&self, name: &str) -> Answer {
        let class = name.replace('.', "/");
        // Unlike the name of a class, that of an input can be masked.
        let dependency = if self.inputs.secrets().occur_in(&class) {
            Dependency::Input(self.first_use(AccessKind::Resource, &format!("{class}.class")))
        } else {
            Dependency::Class(class.into())
        };
        Answer::lasting(self.run_file.dependency(dependency))
    }

    /// `kind` is `Lookup` if it is not being read yet.
    pub(super) fn resource(&self, env: &mut Env, kind: AccessKind, name: &str) -> Answer {
        let Some(class) = name.strip_suffix(".class") else {
            let reader = Reader::current(env, &self.calls);
            // What the build tool goes on to read is not recorded.
            let kind = if reader == Reader::Tool { AccessKind::Resource } else { kind };
            return self.named_by(&reader, kind, name);
        };
        let reader = Reader::current(env, &self.calls);
        // Spring scans thousands of libraries' classes, and it takes the whole stack to rule out a loader. Even below
        // one, such a name concerns a test only if the project gains a class of that name.
        let is_scan_of_library = reader.reads_only_metadata() && !self.calls.index.contains(class);
        if !is_scan_of_library && readers::is_class_loader(env, &self.calls) {
            return Answer::once(None);
        }
        if reader.reads_only_metadata() {
            return Answer::once(self.metadata(class));
        }
        self.named_by(&reader, AccessKind::Resource, name)
    }

    /// A class file that is read for what reflection would show.
    pub(super) fn metadata(&self, class: &str) -> Option<Slot> {
        if self.calls.index.contains(class) {
            self.run_file.dependency(Dependency::Reflected(class.into()))
        } else {
            self.missed_class(class).slot
        }
    }

    pub(super) fn bundle(&self, env: &mut Env, base_name: &str) -> Answer {
        if JDK_BUNDLES.iter().any(|start| base_name.starts_with(start)) && !self.has_bundle(base_name) {
            return Answer::lasting(None);
        }
        self.named_by(&Reader::current(env, &self.calls), AccessKind::Bundle, &base_name.replace('.', "/"))
    }

    pub(super) fn lists_variables(&self, env: &mut Env) -> Option<Slot> {
        let reader = Reader::of_variables(env, &self.calls);
        let pattern = match &reader {
            Reader::Library { class, .. } => variables_of(class),
            Reader::Project | Reader::Tool => "*",
        };
        self.named_by(&reader, AccessKind::Variable, pattern).slot
    }

    pub(super) fn variable(&self, env: &mut Env, name: &str) -> Answer {
        self.named_by(&Reader::of_variables(env, &self.calls), AccessKind::Variable, name)
    }

    /// Once a library has asked, later scopes depend on it anyway, so who asks next is no longer worth finding out.
    fn named_by(&self, reader: &Reader, kind: AccessKind, name: &str) -> Answer {
        // What the build tool finds on the class path, such as an engine or a listener, is there for the tests.
        if *reader == Reader::Tool && kind == AccessKind::Variable {
            return Answer::once(None);
        }
        let input = Input { library: reader.package(), ..self.first_use(kind, name) };
        let is_lasting = input.library.is_some();
        Answer { slot: self.run_file.dependency(Dependency::Input(input)), is_lasting }
    }

    fn first_use(&self, kind: AccessKind, name: &str) -> Input {
        let as_it_is_now = || match kind {
            AccessKind::Lookup => {
                self.inputs.lookup(name).unwrap_or_else(|| self.inputs.named(AccessKind::Resource, name))
            }
            _ => self.inputs.named(kind, name),
        };
        lock(&self.named_inputs).entry((kind, name.to_owned())).or_insert_with(as_it_is_now).clone()
    }

    fn has_bundle(&self, base_name: &str) -> bool {
        self.first_use(AccessKind::Bundle, &base_name.replace('.', "/")).digest != ABSENT
    }
}

/// What a library's class is taken to look for when it lists all variables.
fn variables_of(class: &str) -> &'static str {
    let known = VARIABLES_OF_LIBRARIES.iter().find(|(library, _)| class.starts_with(library));
    known.map_or("*", |(_, pattern)| pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_lists_variables_depends_on_all_unless_it_is_known() {
        let classes = ["org/springframework/Source", "org/apache/logging/Source", "org/apache/commons/Source"];
        assert_eq!(classes.map(variables_of), ["SPRING_*", "LOG4J*", "*"]);
    }
}
