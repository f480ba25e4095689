//! An analysis in words and in the formats that programs read. Formats write to the stream that they are given, and
//! open no file.

mod baseline;
mod check;
mod csv_writer;
mod formats;
mod jacoco;
mod json;
mod keywords;
mod module_table;
mod mutation;
mod notices;
mod option_spelling;
mod phrase;
mod report;
mod schema;
mod sections;
mod style;
mod summary;
mod tables;
mod terminal;
mod test_index;
mod text;
mod why;
mod wording;

pub use baseline::BaselineUpdate;
pub use check::{Check, why_unmatched};
pub use formats::{FORMATS, Flag, Format, FormatInput};
pub use jacoco::{jacoco_sessions, lacking_in_exec};
pub use json::{check_json_schema, report_json_schema, why_json_schema, write_check_json, write_json, write_why_json};
pub use keywords::{Keyword, meaning};
pub use mutation::{COMPARED, Change, Mutations, Replacement, fate, mutation_schema};
pub use notices::{Notice, Severity, notices_of};
pub use option_spelling::OptionSpelling;
pub use phrase::{Named, Phrase, PhrasePart};
pub use report::Report;
pub use schema::schema_of;
pub use sections::Sections;
pub use summary::{NamedScore, Summary};
pub use tables::{Block, Cell, Plot, Series, Table, write_page};
pub use terminal::{CheckOutput, Terminal, write_warnings};
pub use test_index::{Test, TestClass, TestIndex};
pub use text::{count, escaped, printable};
pub use why::Why;
pub use wording::{Wording, advice_on, member, test_name};
