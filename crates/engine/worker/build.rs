//! Compiles the Java side of the workers.

include!("embed.rs");

fn main() {
    embed_java("worker", &[]);
}
