//! Compiles the Java side of the workers, and lists its class files for `include!`.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

include!("../../jvm-agent/javac.rs");

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let _ = fs::remove_dir_all(out.join("dev"));
    // `--release 8` would hide javac's own tree API.
    javac("java/dev/firsthand/worker", &["-source", "8", "-target", "8"]);
    let classes = fs::read_dir(out.join("dev/firsthand/worker")).expect("javac wrote classes").flatten();
    let entry = |class: fs::DirEntry| format!("({:?}, include_bytes!({:?})),", class.file_name(), class.path());
    let mut entries: Vec<_> = classes.map(entry).collect();
    entries.sort();
    fs::write(Path::new(&out).join("classes.rs"), format!("&[{}]", entries.concat())).expect("OUT_DIR is writable");
}
