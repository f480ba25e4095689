//! Reads all that an analysis takes: run files, class files and JaCoCo's data.

mod classes;
mod generated;
mod jacoco;
mod modules;
mod names;
mod options;
pub mod runs;
mod versions;

use std::path::{Path, PathBuf};

use firsthand_analysis::{ClassBytes, Input, Recording};
use firsthand_jacoco::{Exec, Report};
use firsthand_project::paths::{self, absolute, all_absolute, shown};
use firsthand_project::{Project, RunFolder};
use firsthand_report::Notice;
use firsthand_worker::{Error, Result};

pub use self::classes::ClassRoot;
use self::classes::UNREADABLE_CLASS;
pub use self::options::Options;
use self::runs::DataFolders;

#[derive(Debug)]
pub struct Inputs {
    /// The folder that holds all the projects.
    pub root: PathBuf,
    pub projects: Vec<Project>,
    /// What [`ClassBytes::root`] counts.
    pub roots: Vec<ClassRoot>,
    /// For each of the roots, the name of its module.
    pub module_of_root: Vec<String>,
    pub classes: Vec<ClassBytes>,
    pub recordings: Vec<Recording>,
    pub exec: Exec,
    pub xml: Vec<Report>,
    pub notices: Vec<Notice>,
    /// The `--root` that was given.
    moved_to: Option<PathBuf>,
}

impl Inputs {
    /// Unless it `needs_runs`, a project that is only described will do.
    pub fn load(options: &Options, needs_runs: bool) -> Result<Self> {
        let moved_to = options.root.as_deref().map(existing_folder).transpose()?;
        let DataFolders { runs, modules, module_folders } = runs::folders(&options.data, moved_to.as_deref())?;
        let described_runs: Vec<&RunFolder> = runs.iter().filter(|run| run.is_described()).collect();

        // The modules come first, then the runs, then what the options describe.
        let module_count = modules.len();
        let mut projects = modules;
        for run in &described_runs {
            projects.push(run.project(moved_to.as_deref())?);
        }
        if projects.is_empty() || !options.classes.is_empty() {
            let root = moved_to.clone().or_else(|| Some(projects.first()?.root.clone()));
            projects.push(described_by(options, root)?);
        }

        let mut roots = classes::roots_of(&projects, module_count);
        let only = classes::positions_of(&options.only_classes, &roots)?;
        let may_lack_runs = !options.jacoco.is_empty() || !needs_runs;
        let (recorded, class_files) =
            rayon::join(|| runs::read(&runs, may_lack_runs), || classes::read(&roots, &only, options.keep_generated));
        let mut recorded = recorded?;
        let mut class_files = class_files?;
        for (run, project) in described_runs.iter().zip(&projects[module_count..]) {
            names::mask_secrets(&mut recorded.recordings, shown(run.path()).as_ref(), project)?;
        }
        versions::pair_with_sources(&mut roots, &mut class_files.classes);

        let root = common_root(&projects);
        let mut inputs = Self {
            module_of_root: modules::names(&roots, &projects, &module_folders, &root),
            root,
            projects,
            roots,
            classes: class_files.classes,
            recordings: recorded.recordings,
            exec: Exec::default(),
            xml: Vec::new(),
            notices: [recorded.notices, class_files.notices].concat(),
            moved_to,
        };
        inputs.require_classes(!runs.is_empty())?;
        jacoco::read(&options.jacoco, &mut inputs).map_err(|error| Error::Jacoco(error.to_string()))?;
        Ok(inputs)
    }

    fn require_classes(&self, has_runs: bool) -> Result<()> {
        if !self.classes.is_empty() || self.notices.iter().any(|notice| notice.kind == UNREADABLE_CLASS) {
            return Ok(());
        }
        let hint = if has_runs { "give --root if the project has moved" } else { "correct --classes" };
        Err(Error::Input(format!("there are no class files in {}; compile them, or {hint}", self.class_roots())))
    }

    /// A file as JSON names it: from the project's root.
    pub fn path_of(&self, file: &Path) -> String {
        paths::relative(&paths::absolute(file).unwrap_or_else(|_| file.to_owned()), &self.root)
    }

    pub fn for_analysis(&self) -> Input<'_> {
        Input { classes: &self.classes, recordings: &self.recordings, exec: &self.exec, xml: &self.xml }
    }

    /// For each recording, its position among the projects.
    pub fn project_of(&self) -> Result<Vec<Option<usize>>> {
        let described = |recording: &Recording| {
            let folder = RunFolder::at(Path::new(&recording.location).parent().unwrap_or(".".as_ref()));
            let project = folder.project(self.moved_to.as_deref())?;
            Ok(self.projects.iter().position(|other| *other == project))
        };
        self.recordings.iter().map(described).collect()
    }

    /// The position of the project whose tests can use a class: of several, the one that has it first among its own.
    pub fn home_of(&self, class: &ClassBytes) -> Option<usize> {
        let root = &self.roots[class.root].path;
        let place_of_root = |position: usize| self.projects[position].classes.iter().position(|path| path == root);
        (0..self.projects.len())
            .filter(|&position| !self.projects[position].test_classes.is_empty() && place_of_root(position).is_some())
            .min_by_key(|&position| place_of_root(position))
    }

    pub fn root_paths(&self) -> Vec<&Path> {
        self.roots.iter().map(|root| root.path.as_path()).collect()
    }

    /// For messages.
    pub fn class_roots(&self) -> String {
        self.roots.iter().map(|root| shown(&root.path)).collect::<Vec<_>>().join(", ")
    }
}

/// The folder of `--root`.
pub fn existing_folder(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Err(Error::Input(format!("--root {} is not a folder; name the project's folder", path.display())));
    }
    Ok(absolute(path)?)
}

fn described_by(options: &Options, root: Option<PathBuf>) -> Result<Project> {
    if options.classes.is_empty() {
        return Err(Error::Input("JaCoCo's data needs the class files; add --classes PATH, or --data DIR".to_owned()));
    }
    if let Some(missing) = options.classes.iter().find(|path| !path.exists() && !options.data.is_empty()) {
        return Err(Error::Input(format!("--classes {} does not exist; compile it first", missing.display())));
    }
    let root = root.map_or_else(|| absolute(".".as_ref()), Ok)?;
    Ok(Project {
        root,
        classes: all_absolute(&options.classes)?,
        sources: all_absolute(&options.sources)?,
        ..Project::default()
    })
}

fn common_root(projects: &[Project]) -> PathBuf {
    let holds_all = |folder: &&Path| projects.iter().all(|project| project.root.starts_with(folder));
    projects[0].root.ancestors().find(holds_all).unwrap_or(&projects[0].root).to_owned()
}
