//! A safe interface to the parts of JNI and JVMTI that the agent uses.
//!
//! JNI goes through the `jni` crate. That has no JVMTI, whose functions are called through raw pointers.
//! Every call here clears any Java exception that it causes and answers `None`, so nothing of ours reaches a test.

mod env;
mod introspection;
mod jvmti;
mod objects;
mod options;
mod probe_buffer;

pub use env::{Env, LoadingClass};
pub use introspection::MethodId;
pub use jni::objects::{JClass, JObject};
pub use jvmti::Jvmti;
pub use objects::non_null;
pub use options::path_from;
pub use probe_buffer::{ProbeBuffer, Row};
