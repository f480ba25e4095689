//! Compiles the Java side, and lists its class files for `include!`.

include!("../../engine/worker/embed.rs");

fn main() {
    embed_java("generate", &["engine/worker", "engine/sequences", "commands/mutate"]);
}
