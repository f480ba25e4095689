//! The analysis as every command needs it: of the classes that the user chose, with notices and source files.

use std::env;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, Excuse, Globs, MethodId, SourceFile, analyse_watched};
use firsthand_mutants::{Results, Score};
use firsthand_project::paths;
use firsthand_report::{Notice, Severity, count, notices_of, survivors_in_words};
use firsthand_worker::{Error, Result, Stages};

use crate::git::Changes;
use crate::inputs::Inputs;
use crate::{source_search, source_text};

#[derive(Debug, clap::Args)]
#[group(id = "selection")]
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
            handlers: Vec::new(),
            per_test,
        }
    }
}

#[derive(Debug)]
pub struct Analysed<'i> {
    pub analysis: Analysis<'i>,
    pub notices: Vec<Notice>,
    /// For each of the analysis's files, where it is.
    pub sources: Vec<Option<PathBuf>>,
    /// If `mutate` has stored verdicts that still hold.
    pub mutants: Option<firsthand_mutants::Results>,
}

impl<'i> Analysed<'i> {
    pub fn new(
        inputs: &'i Inputs,
        options: &Options,
        per_test: bool,
        changed_since: Option<&str>,
        stages: Stages<'_>,
    ) -> Result<Self> {
        let changes = changed_since.map(|reference| Changes::since(reference, &inputs.root)).transpose()?;
        let tick = stages("Analysing classes", Some(inputs.classes.len()));
        let mut settings = options.settings(per_test);
        settings.handlers = inputs.projects.iter().flat_map(|project| project.handlers.clone()).collect();
        let mut analysis = analyse_watched(&inputs.for_analysis(), &settings, &*tick);
        drop(tick);

        let sources = source_search::locate(&analysis.files, inputs);
        if let Some(changes) = &changes {
            let of_file = |(file, path): (&SourceFile, &Option<PathBuf>)| changes.of(&file.name, path.as_deref());
            let of_files: Vec<_> = analysis.files.iter().zip(&sources).map(of_file).collect();
            analysis.narrow(&of_files);
        }
        let from_root = |path: &Option<PathBuf>| Some(paths::relative(path.as_ref()?, &inputs.root));
        let paths: Vec<_> = sources.iter().map(from_root).collect();
        analysis.consult_sources(&paths, &|file, class| source_text::to_quote(inputs, sources[file].as_ref()?, class));
        analysis.add_up_modules(&inputs.module_of_root);
        let mut notices = [&inputs.notices[..], &notices_of(&analysis)].concat();
        if !analysis.files.is_empty() {
            notices.extend(source_search::missing_roots(&analysis.files, &sources, inputs));
            notices.extend(notes(&analysis, inputs, options, changes.as_ref()));
        }
        Ok(Self { analysis, notices, sources, mutants: None })
    }

    /// For each of the analysis's classes, whether `--class` takes it. Without a glob it takes all.
    pub fn classes_named(&self, globs: &[String]) -> Result<Vec<bool>> {
        let classes = &self.analysis.classes;
        for glob in globs {
            let alone = Globs::new(std::slice::from_ref(glob));
            if !classes.iter().any(|class| alone.find_class(&class.name).is_some()) {
                return Err(Error::Input(format!(
                    "--class {glob} matches no class; give a name with its package, or a glob such as '*.Cart'"
                )));
            }
        }
        let globs = Globs::new(globs);
        Ok(classes.iter().map(|class| globs.is_empty() || globs.find_class(&class.name).is_some()).collect())
    }

    /// For each of the analysis's files, its path relative to `base`.
    pub fn paths_from(&self, base: &Path) -> Vec<String> {
        let path = |(found, file): (&Option<PathBuf>, &SourceFile)| {
            found.as_ref().map_or_else(|| file.name.clone(), |path| paths::relative(path, base))
        };
        self.sources.iter().zip(&self.analysis.files).map(path).collect()
    }

    pub fn paths_from_here(&self) -> Vec<String> {
        self.paths_from(&env::current_dir().unwrap_or_default())
    }

    /// Gives each method the score of its mutants, and makes findings of the survivors.
    pub fn take_in(&mut self, results: Results, inputs: &Inputs) {
        let read = |file: usize| source_text::read_in(inputs, self.sources[file].as_ref()?).text;
        let survivors = survivors_in_words(&results, &self.analysis, &read);
        self.analysis.set_survivors(survivors);
        for method in self.analysis.classes.iter_mut().flat_map(|class| &mut class.methods) {
            method.detected_mutants = Some(Score::default().ratio());
        }
        // Errors alone are no data to pass a rule with.
        let has_score = Score::of(&results.mutants).ratio().whole > 0;
        for (id, mutants) in results.by_method() {
            let score = Some(Score::of(mutants)).filter(|score| has_score && score.is_complete());
            self.analysis.classes[id.class].methods[id.method].detected_mutants = score.map(Score::ratio);
        }
        let has_verdicts = results.mutants.iter().any(|mutant| mutant.verdict.is_some());
        self.mutants = has_verdicts.then_some(results);
    }
}

/// What a reader must know of the options and inputs to read the numbers.
fn notes(analysis: &Analysis<'_>, inputs: &Inputs, options: &Options, changes: Option<&Changes>) -> Vec<Notice> {
    let mut notes = Vec::new();
    let is_silenced = |method: MethodId| analysis[method].excuse == Some(Excuse::Annotation);
    if !options.excuse_annotation.is_empty() && !analysis.methods().any(is_silenced) {
        let names = options.excuse_annotation.join(", ");
        let message = format!("nothing is silenced by {names}; an annotation needs CLASS or RUNTIME retention");
        notes.push(Notice::new(Severity::Note, "annotation_unused", message));
    }
    if let Some(changes) = changes {
        let methods = count(analysis.totals.methods.total(), "method");
        let message = format!("limited to the {methods} changed since {}", changes.base);
        notes.push(Notice::new(Severity::Note, "changed_since", message));
    }
    if !inputs.xml.is_empty() {
        let message = "branches are a lower bound, because JaCoCo's XML does not say which ones ran";
        notes.push(Notice::new(Severity::Note, "branches_lower_bound", message.to_owned()));
    }
    notes
}
