//! Reads what `Journal.java` wrote. Each JVM has a file, and numbers its own calls and steps.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::{Call, Outcome, Snapshot, StateId};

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

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct StepKey {
    before: Option<StateId>,
    call: usize,
    outcome: Outcome,
    after: Option<StateId>,
}

#[derive(Deserialize)]
enum Record {
    State(RecordedState),
    Call(Call),
    Step(StepKey),
    /// Its number, how often it took each step, and how many calls were lost.
    Test {
        test: Option<usize>,
        counts: Vec<(usize, u64)>,
        lost: u64,
    },
}

impl CallLog {
    /// A file that was cut short counts as far as it goes.
    pub(super) fn read(folder: &Path, keep: &dyn Fn(usize) -> bool) -> Self {
        let (mut journal, mut call_numbers, mut step_numbers) =
            (Self::default(), FxHashMap::default(), FxHashMap::default());
        for file in fs::read_dir(folder).into_iter().flatten().flatten().flat_map(|entry| File::open(entry.path())) {
            let (mut calls, mut steps) = (Vec::<Call>::new(), Vec::<StepKey>::new());
            for record in BufReader::new(file).lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
                match record {
                    Record::State(sighting) => drop(journal.states.insert(sighting.snapshot.id, sighting)),
                    Record::Call(call) => calls.push(call),
                    Record::Step(step) => steps.push(step),
                    Record::Test { test, .. } if test.is_some_and(|test| !keep(test)) => {}
                    Record::Test { test, counts, lost } => {
                        journal.lost += lost;
                        for (step, count) in counts {
                            let Some(StepKey { before, call, outcome, after }) = steps.get(step).cloned() else {
                                continue;
                            };
                            let Some(call) = calls.get(call) else { continue };
                            let call = call_numbers.get(call).copied().unwrap_or_else(|| {
                                call_numbers.insert(call.clone(), journal.calls.len());
                                journal.calls.push(call.clone());
                                journal.calls.len() - 1
                            });
                            let at = *step_numbers
                                .entry(StepKey { before, call, outcome: outcome.clone(), after })
                                .or_insert_with(|| {
                                    journal.steps.push(RecordedStep {
                                        before,
                                        call,
                                        outcome,
                                        after,
                                        count: 0,
                                        tests: Vec::new(),
                                    });
                                    journal.steps.len() - 1
                                });
                            journal.steps[at].count += count;
                            journal.steps[at].tests.extend(test);
                        }
                    }
                }
            }
        }
        let is_known = |state: Option<StateId>| state.is_none_or(|id| journal.states.contains_key(&id));
        journal.steps.retain(|step| is_known(step.before) && is_known(step.after));
        let used: rustc_hash::FxHashSet<_> =
            journal.steps.iter().flat_map(|it| [it.before, it.after]).flatten().collect();
        journal.states.retain(|id, _| used.contains(id));
        journal
    }
}
