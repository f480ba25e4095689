//! The checks of parameters, which come before the first line, and the copies of inline functions.

use crate::filters::{FilterOutput, Method};

pub(super) fn filter(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let first_copied = method.class.origins.first_copied_line().unwrap_or(u32::MAX);
    for (at, line) in method.lines.iter().enumerate() {
        // A class compiled without debug information has neither lines nor a source file.
        if line.map_or(method.class.has_source_file, |line| u32::from(line) >= first_copied) {
            output.ignore_one(at);
        }
    }
    Some(())
}
