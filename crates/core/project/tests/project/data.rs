//! The data folder.

use std::io::Write;

use firsthand_project::{Error, Project, RunFolder};
use tempfile::tempdir;

use crate::write;

#[test]
fn preparing_a_run_removes_its_run_files_and_nothing_else() {
    let data = tempdir().unwrap();
    assert_eq!(RunFolder::all_in(data.path()).unwrap(), []);
    let prepare = |name| RunFolder::prepare(data.path(), name, &Project::default()).unwrap();
    let [unit, integration] = ["test", "größe it_1.2"].map(prepare);
    write(&data.path().join("runs/.DS_Store"), "");
    write(&data.path().join("runs/stray/notes.txt"), "");
    write(&unit.path().join("not-recorded"), "");
    for folder in [&unit, &integration] {
        folder.create_run_file(1).unwrap();
        ["COPY.FHRUN", "notes.txt"].iter().for_each(|name| write(&folder.path().join(name), ""));
    }
    prepare("test");
    assert_eq!([&unit, &integration].map(|folder| folder.run_files().unwrap().len()), [0, 2]);
    assert!(unit.path().join("notes.txt").exists() && !unit.path().join("not-recorded").exists());
    assert_eq!(RunFolder::all_in(data.path()).unwrap(), [integration, unit]);
}

#[test]
fn jvms_with_one_process_id_and_start_time_get_a_file_each() {
    let data = tempdir().unwrap();
    let folder = RunFolder::at(data.path());
    [b"a", b"b"].iter().for_each(|content| folder.create_run_file(1).unwrap().write_all(*content).unwrap());
    let contents: Vec<_> = folder.run_files().unwrap().iter().map(|file| std::fs::read(file).unwrap()).collect();
    assert_eq!(contents, [b"a", b"b"]);
}

#[test]
fn run_name_is_one_plain_folder() {
    let data = tempdir().unwrap();
    for name in ["", ".", "..", "../other", "a/b", "a\\b", "c:", "a\n"] {
        let error = RunFolder::prepare(data.path(), name, &Project::default()).unwrap_err();
        assert!(matches!(error, Error::BadRunName(_)), "{name:?}");
    }
    assert_eq!(data.path().read_dir().unwrap().count(), 0);
}

#[test]
fn data_folder_that_is_a_file_is_named() {
    let data = tempdir().unwrap();
    write(&data.path().join("taken"), "");
    let error = RunFolder::prepare(&data.path().join("taken"), "test", &Project::default()).unwrap_err().to_string();
    assert!(error.starts_with("cannot create ") && error.contains("taken"), "{error}");
}
