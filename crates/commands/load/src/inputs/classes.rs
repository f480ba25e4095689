//! The folders and jars of application classes, and the class files in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use firsthand_analysis::{ClassBytes, ExclusionReason};
use firsthand_classfile::ClassName;
use firsthand_project::paths::shown;
use firsthand_project::{ClassEntry, ClassRoots, Project};
use firsthand_report::{Notice, Severity};
use firsthand_worker::{Error, Result};
use rayon::prelude::*;

use super::generated::{GeneratedClasses, is_generated_root};

pub const UNREADABLE_CLASS: &str = "unreadable_class";

/// A folder or jar of application classes, and the source roots of the projects that name it.
#[derive(Debug, Clone)]
pub struct ClassRoot {
    pub path: PathBuf,
    pub sources: Vec<PathBuf>,
    /// Those of the source roots that generators write.
    generated: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct ClassFiles {
    pub classes: Vec<ClassBytes>,
    pub notices: Vec<Notice>,
}

/// The first `listed` projects are modules with one root each. A run also names the roots of the modules that it uses,
/// but its sources are not theirs.
pub fn roots_of(projects: &[Project], listed: usize) -> Vec<ClassRoot> {
    let mut roots: Vec<ClassRoot> = Vec::new();
    let mut positions = HashMap::new();
    // The sources of the roots before this position are final.
    let mut first_open = 0;
    for (number, project) in projects.iter().enumerate() {
        if number <= listed {
            first_open = roots.len();
        }
        for path in &project.classes {
            let position = *positions.entry(path).or_insert(roots.len());
            if position == roots.len() {
                roots.push(ClassRoot { path: path.clone(), sources: Vec::new(), generated: Vec::new() });
            }
            if position >= first_open {
                roots[position].add_sources_of(project);
            }
        }
    }
    roots
}

impl ClassRoot {
    fn add_sources_of(&mut self, project: &Project) {
        for source in &project.sources {
            if self.sources.contains(source) {
                continue;
            }
            self.sources.push(source.clone());
            if is_generated_root(source, &project.root) {
                self.generated.push(source.clone());
            }
        }
    }
}

/// The position among the roots of each path of `--only-classes`.
pub fn positions_of(paths: &[PathBuf], roots: &[ClassRoot]) -> Result<Vec<usize>> {
    let number = |path: &PathBuf| {
        let real = |path: &Path| std::fs::canonicalize(path).ok();
        let found =
            real(path).and_then(|wanted| roots.iter().position(|root| real(&root.path).as_ref() == Some(&wanted)));
        found.ok_or_else(|| {
            let path = path.display();
            Error::Input(format!("--only-classes {path} is no folder or jar of classes that the data names"))
        })
    };
    paths.iter().map(number).collect()
}

/// `only` holds the positions of the roots to report, or none for all.
pub fn read(roots: &[ClassRoot], only: &[usize], keep_generated: bool) -> Result<ClassFiles> {
    let mut files = ClassFiles::default();
    for (position, root) in roots.iter().enumerate() {
        if !root.path.exists() {
            let message = format!("{} does not exist; compile its classes, or correct --classes", shown(&root.path));
            files.notices.push(Notice::new(Severity::Warning, "missing_classes", message));
        }
        let generated = GeneratedClasses::in_roots(if keep_generated { &[] } else { &root.generated[..] });
        let is_wanted = only.is_empty() || only.contains(&position);
        let opened = ClassRoots::open(std::slice::from_ref(&root.path))?;
        let results: Vec<_> = opened.list()?.into_par_iter().map(|entry| read_class(&entry, position)).collect();
        for result in results {
            match result {
                Ok(mut class) => {
                    if !is_wanted {
                        class.left_out = Some(ExclusionReason::NotIncluded);
                    } else if generated.contains(&class.name) {
                        class.left_out = Some(ExclusionReason::Generated);
                    }
                    files.classes.push(class);
                }
                Err(error) => {
                    let message = format!("{error}; it is left out");
                    files.notices.push(Notice::new(Severity::Incomplete, UNREADABLE_CLASS, message));
                }
            }
        }
    }
    Ok(files)
}

fn read_class(entry: &ClassEntry<'_>, root: usize) -> Result<ClassBytes> {
    let in_version = entry.file.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/'));
    let file = in_version.map_or(&*entry.file, |(_version, file)| file);
    Ok(ClassBytes {
        location: shown(&entry.location()),
        name: ClassName::from_internal(file.trim_end_matches(".class")),
        root,
        versioned: in_version.is_some(),
        left_out: None,
        bytes: entry.read()?,
    })
}
