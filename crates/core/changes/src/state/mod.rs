//! State that one test builds and another reads: static initialisers, caches, singletons, beans and what tests leak.
//!
//! The second test has no hit in the code that built it, and yet fails if that code breaks. State is kept in a JVM, so
//! each run is looked at by itself.

mod aliases;
mod build;
mod by_name;
mod call_tree;
mod finder;
mod holders;
mod leaks;
mod paths;
pub mod pollution;
mod reach;
mod routine;
mod sharing;

use rayon::prelude::*;

pub use self::build::{Build, BuildKind, is_static};
pub use self::call_tree::Calls;
use self::finder::Finder;
pub use self::routine::Routine;
pub use self::sharing::{Access, Sharing};
use crate::code::Facts;
use crate::program::MethodId;
use crate::runs::IndexedRun;

pub struct State<'a> {
    facts: &'a Facts<'a>,
    run: &'a IndexedRun<'a>,
    finder: Finder<'a>,
    pub sharing: Sharing,
    pub builds: Vec<Build>,
}

impl<'a> State<'a> {
    pub fn new(facts: &'a Facts<'a>, run: &'a IndexedRun<'a>) -> Self {
        run.entered.par_iter().for_each(|method| _ = facts.writes(*method));
        let finder = Finder::new(facts, run);
        let all_work = || (0..run.work.len()).into_par_iter();
        let of_statics: Vec<_> = all_work().flat_map_iter(|work| finder.builds_of(work, None)).collect();
        let sharing = Sharing::new(facts, run, &of_statics, &finder.object_writes());
        let builds = all_work().flat_map_iter(|work| finder.builds_of(work, Some(&sharing))).collect();
        Self { facts, run, finder, sharing, builds }
    }

    pub fn calls(&self, work: usize) -> Calls<'_> {
        Calls::new(self.facts, &self.finder.lambdas, self.run, &self.run.work[work])
    }

    /// The methods of the static initialisers that ran within this work.
    pub fn in_initialisers(&self, work: usize) -> Vec<MethodId> {
        self.finder.in_initialisers(&self.run.work[work])
    }
}
