//! The `type` of each `<counter>`.

use firsthand_coverage::{Counter, Counters};

/// The counters under their names, in the order of the file.
pub(super) fn by_type(counters: &mut Counters) -> [(&'static str, &mut Counter); 6] {
    [
        ("INSTRUCTION", &mut counters.instructions),
        ("BRANCH", &mut counters.branches),
        ("LINE", &mut counters.lines),
        ("COMPLEXITY", &mut counters.complexity),
        ("METHOD", &mut counters.methods),
        ("CLASS", &mut counters.classes),
    ]
}
