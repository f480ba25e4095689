//! Compiles the Java runtime that the agent carries.

include!("javac.rs");

fn main() {
    // Without line numbers, debuggers step over the runtime.
    javac("runtime/java/lang", &["--release", "8", "-g:none"]);
}
