//! Where test code calls a class's constructors and methods, or has an instance of it before a dot.

use firsthand_classfile::ClassName;
use firsthand_rundata::Call;
use firsthand_testwriter::syntax::{outer_of, simple_name};
use firsthand_worker::Context;
use rustc_hash::FxHashMap;

const EXAMPLES_PER_CLASS: usize = 3;

#[derive(Debug)]
pub struct Uses<'r> {
    /// By the class that is used.
    calls: FxHashMap<ClassName, Vec<&'r Call>>,
}

impl<'r> Uses<'r> {
    /// Those that were recorded in the context's project.
    pub fn new(context: Context<'r>) -> Self {
        let mut by_internal_name = FxHashMap::<&str, Vec<&Call>>::default();
        for (position, recording) in context.analysis.traces.recordings.iter().enumerate() {
            if !context.is_own(position) {
                continue;
            }
            for call in &recording.run.calls {
                let owner = call.callees.last().map(|callee| &*callee.class);
                if let Some(class) = call.receiver.as_deref().map(|receiver| receiver.as_str()).or(owner) {
                    by_internal_name.entry(class).or_default().push(call);
                }
            }
        }
        Self {
            calls: by_internal_name
                .into_iter()
                .map(|(class, calls)| (ClassName::from_internal(class), calls))
                .collect(),
        }
    }

    pub fn of(&self, class: &str) -> &[&'r Call] {
        self.calls.get(class).map_or(&[], Vec::as_slice)
    }

    /// The few test classes that are most likely to show how an instance of the class is got.
    pub fn examples(&self, class: &str) -> Vec<ClassName> {
        let with_outers = std::iter::successors(Some(class), |class| outer_of(class));
        with_outers.flat_map(|class| self.best_callers(class)).collect()
    }

    fn best_callers(&self, class: &str) -> Vec<ClassName> {
        let mut callers: Vec<_> =
            self.of(class).iter().map(|call| ClassName::from_internal(&call.caller.class)).collect();
        callers.sort_by_cached_key(|caller| {
            (!caller.contains(simple_name(class)), caller.contains("Abstract"), caller.clone())
        });
        callers.dedup();
        callers.truncate(EXAMPLES_PER_CLASS);
        callers
    }
}
