//! What is known of an object's state and of a call's outcome. `Digests.java` writes these.

use std::fmt::{self, Display, Formatter};

use firsthand_testwriter::syntax::simple_name;
use serde::Deserialize;

use crate::model::{StateId, shown_literal};

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Snapshot {
    pub id: StateId,
    /// Whether the object reaches more than is read.
    pub is_cut: bool,
    /// By name, with those of superclasses first.
    pub fields: Vec<(String, Digest)>,
}

/// The value of a field, or a result.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct Digest {
    /// `None` for `null`.
    pub class: Option<String>,
    /// Of a primitive value, a short text, an enum constant and the like, or of a short list of these.
    pub text: Option<String>,
    /// Of an array or a collection of the JDK. An array's `null`s do not count.
    pub size: Option<u32>,
    /// How many objects with parts it reaches. This and the hashes are 0 for a result that a test got.
    pub objects: u32,
    /// A hash of structure and values.
    pub id: i64,
    /// A hash of the structure alone.
    pub shape: i64,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub enum Outcome {
    /// Also of a constructor.
    Void,
    Returned(Digest),
    /// With the exception's class.
    Threw(String),
    /// It ran past the time limit.
    Hung,
    /// It ended the JVM.
    Exited,
    /// The guard stopped it. The text completes "it tried to".
    Refused(String),
    /// Its operands could not be made.
    NotMade,
}

impl Digest {
    /// Of a text or a box, without the hashes.
    pub fn of_literal(class: &str, text: &str) -> Self {
        Self { class: Some(class.to_owned()), text: Some(text.to_owned()), size: None, objects: 0, id: 0, shape: 0 }
    }

    /// The text of a value without parts.
    pub fn plain(&self) -> Option<&str> {
        self.text.as_deref().filter(|_| self.size.is_none())
    }

    pub fn truth(&self) -> Option<bool> {
        if self.class.as_deref()? != "java.lang.Boolean" {
            return None;
        }
        self.plain()?.parse().ok()
    }

    pub fn number(&self) -> Option<f64> {
        let numbers = ["Byte", "Short", "Integer", "Long", "Float", "Double", "BigInteger", "BigDecimal"];
        let class = self.class.as_deref()?;
        if !class.starts_with("java.") || !numbers.contains(&simple_name(class)) {
            return None;
        }
        let number: f64 = self.plain()?.parse().ok()?;
        if number.is_nan() { None } else { Some(number) }
    }

    /// Whether it is a constant of an enum of the project or of a library.
    pub fn is_constant(&self) -> bool {
        self.plain().is_some()
            && self.class.as_deref().is_some_and(|class| !class.starts_with("java.") && !class.starts_with("sun."))
    }
}

impl Outcome {
    /// Whether the call returned.
    pub fn is_normal(&self) -> bool {
        matches!(self, Self::Void | Self::Returned(_))
    }
}

impl Display for Digest {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match (&self.class, &self.text) {
            (None, _) => write!(out, "null"),
            (Some(class), Some(text)) => write!(out, "{}", shown_literal(class, text)),
            (Some(class), None) => write!(out, "<{}>", class.rsplit('.').next().unwrap_or(class)),
        }
    }
}

impl Display for Outcome {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => Ok(()),
            Self::Returned(value) => write!(out, "{value}"),
            Self::Threw(class) => write!(out, "throws {}", simple_name(class)),
            Self::Hung => write!(out, "hangs"),
            Self::Exited => write!(out, "exits"),
            Self::Refused(what) => write!(out, "tries to {what}"),
            Self::NotMade => write!(out, "cannot be called"),
        }
    }
}
