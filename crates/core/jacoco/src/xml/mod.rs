//! The XML report, as JaCoCo's `report.dtd` (version 1.1) defines it.

mod encoding;
mod read;
mod write;

use firsthand_coverage::{Counter, Counters};
pub use read::{MAX_XML_BYTES, XmlError};

/// The counters under their names, in the order of the file.
fn by_type(counters: &mut Counters) -> [(&'static str, &mut Counter); 6] {
    [
        ("INSTRUCTION", &mut counters.instructions),
        ("BRANCH", &mut counters.branches),
        ("LINE", &mut counters.lines),
        ("COMPLEXITY", &mut counters.complexity),
        ("METHOD", &mut counters.methods),
        ("CLASS", &mut counters.classes),
    ]
}
