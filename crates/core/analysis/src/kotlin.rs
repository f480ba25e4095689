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
                    .is_ok_and(|it| it.parameters.len() == internal.parameters),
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

        let (is_class, functions, properties) = match self.kind.unwrap_or(CLASS) {
            CLASS => (true, 9, 10),
            FILE | FILE_PART => (false, 3, 4),
            _ => return None,
        };
        let mut members = Vec::new();
        for constructor in message.messages(8).filter(|it| is_class && it.is_internal(1)) {
            members.extend(self.signature(
                constructor.message(JVM_SIGNATURE),
                Some("<init>"),
                constructor.messages(2).count(),
            ));
        }
        for function in message.messages(functions).filter(|it| it.is_internal(9)) {
            let receiver = usize::from(function.message(5).is_some() || function.number(8).is_some());
            let name = self.name(function.number(2));
            members.extend(self.signature(
                function.message(JVM_SIGNATURE),
                name,
                function.messages(6).count() + receiver,
            ));
        }
        for property in message.messages(properties) {
            let accessor = |field| property.message(JVM_SIGNATURE)?.message(field);
            let (getter, setter) = (property.is_internal(11), property.is_internal(11) || property.is_internal(8));
            members.extend(self.signature(accessor(3).filter(|_| getter), None, 0));
            members.extend(self.signature(accessor(4).filter(|_| setter), None, 1));
        }
        Some(Internals { class: is_class && message.is_internal(1), members })
    }

    fn name(&self, index: Option<u64>) -> Option<&'c str> {
        self.names.get(usize::try_from(index?).ok()?).copied()
    }

    fn signature(&self, jvm: Option<Message<'_>>, name: Option<&str>, parameters: usize) -> Option<Signature> {
        let part = |field| self.name(jvm?.number(field));
        Some(Signature { name: part(1).or(name)?.to_owned(), descriptor: part(2).map(str::to_owned), parameters })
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
        self.fields().find(|(number, _)| *number == field)?.1.ok()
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
