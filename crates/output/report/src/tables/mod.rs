//! Tables and plots of numbers, for the terminal, as CSV, and on one HTML page that needs nothing else.

mod page;
mod plot;
mod table;

pub use self::page::{Block, write_page};
pub use self::plot::{Plot, Series};
pub use self::table::{Cell, Table};
