//! How far a run has come: the count, the score so far and the time left.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use firsthand_analysis::Ratio;
use firsthand_mutants::{Score, Verdict};
use firsthand_project::lock;
use firsthand_report::{count, number, percent};
use firsthand_worker::Deadline;

/// Is written by the workers' threads, and read by whoever shows it.
#[derive(Debug, Default)]
pub struct Progress {
    /// The end of the budget.
    pub(crate) deadline: Deadline,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// Of all mutants.
    score: Score,
    /// `None` before the first mutant is tried.
    work: Option<Work>,
}

/// The mutants that have been handed to the workers, and what they are expected to cost.
#[derive(Debug)]
struct Work {
    start: Instant,
    mutants_done: u32,
    mutants_left: u32,
    cost_done: Duration,
    cost_left: Duration,
}

impl Progress {
    pub(crate) fn until(deadline: Deadline) -> Self {
        Self { deadline, state: Mutex::default() }
    }

    /// `120 of 300 mutants judged, score so far 81%, about 2 min left`; empty before the first mutant is tried.
    pub fn in_words(&self) -> String {
        let state = lock(&self.state);
        let Some(work) = &state.work else { return String::new() };
        let score = state.score;
        let total = count(score.judged() + score.pending, "mutant");
        let mut parts = vec![format!("{} of {total} judged", number(score.judged()))];
        parts.extend(percent(score_so_far(score)).map(|share| format!("score so far {share}")));
        let needed = work.time_left(work.start.elapsed(), score.pending);
        let time_left = needed.into_iter().chain(self.deadline.time_left()).min();
        parts.extend(time_left.map(|time| format!("about {} left", rounded(time))));
        parts.join(", ")
    }

    pub(crate) fn set_score(&self, score: Score) {
        lock(&self.state).score = score;
    }

    /// Counts one mutant under another verdict.
    pub(crate) fn replace(&self, old: Option<&Verdict>, new: Option<&Verdict>) {
        let score = &mut lock(&self.state).score;
        *score.count_of(old) -= 1;
        *score.count_of(new) += 1;
    }

    /// The workers start on so many mutants. `cost` is the sum of what [`Self::note_work`] will be told.
    pub(crate) fn start_work(&self, mutants: usize, cost: Duration) {
        lock(&self.state).work = Some(Work {
            start: Instant::now(),
            mutants_done: 0,
            mutants_left: mutants as u32,
            cost_done: Duration::ZERO,
            cost_left: cost,
        });
    }

    /// One mutant is done, which was expected to cost so much.
    pub(crate) fn note_work(&self, cost: Duration) {
        if let Some(work) = &mut lock(&self.state).work {
            work.mutants_done += 1;
            work.mutants_left -= 1;
            work.cost_done += cost;
            work.cost_left -= cost;
        }
    }
}

impl Work {
    /// The `pending` mutants that have not been handed out, such as those of later modules, count as average ones.
    fn time_left(&self, elapsed: Duration, pending: u32) -> Option<Duration> {
        if self.cost_done.is_zero() {
            return None;
        }
        let average = (self.cost_done + self.cost_left) / (self.mutants_done + self.mutants_left);
        let cost_left = self.cost_left + average * pending.saturating_sub(self.mutants_left);
        Some(elapsed.mul_f64(cost_left.div_duration_f64(self.cost_done)))
    }
}

/// The mutants without coverage are known from the start. They count only in step with the others, or the score would
/// start at 0%.
fn score_so_far(score: Score) -> Ratio {
    let Ratio { part, whole } = score.ratio();
    let reached = whole - score.no_coverage;
    let share_done = f64::from(reached) / f64::from((reached + score.pending).max(1));
    Ratio { part, whole: reached + (share_done * f64::from(score.no_coverage)).round() as u32 }
}

fn rounded(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..90 => format!("{} s", seconds.max(1).next_multiple_of(5)),
        seconds @ ..5400 => format!("{} min", (seconds + 30) / 60),
        seconds => format!("{:.1} h", seconds as f64 / 3600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutants_without_coverage_count_in_step_with_the_others() {
        let halfway = Score { killed: 30, survived: 10, no_coverage: 20, pending: 40, ..Score::default() };
        assert_eq!(score_so_far(halfway), Ratio { part: 30, whole: 50 });
        let done = Score { pending: 0, ..halfway };
        assert_eq!(score_so_far(done), done.ratio());
    }

    #[test]
    fn the_time_left_goes_by_cost_and_takes_in_the_mutants_of_later_modules() {
        let seconds = Duration::from_secs;
        let work = Work {
            start: Instant::now(),
            mutants_done: 9,
            mutants_left: 1,
            cost_done: seconds(1),
            cost_left: seconds(4),
        };
        assert_eq!(work.time_left(seconds(10), 1).map(rounded).unwrap(), "40 s");
        assert_eq!(work.time_left(seconds(10), 41).map(rounded).unwrap(), "4 min");
    }
}
