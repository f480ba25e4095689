//! What tests ask for by name: classes, resources, bundles and variables.

use firsthand_project::digest::ABSENT;
use firsthand_rundata::{AccessKind, Dependency, Input};

use super::readers::{self, Reader};
use super::state::{Answer, Footprint};
use crate::locks::lock;
use crate::slots::Slot;
use crate::vm::Env;

const JDK_BUNDLES: [&str; 3] = ["sun.", "jdk.", "com.sun."];

/// The libraries whose variables do not start with the second part of their package.
const VARIABLES_OF_LIBRARIES: [(&str, &str); 3] =
    [("org/springframework", "SPRING_*"), ("io/smallrye", "QUARKUS_*"), ("com/typesafe", "CONFIG_FORCE_*")];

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

    pub(super) fn resource(&self, env: &mut Env, name: &str) -> Answer {
        let Some(class) = name.strip_suffix(".class") else { return self.named(env, AccessKind::Resource, name) };
        if readers::is_class_loader(env, &self.calls) {
            return Answer::once(None);
        }
        match Reader::current(env, &self.calls) {
            Reader::Library { reads_only_metadata: true, .. } => Answer::once(self.metadata(class)),
            reader => self.named_by(&reader, AccessKind::Resource, name),
        }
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
        self.named(env, AccessKind::Bundle, &base_name.replace('.', "/"))
    }

    pub(super) fn lists_variables(&self, env: &mut Env) -> Option<Slot> {
        let reader = Reader::current(env, &self.calls);
        let pattern = reader.package().map_or("*".to_owned(), |package| variables_of(&package));
        self.named_by(&reader, AccessKind::Variable, &pattern).slot
    }

    pub(super) fn named(&self, env: &mut Env, kind: AccessKind, name: &str) -> Answer {
        self.named_by(&Reader::current(env, &self.calls), kind, name)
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
        let mut first_uses = lock(&self.named_inputs);
        first_uses.entry((kind, name.to_owned())).or_insert_with(|| self.inputs.named(kind, name)).clone()
    }

    fn has_bundle(&self, base_name: &str) -> bool {
        self.first_use(AccessKind::Bundle, &base_name.replace('.', "/")).digest != ABSENT
    }
}

/// What a library is taken to look for when it lists all variables. Most of the others differ in every CI job.
fn variables_of(package: &str) -> String {
    match VARIABLES_OF_LIBRARIES.iter().find(|(library, _)| *library == package) {
        Some((_, pattern)) => (*pattern).to_owned(),
        None => format!("{}_*", package.rsplit('/').next().unwrap_or_default().to_uppercase()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_that_lists_variables_depends_on_those_with_its_name() {
        let patterns = ["org/springframework", "io/quarkus", "io/micronaut"].map(variables_of);
        assert_eq!(patterns, ["SPRING_*", "QUARKUS_*", "MICRONAUT_*"]);
    }
}
