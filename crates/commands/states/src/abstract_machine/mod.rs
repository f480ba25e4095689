//! The abstract state machine that an abstraction function makes of the concrete one: first a bare [`Graph`], which is
//! enough to rank it, and for the best ones a description in words.

mod describe;
mod graph;
mod labels;

pub use describe::describe;
pub use graph::{Graph, Node};
