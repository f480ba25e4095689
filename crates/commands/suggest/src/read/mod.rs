//! What there is to build on: the candidates, their twins' tests, and the project's classes and sources.

mod candidates;

pub use candidates::{Candidate, Lead, Uses, candidates};
pub use firsthand_testwriter::read::*;
