//! What all steps of the search work with.

use firsthand_classfile::ClassName;
use firsthand_testwriter::prove::Harness;
use firsthand_testwriter::read::{Sources, Types};

use crate::adapt::{InstanceFactory, ValuePool};
use crate::uses::Uses;

pub struct SearchInputs<'u> {
    pub harness: &'u Harness<'u>,
    pub sources: &'u Sources<'u>,
    pub types: &'u Types<'u>,
    pub values: &'u ValuePool<'u>,
    pub uses: &'u Uses<'u>,
}

impl SearchInputs<'_> {
    /// For a test of `class` that is adapted from one in the file `unit`.
    pub fn factory<'s>(&'s self, class: &'s ClassName, unit: usize) -> InstanceFactory<'s> {
        let Self { sources, types, values, uses, harness } = *self;
        InstanceFactory { types, values, bytecode: harness.bytecode, sources, uses, package: class.package(), unit }
    }
}
