//! Machines as pictures. A `diagram` says what is shown; `layout` places it, for SVG; Graphviz would for DOT.

mod diagram;
mod dot;
mod layout;
mod style;
mod svg;

pub use dot::dot;
pub use style::MARK;
pub use svg::svg;
