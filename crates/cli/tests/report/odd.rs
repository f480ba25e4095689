//! A project with names that look like markup, and with sources that are hard to read or to find.

use std::fs;
use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, files};

use crate::support::compile;

/// Of the tests that call `a` to `d`.
pub const NAMES: [&str; 4] = ["<script>window.hit=1</script>", "=1+1", "a|b", "`@all` #1 {0} [x](y) 100% ü?&\"\n"];
pub const METHOD: &str = "=1+1,\"a|b\"*@all*";
/// Holds the source of `odd.left.Util`.
pub const FOLDER: &str = "a b#%ü";

pub static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let project = compile("odd");
    let class = project.classes().join("odd/Gates.class");
    let mut bytes = fs::read(&class).unwrap();
    let start = bytes.windows(METHOD.len()).position(|window| window == [b'z'; METHOD.len()]).unwrap();
    bytes[start..start + METHOD.len()].copy_from_slice(METHOD.as_bytes());
    files::write(&class, bytes);

    let source = |name: &str| project.sources().join(name);
    let crlf = |name| files::read(&source(name)).replace('\r', "").replace('\n', "\r\n");
    files::write(
        &source("odd/Latin.java"),
        Vec::from_iter(crlf("odd/Latin.java").chars().map(|character| character as u8)),
    );
    files::write(&source("odd/Marked.java"), format!("\u{feff}{}", crlf("odd/Marked.java")));
    fs::remove_file(source("odd/Lost.java")).unwrap();
    fs::rename(source("one"), source(FOLDER)).unwrap();
    files::create_folder(&project.root().join(".git"));
    project
});

pub static RECORDED: LazyLock<Recording> = LazyLock::new(|| {
    let recording = PROJECT.prepare_with(["--encoding", "ISO8859_1"]);
    recording.jvm().junit4(&["odd.GatesTest"]).run().success();
    recording
});
