//! `project.json`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use firsthand_project::{Error, Launch, Project, Result, RunFolder};
use tempfile::tempdir;

use crate::write;

const SAMPLE: &str = include_str!("../fixtures/version-1.json");
const VERSION_2: &str = include_str!("../fixtures/version-2.json");
const RUN: &str = "target/firsthand/runs/test";

/// What the sample describes.
fn project(root: &Path) -> Project {
    Project {
        root: root.to_owned(),
        classes: vec![root.join("target/classes")],
        test_classes: vec![root.join("target/test-classes")],
        sources: vec![root.join("src/main/java"), root.join("src/größe, a=b")],
        test_sources: vec![root.join("src/test/java")],
        classpath: vec![root.join("target/classes"), "/libraries/junit.jar".into()],
        module_path: vec![root.with_file_name("sibling").join("classes")],
        launch: Launch {
            jvm_options: vec!["-Dname=\"a b\"".into()],
            env: [("TZ".into(), "UTC".into())].into(),
            ..Default::default()
        },
        working_dir: Some(root.to_owned()),
        java: Some("/jdk/bin/java".into()),
        release: Some(17),
        encoding: Some("UTF-8".into()),
        ..Project::default()
    }
}

fn load(root: &Path, text: impl AsRef<[u8]>) -> Result<Project> {
    write(&root.join(RUN).join("project.json"), text);
    RunFolder::at(&root.join(RUN)).project(None)
}

#[test]
fn stored_sample_is_read_in_any_checkout_and_as_editors_save_it() {
    let root = tempdir().unwrap();
    let with_more = SAMPLE.replacen('{', r#"{"added": [{}],"#, 1);
    for text in [SAMPLE, &format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")), &with_more] {
        assert_eq!(load(root.path(), text).unwrap(), project(root.path()));
    }
}

#[test]
#[cfg(unix)]
fn description_is_written_as_the_sample() {
    let root = tempdir().unwrap();
    let project = Project { module_path: vec![root.path().join("../sibling/classes")], ..project(root.path()) };
    let folder = RunFolder::prepare(&root.path().join("target/firsthand"), "test", &project).unwrap();
    let written = fs::read_to_string(folder.path().join("project.json")).unwrap();
    // The name of the launch depends on the folder.
    let is_fixed = |line: &&str| !line.contains(r#""launch": ""#);
    assert_eq!(Vec::from_iter(written.lines().filter(is_fixed)), Vec::from_iter(VERSION_2.lines().filter(is_fixed)));
}

#[test]
fn version_2_is_read_without_its_launch_and_has_the_digest_of_version_1() {
    let root = tempdir().unwrap();
    let loaded = load(root.path(), VERSION_2).unwrap();
    let recorded_settings = Some(load(root.path(), SAMPLE).unwrap().settings_digest());
    let launch = Launch::default();
    assert_eq!(loaded, Project { launch, launch_is_missing: true, recorded_settings, ..project(root.path()) });
    assert!(loaded.require_launch().unwrap_err().to_string().contains("--keep-recording"));
}

#[test]
fn digest_follows_settings_but_not_paths_or_the_properties_of_the_build_tool() {
    let digest = |name: &str, value: &str| {
        Launch { properties: [(name.to_owned(), value.to_owned())].into(), ..Launch::default() }.digest()
    };
    assert_ne!(digest("server", "http://a"), digest("server", "http://b"));
    assert_eq!(digest("basedir", "/home/a"), digest("basedir", "C:\\b"));
    assert_eq!(digest("firsthand.mutationShard", "1/2"), digest("firsthand.merge", "true"));
}

#[test]
fn data_outside_the_root_keeps_the_root_until_it_is_overridden() {
    let root = tempdir().unwrap();
    let data = tempdir().unwrap();
    let moved = tempdir().unwrap();
    let described = |root| Project { module_path: Vec::new(), recorded_settings: Some(7), ..project(root) };
    let folder = RunFolder::prepare(data.path(), "test", &described(root.path())).unwrap();
    folder.save_launch_in_state_folder(&described(root.path()).launch).unwrap();
    assert_eq!(folder.project(None).unwrap(), described(root.path()));
    assert_eq!(folder.project(Some(moved.path())).unwrap(), described(moved.path()));
}

/// As in `--data ../firsthand` from `target/classes`, and `--root ..`.
#[test]
fn folder_and_root_may_be_given_through_parents() {
    let root = tempdir().unwrap();
    load(root.path(), SAMPLE).unwrap();
    fs::create_dir(root.path().join("target/classes")).unwrap();
    let folder = RunFolder::at(&root.path().join("target/classes/../firsthand/runs/test"));
    assert_eq!(folder.project(None).unwrap(), project(root.path()));
    let current = env::current_dir().unwrap();
    assert_eq!(folder.project(Some(&PathBuf::from(".."))).unwrap(), project(current.parent().unwrap()));
}

#[test]
#[cfg(unix)]
fn build_folder_that_is_a_link_does_not_lead_out_of_the_project() {
    let root = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), root.path().join("target")).unwrap();
    assert_eq!(load(root.path(), SAMPLE).unwrap(), project(root.path()));
}

#[test]
fn cut_foreign_and_deeply_nested_descriptions_name_the_file() {
    let root = tempdir().unwrap();
    let nested = format!(r#"{{"format": 1, "root": {}"#, "[".repeat(100_000));
    let wrong_type = SAMPLE.replace("17", "\"17\"");
    let cut = (0..SAMPLE.len() - 1).step_by(7).map(|length| &SAMPLE.as_bytes()[..length]);
    for text in cut.chain(["{}", r#"{"format": 1}"#, "<project/>", &nested, &wrong_type].map(str::as_bytes)) {
        let error = load(root.path(), text).unwrap_err();
        assert!(matches!(error, Error::BadDescription { .. }) && error.to_string().contains("project.json"), "{error}");
    }
}

#[test]
fn newer_version_is_told_from_damage() {
    let error = load(tempdir().unwrap().path(), r#"{"format": 3, "classes": "of another shape"}"#).unwrap_err();
    assert!(matches!(error, Error::NewerDescription { version: 3, .. }), "{error}");
}

/// Storing it with replacement characters would send the agent to a folder that does not exist.
#[test]
#[cfg(unix)]
fn path_that_is_not_unicode_is_refused() {
    use std::os::unix::ffi::OsStrExt;
    let root = tempdir().unwrap();
    let classes = vec![root.path().join(std::ffi::OsStr::from_bytes(b"gr\xf6\xdfe"))];
    let error = RunFolder::prepare(root.path(), "test", &Project { classes, ..project(root.path()) }).unwrap_err();
    assert!(error.to_string().contains("invalid UTF-8"), "{error}");
}
