//! Kotlin's functions, accessors and constructors, and which of them a method was compiled from.

use crate::names::parameter_types;

/// Ends the parameters of a constructor that only the compiler calls.
const CONSTRUCTOR_MARKER: &str = "DefaultConstructorMarker";
/// End the names of further bodies of a function.
const OTHER_BODIES: [&str; 2] = ["$suspendImpl", "$$forInline"];

#[derive(Debug)]
pub(crate) struct Member {
    pub kind: Kind,
    /// Of the function or property.
    pub name: String,
    /// With its dot, or empty.
    pub receiver: String,
    /// `Item, Int?`.
    pub parameters: String,
    pub is_internal: bool,
    pub jvm: JvmSignature,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Function,
    Getter,
    Setter,
    Constructor,
}

#[derive(Debug)]
pub(crate) struct JvmSignature {
    pub name: String,
    pub descriptor: Option<String>,
    /// By the simple names that Java has for them.
    pub parameters: Vec<String>,
}

/// The member that has just this signature.
pub(crate) fn compiled_as<'m>(members: &'m [Member], name: &str, descriptor: &str) -> Option<&'m Member> {
    members.iter().filter(|member| member.jvm.name == name).find(|member| match &member.jvm.descriptor {
        Some(stored) => stored == descriptor,
        None => member.jvm.parameters == parameter_types(descriptor, false),
    })
}

/// A method's signature without what the compiler has added to that of the member.
#[derive(Debug)]
pub(crate) struct Variant<'s> {
    pub name: &'s str,
    pub parameters: Vec<String>,
    /// Whether it works out the default arguments, and then calls the member.
    pub fills_defaults: bool,
}

impl<'s> Variant<'s> {
    pub fn of(members: &[Member], name: &'s str, descriptor: &str) -> Self {
        let mut parameters = parameter_types(descriptor, false);
        let plain = OTHER_BODIES.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        let mut variant = Self {
            name: plain.strip_suffix("$default").unwrap_or(plain),
            parameters: Vec::new(),
            fills_defaults: false,
        };
        if plain.ends_with("$default") {
            parameters.pop();
            variant.fills_defaults = true;
        } else if parameters.pop_if(|last| last == CONSTRUCTOR_MARKER).is_some() {
            let is_declared = members.iter().any(|member| member.jvm.name == name && declared(member) == parameters);
            variant.fills_defaults = !is_declared && parameters.last().is_some_and(|last| last == "int");
        }
        if variant.fills_defaults {
            // The bits of this `int` say which arguments were left out.
            parameters.pop();
        }
        variant.parameters = parameters;
        variant
    }

    /// A static variant takes the instance first, and one of `@JvmOverloads` lacks parameters.
    pub fn member<'m>(&self, members: &'m [Member], is_static: bool) -> Option<&'m Member> {
        // The second body of an internal function lacks the `$module` of its name.
        let is_namesake = |name: &str| name == self.name || name.split('$').next() == Some(self.name);
        let namesakes: Vec<_> = members.iter().filter(|member| is_namesake(&member.jvm.name)).collect();
        let taking = |parameters: &[String]| namesakes.iter().copied().find(|member| declared(member) == parameters);
        let after_instance = self.parameters.get(1..).filter(|_| is_static).and_then(taking);
        let only_one = if let [only] = namesakes[..] { Some(only) } else { None };
        after_instance.or_else(|| taking(&self.parameters)).or(only_one)
    }
}

fn declared(member: &Member) -> &[String] {
    match &member.jvm.parameters[..] {
        [declared @ .., marker] if marker == CONSTRUCTOR_MARKER => declared,
        all => all,
    }
}
