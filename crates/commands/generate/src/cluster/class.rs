//! A class and its operations, as `ClassDescriber.java` describes them.

use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_sequences::{Binding, Member, Type};
use firsthand_testwriter::syntax::{OBJECT, STRING};
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// The first words of the names of methods that change nothing.
const QUERIES: [&str; 14] =
    ["get", "is", "has", "to", "size", "length", "count", "contains", "equals", "hash", "compare", "can", "as", "peek"];

/// The first words of the names of methods that are there to change their object.
const COMMANDS: [&str; 12] =
    ["set", "add", "put", "append", "push", "offer", "insert", "register", "enable", "use", "next", "remove"];

#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub access: u16,
    pub visibility: Visibility,
    /// Whether its objects need one of the class around it.
    pub is_inner: bool,
    pub is_deprecated: bool,
    pub variables: Vec<TypeVariable>,
    /// Itself and all that it inherits from, in terms of its own variables.
    pub ancestors: FxHashMap<String, Type>,
    /// Sorted, with the inherited methods.
    pub operations: Vec<Arc<Operation>>,
}

/// What reflection tells of a class.
#[derive(Debug, Deserialize)]
pub struct ClassDescription {
    pub access: u16,
    pub visibility: Visibility,
    pub is_inner: bool,
    pub is_deprecated: bool,
    pub variables: Vec<TypeVariable>,
    /// The direct ones.
    pub supertypes: Vec<Type>,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Visibility {
    Public,
    Package,
    Hidden,
}

#[derive(Debug, Clone, Deserialize)]
pub struct TypeVariable {
    pub name: String,
    pub bounds: Vec<Type>,
}

/// A constructor, a method or a field.
#[derive(Debug, Clone, Deserialize)]
pub struct Operation {
    /// Under the class that declares it, whose variables its types use.
    pub member: Member,
    pub access: u16,
    pub variables: Vec<TypeVariable>,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub throws: Vec<Type>,
    pub is_deprecated: bool,
}

impl Class {
    /// Whether it has any of these [`access`] flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_concrete(&self) -> bool {
        !self.is(access::ABSTRACT | access::INTERFACE)
    }

    /// Whether it declares or inherits a member with this one's name and descriptor.
    pub fn offers(&self, member: &Member) -> bool {
        self.operations.iter().any(|operation| operation.member.has_signature(&member.name, &member.descriptor))
    }

    /// Binds its variables to type arguments, in their order.
    pub fn bind(&self, arguments: &[Type]) -> Vec<Binding> {
        let pairs = self.variables.iter().zip(arguments);
        pairs.map(|(variable, ty)| Binding { variable: variable.name.clone(), ty: ty.clone() }).collect()
    }

    /// What a subclass has to implement.
    pub fn abstract_methods(&self) -> Vec<&Arc<Operation>> {
        let is_interface = self.is(access::INTERFACE);
        let mut methods: Vec<_> = self.operations.iter().filter(|operation| operation.is(access::ABSTRACT)).collect();
        methods.retain(|method| !(is_interface && is_implemented_by_object(&method.member)));
        methods
    }
}

fn is_implemented_by_object(member: &Member) -> bool {
    member.has_signature("equals", "(Ljava/lang/Object;)Z")
        || member.has_signature("hashCode", "()I")
        || member.has_signature("toString", "()Ljava/lang/String;")
}

impl Operation {
    /// A public one without parameters that no class need declare, such as a [`Member::VALUE`].
    pub fn synthetic(owner: &str, name: &str) -> Self {
        Self {
            member: Member::new(owner, name, "()V"),
            access: access::PUBLIC,
            variables: Vec::new(),
            parameters: Vec::new(),
            result: Type::raw(owner),
            throws: Vec::new(),
            is_deprecated: false,
        }
    }

    /// Whether it has any of these [`access`] flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_public(&self) -> bool {
        self.is(access::PUBLIC)
    }

    pub fn needs_receiver(&self) -> bool {
        !self.is(access::STATIC) && !self.member.is_creation()
    }

    /// Whether its name suggests that it changes nothing.
    pub fn is_query(&self) -> bool {
        !self.result.is_void() && (self.member.is_field() || self.starts_with_word(&QUERIES))
    }

    pub fn may_change(&self) -> bool {
        if self.member.is_field() { !self.is(access::FINAL) } else { !self.is_query() }
    }

    /// Whether it is likely to change its object, as setters and the methods of builders do.
    pub fn is_command(&self) -> bool {
        let owner = &self.member.owner;
        if owner == OBJECT {
            return false;
        }
        if self.member.is_field() {
            return !self.is(access::FINAL);
        }
        let is_fluent = self.result.class() == owner && owner.ends_with("Builder");
        self.result.is_void() || is_fluent || self.starts_with_word(&COMMANDS)
    }

    /// How many of its parameters a literal will not do for.
    pub fn object_parameters(&self) -> usize {
        let takes_literal = |ty: &Type| Type::box_of(ty.class()).is_some() || ty.is_variable() || ty.class() == STRING;
        self.parameters.iter().filter(|parameter| !takes_literal(parameter)).count()
    }

    fn starts_with_word(&self, words: &[&str]) -> bool {
        let mut rests = words.iter().filter_map(|word| self.member.name.strip_prefix(word));
        rests.any(|rest| !rest.starts_with(char::is_lowercase))
    }
}
