//! From a twin's test to drafts of one for the candidate.

pub mod checks;
mod construct;
pub mod contract;
mod draft;
mod locals;
pub mod observe;
mod polish;
pub mod refusal;
mod slice;
pub mod swap;
pub mod template;
mod unfold;
mod values;

pub use construct::Builder;
pub use draft::{Draft, Focus, Form, Origin};
pub use values::Values;
