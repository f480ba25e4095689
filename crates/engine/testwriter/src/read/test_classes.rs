//! What the class files of the tests tell: their superclasses, their sources, and which of them are suites.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, ScopeRef};
use firsthand_classfile::{ClassFile, ClassName, PoolIndex};
use firsthand_project::{ClassRoots, Project};
use firsthand_rundata::ScopeKind;
use rayon::prelude::*;

use super::bytecode::named_classes;
use crate::suite::Suite;
use crate::syntax::{outer_of, simple_name};

/// Class files may be stale, and form a cycle.
const MAX_RELATIVES: usize = 64;

#[derive(Debug)]
pub struct TestClasses {
    classes: BTreeMap<ClassName, TestClass>,
}

#[derive(Debug)]
struct TestClass {
    superclass: ClassName,
    /// `None` unless it is Java.
    source: Option<SourceFile>,
    /// The classes that it lists, if it is a suite.
    listed: Vec<ClassName>,
    is_annotated_suite: bool,
}

#[derive(Debug)]
pub struct SourceFile {
    pub root: PathBuf,
    /// With the root.
    pub path: PathBuf,
}

impl TestClasses {
    pub fn read(project: &Project) -> firsthand_project::Result<Self> {
        let roots = ClassRoots::open(&project.test_classes)?;
        let classes = roots.list()?.into_par_iter().filter_map(|entry| {
            let bytes = entry.read().ok()?;
            let class = ClassFile::parse(&bytes).ok()?;
            Some((ClassName::from_internal(class.name()), TestClass::of(&class, project)))
        });
        Ok(Self { classes: classes.collect() })
    }

    pub fn contains(&self, class: &str) -> bool {
        self.classes.contains_key(class)
    }

    pub fn source(&self, class: &str) -> Option<&SourceFile> {
        self.classes.get(class)?.source.as_ref()
    }

    /// A class and its superclasses in test code, and then the same for each class around it.
    pub fn relatives<'c>(&'c self, class: &'c str) -> Vec<&'c str> {
        let superclass_of = |class: &&str| self.classes.get(*class).map(|class| class.superclass.as_str());
        let with_outers = successors(Some(class), |class| outer_of(class));
        let with_superclasses = with_outers.flat_map(|class| successors(Some(class), superclass_of));
        with_superclasses.filter(|class| self.contains(class)).take(MAX_RELATIVES).collect()
    }

    /// The files that these classes and their relatives are in.
    pub fn files<'c>(&self, classes: impl Iterator<Item = &'c str>) -> Vec<PathBuf> {
        let mut files = BTreeSet::new();
        for class in classes {
            let sources = self.relatives(class).into_iter().filter_map(|relative| self.source(relative));
            files.extend(sources.map(|source| source.path.clone()));
        }
        files.into_iter().collect()
    }

    /// The recorded test for new ones to follow: one in Java, and if it can be, named for the first of these classes.
    pub fn model(
        &self,
        analysis: &Analysis<'_>,
        is_own_recording: &dyn Fn(usize) -> bool,
        subjects: &[&str],
    ) -> Option<ScopeRef> {
        let traces = &analysis.traces;
        let mut tests = Vec::new();
        for recording in (0..traces.recordings.len()).filter(|recording| is_own_recording(*recording)) {
            let positions = 0..traces.recordings[recording].run.scopes.len();
            let scopes = positions.map(|position| ScopeRef { recording, position });
            tests.extend(scopes.filter(|scope| traces.scope(*scope).kind == ScopeKind::Test));
        }
        tests.dedup_by_key(|test| &traces.scope(*test).class);
        tests.into_iter().min_by_key(|test| {
            let class = &traces.scope(*test).class;
            let subject = subjects.iter().position(|subject| simple_name(class).contains(simple_name(subject)));
            (self.source(class).is_none(), class.contains('$'), subject.unwrap_or(usize::MAX), class.len())
        })
    }

    /// The classes that list a top-level test class which is not their relative.
    pub fn suites(&self) -> Vec<Suite> {
        let mut suites = Vec::new();
        for (name, class) in &self.classes {
            let relatives = self.relatives(name);
            let is_other_test = |listed: &ClassName| {
                self.contains(listed) && !relatives.contains(&listed.as_str()) && listed.outer_class().is_none()
            };
            if class.listed.iter().any(is_other_test) {
                let file = class.source.as_ref().map(|source| source.path.clone());
                suites.push(Suite { class: name.clone(), file, is_annotated: class.is_annotated_suite });
            }
        }
        suites
    }

    /// All classes that a suite names, whether they are tests or not.
    pub fn listed_by(&self, suite: &Suite) -> &[ClassName] {
        self.classes.get(&suite.class).map_or(&[], |class| &class.listed)
    }
}

impl TestClass {
    fn of(class: &ClassFile<'_>, project: &Project) -> Self {
        let marks_suite =
            |annotation: &&str| annotation.contains("SuiteClasses") || annotation.contains("SelectClasses");
        let is_annotated_suite = class.annotations().is_ok_and(|annotations| annotations.iter().any(marks_suite));
        let listed = if is_annotated_suite {
            classes_in_descriptors(class)
        } else if class.methods.iter().any(|method| method.name() == "suite") {
            named_classes(class).map(ClassName::from).collect()
        } else {
            Vec::new()
        };
        Self {
            superclass: class.super_name().map(ClassName::from_internal).unwrap_or_default(),
            source: find_java_source(class, project),
            listed,
            is_annotated_suite,
        }
    }
}

/// An annotation holds a class as its descriptor (JVMS 4.7.16.1).
fn classes_in_descriptors(class: &ClassFile<'_>) -> Vec<ClassName> {
    let indices = (0..class.pool.constants().len() as u16).map(PoolIndex);
    let texts = indices.filter_map(|index| class.pool.utf8(index).ok());
    texts.filter_map(|text| text.strip_prefix('L')?.strip_suffix(';')).map(ClassName::from_internal).collect()
}

fn find_java_source(class: &ClassFile<'_>, project: &Project) -> Option<SourceFile> {
    let name = ClassName::from_internal(class.name());
    let file_name = match class.source_file() {
        Some(file_name) => file_name.to_owned(),
        None => format!("{}.java", name.without_package().split('$').next()?),
    };
    if !file_name.ends_with(".java") {
        return None;
    }
    let below_root = Path::new(&name.package().replace('.', "/")).join(&file_name);
    let root = project.test_sources.iter().find(|root| root.join(&below_root).is_file())?;
    Some(SourceFile { root: root.clone(), path: root.join(below_root) })
}
