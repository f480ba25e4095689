//! Compiles the Java side of the mutation workers.

include!("../worker/embed.rs");

fn main() {
    embed_java("mutate", &["worker"]);
}
