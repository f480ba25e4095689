//! Reads, patches and writes JVM class files.
//!
//! A class is parsed down to its members and attributes, which borrow the input. Method bodies are decoded on demand
//! into [`Code`], changed through a [`CodeEditor`] and encoded again. Whatever is not touched is copied byte for byte,
//! the constant pool only grows, and stack map frames are moved, or followed from the last one, so no other class is ever needed.

pub mod access;
mod annotation_values;
mod attributes;
mod bridges;
mod bytes;
mod class;
mod code;
mod descriptor;
mod edit;
mod error;
mod frames;
mod infer;
mod instruction;
mod lambdas;
mod mangling;
mod names;
pub mod op;
mod parts;
mod pool;
mod pool_index;
mod positions;
mod smap;
mod stack;
mod text;

pub use annotation_values::{Annotation, ElementValue};
pub use attributes::{BootstrapMethod, EnclosingMethod, InnerClass, ModuleInfo};
pub use class::{Attribute, ClassFile, Member};
pub use code::{Code, Handler, LineEntry, LocalVariable};
pub use descriptor::MethodDescriptor;
pub use edit::CodeEditor;
pub use error::{Error, Result};
pub use instruction::{Insn, Operand, Switch};
pub use mangling::{demangled, without_value_class_hash};
pub use names::{ClassName, InternalName, MethodRef, MethodSignature, binary_name, outer_of, package_of, simple_name};
pub use parts::Part;
pub use pool::{Constant, DynamicCallSite, MemberRef, Pool, rename_constants};
pub use pool_index::PoolIndex;
pub use smap::{LineMapping, SourceMap};
pub use stack::StackEffect;
pub use text::{decode_modified_utf8, encode_modified_utf8};
