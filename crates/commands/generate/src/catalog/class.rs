//! A class as `Generics.java` describes it.

use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_sequences::{Member, Type};
use firsthand_testwriter::syntax::OBJECT;
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// Type variables, each with its bounds.
pub type Variables = Vec<(String, Vec<Type>)>;

#[derive(Debug, Deserialize)]
pub struct Description {
    pub access: u16,
    pub visibility: Visibility,
    /// Whether its objects need one of the class around it.
    pub is_inner: bool,
    pub is_deprecated: bool,
    pub variables: Variables,
    pub supertypes: Vec<Type>,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Visibility {
    Public,
    Package,
    Hidden,
}

#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub access: u16,
    pub visibility: Visibility,
    pub is_inner: bool,
    pub is_deprecated: bool,
    pub variables: Variables,
    /// Itself and all that it inherits from, in terms of its own variables.
    pub ancestors: FxHashMap<String, Type>,
    /// Sorted, with the inherited methods.
    pub operations: Vec<Arc<Operation>>,
}

/// A constructor, a method or a field.
#[derive(Debug, Clone, Deserialize)]
pub struct Operation {
    /// Under the class that declares it, whose variables its types use.
    pub member: Member,
    pub access: u16,
    pub variables: Variables,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub throws: Vec<Type>,
    pub is_deprecated: bool,
}

/// The first words of the names of methods that only look.
const QUERIES: [&str; 14] =
    ["get", "is", "has", "to", "size", "length", "count", "contains", "equals", "hash", "compare", "can", "as", "peek"];

/// And of those that are there to change their object.
const COMMANDS: [&str; 12] =
    ["set", "add", "put", "append", "push", "offer", "insert", "register", "enable", "use", "next", "remove"];

impl Class {
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_concrete(&self) -> bool {
        !self.is(access::ABSTRACT | access::INTERFACE)
    }

    pub fn find(&self, name: &str, descriptor: &str) -> Option<&Arc<Operation>> {
        self.operations.iter().find(|it| it.member.name == name && it.member.descriptor == descriptor)
    }

    /// What a subclass has to implement.
    pub fn abstract_methods(&self) -> impl Iterator<Item = &Arc<Operation>> {
        let is_objects = |it: &Member| {
            [("equals", "(Ljava/lang/Object;)Z"), ("hashCode", "()I"), ("toString", "()Ljava/lang/String;")]
                .contains(&(&it.name, &it.descriptor))
        };
        let is_inherited = move |it: &Operation| self.is(access::INTERFACE) && is_objects(&it.member);
        self.operations.iter().filter(move |it| it.is(access::ABSTRACT) && !is_inherited(it))
    }
}

impl Operation {
    /// One of the pseudo-members of [`Member`], without parameters.
    pub fn pseudo(owner: &str, name: &str) -> Self {
        Self {
            member: Member { owner: owner.to_owned(), name: name.to_owned(), descriptor: "()V".to_owned() },
            access: access::PUBLIC,
            variables: Vec::new(),
            parameters: Vec::new(),
            result: Type::raw(owner),
            throws: Vec::new(),
            is_deprecated: false,
        }
    }

    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_public(&self) -> bool {
        self.is(access::PUBLIC)
    }

    pub fn needs_receiver(&self) -> bool {
        !self.is(access::STATIC) && !self.member.name.starts_with('<')
    }

    fn starts_with_any(&self, starts: &[&str]) -> bool {
        let is_word = |rest: &str| !rest.starts_with(char::is_lowercase);
        starts.iter().any(|start| self.member.name.strip_prefix(start).is_some_and(is_word))
    }

    pub fn is_query(&self) -> bool {
        !self.result.is_void() && (self.member.is_field() || self.starts_with_any(&QUERIES))
    }

    pub fn may_change(&self) -> bool {
        if self.member.is_field() { !self.is(access::FINAL) } else { !self.is_query() }
    }

    /// Whether it is likely to change its object, as setters and the methods of builders do.
    pub fn is_command(&self) -> bool {
        let is_fluent = self.result.class() == self.member.owner && self.member.owner.ends_with("Builder");
        let is_wide = self.result.is_void() || is_fluent || self.starts_with_any(&COMMANDS);
        self.member.owner != OBJECT && if self.member.is_field() { !self.is(access::FINAL) } else { is_wide }
    }

    /// How many parameters need an object to be made.
    pub fn demands(&self) -> usize {
        let is_plain = |ty: &&Type| {
            Type::box_of(ty.class()).is_some() || matches!(ty, Type::Variable(_)) || ty.class() == "java.lang.String"
        };
        self.parameters.iter().filter(|ty| !is_plain(ty)).count()
    }
}
