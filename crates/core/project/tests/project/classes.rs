//! Class files in folders and jars.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use firsthand_project::{ClassRoots, Error, MAX_CLASS_BYTES};
use tempfile::tempdir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::write;

const FILES: [(&str, &str); 4] =
    [("a/B.class", "base"), ("a/notes.txt", ""), ("META-INF/versions/11/a/B.class", "eleven"), ("Größe.class", "top")];

fn jar(path: PathBuf, method: CompressionMethod) -> PathBuf {
    let mut jar = ZipWriter::new(File::create(&path).unwrap());
    for (name, content) in FILES {
        jar.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        jar.write_all(content.as_bytes()).unwrap();
    }
    jar.finish().unwrap();
    path
}

fn listed(roots: &ClassRoots) -> Vec<String> {
    roots.list().unwrap().into_iter().map(|entry| entry.file).collect()
}

fn open(root: &Path) -> ClassRoots {
    ClassRoots::open(&[root.to_owned()]).unwrap()
}

#[test]
fn folders_and_jars_give_the_same_classes_with_all_their_versions() {
    let scratch = tempdir().unwrap();
    let folder = scratch.path().join("classes");
    FILES.iter().for_each(|(name, content)| write(&folder.join(name), content));
    for root in [folder, jar(scratch.path().join("a.jar"), CompressionMethod::Deflated)] {
        let roots = ClassRoots::open(&[scratch.path().join("missing"), root.clone(), root]).unwrap();
        assert_eq!(listed(&roots), ["Größe.class", "META-INF/versions/11/a/B.class", "a/B.class"]);
        assert_eq!(roots.read_all("a/B"), [&b"base"[..], b"eleven"]);
        assert_eq!(roots.read_all("Größe"), [b"top"]);
        assert!(roots.read_all("a/Other").is_empty() && roots.read_all("java/lang/String").is_empty());
    }
}

#[test]
fn cut_jar_is_named() {
    let scratch = tempdir().unwrap();
    let path = jar(scratch.path().join("cut.jar"), CompressionMethod::Deflated);
    write(&path, &fs::read(&path).unwrap()[..100]);
    let error = ClassRoots::open(&[path]).unwrap_err();
    assert!(matches!(error, Error::BadJar { .. }) && error.to_string().contains("cut.jar"), "{error}");
}

#[test]
fn damaged_entry_of_a_jar_is_named_and_costs_no_other() {
    let scratch = tempdir().unwrap();
    let path = jar(scratch.path().join("a.jar"), CompressionMethod::Stored);
    let mut bytes = fs::read(&path).unwrap();
    let content = bytes.windows(4).position(|window| window == b"base").unwrap();
    bytes[content] ^= 1;
    write(&path, bytes);
    let roots = open(&path);
    let error = roots.list().unwrap()[2].read().unwrap_err().to_string();
    assert!(error.contains("a.jar!/a/B.class"), "{error}");
    assert_eq!(roots.read_all("a/B"), [b"eleven"]);
}

#[test]
fn class_past_the_limit_is_refused() {
    let scratch = tempdir().unwrap();
    File::create(scratch.path().join("Huge.class")).unwrap().set_len(MAX_CLASS_BYTES + 1).unwrap();
    let error = open(scratch.path()).list().unwrap()[0].read().unwrap_err().to_string();
    assert!(error.contains("Huge.class") && error.contains("64 MB"), "{error}");
}

#[test]
#[cfg(unix)]
fn links_are_followed_unless_they_dangle_or_loop() {
    let scratch = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    write(&elsewhere.path().join("B.class"), "");
    for (name, target) in [("a", elsewhere.path()), ("again", scratch.path()), ("Gone.class", "gone".as_ref())] {
        std::os::unix::fs::symlink(target, scratch.path().join(name)).unwrap();
    }
    assert_eq!(listed(&open(scratch.path())), ["a/B.class"]);
}
