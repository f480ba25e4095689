//! Ends all child processes and removes all scratch folders when this process is interrupted.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once};
use std::time::Duration;

use firsthand_project::lock;

use crate::error::Error;
use crate::file_tree::remove_tree;

/// The ids of the child processes that are running.
pub static CHILDREN: Mutex<Vec<u32>> = Mutex::new(Vec::new());
pub static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

const TIME_FOR_REPORTS: Duration = Duration::from_secs(30);

/// While it lives, the first interruption only ends each [`Deadline`](crate::Deadline), so that the command can report.
#[derive(Debug)]
pub struct DeferredInterruption(());

pub fn defer_interruption() -> DeferredInterruption {
    IS_DEFERRED.store(true, Ordering::SeqCst);
    install_handler();
    DeferredInterruption(())
}

impl Drop for DeferredInterruption {
    fn drop(&mut self) {
        // An interrupted command still has to hand its reply over.
        IS_DEFERRED.store(is_interrupted(), Ordering::SeqCst);
    }
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::SeqCst)
}

pub fn install_handler() {
    static INSTALLED: Once = Once::new();
    // Without the handler the workers still end, since they watch their standard input.
    INSTALLED.call_once(|| keep_hangup_ignored(|| drop(ctrlc::set_handler(on_signal))));
}

fn on_signal() {
    static HAS_COME_BEFORE: AtomicBool = AtomicBool::new(false);
    if HAS_COME_BEFORE.swap(true, Ordering::SeqCst) {
        end_workers_and_exit();
    }
    std::thread::spawn(exit_after_reports);
}

/// As on the first Ctrl-C. It is at once, unless a command has [deferred](defer_interruption) that.
pub fn exit_after_reports() {
    if IS_DEFERRED.load(Ordering::SeqCst) {
        IS_INTERRUPTED.store(true, Ordering::SeqCst);
        std::thread::sleep(TIME_FOR_REPORTS);
    }
    end_workers_and_exit();
}

fn end_workers_and_exit() {
    // The lock is kept, so that nothing more is started and no worker's end is taken for a result.
    let children = lock(&CHILDREN);
    for &child in children.iter() {
        kill_tree(child);
    }
    for folder in lock(&SCRATCH_FOLDERS).iter() {
        let _ = remove_tree(folder);
    }
    std::process::exit(Error::INTERRUPTED_EXIT_CODE.into());
}

#[cfg(unix)]
pub fn kill_tree(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = Pid::from_raw(id as i32) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
pub fn kill_tree(id: u32) {
    let _ = std::process::Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
}

/// Runs `install`, which sets a handler for SIGHUP among others. If that signal was ignored, it stays so, and
/// `nohup firsthand mutate &` goes on when its terminal closes.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keep_hangup_ignored(install: impl FnOnce()) {
    // SAFETY: no code of ours runs for an ignored signal, and `signal` has no other requirement.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    install();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn keep_hangup_ignored(install: impl FnOnce()) {
    install();
}
