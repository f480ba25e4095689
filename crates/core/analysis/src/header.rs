//! What a first look at a class file tells, before any method is decoded.

use firsthand_classfile::{ClassFile, ClassName, InnerClass, Result, access};
use firsthand_probes::class_id;
use rustc_hash::FxHashSet;

use crate::model::Nesting;
use crate::{binary_name, kotlin};

#[derive(Clone)]
pub(crate) struct Header {
    /// The position in [`crate::Input::classes`].
    pub input: usize,
    pub name: ClassName,
    pub id: u64,
    pub nesting: Option<Nesting>,
    pub is_kotlin: bool,
    /// How many, if it is an enum.
    pub constants: usize,
    pub public: bool,
    pub kotlin_internal: bool,
    pub generated: bool,
    /// The exported packages, if this is a module's declaration.
    pub exports: Option<FxHashSet<String>>,
}

impl Header {
    pub fn read(input: usize, bytes: &[u8]) -> Result<Self> {
        let class = ClassFile::parse(bytes)?;
        let as_inner = class.inner_classes()?.into_iter().find(|row| row.name == class.name());
        let public = match as_inner {
            // No source can name a local or anonymous class, whatever flags its compiler gave it.
            Some(row) => row.outer.is_some() && row.access & access::PUBLIC != 0,
            None => class.is(access::PUBLIC),
        };
        let annotations = class.annotations()?;
        Ok(Self {
            input,
            name: ClassName::from_internal(class.name()),
            id: class_id(bytes),
            nesting: as_inner.and_then(|row| nesting(&class, row)),
            public,
            constants: class.fields.iter().filter(|field| field.is(access::ENUM)).count(),
            is_kotlin: annotations.contains(&"Lkotlin/Metadata;"),
            kotlin_internal: kotlin::is_internal_class(&class),
            generated: annotations.iter().any(|annotation| firsthand_coverage::marks_generated(annotation)),
            exports: class.module()?.map(|module| module.exports.into_iter().map(binary_name).collect()),
        })
    }
}

fn nesting(class: &ClassFile<'_>, row: InnerClass<'_>) -> Option<Nesting> {
    let simple_name = row.simple_name.map(str::to_owned);
    if let Some(outer) = row.outer {
        return Some(Nesting { outer: ClassName::from_internal(outer), simple_name, in_method: None });
    }
    let enclosing = class.enclosing_method()?;
    let in_method = enclosing.method.map(|method| method.name.to_owned());
    Some(Nesting { outer: ClassName::from_internal(enclosing.class), simple_name, in_method })
}
