//! The names of classes and methods, with a type for each spelling so that the two are never compared by mistake.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// The binary name of a class (JLS 13.1), such as `shop.Cart$Line`. Reports and Java's reflection use this spelling.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClassName(String);

/// The name of a class in internal form (JVMS 4.2.1), such as `shop/Cart$Line`. Class files and run files use it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct InternalName(String);

/// A method of a class. Run files store the fields in this order.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MethodRef {
    pub class: InternalName,
    pub name: String,
    pub descriptor: String,
}

/// What tells the methods of one class apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodSignature<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
}

impl ClassName {
    pub fn from_internal(internal: &str) -> Self {
        Self(binary_name(internal))
    }

    pub fn to_internal(&self) -> InternalName {
        InternalName(self.0.replace('.', "/"))
    }

    /// `shop` for `shop.Cart$Line`; empty for the default package.
    pub fn package(&self) -> &str {
        package_of(self)
    }

    /// `Cart$Line` for `shop.Cart$Line`.
    pub fn without_package(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |(_, rest)| rest)
    }

    /// `Line` for `shop.Cart$Line`.
    pub fn simple_name(&self) -> &str {
        simple_name(self)
    }

    /// The class that a nested one is declared in, going by its name: `shop.Cart` for `shop.Cart$Line`.
    pub fn outer_class(&self) -> Option<&str> {
        outer_of(self)
    }
}

// The same for text that is no `ClassName`, such as a type that javac names, which may be an array or a primitive.

pub fn binary_name(internal: &str) -> String {
    internal.replace('/', ".")
}

pub fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit_once(['.', '$']).map_or(class, |(_, simple_name)| simple_name)
}

pub fn outer_of(class: &str) -> Option<&str> {
    class.rsplit_once('$').map(|(outer, _)| outer)
}

impl InternalName {
    pub fn to_binary(&self) -> ClassName {
        ClassName::from_internal(&self.0)
    }

    /// `com/shop` for `com/shop/Cart`; empty for the default package.
    pub fn package(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(package, _)| package)
    }
}

impl MethodRef {
    pub fn signature(&self) -> MethodSignature<'_> {
        MethodSignature { name: &self.name, descriptor: &self.descriptor }
    }
}

/// Lets a name be read, shown, compared and looked up as its text.
macro_rules! impl_text_traits {
    ($name:ident) => {
        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl From<$name> for String {
            fn from(name: $name) -> Self {
                name.0
            }
        }

        impl_text_traits!($name == str);
        impl_text_traits!($name == &str);
        impl_text_traits!($name == String);
    };
    ($name:ident == $text:ty) => {
        impl PartialEq<$text> for $name {
            fn eq(&self, text: &$text) -> bool {
                self.0[..] == text[..]
            }
        }

        impl PartialEq<$name> for $text {
            fn eq(&self, name: &$name) -> bool {
                self[..] == name.0[..]
            }
        }
    };
}

impl_text_traits!(ClassName);
impl_text_traits!(InternalName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_name_knows_its_parts_and_its_other_spelling() {
        let name = ClassName::from_internal("com/shop/Cart$Line");
        assert_eq!(name, "com.shop.Cart$Line");
        assert_eq!([name.package(), name.without_package(), name.simple_name()], ["com.shop", "Cart$Line", "Line"]);
        assert_eq!(name.outer_class(), Some("com.shop.Cart"));
        assert_eq!(name.to_internal().package(), "com/shop");
        assert_eq!(name.to_internal().to_binary(), name);
    }

    #[test]
    fn a_top_level_class_of_the_default_package_is_its_own_simple_name() {
        let name = ClassName::from("Cart");
        assert_eq!([name.package(), name.without_package(), name.simple_name()], ["", "Cart", "Cart"]);
        assert_eq!(name.outer_class(), None);
    }
}
