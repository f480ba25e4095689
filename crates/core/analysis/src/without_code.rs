//! The methods of an interface that have no code of their own, such as those of a Spring Data repository, and their
//! callers. No probe records those calls, so they are read off the class files.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::{ClassFile, ClassName, Member, MethodSignature, access, op};
use rayon::prelude::*;

use crate::hierarchy::Hierarchy;
use crate::model::{Declaration, MAX_NESTING};
use crate::names::{class_of_descriptor, is_lambda};
use crate::{Analysis, ClassBytes, MethodId, shape};

/// On a field, these make a framework put a mock there.
const MOCK_ANNOTATIONS: [&str; 7] =
    ["Mock", "MockBean", "MockitoBean", "InjectMock", "MockK", "RelaxedMockK", "MockkBean"];

/// Finds them.
#[derive(Debug)]
pub struct WithoutCode<'a> {
    pub analysis: &'a Analysis<'a>,
    /// Those of the analysis's [`crate::Input`].
    pub classes: &'a [ClassBytes],
    pub test_classes: &'a [Vec<u8>],
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MethodWithoutCode {
    /// The position of the interface in [`Analysis::classes`].
    pub class: usize,
    pub name: String,
    pub descriptor: String,
    pub source_name: String,
    /// If the application does not declare it: the library's interfaces that it comes through.
    pub inherited_through: Vec<ClassName>,
    /// Those in the application.
    pub implementations: Vec<MethodId>,
    pub callers: BTreeSet<Caller>,
    /// The test code that calls it, or stubs it.
    pub test_callers: BTreeSet<TestCaller>,
    /// The classes of test code that mock the interface, or lie in or extend one that does.
    pub mocked_in: BTreeSet<ClassName>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller {
    pub method: MethodId,
    pub line: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestCaller {
    pub class: ClassName,
    /// For a lambda, the method around it.
    pub method: String,
}

/// A call in one class file.
struct Call<'f> {
    caller: &'f Member<'f>,
    line: Option<u32>,
    callee: MethodSignature<'f>,
}

impl WithoutCode<'_> {
    /// Those that the interface declares or inherits from the application, and those of a library that are called on it.
    pub fn of(&self, interface: usize) -> Vec<MethodWithoutCode> {
        let classes = &self.analysis.classes;
        let hierarchy = Hierarchy::new(classes);
        let lineage = [vec![interface], hierarchy.ancestors(interface)].concat();
        let subtypes: Vec<_> =
            (0..classes.len()).filter(|class| hierarchy.ancestors(*class).contains(&interface)).collect();
        let subinterfaces = subtypes.iter().filter(|class| classes[**class].is_interface());
        let owners: Vec<_> =
            subinterfaces.chain([&interface]).map(|class| classes[*class].name.to_internal().into()).collect();

        let mut methods = BTreeMap::new();
        let declared = || lineage.iter().flat_map(|class| classes[*class].virtual_methods()).map(|(_, method)| method);
        for method in declared().filter(|method| method.is(access::ABSTRACT)) {
            methods.insert(method.name.clone() + &method.descriptor, self.new_method(interface, &subtypes, method));
        }
        let supertypes = lineage.iter().flat_map(|class| &classes[*class].outline.interfaces);
        let libraries: Vec<_> = supertypes.filter(|name| self.analysis.class_named(name).is_none()).cloned().collect();
        let mut note = |callee: MethodSignature<'_>, add: &dyn Fn(&mut MethodWithoutCode)| {
            let key = [callee.name, callee.descriptor].concat();
            let called = Declaration {
                name: callee.name.to_owned(),
                descriptor: callee.descriptor.to_owned(),
                ..Declaration::default()
            };
            let is_declared_below = || subtypes.iter().any(|class| self.declares_in_interface(*class, &called));
            if !libraries.is_empty() && !declared().any(|method| method.matches(&called)) && !is_declared_below() {
                let inherited = || MethodWithoutCode {
                    inherited_through: libraries.clone(),
                    ..self.new_method(interface, &subtypes, &called)
                };
                methods.entry(key.clone()).or_insert_with(inherited);
            }
            methods.get_mut(&key).into_iter().for_each(add);
        };

        let files: Vec<_> =
            classes.par_iter().map(|class| ClassFile::parse(&self.classes[class.input].bytes).ok()).collect();
        for (class, file) in files.iter().enumerate().filter(|(class, _)| classes[*class].is_reported()) {
            for Call { caller, line, callee } in file.iter().flat_map(|file| calls_in(file, &owners)) {
                let method = classes[class].methods.iter().position(|method| method.signature() == caller.signature());
                let caller = method.map(|method| Caller { method: MethodId { class, method }, line });
                note(callee, &|method| method.callers.extend(caller));
            }
        }
        let test_files: Vec<_> = self.test_classes.par_iter().flat_map(|bytes| ClassFile::parse(bytes).ok()).collect();
        for file in &test_files {
            for Call { caller, callee, .. } in calls_in(file, &owners) {
                let caller = TestCaller {
                    class: ClassName::from_internal(file.name()),
                    method: around(caller.name()).to_owned(),
                };
                note(callee, &|method| method.test_callers.extend([caller.clone()]));
            }
        }
        let mocked_in = mocking_classes(&test_files, &owners);
        methods.into_values().map(|method| MethodWithoutCode { mocked_in: mocked_in.clone(), ..method }).collect()
    }

    fn declares_in_interface(&self, class: usize, method: &Declaration) -> bool {
        let class = &self.analysis.classes[class];
        class.is_interface() && class.virtual_methods().any(|(_, declared)| declared.matches(method))
    }

    fn new_method(&self, interface: usize, subtypes: &[usize], declared: &Declaration) -> MethodWithoutCode {
        let classes = &self.analysis.classes;
        let reported = subtypes.iter().filter(|class| classes[**class].is_reported());
        let methods = reported.flat_map(|class| MethodId::in_class(classes, *class));
        MethodWithoutCode {
            class: interface,
            name: declared.name.clone(),
            descriptor: declared.descriptor.clone(),
            source_name: self.analysis.name_of(&classes[interface], declared),
            implementations: methods.filter(|id| id.of(classes).declaration.matches(declared)).collect(),
            ..MethodWithoutCode::default()
        }
    }
}

/// The calls and method references that name one of the `owners`, by internal name.
fn calls_in<'f>(file: &'f ClassFile<'f>, owners: &[String]) -> Vec<Call<'f>> {
    let bootstraps = file.bootstrap_methods().unwrap_or_default();
    let mut calls = Vec::new();
    for caller in &file.methods {
        let Ok(Some(code)) = file.code(caller) else { continue };
        for (insn, line) in code.insns.iter().zip(code.lines()) {
            if let Some(callee) = shape::callee(file, insn, &bootstraps)
                && insn.op != op::INVOKESTATIC
                && owners.iter().any(|owner| owner == callee.owner)
            {
                let callee = MethodSignature { name: callee.name, descriptor: callee.descriptor };
                calls.push(Call { caller, line: line.map(u32::from), callee });
            }
        }
    }
    calls
}

/// `adds` for `lambda$adds$0` and `adds$lambda$0`.
fn around(method: &str) -> &str {
    let outer = method.split('$').find(|part| !["", "lambda"].contains(part));
    outer.filter(|_| is_lambda(method)).unwrap_or(method)
}

fn mocking_classes(files: &[ClassFile<'_>], interfaces: &[String]) -> BTreeSet<ClassName> {
    let by_name: BTreeMap<_, _> = files.iter().map(|file| (file.name(), file)).collect();
    let mocking: BTreeSet<_> = files.iter().filter(|file| mocks(file, interfaces)).map(ClassFile::name).collect();
    let inherits_mock = |class: &str| {
        let superclasses = std::iter::successors(Some(class), |class| by_name.get(class)?.super_name());
        superclasses.take(MAX_NESTING).any(|class| mocking.contains(class))
    };
    let has_mock = |class: &&str| {
        std::iter::successors(Some(*class), |class| firsthand_classfile::outer_of(class)).any(inherits_mock)
    };
    by_name.keys().copied().filter(has_mock).map(ClassName::from_internal).collect()
}

/// Whether it has a field such as `@MockitoBean Books books`. A call of `mock(…)` may serve only some of its tests.
fn mocks(file: &ClassFile<'_>, interfaces: &[String]) -> bool {
    let is_mock = |annotation: &&str| {
        MOCK_ANNOTATIONS.contains(&class_of_descriptor(annotation).rsplit('/').next().unwrap_or_default())
    };
    let mut fields = file
        .fields
        .iter()
        .filter(|field| interfaces.iter().any(|name| name == class_of_descriptor(field.descriptor())));
    fields.any(|field| file.annotations_of(field).unwrap_or_default().iter().any(is_mock))
}
