//! Real JVMs that misbehave.

use std::io::Read;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use firsthand_project::Project;
use firsthand_testkit::{Jdk, files};
use firsthand_worker::{Code, Error, Job, Starter, Status, Supervisor, Test, WorkerSpec};
use serde_json::json;

const CALLS: &str = r#"
public class Calls {
  public static void hang() throws Exception { while (true) { try { Thread.sleep(1000); } catch (InterruptedException e) {} } }
  public static void exit() { System.exit(0); }
  public static void fail() { throw new IllegalStateException("no\u00e9"); }
  public static void read() throws Exception {
    for (String folder : new String[] {".", System.getProperty("basedir"), System.getenv("HERE")}) {
      if (!new java.io.File(folder, "data/mine.txt").isFile() || new java.io.File(folder, "litter").exists()) throw new Error(folder);
    }
  }
  public static void destroy() throws Exception {
    if (!new java.io.File(System.getProperty("basedir"), "data/mine.txt").delete()) throw new Error();
    new java.io.File("litter").mkdir();
  }
  /** Starts a JVM that holds a connection to the test for as long as it lives. */
  public static void spawn() throws Exception {
    String java = System.getProperty("java.home") + "/bin/java", path = System.getProperty("java.class.path");
    new ProcessBuilder(java, "-cp", path, "Calls", System.getProperty("port")).start().getInputStream().read();
    hang();
  }
  public static void main(String[] port) throws Exception {
    try (java.net.Socket socket = new java.net.Socket(java.net.InetAddress.getLoopbackAddress(), Integer.parseInt(port[0]))) {
      socket.getOutputStream().write(1);
      Thread.sleep(300_000);
    }
  }
}"#;

fn supervisor(root: &Path, options: &[String]) -> Supervisor {
    let jvm_options = [&[format!("-Dbasedir={}", root.display())], options].concat();
    let env = [("HERE".to_owned(), root.display().to_string())].into();
    Supervisor::open(&Project {
        root: root.to_owned(),
        launch: firsthand_project::Launch { jvm_options, env, ..Default::default() },
        java: Some(Jdk::current().tool("java")),
        ..Project::default()
    })
    .unwrap()
}

fn run(supervisor: &Supervisor, code: Code, calls: &[&str], seconds: u64) -> firsthand_worker::Result<Vec<Status>> {
    let compiled = supervisor.compiler()?.compile([("Calls", CALLS), ("Broken", "class Broken { int x = \"\"; }")])?;
    assert_eq!(compiled.errors.keys().collect::<Vec<_>>(), ["Broken"]);
    let call = |name: &&str| Test { starter: Starter::Call, class: "Calls".into(), method: Some((*name).into()) };
    let tests = calls.iter().map(call).collect();
    let timeout = Duration::from_secs(seconds);
    Ok(supervisor
        .run(&Job { tests, ahead: vec![compiled.folder], code, timeout, ..Job::default() })?
        .into_iter()
        .map(|result| result.status)
        .collect())
}

#[test]
fn a_call_that_hangs_exits_or_deletes_harms_neither_the_next_nor_the_project() {
    let root = files::scratch();
    files::write(&root.path().join("data/mine.txt"), "mine");
    let statuses =
        run(&supervisor(root.path(), &[]), Code::MadeUp, &["read", "destroy", "exit", "read", "hang", "fail"], 3)
            .unwrap();
    let thrown =
        firsthand_worker::Value { class: Some("java.lang.IllegalStateException".into()), text: Some("noé".into()) };
    use Status::*;
    assert_eq!(statuses, [Passed, Passed, Crashed, Passed, TimedOut, Failed(thrown)]);
    assert_eq!(files::walk(root.path()), [root.path().join("data/mine.txt")]);
}

#[test]
fn a_jvm_that_cannot_start_is_an_error_with_its_own_words() {
    let error = run(&supervisor(files::scratch().path(), &["-XX:+NoSuchOption".into()]), Code::MadeUp, &["read"], 3)
        .unwrap_err();
    assert!(matches!(&error, Error::NotStarted(words) if words.contains("NoSuchOption")), "{error}");
}

#[test]
fn an_answer_that_does_not_parse_and_a_service_that_throws_are_our_failures_and_no_results() {
    let root = files::scratch();
    let spec = WorkerSpec {
        service: "dev.firsthand.worker.Runner",
        setup: json!({ "seed": 0 }).into(),
        ..WorkerSpec::default()
    };
    let mut worker = supervisor(root.path(), &[]).worker(spec);
    let test = Test { starter: Starter::Call, class: "java.lang.System".into(), method: Some("gc".into()) };
    let time = Duration::from_secs(60);

    let garbled = worker.ask::<u32>(&json!({ "test": test.selector(), "millis": 60_000 }), time).unwrap_err();
    assert!(matches!(garbled, Error::Garbled(_)) && garbled.is_ours(), "{garbled}");
    let failed = worker.ask::<serde_json::Value>(&json!({ "unknown": 1 }), time).unwrap_err();
    assert!(matches!(failed, Error::Failed(_)) && failed.is_ours(), "{failed}");
}

/// This test runs itself as the parent to kill.
#[test]
fn no_process_outlives_its_parent_however_that_ends() {
    if let Ok(port) = env::var("FIRSTHAND_TEST_PORT") {
        let root = env::temp_dir().join("project");
        fs::create_dir(&root).unwrap();
        run(&supervisor(&root, &[format!("-Dport={port}")]), Code::ProjectTests, &["spawn"], 300).unwrap();
        return;
    }
    for is_interrupted in [false, true].into_iter().filter(|is_interrupted| cfg!(unix) || !is_interrupted) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let temporary = files::scratch();
        let mut parent = Command::new(env::current_exe().unwrap());
        parent
            .args(["--exact", "no_process_outlives_its_parent_however_that_ends"])
            .stdout(std::process::Stdio::null());
        parent.env("FIRSTHAND_TEST_PORT", listener.local_addr().unwrap().port().to_string());
        let mut parent = parent.envs(["TMPDIR", "TMP"].map(|name| (name, temporary.path()))).spawn().unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut grandchild = loop {
            assert!(parent.try_wait().unwrap().is_none(), "the parent ended early");
            match listener.accept() {
                Ok((connection, _)) => break connection,
                Err(_) => std::thread::sleep(Duration::from_millis(50)),
            }
        };
        grandchild.set_nonblocking(false).and(grandchild.set_read_timeout(Some(Duration::from_secs(60)))).unwrap();
        grandchild.read_exact(&mut [0]).unwrap();
        if is_interrupted {
            assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", parent.id())]).status().unwrap().success());
        } else {
            parent.kill().unwrap();
        }
        let status = parent.wait().unwrap();
        let ended = grandchild.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(ended, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{ended:?}");
        let scratch_folders = || {
            let entries = fs::read_dir(temporary.path()).unwrap().map(|entry| entry.unwrap().path());
            Vec::from_iter(entries.filter(|path| !path.ends_with("project")))
        };
        if is_interrupted {
            assert_eq!(status.code(), Some(130));
        } else {
            assert_eq!(scratch_folders().len(), 1);
            #[cfg(unix)]
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&scratch_folders()[0].metadata().unwrap()) & 0o777, 0o700);
            let mut next = Command::new(env::current_exe().unwrap());
            next.args(["--exact", "a_jvm_that_cannot_start_is_an_error_with_its_own_words"]);
            firsthand_testkit::run(next.envs(["TMPDIR", "TMP"].map(|name| (name, temporary.path())))).success();
        }
        assert_eq!(scratch_folders(), [] as [std::path::PathBuf; 0]);
    }
}
