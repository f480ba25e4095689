//! Progress bars. They go to standard error, only on a terminal, and only once the wait can be felt.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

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
        Self::start(label, None, "{spinner} {prefix} {elapsed:.dim}")
    }

    /// For work that calls [`Progress::tick`] `steps` times.
    pub fn counted(label: &'static str, steps: usize) -> Self {
        Self::start(label, Some(steps as u64), "{prefix} [{bar:24}] {human_pos}/{human_len} {elapsed:.dim}")
    }

    pub fn tick(&self) {
        self.bar.inc(1);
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
    let progress = steps.map_or_else(|| Progress::waiting(label), |steps| Progress::counted(label, steps));
    Box::new(move || progress.tick())
}
