//! Finds what Kotlin declares `internal`, which is public in bytecode.
//!
//! `@kotlin.Metadata` says so: its `d1` holds protocol buffers, one byte to a character, and `d2` the names in them.

use firsthand_classfile::{ClassFile, Member, MethodDescriptor, PoolIndex};

#[derive(Debug, Default)]
pub(crate) struct Internals {
    pub class: bool,
    /// Functions, accessors and constructors.
    members: Vec<Signature>,
}

#[derive(Debug)]
struct Signature {
    name: String,
    /// Kotlin leaves a descriptor out when it follows from the types. The number of parameters must do then.
    descriptor: Option<String>,
    parameters: usize,
}

// Kinds of metadata.
const CLASS: i32 = 1;
const FILE: i32 = 2;
const FILE_PART: i32 = 5;
/// The field of a function, property or constructor that holds its JVM signature.
const JVM_SIGNATURE: u64 = 100;
// The other field numbers of Kotlin's `metadata.proto` and `jvm_metadata.proto`.
const CLASS_FLAGS: u64 = 1;
const CLASS_CONSTRUCTOR: u64 = 8;
const CLASS_FUNCTION: u64 = 9;
const CLASS_PROPERTY: u64 = 10;
const FILE_FUNCTION: u64 = 3;
const FILE_PROPERTY: u64 = 4;
const CONSTRUCTOR_FLAGS: u64 = 1;
const CONSTRUCTOR_PARAMETER: u64 = 2;
const FUNCTION_NAME: u64 = 2;
const FUNCTION_RECEIVER_TYPE: u64 = 5;
const FUNCTION_PARAMETER: u64 = 6;
const FUNCTION_RECEIVER_TYPE_ID: u64 = 8;
const FUNCTION_FLAGS: u64 = 9;
const PROPERTY_SETTER_FLAGS: u64 = 8;
const PROPERTY_FLAGS: u64 = 11;
const SIGNATURE_NAME: u64 = 1;
const SIGNATURE_DESCRIPTOR: u64 = 2;
const SIGNATURE_GETTER: u64 = 3;
const SIGNATURE_SETTER: u64 = 4;

impl Internals {
    /// Empty for other languages, and for metadata that cannot be read.
    pub fn of(class: &ClassFile<'_>) -> Self {
        Metadata::find(class).and_then(|metadata| metadata.internals()).unwrap_or_default()
    }

    pub fn has(&self, member: &Member<'_>) -> bool {
        self.members.iter().filter(|internal| internal.name == member.name()).any(|internal| {
            match &internal.descriptor {
                Some(descriptor) => descriptor == member.descriptor(),
                None => MethodDescriptor::parse(member.descriptor())
                    .is_ok_and(|parsed| parsed.parameters.len() == internal.parameters),
            }
        })
    }
}

#[derive(Default)]
struct Metadata<'c> {
    kind: Option<i32>,
    data: Vec<&'c str>,
    names: Vec<&'c str>,
}

impl<'c> Metadata<'c> {
    fn find(class: &'c ClassFile<'_>) -> Option<Self> {
        let elements = class.annotation_elements("Lkotlin/Metadata;").ok()??;
        let texts =
            |values: &[PoolIndex]| values.iter().map(|value| class.pool.utf8(*value).ok()).collect::<Option<_>>();
        let mut metadata = Self::default();
        for (name, values) in elements {
            match (name, values.first().map(|value| class.pool.get(*value))) {
                ("k", Some(firsthand_classfile::Constant::Integer(kind))) => metadata.kind = Some(*kind),
                ("d1", _) => metadata.data = texts(&values)?,
                ("d2", _) => metadata.names = texts(&values)?,
                _ => {}
            }
        }
        Some(metadata)
    }

    fn internals(&self) -> Option<Internals> {
        let mut characters = self.data.iter().flat_map(|text| text.chars());
        // A leading NUL marks the byte-per-character encoding, the only one that compilers have written since 1.0.
        characters.next().filter(|mark| *mark == '\0')?;
        let bytes: Vec<u8> = characters.map(|character| character as u8).collect();
        let mut rest = &bytes[..];
        let string_table = usize::try_from(varint(&mut rest)?).ok()?;
        let message = Message(rest.get(string_table..)?);

        match self.kind.unwrap_or(CLASS) {
            CLASS => {
                let mut members = self.internal_constructors(message);
                members.extend(self.internal_functions(message, CLASS_FUNCTION));
                members.extend(self.internal_accessors(message, CLASS_PROPERTY));
                Some(Internals { class: message.is_internal(CLASS_FLAGS), members })
            }
            FILE | FILE_PART => {
                let mut members = self.internal_functions(message, FILE_FUNCTION);
                members.extend(self.internal_accessors(message, FILE_PROPERTY));
                Some(Internals { class: false, members })
            }
            _ => None,
        }
    }

    fn internal_constructors(&self, class: Message<'_>) -> Vec<Signature> {
        let mut signatures = Vec::new();
        for constructor in class.messages(CLASS_CONSTRUCTOR) {
            if constructor.is_internal(CONSTRUCTOR_FLAGS) {
                let parameters = constructor.messages(CONSTRUCTOR_PARAMETER).count();
                signatures.extend(self.signature(constructor.message(JVM_SIGNATURE), Some("<init>"), parameters));
            }
        }
        signatures
    }

    fn internal_functions(&self, owner: Message<'_>, field: u64) -> Vec<Signature> {
        let mut signatures = Vec::new();
        for function in owner.messages(field).filter(|function| function.is_internal(FUNCTION_FLAGS)) {
            let has_receiver = function.message(FUNCTION_RECEIVER_TYPE).is_some()
                || function.number(FUNCTION_RECEIVER_TYPE_ID).is_some();
            let parameters = function.messages(FUNCTION_PARAMETER).count() + usize::from(has_receiver);
            let name = self.name(function.number(FUNCTION_NAME));
            signatures.extend(self.signature(function.message(JVM_SIGNATURE), name, parameters));
        }
        signatures
    }

    fn internal_accessors(&self, owner: Message<'_>, field: u64) -> Vec<Signature> {
        let mut signatures = Vec::new();
        for property in owner.messages(field) {
            let Some(accessors) = property.message(JVM_SIGNATURE) else { continue };
            let is_internal = property.is_internal(PROPERTY_FLAGS);
            if is_internal {
                signatures.extend(self.signature(accessors.message(SIGNATURE_GETTER), None, 0));
            }
            if is_internal || property.is_internal(PROPERTY_SETTER_FLAGS) {
                signatures.extend(self.signature(accessors.message(SIGNATURE_SETTER), None, 1));
            }
        }
        signatures
    }

    fn name(&self, index: Option<u64>) -> Option<&'c str> {
        self.names.get(usize::try_from(index?).ok()?).copied()
    }

    fn signature(&self, jvm: Option<Message<'_>>, name: Option<&str>, parameters: usize) -> Option<Signature> {
        let part = |field| self.name(jvm?.number(field));
        Some(Signature {
            name: part(SIGNATURE_NAME).or(name)?.to_owned(),
            descriptor: part(SIGNATURE_DESCRIPTOR).map(str::to_owned),
            parameters,
        })
    }
}

/// A protocol buffer, of which only numbers and nested messages are read.
#[derive(Clone, Copy)]
struct Message<'b>(&'b [u8]);

impl<'b> Message<'b> {
    /// Each field's number, with its value or its bytes.
    fn fields(self) -> impl Iterator<Item = (u64, Result<u64, Self>)> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let tag = varint(&mut rest)?;
            let length = match tag & 7 {
                0 => return Some((tag >> 3, Ok(varint(&mut rest)?))),
                1 => 8,
                2 => usize::try_from(varint(&mut rest)?).ok()?,
                5 => 4,
                _ => return None,
            };
            Some((tag >> 3, Err(Self(rest.split_off(..length)?))))
        })
    }

    fn number(self, field: u64) -> Option<u64> {
        let (_, value) = self.fields().find(|(number, _)| *number == field)?;
        value.ok()
    }

    fn messages(self, field: u64) -> impl Iterator<Item = Self> {
        self.fields().filter(move |(number, _)| *number == field).filter_map(|(_, value)| value.err())
    }

    fn message(self, field: u64) -> Option<Self> {
        self.messages(field).next()
    }

    /// Bits 1 to 3 of the flags are the visibility, with 0 for `internal`. Flags that are left out mean `public`.
    fn is_internal(self, flags: u64) -> bool {
        self.number(flags).is_some_and(|flags| flags >> 1 & 7 == 0)
    }
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
