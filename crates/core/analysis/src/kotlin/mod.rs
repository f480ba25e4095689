//! What Kotlin's source declares, and the names that it has there.
//!
//! `@kotlin.Metadata` says so: its `d1` holds protocol buffers, one byte to a character, and `d2` the strings in them.
//! The numbers of the fields are those of Kotlin's `metadata.proto` and `jvm_metadata.proto`.

mod members;
mod metadata;
mod namer;
mod protobuf;
mod strings;
mod types;

pub(crate) use metadata::{KotlinClass, is_internal_class};
pub(crate) use namer::Namer;
