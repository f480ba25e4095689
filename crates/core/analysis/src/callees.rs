//! Numbers the methods that test code calls.

use firsthand_classfile::MethodSignature;
use firsthand_rundata::Run;
use rustc_hash::FxHashMap;

/// The numbers of the callees in one class.
pub(crate) type Callees<'r> = FxHashMap<MethodSignature<'r>, u32>;

#[derive(Debug, Default)]
pub(crate) struct CalleeNumbers<'r> {
    /// By the internal name of the class.
    pub of_class: FxHashMap<&'r str, Callees<'r>>,
    pub count: u32,
}

/// The numbers of the callees of each call of a run.
pub(crate) struct CalleesOfCalls {
    /// Those of all calls, one after the other.
    numbers: Vec<u32>,
    /// Where those of each call start, and where the last end.
    starts: Vec<usize>,
}

impl CalleesOfCalls {
    /// A callee that `known` lacks gets the next number.
    pub fn new<'r>(run: &'r Run, known: &mut CalleeNumbers<'r>) -> Self {
        let mut numbers = Vec::with_capacity(run.calls.len());
        let mut starts = Vec::with_capacity(run.calls.len() + 1);
        starts.push(0);
        for call in &run.calls {
            for callee in &call.callees {
                let of_class = known.of_class.entry(&callee.class).or_default();
                let number = of_class.entry(callee.signature()).or_insert_with(|| {
                    known.count += 1;
                    known.count - 1
                });
                numbers.push(*number);
            }
            starts.push(numbers.len());
        }
        Self { numbers, starts }
    }

    pub fn of(&self, call: usize) -> &[u32] {
        &self.numbers[self.starts[call]..self.starts[call + 1]]
    }
}
