//! What every command that offers tests has in common.
//!
//! It can [`read`] a project's tests as [`syntax`] trees, [`write`] new ones in their style, and [`prove`] them in real
//! JVMs, here and [`elsewhere`]. It does not know what a test is for, and writes only to scratch folders.

pub mod elsewhere;
mod offer;
pub mod prove;
pub mod read;
pub mod syntax;
pub mod write;

use firsthand_worker::{Error, Result};
pub use offer::{Listing, TestFile};
