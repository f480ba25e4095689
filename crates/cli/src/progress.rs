//! Progress bars. They go to standard error, only on a terminal, and only once the wait can be felt.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use firsthand_project::lock;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::progress_log::ProgressLog;

/// Leaves no trace when it is dropped. Drop it before printing.
#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    /// Closing the channel ends the thread.
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

const DELAY: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);

impl Progress {
    /// For work of unknown length.
    pub fn waiting(label: &'static str) -> Self {
        Self::start(label, None, "{spinner} {prefix} {elapsed:.dim} {status}")
    }

    /// For work that calls [`Progress::tick`] `steps` times.
    pub fn counted(label: &'static str, steps: usize) -> Self {
        Self::start(label, Some(steps as u64), "{prefix} [{bar:24}] {human_pos}/{human_len} {elapsed:.dim} {status}")
    }

    pub fn tick(&self) {
        self.bar.inc(1);
    }

    fn of_stage(label: &'static str, steps: Option<usize>) -> Self {
        steps.map_or_else(|| Self::waiting(label), |steps| Self::counted(label, steps))
    }

    /// `Running the tests (12 of 40): …`.
    fn line(&self, status: &str) -> String {
        let steps = self.bar.length().map(|steps| format!(" ({} of {steps})", self.bar.position()));
        let separator = if status.is_empty() { "" } else { ": " };
        format!("{}{}{separator}{status}", self.bar.prefix(), steps.unwrap_or_default())
    }

    fn start(label: &'static str, steps: Option<u64>, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates above are valid");
        let bar = ProgressBar::with_draw_target(steps, ProgressDrawTarget::hidden())
            .with_style(style.tick_chars(r"|/-\ ").progress_chars("=> "))
            .with_prefix(label);
        let painter = Some(ProgressDrawTarget::stderr()).filter(|target| !target.is_hidden()).map(|target| {
            let ((stop, stopped), bar) = (mpsc::channel(), bar.clone());
            let paint = move || {
                let goes_on = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if goes_on(DELAY) {
                    bar.set_draw_target(target);
                    while goes_on(FRAME) {
                        bar.tick();
                    }
                }
            };
            (stop, thread::spawn(paint))
        });
        Self { bar, painter }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            let _ = painter.join();
        }
        self.bar.finish_and_clear();
    }
}

/// For the crates that work in stages: the bar lasts as long as what is returned, which counts a step when called.
pub fn stage(label: &'static str, steps: Option<usize>) -> Box<dyn Fn() + Sync> {
    let progress = Progress::of_stage(label, steps);
    Box::new(move || progress.tick())
}

/// For a long run. Its stages also show how far the whole has come, and go to a log where there is no terminal.
pub struct LongRun {
    status: Arc<dyn Fn() -> String + Send + Sync>,
    current_stage: Arc<Mutex<Weak<Progress>>>,
    _log: Option<ProgressLog>,
}

impl LongRun {
    pub fn start(status: impl Fn() -> String + Send + Sync + 'static) -> Self {
        let status = Arc::new(status);
        let current_stage = Arc::new(Mutex::new(Weak::<Progress>::new()));
        let log = ProgressDrawTarget::stderr().is_hidden().then(|| {
            let status = status.clone();
            let current_stage = current_stage.clone();
            ProgressLog::start(move || Some(lock(&current_stage).upgrade()?.line(&status())))
        });
        Self { status, current_stage, _log: log }
    }

    /// As [`stage`].
    pub fn stage(&self, label: &'static str, steps: Option<usize>) -> Box<dyn Fn() + Sync> {
        let progress = Arc::new(Progress::of_stage(label, steps));
        let status = self.status.clone();
        let write_status = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&status());
        };
        progress.bar.set_style(progress.bar.style().with_key("status", write_status));
        *lock(&self.current_stage) = Arc::downgrade(&progress);
        Box::new(move || progress.tick())
    }
}
