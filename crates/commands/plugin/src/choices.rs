//! A build's profiles, properties and init scripts, by which the same build files give tests another class path or settings.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use firsthand_affected::is_of_build_tool;
use firsthand_project::{Project, digest, private_digest};

use crate::build::Build;
use crate::maven_selection;
use crate::protocol::Tool;

/// The properties that start so are given by Gradle's own settings, or by an IDE.
const OF_TOOLS: [&str; 3] = ["org.gradle.", "idea.", "android.injected."];

/// A private one, as any property may be secret.
pub fn digest(build: &Build<'_>) -> u64 {
    let request = build.request;
    // By these the command line only chooses tests.
    let limit = if request.tool == Tool::Maven { maven_selection::of_build(build) } else { None };
    let limiting = limit.map(|limit| limit.properties).unwrap_or_default();
    let root = request.root.to_string_lossy();
    let mut parts = vec![digest::of_text(&request.models)];
    let in_files: Vec<_> = request.property_files.iter().map(|file| properties_in(file)).collect();
    for (name, value) in request.chosen.iter().chain(in_files.iter().flatten()) {
        let is_of_tool = is_of_build_tool(name) || OF_TOOLS.iter().any(|start| name.starts_with(start));
        if !is_of_tool && !limiting.contains(name) {
            parts.extend([digest::of_text(name), digest::of_text(&value.replace(&*root, "\0"))]);
        }
    }
    let scripts = request.init_scripts.iter().filter(|script| !is_of_ide(script));
    parts.extend(scripts.map(|script| digest::of_bytes(&fs::read(script).unwrap_or_default())));
    private_digest::of(digest::mix(&parts))
}

/// Whether an earlier run was described with those of this build.
pub fn are_same(build: &Build<'_>, project: &Project) -> bool {
    project.build_choices.is_some_and(|described| private_digest::is_same(described, digest(build)))
}

fn properties_in(file: &Path) -> BTreeMap<String, String> {
    let Ok(bytes) = fs::read(file) else { return BTreeMap::new() };
    // Java reads some files that this library refuses, which then count as a whole.
    let as_a_whole = |_| BTreeMap::from([(String::new(), digest::hex(digest::of_bytes(&bytes)))]);
    java_properties::read(&bytes[..]).map_or_else(as_a_whole, BTreeMap::from_iter)
}

/// IntelliJ IDEA hands each build some temporary ones, by which it follows the tests.
fn is_of_ide(script: &Path) -> bool {
    let has_its_name = script.file_name().is_some_and(|name| name.to_string_lossy().starts_with("ij"));
    has_its_name && script.parent() == Some(&std::env::temp_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_properties_counts_by_its_entries() {
        let folder = tempfile::tempdir().unwrap();
        let with_text = |text: &str| {
            fs::write(folder.path().join("gradle.properties"), text).unwrap();
            properties_in(&folder.path().join("gradle.properties"))
        };
        assert_eq!(with_text("region=north\nsize=1"), with_text("# Mine\nsize = 1\nregion = north"));
        assert_ne!(with_text("region=north"), with_text("region=south"));
        assert_ne!(with_text("region=\\unorth"), with_text("region=\\usouth"));
        assert_eq!(with_text(""), properties_in(&folder.path().join("missing")));
    }
}
