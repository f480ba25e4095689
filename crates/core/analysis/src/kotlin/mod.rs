//! What Kotlin's source declares.
//!
//! `@kotlin.Metadata` says so: its `d1` holds protocol buffers, one byte to a character, and `d2` the strings in them.
//! The numbers of the fields are those of Kotlin's `metadata.proto` and `jvm_metadata.proto`.

mod members;
mod metadata;
mod protobuf;
mod strings;
mod types;

pub(crate) use members::{Kind, Member, Variant, compiled_as};
pub(crate) use metadata::{Form, KotlinClass, is_internal_class};
pub(crate) use types::from_java;
