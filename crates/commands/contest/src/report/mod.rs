//! The results of a contest as readers see them, in tables and plots like those of the SBFT contest's own report.

mod groups;
mod page;
mod summary;
mod tables;

pub use page::page;
pub use summary::write_summary;
pub use tables::csv_table;
