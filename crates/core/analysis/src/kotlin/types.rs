//! Kotlin's types as its source writes them, and what they are in bytecode.

use super::protobuf::Message;
use super::strings::{Strings, TypeName};

const TYPE_FLAGS: u64 = 1;
const TYPE_ARGUMENT: u64 = 2;
const TYPE_NULLABLE: u64 = 3;
const TYPE_CLASS: u64 = 6;
const TYPE_PARAMETER_ID: u64 = 7;
const TYPE_PARAMETER_NAME: u64 = 9;
const TYPE_ALIAS: u64 = 12;
const TYPE_ABBREVIATED: u64 = 13;
const TYPE_ANNOTATION: u64 = 100;
const ANNOTATION_CLASS: u64 = 1;
const ARGUMENT_PROJECTION: u64 = 1;
const ARGUMENT_TYPE: u64 = 2;
const PARAMETER_ID: u64 = 1;
const PARAMETER_NAME: u64 = 2;
const SUSPEND_FLAG: u64 = 1;
/// No source nests its types as deep as this.
const MAX_DEPTH: usize = 32;

/// Kotlin's names and Java's, where they differ by more than a capital.
const RENAMED: [(&str, &str); 4] = [("Any", "Object"), ("Nothing", "Void"), ("Int", "Integer"), ("Char", "Character")];
const PRIMITIVES: [&str; 8] = ["Boolean", "Byte", "Char", "Double", "Float", "Int", "Long", "Short"];

pub(super) struct Types<'m> {
    pub strings: &'m Strings<'m>,
    /// The type parameters in scope.
    pub parameters: Vec<Message<'m>>,
}

impl Types<'_> {
    /// `Map<String, Int?>`. `None` for a type parameter of an outer class or function, whose name is not here.
    pub fn in_source(&self, declared: Message<'_>) -> Option<String> {
        self.write(declared, 0)
    }

    /// The simple name that Java has for a parameter of this type, if the metadata needs no descriptor to say so.
    pub fn in_java(&self, declared: Message<'_>) -> Option<String> {
        let TypeName { name, is_built_in } = self.strings.type_name(declared.number(TYPE_CLASS)?)?;
        let name = name.rsplit('.').next()?;
        if !is_built_in {
            return Some(name.to_owned());
        }
        let element = name.strip_suffix("Array");
        if PRIMITIVES.contains(&element.unwrap_or(name)) {
            return Some(element.map_or(name.to_owned(), |element| format!("{element}[]")).to_lowercase());
        }
        let renamed = RENAMED.iter().find(|(kotlin, _)| *kotlin == name);
        Some(renamed.map_or(name.trim_start_matches("Mutable"), |(_, java)| java).to_owned())
    }

    fn write(&self, declared: Message<'_>, depth: usize) -> Option<String> {
        if depth > MAX_DEPTH {
            return None;
        }
        let is_nullable = declared.number(TYPE_NULLABLE) == Some(1);
        let written = declared.message(TYPE_ABBREVIATED).unwrap_or(declared);
        let text = match written.number(TYPE_CLASS).or(written.number(TYPE_ALIAS)) {
            Some(class) => {
                let TypeName { name, is_built_in } = self.strings.type_name(class)?;
                let is_function = name.strip_prefix("Function").is_some_and(|arity| arity.parse::<u32>().is_ok());
                if is_built_in && is_function {
                    let function = self.function(written, depth)?;
                    return Some(if is_nullable { format!("({function})?") } else { function });
                }
                let arguments: Vec<_> =
                    written.messages(TYPE_ARGUMENT).map(|argument| self.argument(argument, depth)).collect();
                if arguments.is_empty() { name } else { format!("{name}<{}>", arguments.join(", ")) }
            }
            None => self.parameter_name(written)?.to_owned(),
        };
        Some(if is_nullable { text + "?" } else { text })
    }

    fn parameter_name(&self, declared: Message<'_>) -> Option<&str> {
        let by_id = || {
            let id = declared.number(TYPE_PARAMETER_ID)?;
            self.parameters.iter().find(|parameter| parameter.number(PARAMETER_ID) == Some(id))?.number(PARAMETER_NAME)
        };
        self.strings.text(declared.number(TYPE_PARAMETER_NAME).or_else(by_id)?)
    }

    fn argument(&self, argument: Message<'_>, depth: usize) -> String {
        let written = argument.message(ARGUMENT_TYPE).and_then(|declared| self.write(declared, depth + 1));
        match (written, argument.number(ARGUMENT_PROJECTION)) {
            (None, _) => "*".to_owned(),
            (Some(written), Some(0)) => format!("in {written}"),
            (Some(written), Some(1)) => format!("out {written}"),
            (Some(written), _) => written,
        }
    }

    /// `suspend Cart.(Item) -> Unit`.
    fn function(&self, declared: Message<'_>, depth: usize) -> Option<String> {
        let mut arguments: Vec<_> = declared.messages(TYPE_ARGUMENT).collect();
        let mut result = arguments.pop()?;
        let mut start = String::new();
        if declared.number(TYPE_FLAGS).is_some_and(|flags| flags & SUSPEND_FLAG != 0) {
            // It is stored as a function whose last parameter is a `Continuation` of the result.
            result = arguments.pop()?.message(ARGUMENT_TYPE)?.message(TYPE_ARGUMENT)?;
            start += "suspend ";
        }
        let mut parameters: Vec<_> = arguments.into_iter().map(|argument| self.argument(argument, depth)).collect();
        let mut annotations = declared.messages(TYPE_ANNOTATION).filter_map(|found| found.number(ANNOTATION_CLASS));
        let marks_receiver = |class| self.strings.type_name(class).is_some_and(|of| of.name == "ExtensionFunctionType");
        if !parameters.is_empty() && annotations.any(marks_receiver) {
            start += &as_receiver(parameters.remove(0));
        }
        Some(format!("{start}({}) -> {}", parameters.join(", "), self.argument(result, depth)))
    }
}

/// `String.`, or `(() -> Int).`.
pub(super) fn as_receiver(written: String) -> String {
    let is_function = written.contains(" -> ") && !written.ends_with(")?");
    if is_function { format!("({written}).") } else { written + "." }
}

/// What Kotlin calls a Java type such as `int[]`, for where the metadata says nothing.
pub(crate) fn from_java(java: &str) -> String {
    let primitive = |name: &str| PRIMITIVES.into_iter().find(|primitive| primitive.to_lowercase() == name);
    if let Some(element) = java.strip_suffix("[]") {
        return primitive(element)
            .map_or_else(|| format!("Array<{}>", from_java(element)), |name| format!("{name}Array"));
    }
    let renamed = RENAMED.iter().find(|(_, name)| *name == java).map(|(kotlin, _)| *kotlin);
    primitive(java).or(renamed).unwrap_or(java).to_owned()
}
