//! Compiles the Java side, and lists its class files for `include!`.

include!("../worker/embed.rs");

fn main() {
    embed_java("guard", &[]);
}
