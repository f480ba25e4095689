//! The project's classes as they are on disk.

use std::sync::{Arc, Mutex};

use firsthand_classfile::ClassFile;
use firsthand_probes::{InlineFunctions, class_id};
use firsthand_project::{ClassRoots, Project};
use firsthand_rundata::MethodRef;
use rustc_hash::FxHashMap;

use super::forwarders::{self, Forward};
use crate::locks::lock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Application,
    Test,
}

#[derive(Debug)]
pub struct ClassIndex {
    application: ClassRoots,
    tests: ClassRoots,
    classes: Mutex<FxHashMap<String, Option<Arc<ClassInfo>>>>,
    inline_functions: Mutex<FxHashMap<String, Option<Arc<InlineFunctions>>>>,
}

/// What it takes to follow a call through a class.
#[derive(Debug)]
pub struct ClassInfo {
    pub name: String,
    pub kind: Kind,
    pub access: u16,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    /// Sorted by name and descriptor.
    methods: Vec<MethodInfo>,
}

#[derive(Debug)]
pub struct MethodInfo {
    name: Box<str>,
    descriptor: Box<str>,
    pub access: u16,
    pub forward: Option<Box<Forward>>,
}

/// A method in the class that declares it.
#[derive(Debug, Clone)]
pub struct DeclaredMethod {
    pub class: Arc<ClassInfo>,
    position: usize,
}

impl ClassIndex {
    pub fn open(project: &Project) -> firsthand_project::Result<Self> {
        let application = ClassRoots::open(&project.classes)?;
        let tests = ClassRoots::open(&project.test_classes)?;
        Ok(Self { application, tests, classes: Mutex::default(), inline_functions: Mutex::default() })
    }

    /// The bytes of each class file of this kind and name.
    pub fn files(&self, kind: Kind, name: &str) -> Vec<Vec<u8>> {
        match kind {
            Kind::Application => self.application.read_all(name),
            Kind::Test => self.tests.read_all(name),
        }
    }

    /// Whether the class is the project's, and not a library's.
    pub fn contains(&self, name: &str) -> bool {
        self.class(name).is_some()
    }

    /// `None` for a library's class. Of two classes with one name, class paths list the test's first.
    pub fn class(&self, name: &str) -> Option<Arc<ClassInfo>> {
        if let Some(known) = lock(&self.classes).get(name) {
            return known.clone();
        }
        let class = [Kind::Test, Kind::Application].into_iter().find_map(|kind| {
            let files = self.files(kind, name);
            ClassFile::parse(files.first()?).ok().map(|class| Arc::new(ClassInfo::of(&class, kind)))
        });
        lock(&self.classes).insert(name.to_owned(), class.clone());
        class
    }

    /// What Kotlin may have copied from an application class.
    pub fn inline_functions(&self, name: &str) -> Option<Arc<InlineFunctions>> {
        if let Some(known) = lock(&self.inline_functions).get(name) {
            return known.clone();
        }
        let read = |bytes: &Vec<u8>| InlineFunctions::of(&ClassFile::parse(bytes).ok()?, class_id(bytes));
        let functions = self.files(Kind::Application, name).first().and_then(read).map(Arc::new);
        lock(&self.inline_functions).insert(name.to_owned(), functions.clone());
        functions
    }

    pub fn declared(&self, method: &MethodRef) -> Option<DeclaredMethod> {
        self.class(&method.class)?.declared(&method.name, &method.descriptor)
    }
}

impl ClassInfo {
    fn of(class: &ClassFile<'_>, kind: Kind) -> Self {
        let is_kotlin = forwarders::is_kotlin(class);
        let methods = class.methods.iter().map(|method| MethodInfo {
            name: method.name().into(),
            descriptor: method.descriptor().into(),
            access: method.access,
            forward: forwarders::forward_of(class, method, is_kotlin).map(Box::new),
        });
        let mut methods: Vec<_> = methods.collect();
        methods.sort_unstable_by(|left, right| left.key().cmp(&right.key()));
        Self {
            name: class.name().to_owned(),
            kind,
            access: class.access,
            superclass: class.super_name().map(str::to_owned),
            interfaces: class.interfaces().map(str::to_owned).collect(),
            methods,
        }
    }

    pub fn declared(self: &Arc<Self>, name: &str, descriptor: &str) -> Option<DeclaredMethod> {
        let position = self.methods.binary_search_by_key(&(name, descriptor), MethodInfo::key).ok()?;
        Some(DeclaredMethod { class: Arc::clone(self), position })
    }
}

impl MethodInfo {
    fn key(&self) -> (&str, &str) {
        (&self.name, &self.descriptor)
    }
}

impl DeclaredMethod {
    pub fn method(&self) -> &MethodInfo {
        &self.class.methods[self.position]
    }

    pub fn is(&self, flags: u16) -> bool {
        self.method().access & flags != 0
    }

    pub fn name(&self) -> MethodRef {
        let MethodInfo { name, descriptor, .. } = self.method();
        MethodRef { class: self.class.name.as_str().into(), name: name.to_string(), descriptor: descriptor.to_string() }
    }

    /// Where the method passes its caller's call on to. In test code only a stub does: the rest have call sites of
    /// their own.
    pub fn forward(&self) -> Option<&Forward> {
        self.method().forward.as_deref().filter(|forward| forward.is_stub || self.class.kind == Kind::Application)
    }
}
