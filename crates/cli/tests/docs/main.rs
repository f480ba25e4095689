//! The manual: its reference pages are current, and its links lead somewhere.

mod help;
mod links;
mod reference;
