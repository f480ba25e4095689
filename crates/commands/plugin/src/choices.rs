//! The profiles and properties of a build, by which the same build files give tests another class path or settings.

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
    for (name, value) in &request.chosen {
        let is_of_tool = is_of_build_tool(name) || OF_TOOLS.iter().any(|start| name.starts_with(start));
        if !is_of_tool && !limiting.contains(name) {
            parts.extend([digest::of_text(name), digest::of_text(&value.replace(&*root, "\0"))]);
        }
    }
    private_digest::of(digest::mix(&parts))
}

/// Whether an earlier run was described with those of this build.
pub fn are_same(build: &Build<'_>, project: &Project) -> bool {
    project.build_choices.is_some_and(|described| private_digest::is_same(described, digest(build)))
}
