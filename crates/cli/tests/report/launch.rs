//! The values that `firsthand prepare` keeps in the user's state folder, and how another machine gets them.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use firsthand_testkit::{Outcome, cli, files, run};
use serde_json::json;
use tempfile::TempDir;

use crate::support::assert_refused;

const VALUES: [&str; 9] = [
    "--jvm-option=-Dkey=secret-option",
    "--jvm-option=--add-opens",
    "--jvm-option=a/b=ALL-UNNAMED",
    "--property=db.pwd=secret-property",
    "--env=TOKEN=secret-variable",
    "--unset-env=CI",
    "--framework=listener=secret-listener",
    "--forks=2",
    "--classpath=/first/junit.jar",
];

/// A folder with a project, a state folder and a temporary one.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        let machine = Self(files::scratch());
        files::create_folder(&machine.path("project"));
        files::create_folder(&machine.path("tmp"));
        machine
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn prepare(&self, arguments: &[&str]) -> Outcome {
        let mut prepare = Command::new(cli());
        prepare.current_dir(self.path("project"));
        prepare.env("XDG_STATE_HOME", self.path("state")).env("TMPDIR", self.path("tmp"));
        prepare.args(["prepare", "--data=data", "--classes=classes", "--test-classes=tests"]);
        run(prepare.args(arguments))
    }

    /// The one launch below that folder.
    fn only_file(&self, folder: &str) -> PathBuf {
        let mut found = files::with_extension(&self.path(folder), "json");
        assert_eq!(found.len(), 1, "{found:?}");
        found.remove(0)
    }
}

#[test]
fn values_go_to_a_private_file_that_the_next_one_replaces_and_old_ones_are_swept() {
    let machine = Machine::new();
    machine.prepare(&["--run=old", "--env=A=1"]).success();
    let key_file = machine.only_file("state").with_file_name("key");
    let key = fs::read(&key_file).unwrap();
    for old in [machine.only_file("state"), key_file.clone()] {
        File::options().write(true).open(old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    machine.prepare(&["--env=TOKEN=earlier"]).success();
    machine.prepare(&VALUES).success();

    let kept = machine.only_file("state");
    let expected = json!({
        "jvm_options": ["-Dkey=secret-option", "--add-opens=a/b=ALL-UNNAMED"],
        "properties": { "db.pwd": "secret-property" },
        "env": { "TOKEN": "secret-variable" },
        "unset_env": ["CI"],
        "framework": { "listener": "secret-listener" },
        "forks": 2,
    });
    assert_eq!(files::read_json(&kept)["launch"], expected);
    assert_eq!(fs::read(&key_file).unwrap(), key);
    let mode_of = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!([&kept, &key_file, kept.parent().unwrap()].map(mode_of), [0o600, 0o600, 0o700]);
    for file in files::walk(&machine.path("project")) {
        assert!(!files::read(&file).contains("secret"), "{}", file.display());
    }
}

#[test]
fn without_a_home_the_temporary_folder_serves_if_it_is_private_and_else_tests_are_still_recorded() {
    let machine = Machine::new();
    files::write(&machine.path("state"), "no folder");
    assert_eq!(machine.prepare(&VALUES).success().stderr, "");
    let kept = machine.only_file("tmp");

    fs::set_permissions(kept.parent().unwrap(), fs::Permissions::from_mode(0o777)).unwrap();
    let outcome = machine.prepare(&VALUES).success();
    assert!(outcome.stdout.starts_with("-agentpath:") && outcome.stderr.contains("set XDG_STATE_HOME"), "{outcome}");
}

#[test]
fn another_machine_is_handed_its_own_values_and_keeps_the_recording_and_the_digest() {
    let first = Machine::new();
    let second = Machine::new();
    first.prepare(&VALUES).success();
    files::write(&first.path("project/data/runs/test/1-1.fhrun"), "recorded");
    files::copy_tree(&first.path("project/data"), &second.path("project/shard"), |_| true);
    files::copy_tree(&first.path("project/data"), &second.path("project/data"), |_| true);
    let description = |machine: &Machine, data: &str| {
        files::read_json(&machine.path(&format!("project/{data}/runs/test/project.json")))
    };
    let recorded_settings = description(&first, "data")["settings"].clone();

    assert_refused(second.prepare(&["--keep-recording", "--run=other"]), &["no run `other`", "--keep-recording"]);
    let own = ["--keep-recording", "--shard=shard", "--env=TOKEN=own", "--classpath=/second/junit.jar"];
    assert_eq!(second.prepare(&own).success().stdout, "");
    second.prepare(&["--keep-recording", "--if-missing", "--env=TOKEN=unwanted"]).success();
    for data in ["data", "shard"] {
        assert_eq!(description(&second, data)["classpath"], json!(["/second/junit.jar"]));
        assert_eq!(description(&second, data)["settings"], recorded_settings);
        assert_eq!(files::read(&second.path(&format!("project/{data}/runs/test/1-1.fhrun"))), "recorded");
    }
    let kept = files::with_extension(&second.path("state"), "json");
    let variables: Vec<_> = kept.iter().map(|file| files::read_json(file)["launch"]["env"].clone()).collect();
    assert_eq!(json!(variables), json!([{ "TOKEN": "own" }, { "TOKEN": "own" }]));

    second.prepare(&["--keep-recording", "--env=TOKEN=changed"]).success();
    assert_ne!(description(&second, "data")["settings"], recorded_settings);
}
