//! Whether the tests that reach a method have anything to do with its class.

use firsthand_rundata::ScopeKind;
use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, MethodId, ScopeRef, names};

pub(super) struct Relations<'a> {
    analysis: &'a Analysis<'a>,
    /// For each trace, the source files that it is about: those with a class that it calls, or with a supertype of one.
    tested_files: Vec<Vec<u32>>,
    /// For each trace, whether it came in through a framework's entry point, and so is about all that lies behind it.
    end_to_end: Vec<bool>,
}

/// The first test of each test class, by the package and simple name of the class that it is named for. Under the
/// empty package, that of any package.
pub(super) struct TestClasses<'a>(FxHashMap<(&'a str, &'a str), ScopeRef>);

impl<'a> Relations<'a> {
    pub fn new(analysis: &'a Analysis<'a>, hierarchy: &Hierarchy) -> Self {
        let count = analysis.traces.all.len();
        let mut tested_files = vec![Vec::new(); count];
        let mut end_to_end = vec![false; count];
        let mut latest_class = vec![usize::MAX; count];
        // Only files with an indirect method are ever asked about.
        let has_indirect_methods = |class: &usize| {
            let class = &analysis.classes[*class];
            class.is_reported() && analysis.files[class.file].totals.distribution.indirect > 0
        };
        for (at, class) in analysis.classes.iter().enumerate() {
            let types = hierarchy.ancestors(at).into_iter().chain([at]).filter(has_indirect_methods);
            let files: Vec<_> = types.map(|class| analysis.classes[class].file as u32).collect();
            for method in class.methods.iter().filter(|method| method.declaration.entry_point || !files.is_empty()) {
                for visit in &method.visits {
                    end_to_end[visit.trace()] |=
                        method.declaration.entry_point && (method.handler.is_some() || !visit.is_direct());
                    if visit.is_direct() && std::mem::replace(&mut latest_class[visit.trace()], at) != at {
                        tested_files[visit.trace()].extend(&files);
                    }
                }
            }
        }
        Self { analysis, tested_files, end_to_end }
    }

    /// Whether tests reach the method, and none of them is about its class.
    pub fn only_in_passing(&self, id: MethodId) -> bool {
        let class = &self.analysis.classes[id.class];
        let traces = &self.analysis.traces;
        let mut named_for = FxHashMap::default();
        let mut tested = false;
        for trace in self.analysis[id].visits.iter().map(|visit| visit.trace()) {
            if self.end_to_end[trace] || self.tested_files[trace].contains(&(class.file as u32)) {
                return false;
            }
            let test_classes = traces.all[trace].scopes().map(|scope| traces.scope(scope).class.as_str());
            for test in test_classes.filter(|name| !name.is_empty()) {
                if *named_for.entry(test).or_insert_with(|| names::is_named_for(test, &class.name)) {
                    return false;
                }
                tested = true;
            }
        }
        tested
    }
}

impl<'a> TestClasses<'a> {
    pub fn new(analysis: &Analysis<'a>) -> Self {
        let mut found = FxHashMap::default();
        let mut latest = "";
        for (recording, recorded) in analysis.traces.recordings.iter().enumerate() {
            for (position, (test, _)) in recorded.run.scopes.iter().enumerate() {
                if test.kind == ScopeKind::Test && std::mem::replace(&mut latest, test.class.as_str()) != test.class {
                    for package in [test.class.package(), ""] {
                        found
                            .entry((package, names::subject_of(&test.class)))
                            .or_insert(ScopeRef { recording, position });
                    }
                }
            }
        }
        Self(found)
    }

    pub fn named_for(&self, class: &Class) -> Option<ScopeRef> {
        [class.package(), ""].iter().find_map(|package| self.0.get(&(package, names::outermost(&class.name)))).copied()
    }
}
