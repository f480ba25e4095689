//! The agent's only output besides the run file. Standard output belongs to the build tool.

use std::io::Write;

/// Writes one line.
pub fn print_error(message: &str) {
    let _ = writeln!(std::io::stderr(), "firsthand: {}", message.replace(['\r', '\n'], " "));
}
