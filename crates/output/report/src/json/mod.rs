//! The `--json` of `report`, `check` and `why`. Each document is one type, which gives both the bytes and the schema.

mod check;
mod code;
mod findings;
mod report;
mod shared;
mod stream;
mod tests;
mod why;

pub use self::check::{check_json_schema, write_check_json};
pub use self::report::{report_json_schema, write_json};
pub use self::why::{why_json_schema, write_why_json};
