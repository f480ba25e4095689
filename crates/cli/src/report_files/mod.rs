//! The report files that `report` and `check` share, with their options. Other commands write only the HTML report.

mod formats;
mod html_folder;
mod jacoco;
mod listed;

pub use self::formats::Formats;
pub use self::jacoco::Exports;
