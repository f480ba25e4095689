//! The user's own invariants: the methods of the classes that `--invariants` names, and those with an annotation.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, access};
use firsthand_sequences::{Call, Member, Value};
use firsthand_testwriter::syntax::{simple_name, type_of};
use firsthand_worker::{Error, Result};

/// Any annotation of this simple name will do, so that a project needs no library for it.
const ANNOTATIONS: [&str; 2] = ["Invariant", "CheckRep"];

/// A method that returns `true`, or just returns, for every sound object.
#[derive(Debug, Clone)]
pub struct Invariant {
    pub member: Member,
    is_static: bool,
    /// The position of the name in `--invariants` that has brought it in.
    named_by: Option<usize>,
}

/// The invariants among these classes, sorted. Fails if an annotated method cannot be one.
pub fn find<'c>(classes: impl Iterator<Item = &'c ClassFile<'c>>, named_classes: &[String]) -> Result<Vec<Invariant>> {
    let mut invariants = Vec::new();
    for class in classes {
        add_invariants_of(class, named_classes, &mut invariants)?;
    }
    invariants.sort_by(|left, right| left.member.cmp(&right.member));
    Ok(invariants)
}

/// Fails unless each of the named classes has one of these invariants.
pub fn check_names(invariants: &[Invariant], named_classes: &[String]) -> Result<()> {
    for (position, name) in named_classes.iter().enumerate() {
        if !invariants.iter().any(|invariant| invariant.named_by == Some(position)) {
            return Err(Error::Input(format!(
                "--invariants {name} names no compiled class with a static boolean or void method of one parameter; \
                 compile it with the tests"
            )));
        }
    }
    Ok(())
}

fn add_invariants_of(class: &ClassFile<'_>, named_classes: &[String], invariants: &mut Vec<Invariant>) -> Result<()> {
    let owner = binary_name(class.name());
    let spellings = [owner.as_str(), &owner.replace('$', "."), simple_name(&owner)];
    let named_by = named_classes.iter().position(|name| spellings.contains(&name.as_str()));
    for method in &class.methods {
        if method.is(access::SYNTHETIC) || method.name().starts_with('<') {
            continue;
        }
        let annotations = class.annotations_of(method).unwrap_or_default();
        let is_annotated =
            annotations.iter().any(|annotation| ANNOTATIONS.contains(&simple_name(&type_of(annotation))));
        let member = Member::new(&owner, method.name(), method.descriptor());
        let is_static = method.is(access::STATIC);
        let has_right_shape = member.parameters().len() == usize::from(is_static)
            && matches!(member.result().as_str(), "boolean" | "void")
            && !method.is(access::PRIVATE);
        if is_annotated && !has_right_shape {
            return Err(Error::Input(format!(
                "{owner}.{} cannot be an invariant; make it not private, boolean or void, and if it is static, give it \
                 one parameter, else none",
                method.name()
            )));
        }
        let named_by = if has_right_shape && is_static { named_by } else { None };
        if is_annotated || named_by.is_some() {
            invariants.push(Invariant { member, is_static, named_by });
        }
    }
    Ok(())
}

impl Invariant {
    /// The class of the objects that it is about.
    pub fn class(&self) -> String {
        self.member.parameters().pop().unwrap_or_else(|| self.member.owner.clone())
    }

    pub fn call(&self, object: Value) -> Call {
        let member = self.member.clone();
        if self.is_static {
            Call { member, receiver: None, arguments: vec![object] }
        } else {
            Call { member, receiver: Some(object), arguments: Vec::new() }
        }
    }
}
