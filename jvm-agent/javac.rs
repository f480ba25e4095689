/// For build scripts: compiles the Java sources of one folder into `OUT_DIR`.
fn javac(folder: &str, options: &[&str]) {
    use std::env::var_os;
    use std::path::PathBuf;

    println!("cargo::rerun-if-changed={folder}");
    let out = var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    let in_java_home = var_os("JAVA_HOME").map(|home| PathBuf::from(home).join("bin")).filter(|bin| bin.is_dir());
    let javac = in_java_home.map_or_else(|| PathBuf::from("javac"), |bin| bin.join("javac"));
    let sources = std::fs::read_dir(folder).expect("the folder of sources").flatten().map(|entry| entry.path());
    let mut command = std::process::Command::new(&javac);
    command.args(options).args(["-Xlint:all,-options", "-Werror", "-proc:none", "-d"]).arg(out).args(sources);
    match command.status() {
        Ok(status) => assert!(status.success(), "{} failed; building needs JDK 17 or newer", javac.display()),
        Err(error) => panic!("cannot start {}: {error}; install JDK 17 or newer, or set JAVA_HOME", javac.display()),
    }
}
