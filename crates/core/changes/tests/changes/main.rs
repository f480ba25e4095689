//! The selection, on what javac compiles and the agent records.

mod cases;
mod kotlin;
mod random_programs;
mod recordings;
mod support;
