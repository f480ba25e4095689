//! One file for each command: it parses, calls and prints.

pub mod baseline;
pub mod bench;
pub mod check;
pub mod compare;
pub mod generate;
pub mod mutate;
pub mod plugin;
pub mod prepare;
pub mod report;
pub mod runtool;
pub mod schema;
pub mod states;
pub mod suggest;
pub mod why;
