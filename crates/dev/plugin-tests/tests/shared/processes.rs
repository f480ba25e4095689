//! The processes of a build, as Linux lists them.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use firsthand_testkit::{files, run};

use super::SECRET;

/// The statements of a test that never ends while the file `hang` exists in the folder of the variable `CHECKOUT`.
pub const HANGS: &str = r#"new GiftCard(9).charge(9);
    while (new java.io.File(System.getenv("CHECKOUT"), "../hang").exists()) {
      java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
    }"#;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Debug)]
struct Process {
    id: u32,
    parent: u32,
    command_line: String,
}

/// Starts a build that runs mutants in `checkout`, and sends it SIGKILL once a worker is running.
pub fn assert_workers_end_with(build: &mut Command, checkout: &Path) {
    let running = Running::start(build.stdout(Stdio::null()), checkout);
    let command_line = &running.firsthand.command_line;
    let shows_options = command_line.contains(SECRET) || command_line.contains("--data");
    running.kill_and_wait_for_the_rest();
    assert!(!shows_options);
}

/// Starts a build that runs mutants in `checkout`, and does what a terminal does on Ctrl-C once a worker is running.
/// Gives what the build has printed, when nothing of it is left.
pub fn interrupt(build: &Command, checkout: &Path) -> String {
    let log = checkout.join("../interrupted.log");
    // These tests may have been started with the signal ignored, which the build would inherit.
    let mut job = Command::new("env");
    job.arg("--default-signal=INT").arg(build.get_program()).args(build.get_args());
    for (name, value) in build.get_envs() {
        match value {
            Some(value) => job.env(name, value),
            None => job.env_remove(name),
        };
    }
    job.current_dir(checkout).process_group(0).stdout(fs::File::create(&log).unwrap());
    let running = Running::start(&mut job, checkout);
    run(Command::new("sh").args(["-c", &format!("kill -INT -{}", running.program.id())])).success();
    running.wait_for_all();
    files::read(&log)
}

/// Asserts that a run has ended early, and has left just the mutants that [`HANGS`] reaches unjudged.
#[track_caller]
pub fn assert_ended_by(cause: &str, mutate_json: &Path) {
    let result = files::read_json(mutate_json);
    assert_eq!(result["ended_by"], cause);
    let mutants = result["mutants"].as_array().unwrap().iter();
    let unjudged: Vec<_> = mutants.filter(|mutant| mutant["verdict"] == "unjudged").collect();
    assert!(!unjudged.is_empty() && unjudged.iter().all(|mutant| mutant["name"] == "charge"), "{result}");
}

#[track_caller]
pub fn assert_went_on(mutate_json: &Path) {
    let result = files::read_json(mutate_json);
    let totals = &result["totals"];
    assert!(result["ended_by"].is_null() && result["reused"] != 0, "{result}");
    assert!(totals["unjudged"] == 0 && totals["killed"] != 0, "{totals}");
}

/// A program that has come to run a test that [`HANGS`] in a worker.
pub struct Running {
    program: Child,
    firsthand: Process,
    worker: Process,
}

impl Running {
    pub fn start(program: &mut Command, checkout: &Path) -> Running {
        files::write(&checkout.join("../hang"), "");
        let mut program = program.stdin(Stdio::null()).spawn().unwrap();
        let is_ours = |process: &Process| {
            let folder = fs::read_link(format!("/proc/{}/cwd", process.id));
            let is_firsthand =
                ["firsthand\0mutate", "firsthand\0plugin"].iter().any(|words| process.command_line.contains(words));
            is_firsthand && folder.is_ok_and(|folder| folder == checkout)
        };
        let [firsthand, worker] = wait_for("a worker to start", || {
            assert_eq!(program.try_wait().unwrap(), None, "it has ended by itself");
            let firsthand = living().into_iter().find(is_ours)?;
            let is_worker =
                |process: &Process| process.parent == firsthand.id && process.command_line.contains("-javaagent:");
            let worker = living().into_iter().find(is_worker)?;
            Some([firsthand, worker])
        });
        Running { program, firsthand, worker }
    }

    /// Whether `firsthand` would outlive its terminal.
    #[allow(dead_code, reason = "only the tests of one plugin ask")]
    pub fn ignores_hangup(&self) -> bool {
        let status = files::read(Path::new(&format!("/proc/{}/status", self.firsthand.id)));
        let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
        u64::from_str_radix(ignored.trim(), 16).unwrap() & 1 == 1
    }

    pub fn kill_and_wait_for_the_rest(mut self) {
        self.program.kill().unwrap();
        self.wait_for_all();
    }

    fn wait_for_all(mut self) {
        wait_for("the program to end", || self.program.try_wait().unwrap());
        let family = [self.firsthand.id, self.worker.id];
        wait_for("the workers to end", || living().iter().all(|process| !family.contains(&process.id)).then_some(()));
    }
}

fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(100));
    }
}

fn living() -> Vec<Process> {
    fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| read(&entry.path())).collect()
}

fn read(folder: &Path) -> Option<Process> {
    let id = folder.file_name()?.to_str()?.parse().ok()?;
    let status = fs::read_to_string(folder.join("status")).ok()?;
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()?;
    let command_line = String::from_utf8_lossy(&fs::read(folder.join("cmdline")).ok()?).into_owned();
    // That of a process which has ended, and which nobody has waited for, is empty.
    (!command_line.is_empty()).then_some(Process { id, parent, command_line })
}
