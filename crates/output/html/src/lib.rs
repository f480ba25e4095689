//! An analysis as a web site that opens from disk. No I/O: sources come from, and files go to, the caller.
//!
//! There is one page, and the scripts in `assets/` draw every view in it. Browsers let a page from `file://` load
//! scripts but nothing else, so each view's data is a script of its own. `assets/js/types.js` describes them.

mod context;
mod files;
mod front;
mod mutant_counts;
mod pages;
mod site;
mod writer;

pub use files::{FILES, FRONT_PAGE, MARK_LENGTH, is_ours};
pub use site::{Machines, Site, Source, Sources, TestSource};
pub use writer::Pages;
