//! The analysis as every command needs it: of the classes that the user chose, with notices and source files.

use std::env;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, Excuse, Globs, SourceFile, analyse_watched};
use firsthand_report::{Notice, Severity, count, notices_of};

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::git::Changes;
use crate::inputs::{self, Inputs};
use crate::progress::Progress;
use crate::{output, sources};

#[derive(Debug, clap::Args)]
#[group(id = "study")]
pub struct Options {
    /// Take only these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave these classes out (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Count these classes, or Class#method, but neither list nor gate them (repeatable)
    #[arg(long, value_name = "GLOB")]
    excuse: Vec<String>,
    /// Likewise, the classes and methods with this annotation (repeatable)
    #[arg(long, value_name = "ANNOTATION")]
    excuse_annotation: Vec<String>,
    /// An annotation that makes a framework call a method (repeatable)
    #[arg(long, value_name = "ANNOTATION")]
    entry_point: Vec<String>,
}

impl Options {
    pub fn settings(&self, per_test: bool) -> firsthand_analysis::Options {
        firsthand_analysis::Options {
            include: Globs::new(&self.include),
            exclude: Globs::new(&self.exclude),
            excuse: Globs::new(&self.excuse),
            excuse_annotations: self.excuse_annotation.clone(),
            entry_points: self.entry_point.clone(),
            per_test,
        }
    }
}

#[derive(Debug)]
pub struct Study<'i> {
    pub analysis: Analysis<'i>,
    pub notices: Vec<Notice>,
    /// For each of the analysis's files, where it is.
    pub sources: Vec<Option<PathBuf>>,
    /// If `mutate` has stored verdicts that still hold.
    pub mutants: Option<firsthand_mutants::Results>,
}

/// [`Inputs::load`], with a sign of life.
pub fn load(options: &inputs::Options) -> Result<Inputs> {
    let _progress = Progress::waiting("Reading the data");
    Inputs::load(options, true)
}

/// For the commands that bring tests of their own, and so can do without a recording.
pub fn load_described(options: &inputs::Options) -> Result<Inputs> {
    let _progress = Progress::waiting("Reading the data");
    let mut inputs = Inputs::load(options, false)?;
    if inputs.projects.iter().all(|project| project.test_classes.is_empty()) {
        let message = "new tests need the project's class path; describe it with `firsthand prepare`, and give --data";
        return Err(Failure::Input(message.to_owned()));
    }
    inputs.notices.retain(|notice| notice.kind != "empty_run");
    Ok(inputs)
}

/// For the commands that need to know the tests.
pub fn load_recorded(options: &inputs::Options) -> Result<Inputs> {
    let inputs = load(options)?;
    if inputs.recordings.is_empty() {
        let message =
            "JaCoCo's data does not say which test ran what; run the tests with Firsthand's agent, and give --data";
        return Err(Failure::Input(message.to_owned()));
    }
    Ok(inputs)
}

impl<'i> Study<'i> {
    pub fn new(
        inputs: &'i Inputs,
        options: &Options,
        per_test: bool,
        changed_since: Option<&str>,
        console: Console,
    ) -> Result<Self> {
        let changes = changed_since.map(|reference| Changes::since(reference, &inputs.root)).transpose()?;
        let settings = options.settings(per_test);
        let progress = Progress::counted("Analysing classes", inputs.classes.len());
        let mut analysis = analyse_watched(&inputs.for_analysis(), &settings, &|| progress.tick());
        drop(progress);
        let sources = sources::locate(&analysis.files, inputs);
        let mut notes = Vec::new();
        if !options.excuse_annotation.is_empty()
            && !analysis.methods().any(|id| analysis[id].excuse == Some(Excuse::Annotation))
        {
            let names = options.excuse_annotation.join(", ");
            let message = format!("nothing is silenced by {names}; an annotation needs CLASS or RUNTIME retention");
            notes.push(("annotation_unused", message));
        }
        if let Some(changes) = changes {
            let of_file = |(file, path): (&SourceFile, &Option<PathBuf>)| changes.of(&file.name, path.as_deref());
            let of_files: Vec<_> = analysis.files.iter().zip(&sources).map(of_file).collect();
            analysis.narrow(&of_files);
            let methods = count(analysis.totals.methods.total(), "method");
            notes.push(("changed_since", format!("limited to the {methods} changed since {}", changes.base)));
        }
        if !inputs.xml.is_empty() {
            let message = "branches are a lower bound, because JaCoCo's XML does not say which ones ran";
            notes.push(("branches_lower_bound", message.to_owned()));
        }
        let mut notices = [&inputs.notices[..], &notices_of(&analysis)].concat();
        if analysis.files.is_empty() {
            console.warn(&notices);
            return Err(Failure::Input(match analysis.excluded.len() {
                0 => format!("there is no code to report in {}; compile the application", inputs.class_roots()),
                _ => "every class with code is left out; check --include and --exclude".to_owned(),
            }));
        }
        notices.extend(sources::missing_roots(&analysis.files, &sources, inputs));
        notices.extend(notes.into_iter().map(|(kind, message)| Notice::new(Severity::Note, kind, message)));
        Ok(Self { analysis, notices, sources, mutants: None })
    }

    /// For each of the analysis's classes, whether `--class` takes it. Without a glob it takes all.
    pub fn classes_named(&self, globs: &[String]) -> Result<Vec<bool>> {
        let taken = |globs: &[String]| {
            let globs = Globs::new(globs);
            Vec::from_iter(
                self.analysis.classes.iter().map(|it| globs.is_empty() || globs.find_class(&it.name).is_some()),
            )
        };
        match globs.chunks(1).find(|one| !taken(one).contains(&true)) {
            Some(one) => Err(Failure::Input(format!(
                "--class {} matches no class; give a name with its package, or a glob such as '*.Cart'",
                one[0]
            ))),
            None => Ok(taken(globs)),
        }
    }

    /// For each of the analysis's files, its path relative to `base`.
    pub fn paths_from(&self, base: &Path) -> Vec<String> {
        let path = |(found, file): (&Option<PathBuf>, &SourceFile)| {
            found.as_ref().map_or_else(|| file.name.clone(), |path| output::relative(path, base))
        };
        self.sources.iter().zip(&self.analysis.files).map(path).collect()
    }

    pub fn paths_from_here(&self) -> Vec<String> {
        self.paths_from(&env::current_dir().unwrap_or_default())
    }
}
