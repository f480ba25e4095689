//! Reads `@kotlin.Metadata`.

use firsthand_classfile::{ClassFile, Constant, PoolIndex};

use super::members::{self, JvmSignature, Kind, Member};
use super::protobuf::Message;
use super::strings::Strings;
use super::types::{self, Types};
use crate::names::parameter_types;

// The kinds of metadata.
const CLASS: i32 = 1;
const FILE: i32 = 2;
const FILE_FACADE: i32 = 4;
const FILE_PART: i32 = 5;
/// The field of a function, property or constructor that holds its JVM signature.
const JVM_SIGNATURE: u64 = 100;
const CLASS_FLAGS: u64 = 1;
const CLASS_COMPANION: u64 = 4;
const CLASS_TYPE_PARAMETER: u64 = 5;
const CLASS_CONSTRUCTOR: u64 = 8;
const CLASS_FUNCTION: u64 = 9;
const CLASS_PROPERTY: u64 = 10;
const FILE_FUNCTION: u64 = 3;
const FILE_PROPERTY: u64 = 4;
const CONSTRUCTOR_FLAGS: u64 = 1;
const CONSTRUCTOR_PARAMETER: u64 = 2;
// Functions and properties share these three.
const MEMBER_NAME: u64 = 2;
const MEMBER_TYPE_PARAMETER: u64 = 4;
const MEMBER_RECEIVER: u64 = 5;
const FUNCTION_PARAMETER: u64 = 6;
const FUNCTION_FLAGS: u64 = 9;
const PROPERTY_SETTER_FLAGS: u64 = 8;
const PROPERTY_FLAGS: u64 = 11;
const PARAMETER_TYPE: u64 = 3;
const PARAMETER_VARARG_TYPE: u64 = 4;
const SIGNATURE_NAME: u64 = 1;
const SIGNATURE_DESCRIPTOR: u64 = 2;
const SIGNATURE_GETTER: u64 = 3;
const SIGNATURE_SETTER: u64 = 4;
/// Bits 6 to 8 of a class's flags are its kind. These are an enum's entry, an object and a companion.
const OBJECT_KINDS: [u64; 3] = [3, 5, 6];

/// What the source says of a class that Kotlin compiled.
#[derive(Debug, Default)]
pub(crate) struct KotlinClass {
    pub(crate) form: Form,
    /// The simple name of its companion object.
    pub(crate) companion: Option<String>,
    pub(crate) members: Vec<Member>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    Class,
    Object,
    /// The top-level functions and properties of a file.
    File,
    /// A lambda, or another class that the source does not declare.
    #[default]
    Synthetic,
}

impl KotlinClass {
    /// `None` for other languages. Metadata that cannot be read declares nothing.
    pub fn of(class: &ClassFile<'_>) -> Option<Self> {
        let annotation = Annotation::find(class)?;
        let form = match annotation.kind {
            CLASS => Form::Class,
            FILE | FILE_FACADE | FILE_PART => Form::File,
            _ => Form::Synthetic,
        };
        Some(annotation.declarations().unwrap_or(Self { form, ..Self::default() }))
    }

    /// Whether the source declares a method `internal`, which is public in bytecode.
    pub fn is_internal(&self, name: &str, descriptor: &str) -> bool {
        members::compiled_as(&self.members, name, descriptor).is_some_and(|member| member.is_internal)
    }
}

pub(crate) fn is_internal_class(class: &ClassFile<'_>) -> bool {
    let Some(annotation) = Annotation::find(class).filter(|annotation| annotation.kind == CLASS) else { return false };
    let mut rest = &annotation.bytes[..];
    Message::split_off(&mut rest).is_some() && is_internal(Message(rest), CLASS_FLAGS)
}

/// Bits 1 to 3 of the flags are the visibility, with 0 for `internal`. Flags that are left out mean `public`.
fn is_internal(declaration: Message<'_>, flags: u64) -> bool {
    declaration.number(flags).is_some_and(|flags| flags >> 1 & 7 == 0)
}

struct Annotation<'c> {
    kind: i32,
    bytes: Vec<u8>,
    texts: Vec<&'c str>,
}

impl<'c> Annotation<'c> {
    fn find(class: &'c ClassFile<'_>) -> Option<Self> {
        let elements = class.annotation_elements("Lkotlin/Metadata;").ok()??;
        let texts = |values: &[PoolIndex]| -> Option<Vec<_>> {
            values.iter().map(|value| class.pool.utf8(*value).ok()).collect()
        };
        let mut annotation = Self { kind: CLASS, bytes: Vec::new(), texts: Vec::new() };
        for (name, values) in elements {
            match (name, values.first().map(|value| class.pool.get(*value))) {
                ("k", Some(Constant::Integer(kind))) => annotation.kind = *kind,
                ("d1", _) => {
                    // A leading NUL marks the byte-per-character encoding, the only one that is written since 1.0.
                    let characters = texts(&values)?.concat();
                    let characters = characters.strip_prefix('\0').unwrap_or_default().chars();
                    annotation.bytes = characters.map(|character| character as u8).collect();
                }
                ("d2", _) => annotation.texts = texts(&values)?,
                _ => {}
            }
        }
        Some(annotation)
    }

    fn declarations(&self) -> Option<KotlinClass> {
        let mut rest = &self.bytes[..];
        let strings = &Strings::new(Message::split_off(&mut rest)?, &self.texts);
        let owner = Message(rest);
        match self.kind {
            CLASS => {
                let reader = Reader { strings, class_type_parameters: owner.messages(CLASS_TYPE_PARAMETER).collect() };
                let mut members = reader.members(owner, CLASS_FUNCTION, CLASS_PROPERTY);
                members.extend(owner.messages(CLASS_CONSTRUCTOR).map(|declared| reader.constructor(declared)));
                let is_object = owner.number(CLASS_FLAGS).is_some_and(|flags| OBJECT_KINDS.contains(&(flags >> 6 & 7)));
                let companion = reader.text(owner, CLASS_COMPANION).map(str::to_owned);
                Some(KotlinClass { form: if is_object { Form::Object } else { Form::Class }, companion, members })
            }
            FILE | FILE_PART => {
                let reader = Reader { strings, class_type_parameters: Vec::new() };
                let members = reader.members(owner, FILE_FUNCTION, FILE_PROPERTY);
                Some(KotlinClass { form: Form::File, companion: None, members })
            }
            _ => None,
        }
    }
}

struct Reader<'m> {
    strings: &'m Strings<'m>,
    class_type_parameters: Vec<Message<'m>>,
}

impl<'m> Reader<'m> {
    fn members(&self, owner: Message<'m>, functions: u64, properties: u64) -> Vec<Member> {
        let mut members: Vec<_> = owner.messages(functions).filter_map(|declared| self.function(declared)).collect();
        for property in owner.messages(properties) {
            members.extend(self.accessor(property, Kind::Getter));
            members.extend(self.accessor(property, Kind::Setter));
        }
        members
    }

    fn function(&self, function: Message<'m>) -> Option<Member> {
        let types = self.types_in(function);
        let name = self.text(function, MEMBER_NAME)?;
        let receiver = function.message(MEMBER_RECEIVER);
        let parameters: Vec<_> = function.messages(FUNCTION_PARAMETER).collect();
        let all_types = receiver.into_iter().chain(parameters.iter().filter_map(|found| found.message(PARAMETER_TYPE)));
        let jvm = self.signature(function.message(JVM_SIGNATURE), name, &types, all_types);
        Some(Member {
            kind: Kind::Function,
            name: name.to_owned(),
            receiver: receiver_of(function, &types),
            parameters: parameter_list(&parameters, &types),
            is_internal: is_internal(function, FUNCTION_FLAGS),
            jvm,
        })
    }

    fn constructor(&self, constructor: Message<'m>) -> Member {
        let types = Types { strings: self.strings, parameters: self.class_type_parameters.clone() };
        let parameters: Vec<_> = constructor.messages(CONSTRUCTOR_PARAMETER).collect();
        let all_types = parameters.iter().filter_map(|parameter| parameter.message(PARAMETER_TYPE));
        Member {
            kind: Kind::Constructor,
            name: String::new(),
            receiver: String::new(),
            parameters: parameter_list(&parameters, &types),
            is_internal: is_internal(constructor, CONSTRUCTOR_FLAGS),
            jvm: self.signature(constructor.message(JVM_SIGNATURE), "<init>", &types, all_types),
        }
    }

    fn accessor(&self, property: Message<'m>, kind: Kind) -> Option<Member> {
        let is_setter = kind == Kind::Setter;
        let field = if is_setter { SIGNATURE_SETTER } else { SIGNATURE_GETTER };
        let signature = property.message(JVM_SIGNATURE)?.message(field)?;
        let types = self.types_in(property);
        Some(Member {
            kind,
            name: self.text(property, MEMBER_NAME)?.to_owned(),
            receiver: receiver_of(property, &types),
            parameters: String::new(),
            is_internal: is_internal(property, PROPERTY_FLAGS)
                || (is_setter && is_internal(property, PROPERTY_SETTER_FLAGS)),
            jvm: self.signature(Some(signature), "", &types, std::iter::empty()),
        })
    }

    /// Kotlin leaves out what follows from the `name` and the `declared` types.
    fn signature(
        &self,
        stored: Option<Message<'m>>,
        name: &str,
        types: &Types<'_>,
        declared: impl Iterator<Item = Message<'m>>,
    ) -> JvmSignature {
        let descriptor = stored.and_then(|stored| self.text(stored, SIGNATURE_DESCRIPTOR));
        JvmSignature {
            name: stored.and_then(|stored| self.text(stored, SIGNATURE_NAME)).unwrap_or(name).to_owned(),
            descriptor: descriptor.map(str::to_owned),
            parameters: match descriptor {
                Some(descriptor) => parameter_types(descriptor, false),
                None => declared.map(|declared| types.in_java(declared).unwrap_or_default()).collect(),
            },
        }
    }

    fn types_in(&self, member: Message<'m>) -> Types<'m> {
        let parameters = member.messages(MEMBER_TYPE_PARAMETER).chain(self.class_type_parameters.iter().copied());
        Types { strings: self.strings, parameters: parameters.collect() }
    }

    fn text(&self, message: Message<'_>, field: u64) -> Option<&'m str> {
        self.strings.text(message.number(field)?)
    }
}

fn receiver_of(member: Message<'_>, types: &Types<'_>) -> String {
    let written = member.message(MEMBER_RECEIVER).map(|receiver| type_or_any(Some(receiver), types));
    written.map(types::as_receiver).unwrap_or_default()
}

fn parameter_list(parameters: &[Message<'_>], types: &Types<'_>) -> String {
    let written = parameters.iter().map(|parameter| match parameter.message(PARAMETER_VARARG_TYPE) {
        Some(element) => format!("vararg {}", type_or_any(Some(element), types)),
        None => type_or_any(parameter.message(PARAMETER_TYPE), types),
    });
    written.collect::<Vec<_>>().join(", ")
}

fn type_or_any(declared: Option<Message<'_>>, types: &Types<'_>) -> String {
    declared.and_then(|declared| types.in_source(declared)).unwrap_or_else(|| "Any?".to_owned())
}
