//! Machines as pictures. A `diagram` says what is shown; `layout` places it, for SVG; Graphviz would for DOT.

mod diagram;
mod dot;
mod layout;
mod svg;

pub use dot::dot;
pub use svg::svg;

/// Stands in a comment at the start of each picture's file, so that a later run knows its own.
pub const MARK: &str = "Written by Firsthand.";

/// The report's own colours. Gaps are also dashed, and marked by a ring.
const INK: &str = "#171c26";
const SOFT: &str = "#596273";
const RULE: &str = "#c9ced8";
const STATE: &str = "#2563eb";
const STATE_WASH: &str = "#ebf1fd";
const GAP: &str = "#c77700";
const GAP_INK: &str = "#8a5300";
const EXCEPTION: &str = "#d6264f";
const EXCEPTION_WASH: &str = "#fdeef1";
