//! Compiles the Java side of the mutation workers.

include!("../../engine/worker/embed.rs");

fn main() {
    embed_java("mutate", &["engine/worker"]);
}
