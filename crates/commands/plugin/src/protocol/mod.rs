//! What a plugin sends, and what it gets back. Plugin and command line are of one release, so this has no version.

pub mod maven;
mod reply;
mod request;
mod test_filter;
mod test_jvm;

pub use reply::Reply;
pub use request::{Goal, Module, Outcome, Request, Role, Step, TestRun, Tool};
pub use test_filter::{Limit, TestFilter};
pub use test_jvm::TestJvm;
