//! The user's own invariants: the methods of the classes that they name, and those with an annotation.

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, access};
use firsthand_sequences::{Call, Member, Value};
use firsthand_testwriter::syntax::{simple_name, type_of};

use crate::{Error, Result};

/// Any annotation of this simple name will do, so that a project needs no library for it.
const ANNOTATIONS: [&str; 2] = ["Invariant", "CheckRep"];

/// A method that returns `true`, or just returns, for every sound object.
#[derive(Debug, Clone)]
pub struct Invariant {
    pub member: Member,
    is_static: bool,
}

impl Invariant {
    /// Also gives the names that have none among these classes.
    pub(crate) fn find<'c>(
        classes: impl Iterator<Item = &'c ClassFile<'c>>,
        named: &[String],
    ) -> Result<(Vec<Self>, Vec<String>)> {
        let (mut all, mut found) = (Vec::new(), vec![false; named.len()]);
        for class in classes {
            let owner = binary_name(class.name());
            let is_it = |name: &String| [&*owner, &owner.replace('$', "."), simple_name(&owner)].contains(&&**name);
            for method in class.methods.iter().filter(|it| !it.is(access::SYNTHETIC) && !it.name().starts_with('<')) {
                let annotations = class.annotations_of(method).unwrap_or_default();
                let is_marked = annotations.iter().any(|it| ANNOTATIONS.contains(&simple_name(&type_of(it))));
                let (name, descriptor) = (method.name().to_owned(), method.descriptor().to_owned());
                let invariant = Self {
                    member: Member { owner: owner.clone(), name, descriptor },
                    is_static: method.is(access::STATIC),
                };
                let fits = invariant.member.parameters().len() == usize::from(invariant.is_static)
                    && ["boolean", "void"].contains(&&*invariant.member.result())
                    && !method.is(access::PRIVATE);
                if is_marked && !fits {
                    return Err(Error::Input(format!(
                        "{owner}.{} cannot be an invariant; make it not private, boolean or void, and if it is static, give it one parameter, else none",
                        method.name()
                    )));
                }
                let listed = named.iter().position(is_it).filter(|_| fits && invariant.is_static);
                listed.into_iter().for_each(|at| found[at] = true);
                all.extend((is_marked || listed.is_some()).then_some(invariant));
            }
        }
        all.sort_by(|one, other| one.member.cmp(&other.member));
        Ok((all, named.iter().zip(found).filter(|it| !it.1).map(|it| it.0.clone()).collect()))
    }

    /// The class of the objects that it is about.
    pub(crate) fn subject(&self) -> String {
        self.member.parameters().pop().unwrap_or_else(|| self.member.owner.clone())
    }

    pub(crate) fn call(&self, object: Value) -> Call {
        let (receiver, arguments) = if self.is_static { (None, vec![object]) } else { (Some(object), Vec::new()) };
        Call { member: self.member.clone(), receiver, arguments }
    }
}
