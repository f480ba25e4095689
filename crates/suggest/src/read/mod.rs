//! What there is to build on: the candidates, their twins' tests, and the project's classes and sources.

mod bytecode;
mod candidates;
mod scope;
mod sources;
mod types;

pub use bytecode::Bytecode;
pub use candidates::{Candidate, Lead, Uses, candidates};
pub use scope::{Scope, bound_arguments, is_plain, substitute, truth};
pub use sources::{Sources, TestClasses};
pub use types::Types;
