//! The names of classes and types, as javac gives them: binary names, keywords, and `[]` for arrays.

pub use firsthand_classfile::{outer_of, package_of, simple_name};

/// `Map`, `Entry` and `Set` for `Map.EntrySet`.
pub fn words(name: &str) -> Vec<String> {
    firsthand_analysis::camel_case_words(name).into_iter().map(str::to_owned).collect()
}

/// `int[]` for `[I`.
pub fn type_of(descriptor: &str) -> String {
    match descriptor.split_at(1) {
        ("[", element) => type_of(element) + "[]",
        ("L", class) => firsthand_analysis::binary_name(class.trim_end_matches(';')),
        (letter, _) => keyword_of(letter).to_owned(),
    }
}

fn keyword_of(descriptor: &str) -> &'static str {
    match descriptor {
        "V" => "void",
        "Z" => "boolean",
        "B" => "byte",
        "C" => "char",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        _ => "",
    }
}

pub fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

pub fn is_primitive(ty: &str) -> bool {
    matches!(ty, "boolean" | "byte" | "char" | "short" | "int" | "long" | "float" | "double")
}

pub const OBJECT: &str = "java.lang.Object";
pub const STRING: &str = "java.lang.String";
