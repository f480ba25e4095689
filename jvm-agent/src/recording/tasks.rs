//! Remembers which scope submitted a task to a pool, in the task's JVMTI tag.

use firsthand_rundata::ScopeId;

use crate::vm::{Env, JObject};

/// The tag holds the submitter above these bits, and in them how often the task is waiting to run.
const COUNT_BITS: u32 = 24;
const MAX_COUNT: i64 = (1 << COUNT_BITS) - 1;

pub fn note_submitted(env: &Env, task: &JObject, submitter: ScopeId) {
    let tag = env.tag(task).max(0);
    let waiting = tag & MAX_COUNT;
    // One object that waits to run for two scopes could be either's.
    let ScopeId(number) = if waiting == 0 || submitter_in(tag) == submitter { submitter } else { ScopeId::SHARED };
    env.set_tag(task, i64::from(number) << COUNT_BITS | (waiting + 1).min(MAX_COUNT));
}

/// Returns the submitter, if it is known.
pub fn note_started(env: &Env, task: &JObject) -> Option<ScopeId> {
    let tag = env.tag(task);
    if tag <= 0 {
        return None;
    }
    // The submitter stays: periodic tasks, and those of parallel streams, run again without being submitted.
    if tag & MAX_COUNT > 0 {
        env.set_tag(task, tag - 1);
    }
    Some(submitter_in(tag))
}

fn submitter_in(tag: i64) -> ScopeId {
    ScopeId((tag >> COUNT_BITS) as u32)
}
