//! One version of a project's class files, with a number for each class, method and field.

use std::ops::Index;
use std::sync::OnceLock;

use firsthand_classfile::{ClassFile, ClassName, Code, Member, MemberRef, MethodRef, MethodSignature};
use firsthand_probes::{ClassPlan, MethodPlan, class_id};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{Classes, reachable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub u32);

/// Names are internal names. Several classes may have one name, as in a multi-release jar.
pub struct Program<'a> {
    classes: Vec<Class<'a>>,
    by_name: FxHashMap<String, Vec<ClassId>>,
    /// For each type, a library's too, the classes that are or extend it.
    subtypes: FxHashMap<String, Vec<ClassId>>,
    class_of_method: Vec<ClassId>,
    class_of_field: Vec<ClassId>,
}

pub struct Class<'a> {
    pub file: ClassFile<'a>,
    /// The checksum by which run files know it.
    pub checksum: u64,
    pub is_test_code: bool,
    /// Itself and its supertypes in the project, nearest first.
    pub supertypes: Vec<ClassId>,
    first_method: u32,
    first_field: u32,
    plan: OnceLock<Option<ClassPlan>>,
}

impl<'a> Program<'a> {
    /// A file that is no class counts as missing, as it does for the JVM.
    pub fn new(files: &Classes<'a>) -> Self {
        let application = files.application.par_iter().filter_map(|bytes| Class::parse(bytes, false));
        let tests = files.tests.par_iter().filter_map(|bytes| Class::parse(bytes, true));
        let mut program = Self {
            classes: application.chain(tests).collect(),
            by_name: FxHashMap::default(),
            subtypes: FxHashMap::default(),
            class_of_method: Vec::new(),
            class_of_field: Vec::new(),
        };
        for (number, class) in (0..).zip(&mut program.classes) {
            class.first_method = program.class_of_method.len() as u32;
            class.first_field = program.class_of_field.len() as u32;
            program.class_of_method.extend(class.file.methods.iter().map(|_| ClassId(number)));
            program.class_of_field.extend(class.file.fields.iter().map(|_| ClassId(number)));
            program.by_name.entry(class.file.name().to_owned()).or_default().push(ClassId(number));
        }
        for class in program.classes() {
            program.link(class);
        }
        program
    }

    fn link(&mut self, class: ClassId) {
        let parents = |child: ClassId| self[child].parent_names().filter_map(|name| self.find(name));
        let supertypes = reachable([class], parents);
        let above = supertypes.iter().flat_map(|supertype| self[*supertype].parent_names());
        let names: Vec<_> = above.chain([self[class].name()]).map(str::to_owned).collect();
        for name in names {
            let subtypes = self.subtypes.entry(name).or_default();
            if subtypes.last() != Some(&class) {
                subtypes.push(class);
            }
        }
        self.classes[class.0 as usize].supertypes = supertypes;
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len() as u32).map(ClassId)
    }

    pub fn method_count(&self) -> usize {
        self.class_of_method.len()
    }

    pub fn find(&self, name: &str) -> Option<ClassId> {
        self.all_named(name).first().copied()
    }

    pub fn find_binary(&self, name: &str) -> Option<ClassId> {
        self.find(&name.replace('.', "/"))
    }

    pub fn find_exact(&self, name: &str, checksum: u64) -> Option<ClassId> {
        self.all_named(name).iter().copied().find(|class| self[*class].checksum == checksum)
    }

    pub fn all_named(&self, name: &str) -> &[ClassId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The type itself, if it is the project's, is among them.
    pub fn subtypes(&self, name: &str) -> &[ClassId] {
        self.subtypes.get(name).map_or(&[], Vec::as_slice)
    }

    /// The library types that the class or one of its supertypes lists.
    pub fn library_supertypes(&self, class: ClassId) -> impl Iterator<Item = &str> {
        let listed = self[class].supertypes.iter().flat_map(|supertype| self[*supertype].parent_names());
        listed.filter(|name| self.find(name).is_none())
    }

    pub fn class_of(&self, method: MethodId) -> ClassId {
        self.class_of_method[method.0 as usize]
    }

    pub fn owner_of(&self, field: FieldId) -> ClassId {
        self.class_of_field[field.0 as usize]
    }

    /// Among the methods of its class file.
    pub fn position_of(&self, method: MethodId) -> usize {
        (method.0 - self[self.class_of(method)].first_method) as usize
    }

    pub fn is_test_code(&self, method: MethodId) -> bool {
        self[self.class_of(method)].is_test_code
    }

    pub fn file_of(&self, method: MethodId) -> &ClassFile<'a> {
        &self[self.class_of(method)].file
    }

    pub fn plan_of(&self, method: MethodId) -> Option<&MethodPlan> {
        let plans = &self[self.class_of(method)].plan()?.methods;
        plans.binary_search_by_key(&self.position_of(method), |plan| plan.method).ok().map(|found| &plans[found])
    }

    pub fn code_of(&self, method: MethodId) -> Option<&Code> {
        self.plan_of(method).map(|plan| &plan.code)
    }

    pub fn find_method(&self, method: &MethodRef) -> Option<MethodId> {
        self.all_named(&method.class).iter().find_map(|class| self[*class].declared(method.signature()))
    }

    /// The nearest declaration in the project.
    pub fn resolve_method(&self, called: MemberRef<'_>) -> Option<MethodId> {
        self[self.find(called.owner)?].supertypes.iter().find_map(|class| self[*class].declared(called.signature()))
    }

    pub fn resolve_field(&self, field: MemberRef<'_>) -> Option<FieldId> {
        let declared_in = |class: &ClassId| self[*class].fields().find(|declared| self[*declared].name() == field.name);
        self[self.find(field.owner)?].supertypes.iter().find_map(declared_in)
    }

    /// The descriptors of a method's annotations.
    pub fn annotations_of(&self, method: MethodId) -> Vec<&str> {
        self.file_of(method).annotations_of(&self[method]).unwrap_or_default()
    }

    /// The project's classes that a descriptor or a generic signature names.
    pub fn classes_in(&self, descriptor: &str) -> impl Iterator<Item = ClassId> {
        type_names(descriptor).filter_map(|name| self.find(name))
    }
}

/// The class names in a descriptor or a generic signature.
pub fn type_names(descriptor: &str) -> impl Iterator<Item = &str> {
    descriptor.split([';', '<', ':']).filter_map(|piece| piece.split_once('L').map(|(_, name)| name))
}

/// The name of the class that a nested one's source file is about: `shop/Cart` for `shop/Cart$Line$1`.
pub fn top_level(name: &str) -> &str {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    name[start..].find('$').filter(|dollar| *dollar > 0).map_or(name, |dollar| &name[..start + dollar])
}

impl<'a> Class<'a> {
    fn parse(bytes: &'a [u8], is_test_code: bool) -> Option<Self> {
        Some(Self {
            file: ClassFile::parse(bytes).ok()?,
            checksum: class_id(bytes),
            is_test_code,
            supertypes: Vec::new(),
            first_method: 0,
            first_field: 0,
            plan: OnceLock::new(),
        })
    }

    pub fn name(&self) -> &str {
        self.file.name()
    }

    pub fn binary_name(&self) -> ClassName {
        ClassName::from_internal(self.name())
    }

    pub fn parent_names(&self) -> impl Iterator<Item = &str> {
        self.file.super_name().into_iter().chain(self.file.interfaces())
    }

    /// `None` if some method's code is damaged.
    pub fn plan(&self) -> Option<&ClassPlan> {
        self.plan.get_or_init(|| ClassPlan::new(&self.file).ok()).as_ref()
    }

    pub fn method_at(&self, position: usize) -> MethodId {
        MethodId(self.first_method + position as u32)
    }

    pub fn methods(&self) -> impl Iterator<Item = MethodId> + use<> {
        (self.first_method..self.first_method + self.file.methods.len() as u32).map(MethodId)
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldId> + use<> {
        (self.first_field..self.first_field + self.file.fields.len() as u32).map(FieldId)
    }

    pub fn declared(&self, signature: MethodSignature<'_>) -> Option<MethodId> {
        self.file.methods.iter().position(|method| method.signature() == signature).map(|at| self.method_at(at))
    }

    pub fn initialiser(&self) -> Option<MethodId> {
        self.declared(MethodSignature { name: "<clinit>", descriptor: "()V" })
    }

    /// The descriptors of its annotations.
    pub fn annotations(&self) -> Vec<&str> {
        self.file.annotations().unwrap_or_default()
    }
}

impl<'a> Index<ClassId> for Program<'a> {
    type Output = Class<'a>;

    fn index(&self, class: ClassId) -> &Class<'a> {
        &self.classes[class.0 as usize]
    }
}

impl<'a> Index<MethodId> for Program<'a> {
    type Output = Member<'a>;

    fn index(&self, method: MethodId) -> &Member<'a> {
        &self.file_of(method).methods[self.position_of(method)]
    }
}

impl<'a> Index<FieldId> for Program<'a> {
    type Output = Member<'a>;

    fn index(&self, field: FieldId) -> &Member<'a> {
        let class = &self[self.owner_of(field)];
        &class.file.fields[(field.0 - class.first_field) as usize]
    }
}
