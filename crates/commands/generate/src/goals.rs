//! The coverage goals of a search. A goal is known by its position in [`Goals::all`].

use firsthand_sequences::Member;

#[derive(Debug, Default)]
pub struct Goals {
    pub all: Vec<Goal>,
    /// The methods with goals.
    pub methods: Vec<Member>,
}

#[derive(Debug)]
pub struct Goal {
    pub kind: GoalKind,
    /// The position in [`Goals::methods`].
    pub method: usize,
    /// For a probe, the lines that it proves and no test has run, or whose branches no test has all taken.
    pub lines: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GoalKind {
    /// A line or a branch that no test has covered.
    Probe,
    /// That a test calls the method itself, which none does.
    DirectCall,
    /// An outcome of a comparison. It only guides the search.
    Comparison,
    /// That the operands of a comparison are equal, which tells `<` from `<=`.
    Boundary,
    /// The project's own tests cover it.
    AlreadyCovered,
}

impl GoalKind {
    /// Whether covering it is a reason to keep a test.
    pub fn adds_coverage(self) -> bool {
        matches!(self, Self::Probe | Self::DirectCall)
    }
}

impl Goals {
    pub fn method_of(&self, goal: usize) -> &Member {
        &self.methods[self.all[goal].method]
    }

    pub fn adds_coverage(&self, goal: usize) -> bool {
        self.all[goal].kind.adds_coverage()
    }

    pub fn count_of(&self, kind: GoalKind) -> usize {
        self.all.iter().filter(|goal| goal.kind == kind).count()
    }
}
