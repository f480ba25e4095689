//! What `states` leaves behind: a folder for each class, JSON, a copy in the data folder, and a summary.

mod files;
mod json;
mod store;
mod summary;

pub use files::{ClassFolder, WrittenClass};
pub use json::{json_schema, write_json};
pub use store::{load_stored, store};
pub use summary::{write_class_summary, write_closing_summary};
