//! How a method is declared, which decides what it overrides.

use firsthand_classfile::{MethodSignature, access};

#[derive(Debug, Default)]
pub(crate) struct Declaration {
    pub access: u16,
    pub name: String,
    pub descriptor: String,
    /// The descriptors of the bridges that lead here.
    pub bridged: Vec<String>,
    pub deprecated: bool,
    /// Whether a framework calls it, be it for a request or not.
    pub entry_point: bool,
    /// Whether the agent saw that it overrides a method of a library other than the JDK.
    pub overrides_library: bool,
}

impl Declaration {
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn is_virtual(&self) -> bool {
        !self.is(access::STATIC | access::PRIVATE | access::SYNTHETIC) && !self.name.starts_with('<')
    }

    /// Its own signature, and those of its bridges.
    pub fn signatures(&self) -> impl Iterator<Item = MethodSignature<'_>> {
        let descriptors = std::iter::once(&self.descriptor).chain(&self.bridged);
        descriptors.map(|descriptor| MethodSignature { name: &self.name, descriptor })
    }

    /// Whether one of the two overrides the other, given that their classes are related.
    pub fn matches(&self, other: &Self) -> bool {
        self.name == other.name && self.signatures().any(|mine| other.signatures().any(|theirs| mine == theirs))
    }
}
