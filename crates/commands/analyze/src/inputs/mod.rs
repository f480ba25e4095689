//! Reads all that an analysis takes: run files, class files and JaCoCo's data.

mod generated;
mod jacoco;
mod names;
pub mod runs;
mod versions;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use firsthand_analysis::{ClassBytes, ExclusionReason, Input, Recording, binary_name};
use firsthand_jacoco::{Exec, Report};
use firsthand_project::{ClassRoots, Project, RunFolder};
use firsthand_report::{Notice, Severity};
use rayon::prelude::*;

use self::generated::{GeneratedClasses, is_generated_root};
use firsthand_project::paths::{absolute, all_absolute, shown};
use firsthand_worker::{Error, Result};

#[derive(Debug, Default, clap::Args)]
#[group(id = "inputs")]
pub struct Options {
    /// A folder that tests recorded into (repeatable, for modules and CI shards)
    #[arg(long, value_name = "DIR", required_unless_present = "jacoco")]
    pub data: Vec<PathBuf>,
    /// JaCoCo data to merge, as .exec or XML (repeatable)
    #[arg(long, value_name = "FILE")]
    pub jacoco: Vec<PathBuf>,
    /// A folder or jar of application classes that no --data names, as of a module without tests (repeatable)
    #[arg(long, value_name = "PATH")]
    classes: Vec<PathBuf>,
    /// A root of the sources of those classes (repeatable)
    #[arg(long, value_name = "DIR", requires = "classes")]
    sources: Vec<PathBuf>,
    /// Where the project is now [default: where the data says]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Take only the classes of this folder or jar, as of one module; all tests still count (repeatable)
    #[arg(long, value_name = "PATH")]
    only_classes: Vec<PathBuf>,
    /// Also take the classes whose sources lie in a generator's folder, such as target/generated-sources
    #[arg(long)]
    keep_generated: bool,
}

impl Options {
    /// `--out`, or else the folder of this name in the first `--data`.
    pub fn out_or(&self, out: Option<&Path>, name: &str) -> PathBuf {
        out.map_or_else(|| self.data[0].join(name), Path::to_owned)
    }

    pub fn of(data: PathBuf) -> Self {
        Self { data: vec![data], ..Self::default() }
    }
}

#[derive(Debug)]
pub struct Inputs {
    /// The folder that holds all the projects.
    pub root: PathBuf,
    pub projects: Vec<Project>,
    /// What [`ClassBytes::root`] counts.
    pub roots: Vec<ClassRoot>,
    pub classes: Vec<ClassBytes>,
    pub recordings: Vec<Recording>,
    pub exec: Exec,
    pub xml: Vec<Report>,
    pub notices: Vec<Notice>,
    /// The `--root` that was given.
    moved_to: Option<PathBuf>,
}

/// A folder or jar of application classes, and the source roots of the projects that name it.
#[derive(Debug, Clone)]
pub struct ClassRoot {
    pub path: PathBuf,
    pub sources: Vec<PathBuf>,
    /// Those of the source roots that generators write.
    generated: Vec<PathBuf>,
}

impl Inputs {
    /// A file as JSON names it: from the project's root.
    pub fn path_of(&self, file: &Path) -> String {
        firsthand_project::paths::relative(
            &firsthand_project::paths::absolute(file).unwrap_or_else(|_| file.to_owned()),
            &self.root,
        )
    }

    /// Unless it `needs_runs`, a project that is only described will do.
    pub fn load(options: &Options, needs_runs: bool) -> Result<Self> {
        let root = options.root.as_deref().map(existing_folder).transpose()?;
        let moved_to = root.clone();
        let (folders, mut projects) = runs::folders(&options.data, root.as_deref())?;
        let listed = projects.len();
        for folder in folders.iter().filter(|folder| folder.is_described()) {
            projects.push(folder.project(root.as_deref())?);
        }
        if projects.is_empty() || !options.classes.is_empty() {
            let root = root.or_else(|| Some(projects.first()?.root.clone()));
            projects.push(described_by(options, root)?);
        }
        let mut roots = class_roots(&projects, listed);
        let only = known_roots(&options.only_classes, &roots)?;
        let read_classes = || read_classes(&roots, &only, options.keep_generated);
        let (recorded, classes) =
            rayon::join(|| runs::read(&folders, !options.jacoco.is_empty() || !needs_runs), read_classes);
        let ((mut recordings, mut notices), (mut classes, unreadable)) = (recorded?, classes?);
        for (folder, project) in folders.iter().filter(|folder| folder.is_described()).zip(&projects[listed..]) {
            names::mask_secrets(&mut recordings, shown(folder.path()).as_ref(), project)?;
        }
        versions::pair_with_sources(&mut roots, &mut classes);
        notices.extend(unreadable);
        let exec = Exec::default();
        let xml = Vec::new();
        let mut inputs =
            Self { root: common_root(&projects), projects, roots, classes, recordings, exec, xml, notices, moved_to };
        if inputs.classes.is_empty() && inputs.notices.iter().all(|notice| notice.kind != UNREADABLE_CLASS) {
            let hint = if folders.is_empty() { "correct --classes" } else { "give --root if the project has moved" };
            let roots = inputs.class_roots();
            return Err(Error::Input(format!("there are no class files in {roots}; compile them, or {hint}")));
        }
        jacoco::read(&options.jacoco, &mut inputs).map_err(|error| Error::Jacoco(error.to_string()))?;
        Ok(inputs)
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
        let place = |project: &Project| project.classes.iter().position(|it| *it == self.roots[class.root].path);
        let with_tests = self.projects.iter().enumerate().filter(|it| !it.1.test_classes.is_empty());
        with_tests.filter_map(|(at, it)| Some((place(it)?, at))).min().map(|it| it.1)
    }

    pub fn root_paths(&self) -> Vec<&Path> {
        self.roots.iter().map(|root| root.path.as_path()).collect()
    }

    /// For messages.
    pub fn class_roots(&self) -> String {
        self.roots.iter().map(|root| shown(&root.path)).collect::<Vec<_>>().join(", ")
    }
}

const UNREADABLE_CLASS: &str = "unreadable_class";

fn existing_folder(path: &Path) -> Result<PathBuf> {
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

/// The first `listed` projects are modules with one root each. A run also names the roots of the modules that it uses,
/// but its sources are not theirs.
fn class_roots(projects: &[Project], listed: usize) -> Vec<ClassRoot> {
    let mut roots = Vec::<ClassRoot>::new();
    let mut numbers = HashMap::new();
    let mut settled = 0;
    for (position, project) in projects.iter().enumerate() {
        if position <= listed {
            settled = roots.len();
        }
        for path in &project.classes {
            let at = *numbers.entry(path).or_insert(roots.len());
            if at == roots.len() {
                roots.push(ClassRoot { path: path.clone(), sources: Vec::new(), generated: Vec::new() });
            } else if at < settled {
                continue;
            }
            for source in &project.sources {
                if !roots[at].sources.contains(source) {
                    roots[at].sources.push(source.clone());
                    roots[at].generated.extend(is_generated_root(source, &project.root).then(|| source.clone()));
                }
            }
        }
    }
    roots
}

fn known_roots(paths: &[PathBuf], roots: &[ClassRoot]) -> Result<Vec<usize>> {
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

/// `only` holds the numbers of the roots to report, or none for all.
fn read_classes(roots: &[ClassRoot], only: &[usize], keep_generated: bool) -> Result<(Vec<ClassBytes>, Vec<Notice>)> {
    let mut classes = Vec::new();
    let mut notices = Vec::new();
    for (root, ClassRoot { path, generated, .. }) in roots.iter().enumerate() {
        if !path.exists() {
            let message = format!("{} does not exist; compile its classes, or correct --classes", shown(path));
            notices.push(Notice::new(Severity::Warning, "missing_classes", message));
        }
        let generated = GeneratedClasses::in_roots(if keep_generated { &[] } else { &generated[..] });
        let unwanted = (!only.is_empty() && !only.contains(&root)).then_some(ExclusionReason::NotIncluded);
        let opened = ClassRoots::open(std::slice::from_ref(path))?;
        let read = opened.list()?.into_par_iter().map(|entry| {
            let in_version = entry.file.strip_prefix("META-INF/versions/").and_then(|rest| rest.split_once('/'));
            let name = binary_name(in_version.map_or(&*entry.file, |(_, file)| file).trim_end_matches(".class"));
            let location = shown(&entry.location());
            let versioned = in_version.is_some();
            let left_out = unwanted.clone().or(generated.contains(&name).then_some(ExclusionReason::Generated));
            entry.read().map(|bytes| ClassBytes { location, name, root, versioned, left_out, bytes })
        });
        for class in read.collect::<Vec<_>>() {
            match class {
                Ok(class) => classes.push(class),
                Err(error) => {
                    notices.push(Notice::new(
                        Severity::Incomplete,
                        UNREADABLE_CLASS,
                        format!("{error}; it is left out"),
                    ));
                }
            }
        }
    }
    Ok((classes, notices))
}
