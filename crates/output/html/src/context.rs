//! What all pages share: their names, and links between them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use firsthand_analysis::{Analysis, Finding, Grid, MethodId, ScopeRef, binary_name};
use firsthand_report::{Named, Phrase, TestIndex, test_name};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::mutant_counts::MutantCounts;
use crate::site::{Site, TestSource};

/// A parameterized class can have tens of thousands of tests, so a class's data comes in parts of this many.
pub(crate) const TESTS_PER_PART: usize = 500;

#[derive(Debug)]
pub(crate) struct Context<'a> {
    pub site: Site<'a>,
    pub analysis: &'a Analysis<'a>,
    pub index: TestIndex<'a>,
    pub grids: Vec<Grid<'a>>,
    /// For each of the analysis's files, its reported methods.
    pub methods: Vec<Vec<MethodId>>,
    /// For each of the analysis's files.
    pub findings: Vec<Vec<&'a Finding>>,
    /// For each of the analysis's files, the positions of the rows of the ranked list that are about it.
    pub ranks: Vec<Vec<usize>>,
    /// For each of the analysis's files.
    pub mutant_counts: Vec<Option<MutantCounts>>,
    /// For each of the analysis's files, the name of its page if it has one.
    pub paths: Vec<Option<String>>,
    /// The files that have a page, by the name of their package.
    pub files_by_package: BTreeMap<&'a str, Vec<usize>>,
    /// Likewise. Empty if the build has only one module.
    pub files_by_module: BTreeMap<&'a str, Vec<usize>>,
    /// For a test's number, the sibling candidates that it is the best template for.
    pub templates: FxHashMap<usize, Vec<MethodId>>,
    pub test_sources: Vec<TestSource>,
    /// By a test class's binary name.
    test_source_of: FxHashMap<String, usize>,
}

/// [`TESTS_PER_PART`] tests of a class, or the rest.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ClassPart {
    /// The position in the index's classes.
    pub class: usize,
    /// From 0.
    pub number: usize,
}

/// Some text, which leads to a source line if it has a `file`, and to a test class or a test if it has a `suite`.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Link<'a> {
    pub text: String,
    /// Whether the text is from the source.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    quote: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suite: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<&'a str>,
    /// Which part of the class has the test, unless it is the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<usize>,
}

impl Link<'_> {
    /// To another line of the same file, if one is known.
    pub fn at(self, line: Option<u32>) -> Self {
        Self { line: line.or(self.line), ..self }
    }
}

impl<'a> Context<'a> {
    pub fn new(site: Site<'a>) -> Self {
        let analysis = site.report.analysis;
        let index = TestIndex::new(&analysis.traces);
        let methods = analysis.methods_by_file();
        let test_classes = test_classes(analysis, &index);
        let test_sources = site.sources.of_tests(&Vec::from_iter(test_classes.iter().map(String::as_str)));
        Self {
            site,
            analysis,
            grids: analysis.grids(),
            findings: findings_by_file(analysis),
            ranks: ranks_by_file(analysis),
            mutant_counts: MutantCounts::by_file(analysis, site.mutants),
            paths: page_names(site.report.paths, &methods),
            files_by_package: group_files(&methods, |id| Some(analysis.classes[id.class].package())),
            files_by_module: group_files(&methods, |id| module_name(analysis, analysis.file_of(id))),
            methods,
            templates: templates(analysis, &index),
            index,
            test_source_of: positions_by_class(&test_sources),
            test_sources,
        }
    }

    /// The files that have a page, with its name.
    pub fn files(&self) -> impl Iterator<Item = (usize, &str)> {
        self.paths.iter().enumerate().filter_map(|(file, path)| Some((file, path.as_deref()?)))
    }

    pub fn all_files(&self) -> Vec<usize> {
        self.files().map(|(file, _)| file).collect()
    }

    /// Empty for a file without a page.
    pub fn path_of(&self, file: usize) -> &str {
        self.paths[file].as_deref().unwrap_or_default()
    }

    pub fn module_of(&self, file: usize) -> Option<&'a str> {
        module_name(self.analysis, file)
    }

    /// Of a file that has a page.
    pub fn package_of(&self, file: usize) -> &'a str {
        self.analysis.classes[self.methods[file][0].class].package()
    }

    pub fn parts_of(&self, class: usize) -> usize {
        self.index.classes[class].tests.len().div_ceil(TESTS_PER_PART)
    }

    /// The numbers of its tests.
    pub fn tests_in(&self, part: ClassPart) -> Range<usize> {
        let all = &self.index.classes[part.class].tests;
        let start = all.start + part.number * TESTS_PER_PART;
        start..all.end.min(start + TESTS_PER_PART)
    }

    pub fn part_of(&self, test: usize) -> usize {
        let class = self.index.classes.partition_point(|class| class.tests.end <= test);
        (test - self.index.classes[class].tests.start) / TESTS_PER_PART
    }

    pub fn test_source(&self, class: &str) -> Option<&str> {
        self.test_source_of.get(class).map(|position| &*self.test_sources[*position].path)
    }

    pub fn method(&self, id: MethodId) -> Link<'_> {
        self.link(self.analysis.source_name(id), Some(Named::Method(id)))
    }

    pub fn test(&self, scope: ScopeRef) -> Link<'_> {
        self.link(test_name(self.analysis, scope), Some(Named::Test(scope)))
    }

    pub fn phrase(&self, phrase: &Phrase) -> Vec<Link<'_>> {
        phrase.parts().iter().map(|part| self.link(part.text.clone(), part.named)).collect()
    }

    /// What has no page stays text.
    fn link(&self, text: String, named: Option<Named>) -> Link<'_> {
        let mut link = Link { text, ..Link::default() };
        match named {
            Some(Named::Method(id)) if self.analysis.classes[id.class].is_reported() => {
                link.file = self.paths[self.analysis.file_of(id)].as_deref();
                link.line = self.analysis[id].line();
            }
            Some(Named::Test(scope)) => {
                if let Some(number) = self.index.number_of(scope) {
                    let test = &self.index.tests[number];
                    link.suite = Some(&test.scope.class);
                    link.test = Some(&test.label);
                    link.part = Some(self.part_of(number)).filter(|part| *part > 0);
                }
            }
            Some(Named::TestClass(scope)) => {
                link.suite = self.index.number_of(scope).map(|number| &*self.index.tests[number].scope.class);
            }
            Some(Named::Source) => link.quote = true,
            Some(Named::Method(_)) | None => {}
        }
        link
    }
}

fn findings_by_file<'a>(analysis: &'a Analysis<'_>) -> Vec<Vec<&'a Finding>> {
    let mut findings = vec![Vec::new(); analysis.files.len()];
    for finding in analysis.each_finding() {
        findings[analysis.file_of(finding.methods[0])].push(finding);
    }
    findings
}

fn ranks_by_file(analysis: &Analysis<'_>) -> Vec<Vec<usize>> {
    let mut ranks = vec![Vec::new(); analysis.files.len()];
    for (rank, finding) in analysis.findings.iter().enumerate() {
        for id in &finding.methods {
            ranks[analysis.file_of(*id)].push(rank);
        }
    }
    ranks
}

/// `None` if the build has only one module.
fn module_name<'a>(analysis: &'a Analysis<'_>, file: usize) -> Option<&'a str> {
    let module = analysis.module_of(file).filter(|_| analysis.modules.len() > 1)?;
    Some(&analysis.modules[module].name)
}

/// Groups the files that have a method by what `name_of` says of the first.
fn group_files<'a>(
    methods_by_file: &[Vec<MethodId>],
    name_of: impl Fn(MethodId) -> Option<&'a str>,
) -> BTreeMap<&'a str, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (file, methods) in methods_by_file.iter().enumerate() {
        if let Some(name) = methods.first().and_then(|id| name_of(*id)) {
            groups.entry(name).or_default().push(file);
        }
    }
    groups
}

/// Equal paths are numbered: modules can each have a file that is known only by its package, and a jar several versions
/// of one.
fn page_names(paths: &[String], methods_by_file: &[Vec<MethodId>]) -> Vec<Option<String>> {
    let mut counts = FxHashMap::<_, u32>::default();
    let mut names = Vec::new();
    for (path, methods) in paths.iter().zip(methods_by_file) {
        if methods.is_empty() {
            names.push(None);
            continue;
        }
        let count = counts.entry(path).or_default();
        *count += 1;
        names.push(Some(if *count == 1 { path.clone() } else { format!("{path} ({count})") }));
    }
    names
}

fn templates(analysis: &Analysis<'_>, index: &TestIndex<'_>) -> FxHashMap<usize, Vec<MethodId>> {
    let mut templates = FxHashMap::<_, Vec<_>>::default();
    for sibling in &analysis.siblings {
        if let Some(best) = sibling.tests.first()
            && let Some(number) = index.number_of(best.scope)
        {
            templates.entry(number).or_default().push(sibling.method);
        }
    }
    templates
}

/// The binary names of the classes that have tests, or that call the application for a test.
fn test_classes(analysis: &Analysis<'_>, index: &TestIndex<'_>) -> BTreeSet<String> {
    let calls = analysis.traces.recordings.iter().flat_map(|recording| &recording.run.calls);
    let callers: BTreeSet<_> = calls.map(|call| &call.caller.class).collect();
    let mut classes: BTreeSet<_> = callers.into_iter().map(|class| binary_name(class)).collect();
    classes.extend(index.classes.iter().filter(|class| !class.name.is_empty()).map(|class| class.name.to_owned()));
    classes
}

fn positions_by_class(sources: &[TestSource]) -> FxHashMap<String, usize> {
    let mut positions = FxHashMap::default();
    for (position, source) in sources.iter().enumerate() {
        positions.extend(source.classes.iter().map(|class| (class.clone(), position)));
    }
    positions
}
