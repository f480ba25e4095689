//! Who may notice a change in a class by reflection.
//!
//! Libraries keep what they learn of a class, so the agent sees only the first test that asks. Once anybody has
//! reflected on a class, all who use it may have, and all who use a class through which a library finds it.

use std::sync::OnceLock;

use firsthand_classfile::{Attribute, Part, access};
use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::{Effect, Mark, Marks};
use crate::program::{ClassId, Program};
use crate::reachable;
use crate::runs::{IndexedRun, Owner, Used};

pub struct Reflection<'p> {
    program: &'p Program<'p>,
    /// Frameworks look at every class of test code to find the tests, which does not count here.
    reflected: FxHashSet<ClassId>,
    /// For each class, those that name it in their annotations or in the types of their members.
    declarers: OnceLock<FxHashMap<ClassId, Vec<ClassId>>>,
}

impl<'p> Reflection<'p> {
    pub fn new(program: &'p Program<'p>, runs: &[IndexedRun<'_>]) -> Self {
        let mut reflected = FxHashSet::default();
        for run in runs {
            for work in &run.work {
                for used in run.used_by(work) {
                    if let Used::Reflected(class) = used
                        && !(work.owner == Owner::Outside && program[class].is_test_code)
                        && !reflected.contains(&class)
                    {
                        reflected.extend(&program[class].supertypes);
                    }
                }
            }
        }
        Self { program, reflected, declarers: OnceLock::new() }
    }

    pub fn is_reflected(&self, class: ClassId) -> bool {
        self.reflected.contains(&class) || self.program[class].file.is(access::ANNOTATION)
    }

    /// Marks all who may know the class by reflection.
    pub fn mark(&self, class: ClassId, mark: &Mark, marks: &mut Marks) {
        if !self.is_reflected(class) {
            return;
        }
        let declarers = self.declarers.get_or_init(|| self.find_declarers());
        let subtypes = self.program.subtypes(self.program[class].name()).iter().copied();
        let mark = mark.with(Effect::Reflection);
        for found in reachable(subtypes, |class| declarers.get(&class).into_iter().flatten().copied()) {
            marks.add_class(self.program, found, &mark);
        }
    }

    fn find_declarers(&self) -> FxHashMap<ClassId, Vec<ClassId>> {
        let mut declarers = FxHashMap::<_, Vec<_>>::default();
        for class in self.program.classes().filter(|class| self.is_reflected(*class)) {
            for named in declared_types(self.program, class) {
                declarers.entry(named).or_default().push(class);
            }
        }
        declarers
    }
}

/// The classes in the annotations, descriptors and generic signatures of a class and its members.
fn declared_types(program: &Program<'_>, class: ClassId) -> FxHashSet<ClassId> {
    let file = &program[class].file;
    let members = file.fields.iter().chain(&file.methods).filter(|member| !member.is(access::SYNTHETIC));
    let members: Vec<_> = members.collect();
    let attributes = members.iter().flat_map(|member| &member.attributes).chain(&file.attributes);
    let parts = attributes
        .filter_map(|attribute: &Attribute<'_>| attribute.parts(&file.pool).ok().flatten())
        .flatten()
        .flatten();
    let texts =
        parts.filter_map(|part| if let Part::Constant(index) = part { file.pool.utf8(index).ok() } else { None });
    let descriptors = members.iter().map(|member| member.descriptor()).chain(texts);
    descriptors.flat_map(|descriptor| program.classes_in(descriptor)).collect()
}
