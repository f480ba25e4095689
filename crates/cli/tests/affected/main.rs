//! Affected and limited runs, on real JVMs.

mod commands;
mod engines;
mod environment;
mod history;
mod kinds;
mod limited;
mod modules;
mod native_code;
mod sequences;
mod shared_files;
mod shop;
mod suites;
mod unjudged;
