//! The XML report, as JaCoCo's `report.dtd` (version 1.1) defines it.

mod counters;
mod read;
mod write;

pub use read::MAX_XML_BYTES;
