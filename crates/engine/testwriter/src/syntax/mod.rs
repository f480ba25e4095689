//! Java syntax trees that keep their text, so that what is not edited reads as its author wrote it.

pub mod make;
mod names;
mod node;
mod parse;
mod print;

pub use firsthand_worker::{Role, SymbolKind};
pub use names::{OBJECT, STRING, capitalised, is_primitive, outer_of, package_of, simple_name, type_of, words};
pub use node::{Definition, Kind, Location, Node, NumberedSymbol, Part};
pub use parse::{CompilationUnit, parse};
pub use print::{Imports, Printer, text_of};
