//! From a twin's test to drafts of one for the candidate.

pub mod checks;
mod combinations;
pub mod contract;
mod draft;
mod execution;
mod fixture;
mod inline;
mod instances;
mod locals;
mod origin;
mod slice;
pub mod swap;
pub mod template;
mod tidy;
pub mod trial;
pub mod unsupported;
mod values;
mod variable_names;
pub mod verdict;

pub use draft::{Draft, Form};
pub use instances::InstanceFactory;
pub use origin::Origin;
pub use values::ValuePool;
