//! The operations through which a test gets into the class under test, and how likely each is to be called.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, ClassName};
use firsthand_sequences::{Member, declared_method, referenced_member};
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::{OBJECT, package_of};

use super::weighted::choose_weighted;
use crate::cluster::{Operation, TestCluster, Visibility};
use crate::jdk::is_jdk_class;

/// Of the classes that use one which is hard to get at.
const MAX_CLIENTS: usize = 10;

#[derive(Debug)]
pub struct EntryPoints {
    all: Vec<EntryPoint>,
    classes_under_test: Vec<String>,
    /// The names of the methods with goals that are not covered yet.
    pub uncovered_methods: BTreeSet<String>,
}

#[derive(Debug)]
pub struct EntryPoint {
    /// The class that the operation is called through.
    pub class: ClassName,
    pub operation: Arc<Operation>,
    weight: f32,
}

impl EntryPoints {
    /// The outermost of the classes under test comes first.
    pub fn new(cluster: &TestCluster<'_>, bytecode: &Bytecode<'_>, classes_under_test: &[String]) -> Self {
        let mut entry_points = Self {
            all: Vec::new(),
            classes_under_test: classes_under_test.to_vec(),
            uncovered_methods: BTreeSet::new(),
        };
        for class in classes_under_test {
            entry_points.add_class_under_test(class, cluster);
        }
        let outermost = cluster.get(&classes_under_test[0]);
        let is_public = outermost.is_some_and(|class| class.visibility == Visibility::Public);
        let can_start = entry_points.all.iter().any(|entry_point| !entry_point.operation.needs_receiver());
        if !is_public || !can_start {
            for client in clients_of(classes_under_test, bytecode, cluster.package) {
                entry_points.add_client(client, cluster, bytecode);
            }
        }
        entry_points
    }

    fn add_class_under_test(&mut self, class: &str, cluster: &TestCluster<'_>) {
        for operation in cluster.usable_operations(class).iter() {
            if !operation.member.is_field() && operation.member.owner != OBJECT {
                let weight = self.base_weight(operation);
                self.all.push(EntryPoint { class: class.into(), operation: operation.clone(), weight });
            }
        }
    }

    fn add_client(&mut self, client: &str, cluster: &TestCluster<'_>, bytecode: &Bytecode<'_>) {
        let Some(file) = bytecode.get(client) else { return };
        for operation in cluster.usable_operations(client).iter() {
            if operation.member.owner == client {
                let weight = if self.uses_class_under_test(file, &operation.member) { 2.0 } else { 0.1 };
                self.all.push(EntryPoint { class: client.into(), operation: operation.clone(), weight });
            }
        }
    }

    fn uses_class_under_test(&self, file: &ClassFile<'_>, member: &Member) -> bool {
        let Some(method) = declared_method(file, &member.name, &member.descriptor) else { return false };
        let Ok(Some(code)) = file.code(method) else { return false };
        let mut references = code.insns.iter().filter_map(|insn| referenced_member(&file.pool, insn));
        references.any(|reference| self.classes_under_test.contains(&binary_name(reference.owner)))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether a class under test declares it.
    pub fn is_under_test(&self, operation: &Operation) -> bool {
        self.classes_under_test.contains(&operation.member.owner)
    }

    pub fn choose(&self, rng: &mut Rng) -> Option<&EntryPoint> {
        choose_weighted(&self.all, |entry_point| entry_point.weight * self.boost(&entry_point.operation), rng)
    }

    /// How likely any operation is to be called on an object that is there.
    pub fn weight(&self, operation: &Operation) -> f32 {
        self.base_weight(operation) * self.boost(operation)
    }

    fn base_weight(&self, operation: &Operation) -> f32 {
        let weight = if self.is_under_test(operation) {
            4.0
        } else if is_jdk_class(&operation.member.owner) {
            0.5
        } else {
            1.0
        };
        if operation.is_public() { weight } else { weight / 3.0 }
    }

    fn boost(&self, operation: &Operation) -> f32 {
        if self.uncovered_methods.contains(&operation.member.name) { 8.0 } else { 1.0 }
    }
}

/// Some other classes that use these, with those of the tests' package first.
fn clients_of<'b>(classes: &'b [String], bytecode: &'b Bytecode<'_>, package: &str) -> Vec<&'b String> {
    let mut clients: Vec<_> = classes.iter().flat_map(|class| bytecode.users_of(class)).collect();
    clients.retain(|client| !classes.contains(client));
    clients.sort_by_key(|client| (package_of(client) != package, *client));
    clients.dedup();
    clients.truncate(MAX_CLIENTS);
    clients
}
