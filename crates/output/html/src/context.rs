//! What all pages share: their names, and links between them.

use std::collections::BTreeSet;
use std::ops::Range;

use firsthand_analysis::{Analysis, Finding, Grid, MethodId, ScopeRef, binary_name};
use firsthand_report::{Named, Phrase, Roster, test_name};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Site, TestSource};

/// A parameterized class can have tens of thousands of tests, so a class's data comes in parts of this many.
pub(crate) const TESTS_PER_PART: usize = 500;

#[derive(Debug)]
pub(crate) struct Context<'a> {
    pub site: Site<'a>,
    pub analysis: &'a Analysis<'a>,
    pub roster: Roster<'a>,
    pub grids: Vec<Grid<'a>>,
    /// For each of the analysis's files: its reported methods, its findings, and the name of its page if it has one.
    pub methods: Vec<Vec<MethodId>>,
    pub findings: Vec<Vec<&'a Finding>>,
    pub paths: Vec<Option<String>>,
    /// For a test's number, the sibling candidates that it is the best template for.
    pub templates: FxHashMap<usize, Vec<MethodId>>,
    pub test_sources: Vec<TestSource>,
    /// By a test class's binary name.
    test_source_of: FxHashMap<String, usize>,
}

/// Some text, which leads to a source line if it has a `file`, and to a test class or a test if it has a `suite`.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Link<'a> {
    pub text: String,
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

impl<'a> Context<'a> {
    pub fn new(site: Site<'a>) -> Self {
        let analysis = site.report.analysis;
        let (roster, methods) = (Roster::new(&analysis.traces), analysis.methods_by_file());
        let mut findings = vec![Vec::new(); analysis.files.len()];
        analysis.each_finding().for_each(|finding| findings[analysis.file_of(finding.methods[0])].push(finding));
        // Modules can each have a file that is known only by its package, and a jar several versions of one.
        let mut taken = FxHashMap::<_, u32>::default();
        let paths = site.report.paths.iter().zip(&methods).map(|(path, methods)| {
            (!methods.is_empty()).then(|| match taken.entry(path).and_modify(|count| *count += 1).or_insert(1) {
                1 => path.clone(),
                count => format!("{path} ({count})"),
            })
        });
        let paths = paths.collect();
        let mut templates = FxHashMap::<_, Vec<_>>::default();
        for sibling in &analysis.siblings {
            let best = sibling.tests.first().and_then(|test| roster.number_of(test.scope));
            best.into_iter().for_each(|test| templates.entry(test).or_default().push(sibling.method));
        }

        let calls = analysis.traces.recordings.iter().flat_map(|recording| &recording.run.calls);
        let callers: BTreeSet<_> = calls.map(|call| &call.caller.class).collect();
        let mut classes: BTreeSet<_> = callers.into_iter().map(|class| binary_name(class)).collect();
        classes
            .extend(roster.classes.iter().filter(|(class, _)| !class.is_empty()).map(|(class, _)| class.to_string()));
        let test_sources = site.sources.of_tests(&Vec::from_iter(classes.iter().map(String::as_str)));
        let test_source_of = test_sources
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.classes.iter().map(move |class| (class.clone(), at)));
        let (test_source_of, grids) = (test_source_of.collect(), analysis.grids());
        Self { site, analysis, roster, grids, methods, findings, paths, templates, test_sources, test_source_of }
    }

    /// The files that have a page, with its name.
    pub fn files(&self) -> impl Iterator<Item = (usize, &str)> {
        self.paths.iter().enumerate().filter_map(|(file, path)| Some((file, path.as_deref()?)))
    }

    /// Of a file that has a page.
    pub fn package_of(&self, file: usize) -> &'a str {
        self.analysis.classes[self.methods[file][0].class].package()
    }

    pub fn parts_of(&self, class: usize) -> usize {
        self.roster.classes[class].1.len().div_ceil(TESTS_PER_PART)
    }

    /// The numbers of the tests in one part of a class.
    pub fn tests_in(&self, class: usize, part: usize) -> Range<usize> {
        let all = &self.roster.classes[class].1;
        let start = all.start + part * TESTS_PER_PART;
        start..all.end.min(start + TESTS_PER_PART)
    }

    pub fn part_of(&self, test: usize) -> usize {
        let class = self.roster.classes.partition_point(|(_, tests)| tests.end <= test);
        (test - self.roster.classes[class].1.start) / TESTS_PER_PART
    }

    pub fn test_source(&self, class: &str) -> Option<&str> {
        self.test_source_of.get(class).map(|at| &*self.test_sources[*at].path)
    }

    pub fn method(&self, id: MethodId) -> Link<'_> {
        self.link(self.analysis.source_name(id), Some(Named::Method(id)))
    }

    pub fn test(&self, scope: ScopeRef) -> Link<'_> {
        self.link(test_name(self.analysis, scope), Some(Named::Test(scope)))
    }

    pub fn phrase(&self, phrase: &Phrase) -> Vec<Link<'_>> {
        phrase.parts().map(|(text, named)| self.link(text.to_owned(), named)).collect()
    }

    /// What has no page stays text.
    fn link(&self, text: String, named: Option<Named>) -> Link<'_> {
        let test = |scope| self.roster.number_of(scope).map(|number| &self.roster.tests[number]);
        let plain = Link { text, ..Link::default() };
        match named {
            Some(Named::Method(id)) if self.analysis.classes[id.class].is_reported() => {
                Link { file: self.paths[self.analysis.file_of(id)].as_deref(), line: self.analysis[id].line(), ..plain }
            }
            Some(Named::Test(scope)) => {
                let part = self.roster.number_of(scope).map(|number| self.part_of(number)).filter(|part| *part > 0);
                Link {
                    suite: test(scope).map(|it| &*it.scope.class),
                    test: test(scope).map(|it| &*it.label),
                    part,
                    ..plain
                }
            }
            Some(Named::TestClass(scope)) => Link { suite: test(scope).map(|it| &*it.scope.class), ..plain },
            Some(Named::Method(_)) | None => plain,
        }
    }
}
