//! Classes that a generator wrote, known by the source root that their file lies in.

use std::collections::HashSet;
use std::path::Path;

/// Maven's, Gradle's and ANTLR's names for such folders.
const GENERATED: [&str; 3] = ["generated-sources", "generated", "generated-src"];
/// Holds the project's own code, with Lombok's annotations expanded.
const DELOMBOK: &str = "delombok";

/// Whether a source root of the project in `root` is a generator's.
pub fn is_generated_root(sources: &Path, root: &Path) -> bool {
    let inside = sources.strip_prefix(root).unwrap_or("".as_ref());
    inside.iter().any(|part| GENERATED.iter().any(|name| part == *name)) && !inside.ends_with(DELOMBOK)
}

/// The binary names that the files in some source roots imply.
#[derive(Debug)]
pub struct GeneratedClasses {
    names: HashSet<String>,
}

impl GeneratedClasses {
    pub fn in_roots(roots: &[impl AsRef<Path>]) -> Self {
        let mut names = HashSet::new();
        for root in roots {
            for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().flatten() {
                let file = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let extension = file.extension().unwrap_or_default();
                if ["java", "kt", "groovy", "scala"].iter().any(|known| extension == *known) {
                    let name = file.with_extension("").to_string_lossy().replace(std::path::MAIN_SEPARATOR, ".");
                    // Kotlin puts a file's functions into a class of this name.
                    names.extend([format!("{name}Kt"), name]);
                }
            }
        }
        Self { names }
    }

    /// Nested classes go with their outer class.
    pub fn contains(&self, class: &str) -> bool {
        self.names.contains(class) || class.match_indices('$').any(|(end, _)| self.names.contains(&class[..end]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_inside_the_project_mark_a_root() {
        let root = Path::new("/generated/shop");
        let generated = |sources: &str| is_generated_root(&root.join(sources), root);
        assert!(generated("target/generated-sources/annotations") && generated("build/generated/sources/proto"));
        assert!(!generated("src/main/java") && !generated("target/generated-sources/delombok"));
    }
}
