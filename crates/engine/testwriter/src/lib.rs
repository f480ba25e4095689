//! What every command that offers tests has in common.
//!
//! It can [`read`] a project's tests as [`syntax`] trees, [`write`] new ones in their style, and [`prove`] them in real
//! JVMs, also in other [`environments`]. It does not know what a test is for, and writes only to scratch folders.

pub mod environments;
pub mod prove;
pub mod read;
mod suite;
pub mod syntax;
mod test_file;
pub mod write;

pub use suite::Suite;
pub use test_file::{TestFile, Written, has_source, how_to_run, source_path};
