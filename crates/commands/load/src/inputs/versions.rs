//! The classes of a multi-release root, whose sources have the same names as those of the base version.

use std::collections::HashMap;
use std::path::Path;

use firsthand_analysis::ClassBytes;

use super::classes::ClassRoot;

/// Gives the classes of a version a root of their own if a source root is named for it, as `src/main/java17` is.
pub fn pair_with_sources(roots: &mut Vec<ClassRoot>, classes: &mut [ClassBytes]) {
    let mut paired = HashMap::new();
    // A module's declaration also speaks for the classes of the base version.
    for class in classes.iter_mut().filter(|class| class.versioned && class.name != "module-info") {
        let in_versions = class.location.rsplit_once("META-INF/versions/").map_or("", |(_, rest)| rest);
        let version = in_versions.split('/').next().unwrap_or_default().to_owned();
        class.root = *paired.entry((class.root, version)).or_insert_with_key(|(base, version)| {
            let mut root = roots[*base].clone();
            root.sources.sort_by_key(|source| !is_named_for(source, version));
            if root.sources == roots[*base].sources {
                return *base;
            }
            roots.push(root);
            roots.len() - 1
        });
    }
}

/// `java17`, `java-17` or Gradle's `java17/java`.
fn is_named_for(sources: &Path, version: &str) -> bool {
    let mut names = sources.iter().rev().take(2).map(|name| name.to_string_lossy());
    names.any(|name| name.trim_start_matches(|c: char| !c.is_ascii_digit()) == version)
}
