//! The real PIT, as an oracle and a peer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Jdk, class_path, files, maven};

pub const VERSION: &str = "1.30.2";
const JUNIT5_PLUGIN: &str = "org.pitest:pitest-junit5-plugin:1.2.3";
/// Those that PIT uses unless it is given others.
pub const OPERATORS: &str = "CONDITIONALS_BOUNDARY,NEGATE_CONDITIONALS,INCREMENTS,INVERT_NEGS,MATH,VOID_METHOD_CALLS,\
    TRUE_RETURNS,FALSE_RETURNS,PRIMITIVE_RETURNS,EMPTY_RETURNS,NULL_RETURNS";

/// What names a mutant in a `mutations.xml`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub class: String,
    pub method: String,
    pub descriptor: String,
    pub index: u32,
    pub mutator: String,
}

/// Statuses such as `KILLED`.
pub type Verdicts = BTreeMap<Id, String>;

/// It writes `mutations.xml` into `out`, once it is also given `--mutators`, `--targetClasses` and `--targetTests`.
pub fn command(tests_class_path: &[PathBuf], classes: &Path, sources: &Path, out: &Path) -> Command {
    let is_platform = tests_class_path.iter().any(|jar| jar.to_string_lossy().contains("junit-platform"));
    let plugin = is_platform.then(|| maven::artifact(JUNIT5_PLUGIN));
    let own = maven::resolve(&[&format!("org.pitest:pitest-command-line:{VERSION}")]);
    let agent = maven::artifact(&format!("org.pitest:pitest:{VERSION}"));
    // PIT's own libraries, commons-lang among them, stay off the tests' class path.
    let for_tests = tests_class_path.iter().chain([&agent]).chain(&plugin).map(|entry| entry.to_string_lossy());
    let mut java = Jdk::system().java();
    java.arg("-cp").arg(class_path(own.into_iter().chain(plugin.clone())));
    java.arg("org.pitest.mutationtest.commandline.MutationCoverageReport");
    java.args(["--classPath", &Vec::from_iter(for_tests).join(","), "--includeLaunchClasspath=false"]);
    java.arg("--mutableCodePaths").arg(classes).arg("--sourceDirs").arg(sources).arg("--reportDir").arg(out);
    java.args(["--outputFormats", "XML", "--skipFailingTests=true"]);
    java
}

pub fn read(file: &Path) -> Verdicts {
    let text = files::read(file);
    let document = roxmltree::Document::parse(&text).unwrap_or_else(|cause| panic!("{}: {cause}", file.display()));
    let verdict = |mutation: roxmltree::Node<'_, '_>| {
        let text = |name| Some(mutation.descendants().find(|node| node.has_tag_name(name))?.text()?.to_owned());
        let class = text("mutatedClass")?;
        let method = text("mutatedMethod")?;
        let descriptor = text("methodDescription")?;
        // A mutant in a `finally` block has an index for each copy.
        let indexes = mutation.descendants().filter(|node| node.has_tag_name("index"));
        let index = indexes.filter_map(|node| node.text()?.parse().ok()).min()?;
        let id = Id { class, method, descriptor, index, mutator: text("mutator")? };
        Some((id, mutation.attribute("status")?.to_owned()))
    };
    let mutations = document.descendants().filter(|node| node.has_tag_name("mutation"));
    mutations.map(verdict).collect::<Option<_>>().unwrap_or_else(|| panic!("{} lacks an element", file.display()))
}
