include!("../../../jvm-agent/javac.rs");

/// For build scripts: compiles the Java package `dev.firsthand.NAME` from the crate's `java` folder, and lists its class
/// files in `classes.rs` for `include!`. It may use the packages of the `others`, which are paths below `crates`.
fn embed_java(name: &str, others: &[&str]) {
    use std::fs;

    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let _ = fs::remove_dir_all(out.join("dev"));
    let roots = others.iter().chain(&["engine/guard"]).map(|name| format!("../../{name}/java"));
    let roots = roots.chain(["../../engine/worker/java/signatures".to_owned()]);
    let roots = std::env::join_paths(roots.inspect(|root| println!("cargo::rerun-if-changed={root}")));
    let roots = roots.expect("no crate's name holds a separator");
    let package = format!("dev/firsthand/{name}");
    // `--release 8` would hide javac's own tree API.
    let options = ["-source", "8", "-target", "8", "-implicit:none", "-sourcepath", &roots.to_string_lossy()];
    javac(&format!("java/{package}"), &options);
    let classes = fs::read_dir(out.join(&package)).expect("javac wrote classes").flatten();
    let entry = |class: fs::DirEntry| {
        format!("({:?}, include_bytes!({:?})),", format!("{package}/{}", class.file_name().display()), class.path())
    };
    let mut entries: Vec<_> = classes.map(entry).collect();
    entries.sort();
    fs::write(out.join("classes.rs"), format!("&[{}]", entries.concat())).expect("OUT_DIR is writable");
}
