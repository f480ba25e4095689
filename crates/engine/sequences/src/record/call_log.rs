//! Reads what `CallLog.java` wrote. Each JVM has a file, and numbers its own calls and steps.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::model::{Call, StateId};
use crate::state::{Outcome, Snapshot};

#[derive(Debug, Default)]
pub struct CallLog {
    pub states: BTreeMap<StateId, RecordedState>,
    /// Each differs from all others. A receiver is [`crate::Value::Result`] 0.
    pub calls: Vec<Call>,
    pub steps: Vec<RecordedStep>,
    /// How many calls were not recorded: past a limit, or while another thread changed the object.
    pub lost: u64,
}

#[derive(Debug, Deserialize)]
pub struct RecordedState {
    pub snapshot: Snapshot,
    /// For each of [`crate::RecorderOptions::observers`].
    pub observed: Vec<Outcome>,
}

/// All the times that one call had one effect in one state.
#[derive(Debug)]
pub struct RecordedStep {
    /// `None` where the call makes the object.
    pub before: Option<StateId>,
    /// The position in [`CallLog::calls`].
    pub call: usize,
    pub outcome: Outcome,
    /// `None` where it fails to.
    pub after: Option<StateId>,
    pub count: u64,
    pub tests: Vec<usize>,
}

/// One line of a file.
#[derive(Deserialize)]
enum Record {
    State(RecordedState),
    Call(Call),
    Step(StepKey),
    Test(TestRecord),
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct StepKey {
    before: Option<StateId>,
    call: usize,
    outcome: Outcome,
    after: Option<StateId>,
}

#[derive(Deserialize)]
struct TestRecord {
    /// Its number, or `None` for what happened outside any test.
    test: Option<usize>,
    counts: Vec<StepCount>,
    lost: u64,
}

#[derive(Deserialize)]
struct StepCount {
    step: usize,
    count: u64,
}

impl CallLog {
    /// Of the tests that are kept, and of what happened outside any test.
    pub(super) fn read(folder: &Path, is_kept: &dyn Fn(usize) -> bool) -> Self {
        let mut merger = Merger::default();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if let Ok(file) = File::open(entry.path()) {
                merger.add_file(BufReader::new(file), is_kept);
            }
        }
        merger.finish()
    }
}

/// Gives the calls and steps of all files one numbering.
#[derive(Default)]
struct Merger {
    log: CallLog,
    call_positions: FxHashMap<Call, usize>,
    step_positions: FxHashMap<StepKey, usize>,
}

impl Merger {
    /// A file that was cut short counts as far as it goes.
    fn add_file(&mut self, file: impl BufRead, is_kept: &dyn Fn(usize) -> bool) {
        let mut calls = Vec::new();
        let mut steps = Vec::new();
        for record in file.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
            match record {
                Record::State(state) => {
                    self.log.states.insert(state.snapshot.id, state);
                }
                Record::Call(call) => calls.push(call),
                Record::Step(step) => steps.push(step),
                Record::Test(record) if record.test.is_none_or(is_kept) => self.add_test(&record, &calls, &steps),
                Record::Test(_) => {}
            }
        }
    }

    /// `calls` and `steps` are by the numbers of the test's file.
    fn add_test(&mut self, record: &TestRecord, calls: &[Call], steps: &[StepKey]) {
        self.log.lost += record.lost;
        for StepCount { step, count } in &record.counts {
            let Some(key) = steps.get(*step) else { continue };
            let Some(call) = calls.get(key.call) else { continue };
            let call = self.position_of_call(call);
            let merged = self.step(StepKey { call, ..key.clone() });
            merged.count += count;
            merged.tests.extend(record.test);
        }
    }

    fn position_of_call(&mut self, call: &Call) -> usize {
        if let Some(position) = self.call_positions.get(call) {
            return *position;
        }
        let position = self.log.calls.len();
        self.log.calls.push(call.clone());
        self.call_positions.insert(call.clone(), position);
        position
    }

    fn step(&mut self, key: StepKey) -> &mut RecordedStep {
        let position = *self.step_positions.entry(key.clone()).or_insert(self.log.steps.len());
        if position == self.log.steps.len() {
            let StepKey { before, call, outcome, after } = key;
            self.log.steps.push(RecordedStep { before, call, outcome, after, count: 0, tests: Vec::new() });
        }
        &mut self.log.steps[position]
    }

    /// Drops the steps whose states were not written, and the states without a step.
    fn finish(self) -> CallLog {
        let mut log = self.log;
        let is_known = |state: Option<StateId>| state.is_none_or(|id| log.states.contains_key(&id));
        log.steps.retain(|step| is_known(step.before) && is_known(step.after));
        let used: FxHashSet<StateId> = log.steps.iter().flat_map(|step| [step.before, step.after]).flatten().collect();
        log.states.retain(|id, _| used.contains(id));
        log
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Member;

    fn state(id: i64) -> String {
        json!({ "State": { "snapshot": { "id": id, "is_cut": false, "fields": [] }, "observed": [] } }).to_string()
    }

    fn call(name: &str) -> String {
        json!({ "Call": Call::on_first(Member::new("a.B", name, "()V"), Vec::new()) }).to_string()
    }

    fn step(before: i64, call: usize, after: i64) -> String {
        json!({ "Step": { "before": before, "call": call, "outcome": "Void", "after": after } }).to_string()
    }

    fn test(number: usize, step: usize, count: u64) -> String {
        json!({ "Test": { "test": number, "counts": [{ "step": step, "count": count }], "lost": 0 } }).to_string()
    }

    fn merged(files: &[&[String]], is_kept: fn(usize) -> bool) -> CallLog {
        let mut merger = Merger::default();
        for lines in files {
            merger.add_file(lines.join("\n").as_bytes(), &is_kept);
        }
        merger.finish()
    }

    #[test]
    fn one_step_under_other_numbers_in_two_jvms_is_counted_together() {
        let first = [state(1), state(2), call("push"), step(1, 0, 2), test(10, 0, 3)];
        let second = [state(1), state(2), call("pop"), call("push"), step(2, 0, 1), step(1, 1, 2), test(11, 1, 4)];
        let log = merged(&[&first, &second], |_| true);
        let [step] = &log.steps[..] else { panic!("{log:?}") };
        assert_eq!(log.calls[step.call].member.name, "push");
        assert_eq!(step.count, 7);
        assert_eq!(step.tests, [10, 11]);
    }

    #[test]
    fn a_test_that_is_not_kept_leaves_no_step_and_no_state() {
        let file = [state(1), state(2), call("push"), step(1, 0, 1), step(1, 0, 2), test(10, 0, 1), test(11, 1, 1)];
        let log = merged(&[&file], |test| test == 10);
        assert_eq!(log.steps.len(), 1);
        assert_eq!(log.states.into_keys().collect::<Vec<_>>(), [StateId(1)]);
    }

    #[test]
    fn a_file_that_was_cut_short_counts_as_far_as_it_goes() {
        let file = [state(1), call("push"), step(1, 0, 1), test(10, 0, 2), test(11, 0, 5)[..20].to_owned()];
        assert_eq!(merged(&[&file], |_| true).steps[0].count, 2);
    }
}
