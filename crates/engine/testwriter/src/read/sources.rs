//! The test classes, and the trees of those that have been read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use firsthand_analysis::{Analysis, ScopeRef, binary_name};
use firsthand_classfile::ClassFile;
use firsthand_project::{ClassRoots, Project};
use firsthand_rundata::ScopeKind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bytecode::named_classes;
use crate::syntax::{Kind, Node, Unit, outer_of, package_of, simple_name};

/// Class files may be stale, and form a cycle.
const MAX_RELATIVES: usize = 64;

#[derive(Debug)]
pub struct TestClasses(BTreeMap<String, TestClass>);

#[derive(Debug)]
struct TestClass {
    superclass: String,
    /// The source root and the file, if it is Java.
    source: Option<(PathBuf, PathBuf)>,
    /// The classes that it lists, if it is a suite.
    listed: Vec<String>,
    is_annotated_suite: bool,
}

/// A class that lists other test classes.
#[derive(Debug)]
pub struct Suite<'a> {
    pub class: &'a str,
    pub file: Option<&'a Path>,
    /// Else it has a `suite()` method.
    pub is_annotated: bool,
}

impl TestClasses {
    pub fn read(project: &Project) -> firsthand_project::Result<Self> {
        let roots = ClassRoots::open(&project.test_classes)?;
        let classes = roots.list()?.into_par_iter().filter_map(|entry| {
            let bytes = entry.read().ok()?;
            let class = ClassFile::parse(&bytes).ok()?;
            Some((binary_name(class.name()), TestClass::of(&class, project)))
        });
        Ok(Self(classes.collect()))
    }

    pub fn contains(&self, class: &str) -> bool {
        self.0.contains_key(class)
    }

    /// The source root and the file.
    pub fn source(&self, class: &str) -> Option<(&Path, &Path)> {
        self.0.get(class)?.source.as_ref().map(|(root, file)| (&**root, &**file))
    }

    /// A class and its superclasses in test code, and then the same for each class around it.
    pub fn relatives<'c>(&'c self, class: &'c str) -> Vec<&'c str> {
        let line = |class: &'c str| {
            std::iter::successors(Some(class), |class| Some(&*self.0.get(*class)?.superclass))
                .filter(|it| self.contains(it))
        };
        std::iter::successors(Some(class), |class| outer_of(class)).flat_map(line).take(MAX_RELATIVES).collect()
    }

    /// The files that these classes and their relatives are in.
    pub fn files<'c>(&self, classes: impl Iterator<Item = &'c str>) -> Vec<PathBuf> {
        let files = classes.flat_map(|class| -> Vec<_> {
            self.relatives(class).into_iter().filter_map(|each| Some(self.source(each)?.1.to_owned())).collect()
        });
        files.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The recorded test for new ones to follow: one in Java, and if it can be, named for the first of these classes.
    pub fn model(
        &self,
        analysis: &Analysis<'_>,
        is_here: &dyn Fn(usize) -> bool,
        subjects: &[&str],
    ) -> Option<ScopeRef> {
        let recordings = analysis.traces.recordings.iter().enumerate().filter(|it| is_here(it.0));
        let scopes = recordings
            .flat_map(|(recording, it)| (0..it.run.scopes.len()).map(move |position| ScopeRef { recording, position }));
        let mut tests = Vec::from_iter(scopes.filter(|it| analysis.traces.scope(*it).kind == ScopeKind::Test));
        tests.dedup_by_key(|it| &analysis.traces.scope(*it).class);
        tests.into_iter().min_by_key(|test| {
            let class = &analysis.traces.scope(*test).class;
            let subject = subjects.iter().position(|it| simple_name(class).contains(simple_name(it)));
            (self.source(class).is_none(), class.contains('$'), subject.unwrap_or(usize::MAX), class.len())
        })
    }

    pub fn suites(&self) -> impl Iterator<Item = (Suite<'_>, &[String])> {
        self.0.iter().filter_map(|(name, class)| {
            let own = self.relatives(name);
            let is_other = |it: &&String| self.contains(it) && !own.contains(&it.as_str()) && outer_of(it).is_none();
            let file = self.source(name).map(|(_, file)| file);
            let suite = Suite { class: name, file, is_annotated: class.is_annotated_suite };
            class.listed.iter().find(is_other).map(|_| (suite, &class.listed[..]))
        })
    }
}

impl TestClass {
    fn of(class: &ClassFile<'_>, project: &Project) -> Self {
        let name = binary_name(class.name());
        let file = class.source_file().map_or_else(
            || format!("{}.java", name.rsplit('.').next().unwrap_or_default().split('$').next().unwrap_or_default()),
            str::to_owned,
        );
        let relative = Path::new(&package_of(&name).replace('.', "/")).join(&file);
        let places = project.test_sources.iter().map(|root| (root.clone(), root.join(&relative)));
        let is_suite = |annotation: &&str| annotation.contains("SuiteClasses") || annotation.contains("SelectClasses");
        let is_annotated_suite = class.annotations().is_ok_and(|annotations| annotations.iter().any(is_suite));
        let texts = (0..class.pool.constants().len() as u16).map(firsthand_classfile::PoolIndex);
        let in_annotations = texts.filter_map(|at| class.pool.utf8(at).ok()?.strip_prefix('L')?.strip_suffix(';'));
        Self {
            superclass: class.super_name().map(binary_name).unwrap_or_default(),
            source: places.into_iter().find(|(_, path)| file.ends_with(".java") && path.is_file()),
            listed: match class.methods.iter().any(|method| method.name() == "suite") {
                _ if is_annotated_suite => in_annotations.map(binary_name).collect(),
                true => named_classes(class).collect(),
                false => Vec::new(),
            },
            is_annotated_suite,
        }
    }
}

/// The declarations in the files that were read.
#[derive(Debug)]
pub struct Sources<'u> {
    pub units: &'u [Unit],
    pub test_classes: &'u TestClasses,
    classes: FxHashMap<&'u str, &'u Node>,
    declarations: FxHashMap<usize, &'u Node>,
}

impl<'u> Sources<'u> {
    pub fn new(units: &'u [Unit], test_classes: &'u TestClasses) -> Self {
        let (mut classes, mut declarations) = (FxHashMap::default(), FxHashMap::default());
        let nodes = units.iter().flat_map(|unit| unit.tree.all());
        for node in nodes.filter(|node| matches!(node.kind, Kind::Class | Kind::Method | Kind::Variable)) {
            let Some(symbol) = &node.symbol else { continue };
            declarations.insert(symbol.id, node);
            if node.kind == Kind::Class {
                classes.insert(&*symbol.ty, node);
            }
        }
        Self { units, test_classes, classes, declarations }
    }

    pub fn class(&self, name: &str) -> Option<&'u Node> {
        self.classes.get(name).copied()
    }

    pub fn declaration(&self, id: usize) -> Option<&'u Node> {
        self.declarations.get(&id).copied()
    }

    /// The number of the file that a class is in. An anonymous class goes by the one around it.
    pub fn unit_of(&self, class: &str) -> Option<usize> {
        Some(self.class(class.split('$').next()?)?.place.unit)
    }
}
