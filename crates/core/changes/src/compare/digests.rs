//! Digests of the constants and attributes of a class, free of pool indices and of the compiler's numbering.

use std::hash::{Hash, Hasher};

use firsthand_classfile::{Attribute, BootstrapMethod, Constant, Part, PoolIndex};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::stable_names::StableNames;
use crate::program::Class;

/// Dynamic constants may be each other's arguments.
const MAX_DEPTH: usize = 16;

/// Kotlin's annotations with line numbers.
const DEBUG_ANNOTATIONS: [&str; 2] =
    ["Lkotlin/jvm/internal/SourceDebugExtension;", "Lkotlin/coroutines/jvm/internal/DebugMetadata;"];
/// It describes all the members, and only reflection reads it.
pub const KOTLIN_METADATA: &str = "Lkotlin/Metadata;";

/// Debug data, and what is compared in other ways.
const IGNORED_ATTRIBUTES: [&str; 10] = [
    "BootstrapMethods",
    "Code",
    "Deprecated",
    "EnclosingMethod",
    "InnerClasses",
    "NestHost",
    "NestMembers",
    "SourceDebugExtension",
    "SourceFile",
    "Synthetic",
];

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = Chain(0);
    value.hash(&mut hasher);
    hasher.0
}

/// Starting the streaming form of XXH3 costs more than the few bytes of an instruction.
struct Chain(u64);

impl Hasher for Chain {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub struct Digests<'p> {
    pub class: &'p Class<'p>,
    pub names: &'p StableNames<'p>,
    bootstraps: Vec<BootstrapMethod>,
}

/// The attributes of a class or member. Their order does not matter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AttributeDigests {
    /// Those that are visible at run time.
    pub annotations: u64,
    pub constant_value: u64,
    pub others: u64,
}

impl<'p> Digests<'p> {
    pub fn new(class: &'p Class<'p>, names: &'p StableNames<'p>) -> Self {
        Self { class, names, bootstraps: class.file.bootstrap_methods().unwrap_or_default() }
    }

    pub fn constant(&self, index: PoolIndex) -> u64 {
        self.nested_constant(index, 0)
    }

    fn nested_constant(&self, index: PoolIndex, depth: usize) -> u64 {
        let pool = &self.class.file.pool;
        let constant = pool.get(index);
        let nested = |index: &PoolIndex| self.nested_constant(*index, depth + 1);
        let text = |index: &PoolIndex| pool.utf8(*index).unwrap_or_default();
        let content = match constant {
            _ if depth > MAX_DEPTH => self.class.checksum,
            // Lone surrogates all read as this one character.
            Constant::Utf8(text) if text.contains(char::REPLACEMENT_CHARACTER) => self.class.checksum,
            Constant::String(text) | Constant::Module(text) | Constant::Package(text) => nested(text),
            Constant::Class(name) => digest(self.names.class(text(name))),
            Constant::MethodType(descriptor) => digest(self.names.descriptor(text(descriptor))),
            Constant::NameAndType(name, descriptor) => digest((text(name), self.names.descriptor(text(descriptor)))),
            Constant::Field(..) | Constant::Method(..) | Constant::InterfaceMethod(..) => self.member(index),
            Constant::MethodHandle(kind, member) => digest((kind, nested(member))),
            Constant::Dynamic(bootstrap, name) | Constant::InvokeDynamic(bootstrap, name) => {
                let bootstrap = self.bootstraps.get(usize::from(*bootstrap));
                let parts = bootstrap.iter().flat_map(|method| method.arguments.iter().chain([&method.handle]));
                digest(parts.chain([name]).map(nested).collect::<Vec<_>>())
            }
            _ => digest(constant),
        };
        digest((std::mem::discriminant(constant), content))
    }

    fn member(&self, index: PoolIndex) -> u64 {
        let Ok(member) = self.class.file.pool.member(index) else { return self.class.checksum };
        digest((self.names.class(member.owner), self.names.member(member), self.names.descriptor(member.descriptor)))
    }

    pub fn attributes(&self, attributes: &[Attribute<'_>]) -> AttributeDigests {
        let mut digests = AttributeDigests::default();
        for attribute in attributes.iter().filter(|attribute| !IGNORED_ATTRIBUTES.contains(&attribute.name())) {
            let name = attribute.name();
            let Ok(Some(items)) = attribute.parts(&self.class.file.pool) else {
                digests.others ^= digest((name, &attribute.data));
                continue;
            };
            for parts in items {
                let sum = match self.first_text(&parts) {
                    first if DEBUG_ANNOTATIONS.contains(&first) => continue,
                    KOTLIN_METADATA => &mut digests.others,
                    _ if name == "ConstantValue" => &mut digests.constant_value,
                    _ if name.starts_with("RuntimeVisible") || name == "AnnotationDefault" => &mut digests.annotations,
                    _ => &mut digests.others,
                };
                *sum = sum.wrapping_add(digest((name, self.parts(&parts))));
            }
        }
        digests
    }

    fn first_text(&self, parts: &[Part]) -> &str {
        match parts.first() {
            Some(Part::Constant(index)) => self.class.file.pool.utf8(*index).unwrap_or_default(),
            _ => "",
        }
    }

    fn parts(&self, parts: &[Part]) -> Vec<u64> {
        let of_part = |part: &Part| match part {
            Part::Constant(index) => self.constant(*index),
            Part::Number(number) => u64::from(*number),
        };
        parts.iter().map(of_part).collect()
    }
}
