//! The whole result, and ways to look things up in it.

use std::ops::Index;

use crate::model::call_graph::CallGraph;
use crate::{
    Class, ClassBytes, Exclusion, Family, Finding, Method, MethodId, Module, Package, Sibling, SourceFile, Totals,
    Traces, Warning,
};

#[derive(Debug)]
pub struct Analysis<'r> {
    /// By name, the excluded ones too. Those without code, such as most interfaces, have no methods.
    pub classes: Vec<Class>,
    pub files: Vec<SourceFile>,
    pub packages: Vec<Package>,
    /// By name. Empty until [`Analysis::add_up_modules`].
    pub modules: Vec<Module>,
    pub totals: Totals,
    pub families: Vec<Family>,
    /// By method.
    pub siblings: Vec<Sibling>,
    /// Best first.
    pub findings: Vec<Finding>,
    pub traces: Traces<'r>,
    pub excluded: Vec<Exclusion>,
    pub warnings: Vec<Warning>,
    /// Whether [`Analysis::narrow`] has limited it to what changed.
    pub narrowed: bool,
    pub(crate) call_graph: CallGraph,
    pub(crate) class_files: &'r [ClassBytes],
}

impl Analysis<'_> {
    /// The methods that are reported.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> {
        MethodId::all(&self.classes).filter(|id| self[*id].reported)
    }

    /// The position of a class, by its binary name.
    pub fn class_named(&self, name: &str) -> Option<usize> {
        self.classes.binary_search_by(|class| class.name.as_str().cmp(name)).ok()
    }

    /// The entry of a method among the sibling candidates.
    pub fn sibling(&self, id: MethodId) -> Option<&Sibling> {
        self.siblings.binary_search_by_key(&id, |sibling| sibling.method).ok().map(|at| &self.siblings[at])
    }

    /// The position in [`Analysis::files`] of a method's source file.
    pub fn file_of(&self, id: MethodId) -> usize {
        self.classes[id.class].file
    }

    /// The position in [`Analysis::modules`] of the module that has one of [`Analysis::files`].
    pub fn module_of(&self, file: usize) -> Option<usize> {
        self.modules.iter().position(|module| module.roots.contains(&self.files[file].root))
    }

    /// For each of [`Analysis::files`], its methods that are reported, by line.
    pub fn methods_by_file(&self) -> Vec<Vec<MethodId>> {
        let mut files = vec![Vec::new(); self.files.len()];
        for id in self.methods() {
            files[self.file_of(id)].push(id);
        }
        for methods in &mut files {
            methods.sort_by_key(|id| self[*id].line());
        }
        files
    }

    /// The findings as they were before folding: each is about its first method alone.
    pub fn each_finding(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().flat_map(|finding| std::iter::once(finding).chain(&finding.rest))
    }
}

impl Index<MethodId> for Analysis<'_> {
    type Output = Method;

    fn index(&self, id: MethodId) -> &Method {
        id.of(&self.classes)
    }
}
