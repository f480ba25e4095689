//! The text of application and test sources, for the HTML report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use firsthand_classfile::ClassFile;
use firsthand_html::{Source, Sources, TestSource};
use firsthand_project::ClassRoots;
use firsthand_project::paths::relative;
use rayon::prelude::*;

use crate::analysed::Analysed;
use crate::inputs::Inputs;
use crate::source_search::{self, Query};
use crate::source_text;

#[derive(Debug)]
pub struct OnDisk<'a> {
    pub inputs: &'a Inputs,
    pub analysed: &'a Analysed<'a>,
}

impl Sources for OnDisk<'_> {
    fn of_file(&self, at: usize) -> Source {
        if let Some(path) = &self.analysed.sources[at] {
            return source_text::read_in(self.inputs, path);
        }
        let file = &self.analysed.analysis.files[at];
        let roots: Vec<_> =
            self.inputs.roots[file.root].sources.iter().map(|root| relative(root, &self.inputs.root)).collect();
        Source::absent(match roots.is_empty() {
            true => "No source folder is known for these classes. Name it with --sources.".to_owned(),
            false => format!(
                "{} was not found in {}. If it is generated or lies elsewhere, add its folder with --sources.",
                file.name,
                roots.join(", ")
            ),
        })
    }

    fn of_tests(&self, classes: &[&str]) -> Vec<TestSource> {
        let projects = &self.inputs.projects;
        let roots: Vec<_> = projects.iter().flat_map(|project| project.test_sources.clone()).collect();
        let compiled: Vec<_> = projects.iter().flat_map(|project| project.test_classes.clone()).collect();
        let compiled = ClassRoots::open(&compiled).ok();
        let names: Vec<_> = classes.par_iter().map(|class| file_name(class, compiled.as_ref())).collect();
        let queries: Vec<Query<'_>> = names.iter().map(|name| Query { name, roots: &roots }).collect();
        let found = source_search::find(&queries);

        let mut by_file = BTreeMap::<PathBuf, Vec<_>>::new();
        for (class, file) in classes.iter().zip(found) {
            if let Some(file) = file {
                by_file.entry(file).or_default().push(class.to_string());
            }
        }
        let read = |(file, classes): (PathBuf, _)| TestSource {
            path: relative(&file, &self.inputs.root),
            classes,
            source: source_text::read_in(self.inputs, &file),
        };
        by_file.into_par_iter().map(read).collect()
    }
}

/// `shop/CartTest.java` for `shop.CartTest$Empty`, or whatever its class file says.
fn file_name(class: &str, compiled: Option<&ClassRoots>) -> String {
    let internal = class.replace('.', "/");
    let (folders, simple) = internal.split_at(internal.rfind('/').map_or(0, |slash| slash + 1));
    let copies = compiled.map(|roots| roots.read_all(&internal)).unwrap_or_default();
    let declared = copies.iter().find_map(|bytes| Some(ClassFile::parse(bytes).ok()?.source_file()?.to_owned()));
    folders.to_owned() + &declared.unwrap_or_else(|| format!("{}.java", simple.split('$').next().unwrap_or(simple)))
}
