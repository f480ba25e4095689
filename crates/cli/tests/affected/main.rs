//! Affected and limited runs, on real JVMs.

mod commands;
mod environment;
mod history;
mod kinds;
mod limited;
mod modules;
mod sequences;
mod shop;
mod suites;
mod unjudged;
