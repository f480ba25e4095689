//! Which module each folder or jar of classes belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use firsthand_project::{Project, paths};

use super::classes::ClassRoot;

/// Where Maven, sbt and Gradle put a module's output.
const BUILD_FOLDERS: [&str; 2] = ["target", "build"];

/// For each root, the name of its module: that module's folder, as seen from the `top` of the build.
///
/// `listed` has the folders that a build plugin has named, by their classes.
pub fn names(
    roots: &[ClassRoot],
    projects: &[Project],
    listed: &BTreeMap<PathBuf, PathBuf>,
    top: &Path,
) -> Vec<String> {
    let name = |root: &ClassRoot| {
        let folder = match listed.get(&root.path) {
            Some(folder) => folder,
            None => folder_of(&root.path, projects),
        };
        name_of(folder, top)
    };
    roots.iter().map(name).collect()
}

/// The folder above the build's output, else the one that has both the classes and their sources.
fn folder_of<'p>(classes: &'p Path, projects: &'p [Project]) -> &'p Path {
    let Some(project) = project_of(classes, projects) else { return classes };
    let mut inside = classes.ancestors().take_while(|folder| *folder != project.root);
    let output = inside.find(|folder| BUILD_FOLDERS.iter().any(|name| folder.ends_with(name)));
    if let Some(folder) = output.and_then(Path::parent) {
        return folder;
    }
    let folder = beside_sources(classes, project);
    // Runs that each start with other classes are of different modules, even if those lie side by side.
    let is_other_module = |other: &Project| {
        other
            .classes
            .first()
            .is_some_and(|first| Some(first) != project.classes.first() && beside_sources(first, other) == folder)
    };
    if projects.iter().any(is_other_module) { classes } else { folder }
}

/// A run names its own classes first, and then those of the modules that it uses.
fn project_of<'p>(classes: &Path, projects: &'p [Project]) -> Option<&'p Project> {
    let place = |project: &Project| project.classes.iter().position(|path| path == classes);
    projects.iter().filter(|project| place(project).is_some()).min_by_key(|project| place(project))
}

fn beside_sources<'p>(classes: &'p Path, project: &'p Project) -> &'p Path {
    let mut inside = classes.ancestors().take_while(|folder| folder.starts_with(&project.root));
    let has_sources = |folder: &&Path| project.sources.iter().any(|sources| sources.starts_with(folder));
    inside.find(has_sources).unwrap_or(&project.root)
}

fn name_of(folder: &Path, top: &Path) -> String {
    if folder == top {
        return ".".to_owned();
    }
    // A module may lie beside the top one, as in Maven's flat layout.
    let shared = top.ancestors().find(|above| folder.starts_with(above)).unwrap_or(top);
    "../".repeat(top.components().count() - shared.components().count()) + &paths::relative(folder, shared)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::classes::roots_of;

    fn run(root: &str, classes: &[&str], sources: &[&str]) -> Project {
        let inside = |paths: &[&str]| paths.iter().map(|path| Path::new(root).join(path)).collect();
        Project { root: root.into(), classes: inside(classes), sources: inside(sources), ..Project::default() }
    }

    fn names_in(projects: &[Project]) -> Vec<String> {
        names(&roots_of(projects, 0), projects, &BTreeMap::new(), "/build/shop".as_ref())
    }

    #[test]
    fn a_module_is_the_folder_above_its_output() {
        let classes = ["web/build/classes/java/main", "web/build/classes/kotlin/main", "lib/core/target/classes"];
        assert_eq!(names_in(&[run("/build/shop", &classes, &["web/src"])]), ["web", "web", "lib/core"]);
        assert_eq!(names_in(&[run("/build/shop", &["target/classes"], &[])]), ["."]);
        assert_eq!(names_in(&[run("/build/tax", &["target/classes"], &[])]), ["../tax"]);
    }

    #[test]
    fn other_tools_modules_are_told_by_their_sources_or_their_runs() {
        assert_eq!(names_in(&[run("/build/shop", &["a/bin", "b/bin"], &["a/src", "b/src"])]), ["a", "b"]);
        assert_eq!(names_in(&[run("/build/shop", &["out/java", "out/kotlin"], &["src"])]), [".", "."]);
        let runs = [run("/build/shop", &["out/a"], &["src/a"]), run("/build/shop", &["out/b", "out/a"], &["src/b"])];
        assert_eq!(names_in(&runs), ["out/a", "out/b"]);
    }
}
