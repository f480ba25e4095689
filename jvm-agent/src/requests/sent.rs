//! What has been sent lately, and by whom. None of it is written anywhere: a URL may hold a secret.

use std::collections::VecDeque;

use firsthand_rundata::Trigger;
use rustc_hash::FxHashMap;

use super::sender::Sender;

/// Of this many distinct sends, and of this many tasks that wait, the senders are kept.
const MAX_SENT: usize = 512;
const MAX_TASKS: usize = 65_536;

#[derive(Debug, PartialEq, Eq)]
pub struct Sent {
    pub trigger: Trigger,
    /// A URL, the name of a queue, or those of an event's class and its supertypes.
    pub destination: String,
    pub sender: Sender,
}

#[derive(Debug, Default)]
pub struct SentLog {
    /// Latest first.
    sent: VecDeque<Sent>,
    /// How many of them were sent since the last test started or ended.
    current: usize,
    /// By the identity hash of the task.
    submitters: FxHashMap<i32, Sender>,
    /// For each thread, who submitted the task that it runs.
    running: FxHashMap<i64, Sender>,
}

impl SentLog {
    pub fn add(&mut self, sent: Sent) {
        if let Some(repeated) = self.sent.iter().position(|earlier| *earlier == sent) {
            self.sent.remove(repeated);
            self.current -= usize::from(repeated < self.current);
        }
        self.sent.push_front(sent);
        self.sent.truncate(MAX_SENT);
        self.current = self.sent.len().min(self.current + 1);
    }

    pub fn boundary(&mut self) {
        self.current = 0;
    }

    /// During the running test, latest first.
    pub fn current(&self) -> impl Iterator<Item = &Sent> {
        self.sent.range(..self.current)
    }

    pub fn earlier(&self) -> impl Iterator<Item = &Sent> {
        self.sent.range(self.current..)
    }

    /// What a library submits from within a task, it does for whoever submitted that.
    pub fn task_submitted(&mut self, thread: i64, task: i32, sender: Sender) {
        if self.submitters.len() >= MAX_TASKS {
            self.submitters.clear();
        }
        let known = if sender == Sender::Library { self.submitter_on(thread).cloned() } else { Some(sender) };
        self.submitters.extend(known.map(|sender| (task, sender)));
    }

    pub fn task_runs(&mut self, thread: i64, task: Option<i32>) {
        match task.and_then(|task| self.submitters.remove(&task)) {
            Some(sender) => self.running.insert(thread, sender),
            None => self.running.remove(&thread),
        };
    }

    pub fn submitter_on(&self, thread: i64) -> Option<&Sender> {
        self.running.get(&thread)
    }
}
