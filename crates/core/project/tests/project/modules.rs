//! `modules.txt`, starting from a stored sample.

use std::fs;
use std::path::Path;

use firsthand_project::{Modules, Result};

const SAMPLE: &str = include_str!("../fixtures/modules-1.txt");

fn read(top: &Path, text: &str, root: Option<&Path>) -> Result<Option<Modules>> {
    let data = top.join("target/firsthand");
    fs::create_dir_all(&data).unwrap();
    fs::write(data.join("modules.txt"), text).unwrap();
    Modules::in_folder(&data, root)
}

#[test]
fn data_stays_with_the_list_and_code_follows_the_root() {
    let top = tempfile::tempdir().unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let windows = format!("\u{feff}{}", SAMPLE.replace('\r', "").replace('\n', "\r\n"));
    for (text, root) in [(SAMPLE, None), (&windows, Some(elsewhere.path()))] {
        let modules = read(top.path(), text, root).unwrap().unwrap();
        let root = root.unwrap_or(top.path());
        assert_eq!(modules.data, [top.path().join("loans/target/firsthand")]);
        assert_eq!(
            modules.code[0].sources,
            ["java", "kotlin"].map(|language| root.join("fines/src/main").join(language))
        );
        assert_eq!(modules.code[1].classes, [root.join("loans/target/classes")]);
    }
    assert_eq!(Modules::in_folder(elsewhere.path(), None).unwrap(), None);
}

#[test]
fn version_2_names_the_folder_of_each_module() {
    let top = tempfile::tempdir().unwrap();
    let sample = include_str!("../fixtures/modules-2.txt").replace('\r', "");
    let modules = read(top.path(), &sample, None).unwrap().unwrap();
    assert_eq!(modules.folders[&top.path().join("build/fines/classes")], top.path().join("fines"));
    let data = top.path().join("target/firsthand");
    modules.write(&data, top.path()).unwrap();
    assert_eq!(fs::read_to_string(data.join("modules.txt")).unwrap(), sample);
}

#[test]
fn a_list_that_is_cut_foreign_or_newer_is_refused() {
    let top = tempfile::tempdir().unwrap();
    let refusal = |text: &str| read(top.path(), text, None).unwrap_err().to_string();
    assert!(refusal(&SAMPLE.replace("end", "")).contains("at line 6"));
    assert!(refusal("fines\nloans").contains("at line 1"));
    assert!(refusal("firsthand modules 3\n").contains("upgrade"));
}
