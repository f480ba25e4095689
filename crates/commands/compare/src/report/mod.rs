//! A comparison as readers see it: on the terminal, as a page and as CSV.

mod page;
mod problems;
mod summary;
mod tables;

pub use page::page;
pub use summary::write_summary;
pub use tables::csv_table;
