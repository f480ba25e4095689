//! Runs tests with the changed classes, and reads what they have logged.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use firsthand_testwriter::read::Bytecode;
use firsthand_worker::{Code, Result, Selector, Supervisor, Worker, WorkerSpec};

use super::call_log::CallLog;
use super::instrument::{RecorderOptions, instrumented_classes};
use super::rerun::passing_tests;
use crate::classes;

#[derive(Debug)]
pub struct CallRecorder<'w> {
    supervisor: &'w Supervisor,
    instrumented_folder: PathBuf,
    runtime_folder: PathBuf,
    log_folder: PathBuf,
    jvm_options: Vec<String>,
}

impl<'w> CallRecorder<'w> {
    pub fn new(supervisor: &'w Supervisor, bytecode: &Bytecode<'_>, options: &RecorderOptions<'_>) -> Result<Self> {
        let log_folder = supervisor.folder()?;
        let mut jvm_options = vec![
            format!("-Dfirsthand.callLogs={}", log_folder.display()),
            format!("-Dfirsthand.pure={}", options.observers.join(",")),
        ];
        jvm_options.extend(classes::state_options(options.class, options.ignored_fields));
        Ok(Self {
            supervisor,
            instrumented_folder: supervisor.folder_with(instrumented_classes(bytecode, options)?)?,
            runtime_folder: classes::runtime(supervisor)?,
            log_folder,
            jvm_options,
        })
    }

    /// Each test comes with its number. Gives those of the tests that pass. One that is silent for longer than
    /// `patience`, or exits, does not.
    pub fn run(&self, tests: &[(usize, &Selector)], patience: Duration, tick: &dyn Fn()) -> Result<BTreeSet<usize>> {
        let mut worker = self.worker(vec![self.instrumented_folder.clone(), self.runtime_folder.clone()]);
        passing_tests(&mut worker, tests, patience, tick)
    }

    /// Likewise, with the classes as they are.
    pub fn run_unwatched(&self, tests: &[(usize, &Selector)], patience: Duration) -> Result<BTreeSet<usize>> {
        passing_tests(&mut self.worker(vec![self.runtime_folder.clone()]), tests, patience, &|| ())
    }

    /// What has been recorded in the tests whose numbers are kept, and outside any test.
    pub fn call_log(&self, is_kept: &dyn Fn(usize) -> bool) -> CallLog {
        CallLog::read(&self.log_folder, is_kept)
    }

    fn worker(&self, ahead: Vec<PathBuf>) -> Worker {
        self.supervisor.worker(WorkerSpec {
            service: "dev.firsthand.sequences.RecordingService",
            code: Code::ProjectTests,
            ahead,
            options: self.jvm_options.clone(),
            writable: vec![self.log_folder.clone()],
            ..WorkerSpec::default()
        })
    }
}
