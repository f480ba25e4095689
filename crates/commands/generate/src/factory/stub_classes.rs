//! Writes the classes that stand in for lambdas and anonymous classes while sequences are tried.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use firsthand_classfile::{ClassFile, access};
use firsthand_sequences::{Member, stub_class};
use rustc_hash::FxHashMap;

use crate::cluster::{Class, Operation, TestCluster};
use crate::instrument::with_limits;

/// An anonymous class with more would drown its test.
const MAX_METHODS: usize = 10;

#[derive(Debug)]
pub struct StubClasses {
    /// On the class path of the JVMs.
    folder: PathBuf,
    /// By the class that is stubbed.
    constructors: RefCell<FxHashMap<String, Vec<Arc<Operation>>>>,
}

impl StubClasses {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, constructors: RefCell::default() }
    }

    /// Those of the class's stub, which is written when it is first asked for. None if the class can have no stub.
    pub fn constructors(&self, class: &Class, cluster: &TestCluster<'_>) -> Vec<Arc<Operation>> {
        let mut known = self.constructors.borrow_mut();
        known.entry(class.name.clone()).or_insert_with(|| self.create(class, cluster).unwrap_or_default()).clone()
    }

    fn create(&self, class: &Class, cluster: &TestCluster<'_>) -> Option<Vec<Arc<Operation>>> {
        let methods = class.abstract_methods();
        let can_override =
            |method: &Operation| cluster.is_accessible_to_subclass(method) && cluster.can_name(&method.member.result());
        if class.is_inner || methods.len() > MAX_METHODS || !methods.iter().all(|method| can_override(method)) {
            return None;
        }
        let constructors = super_constructors(class, cluster);
        let descriptors: Vec<&str> = constructors.iter().map(|constructor| &*constructor.member.descriptor).collect();
        let descriptors = if class.is(access::INTERFACE) { None } else { Some(&descriptors[..]) };
        let members: Vec<&Member> = methods.iter().map(|method| &method.member).collect();
        self.write(&stub_class(cluster.package, &class.name, descriptors, &members).ok()?)?;
        Some(constructors.into_iter().map(as_stub_constructor).collect())
    }

    fn write(&self, stub: &ClassFile<'_>) -> Option<()> {
        let (path, bytes) = with_limits(stub).ok()?;
        let file = self.folder.join(path);
        fs::create_dir_all(file.parent()?).ok()?;
        fs::write(&file, bytes).ok()
    }
}

fn super_constructors(class: &Class, cluster: &TestCluster<'_>) -> Vec<Operation> {
    if class.is(access::INTERFACE) {
        return vec![Operation::synthetic(&class.name, "<init>")];
    }
    let constructors = class.operations.iter().filter(|operation| operation.member.is_constructor());
    let accessible = constructors.filter(|constructor| cluster.is_accessible_to_subclass(constructor));
    accessible.map(|constructor| Operation::clone(constructor)).collect()
}

fn as_stub_constructor(mut constructor: Operation) -> Arc<Operation> {
    constructor.member.name = Member::STUB.to_owned();
    constructor.access = access::PUBLIC;
    Arc::new(constructor)
}
