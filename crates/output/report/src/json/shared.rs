//! The types that several documents share.

use std::borrow::Cow;

use firsthand_analysis::{self as model, Analysis, MethodId, Reach};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

use super::stream::List;
use crate::keywords::Keyword;
use crate::notices::{self, Severity};

/// The value of every document's `schema`.
pub(super) const VERSION: u32 = 1;

/// An enum of another crate, written as its keyword.
#[derive(Clone, Copy)]
pub(super) struct Word<K>(pub K);

impl<K: Keyword> Serialize for Word<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.keyword())
    }
}

impl<K: Keyword> JsonSchema for Word<K> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<K>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": K::keywords() })
    }
}

/// How many lines, branches or methods are in each class.
#[derive(Serialize, JsonSchema)]
pub(super) struct Counts {
    total: u32,
    direct: u32,
    indirect: u32,
    internal: u32,
    unattributed: u32,
    unknown: u32,
    missed: u32,
}

impl From<model::Counts> for Counts {
    fn from(counts: model::Counts) -> Self {
        Self {
            total: counts.total(),
            direct: counts[Reach::Direct],
            indirect: counts[Reach::Indirect],
            internal: counts[Reach::Internal],
            unattributed: counts[Reach::Unattributed],
            unknown: counts[Reach::Unknown],
            missed: counts[Reach::Missed],
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct MethodName<'a> {
    /// A binary name: a.b.C$D.
    class: &'a str,
    name: &'a str,
    descriptor: &'a str,
}

impl<'a> MethodName<'a> {
    pub fn new(analysis: &'a Analysis<'_>, id: MethodId) -> Self {
        let method = &analysis[id];
        Self { class: &analysis.classes[id.class].name, name: method.name(), descriptor: method.descriptor() }
    }

    pub fn list(analysis: &'a Analysis<'_>, ids: &[MethodId]) -> Vec<Self> {
        ids.iter().map(|id| Self::new(analysis, *id)).collect()
    }
}

/// Where test code makes a call.
#[derive(Serialize, JsonSchema)]
pub(super) struct CallSite {
    pub class: String,
    pub line: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Notice<'a> {
    level: Level,
    /// A stable name for the cause.
    kind: &'static str,
    class: Option<&'a str>,
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Level {
    Warning,
    Note,
}

impl<'a> Notice<'a> {
    pub fn list(notices: &'a [notices::Notice]) -> List<'a, Self> {
        List::new(notices, |notice| Self {
            level: if notice.severity == Severity::Note { Level::Note } else { Level::Warning },
            kind: notice.kind,
            class: notice.class.as_deref(),
            message: &notice.message,
        })
    }
}
