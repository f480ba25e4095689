//! What came of a class. `schema/states.schema.json` in the report crate describes it as JSON.

use firsthand_testwriter::TestFile;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct ClassMachines {
    /// The binary name.
    pub class: String,
    pub tests: Rerun,
    /// The outermost calls that the tests made.
    pub calls: u64,
    /// Concrete states: those of the tests, those of these that could be replayed, and those that only we reached.
    pub seen_states: usize,
    pub replayed_states: usize,
    pub generated_states: usize,
    /// The methods that no test calls in any state.
    pub never_called: Vec<String>,
    /// The most telling first.
    pub machines: Vec<Machine>,
    pub machines_left_out: usize,
    /// What was cut or could not be done, as sentences.
    pub notes: Vec<String>,
    /// One for each method of which the guard has stopped a call. No such call is a transition.
    pub refused: Vec<Refused>,
    /// The proven tests of gaps.
    #[serde(skip)]
    pub file: Option<TestFile>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Refused {
    pub method: String,
    /// It completes "it tried to".
    pub what: String,
}

/// What came of the tests that use the class. Only the calls of those that passed count.
#[derive(Debug, Default, Serialize)]
pub struct Rerun {
    pub passed: usize,
    /// They had not passed when they were recorded, and did not run again.
    pub failed_before: Vec<TestName>,
    /// They fail when they run again, watched or not.
    pub failed_again: Vec<TestName>,
    /// They fail under the watch, and pass without it.
    pub disturbed: Vec<TestName>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct TestName {
    pub class: String,
    /// `method[*]` stands for all invocations of a method.
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Abstraction {
    Observers,
    Branches,
    Fields,
}

#[derive(Debug, Serialize)]
pub struct Machine {
    pub abstraction: Abstraction,
    /// The names of the methods or fields that tell its states apart; none for the branches of all methods.
    pub by: Vec<String>,
    pub title: String,
    /// INIT, then the normal ones as objects tend to pass through them, then the exceptions.
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    pub is_bucketed: bool,
    /// How many states are left out, with their transitions.
    pub states_cut: usize,
    /// The tests' calls that are left out because a state of theirs could not be looked at.
    pub unplaced_calls: u64,
    /// The slots of the menu whose results tell its states apart.
    #[serde(skip)]
    pub(crate) observers: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    Init,
    Normal,
    Exception,
}

#[derive(Debug, Serialize)]
pub struct State {
    pub kind: StateKind,
    /// What tells it from the others, in a few lines. An exception has its simple name.
    pub label: Vec<String>,
    /// The label in one line, without the negations that follow from the rest.
    pub name: String,
    /// All in which the machine's states differ.
    pub facts: Vec<Fact>,
    /// Whether any test gets there.
    pub tested: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fact {
    /// A call, a field, or a call and a conditional.
    pub name: String,
    pub value: String,
    /// Both, as a label has them.
    #[serde(skip)]
    pub(crate) text: String,
}

#[derive(Debug, Serialize)]
pub struct Transition {
    /// Positions in [`Machine::states`].
    pub from: usize,
    pub to: usize,
    /// With its parameters' types if it is overloaded. A constructor is `new`.
    pub method: String,
    /// How often tests took it. If never, it is a gap.
    pub count: u64,
    /// Whether one call, with the same arguments, also leads elsewhere from this state.
    pub nondeterministic: bool,
    /// The commonest, and how many there are.
    pub calls: Vec<Example>,
    pub distinct_calls: usize,
    /// The first, and how many there are.
    pub tests: Vec<TestName>,
    pub distinct_tests: usize,
    /// For a gap: the calls that lead to it and the one that takes it, and the name of any test that was written.
    pub path: Vec<String>,
    pub new_test: Option<String>,
    /// For a gap: the moves that take it, the simplest first.
    #[serde(skip)]
    pub(crate) moves: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct Example {
    pub call: String,
    /// Empty for none.
    pub result: String,
    pub count: u64,
}

impl Machine {
    pub fn gaps(&self) -> impl Iterator<Item = &Transition> {
        self.transitions.iter().filter(|transition| transition.is_gap())
    }

    /// Whether it stays in its state, and its method never leads from one normal state to another.
    pub fn is_idle(&self, transition: &Transition) -> bool {
        let moves = |it: &Transition| it.from != it.to && self.states[it.to].kind == StateKind::Normal;
        transition.from == transition.to
            && !self.transitions.iter().any(|it| it.method == transition.method && moves(it))
    }

    /// What a reader must know so as not to be misled.
    pub fn caveats(&self) -> Vec<String> {
        use firsthand_report::count;
        let cut = format!("Cut to its busiest states, without {}.", count(self.states_cut, "other"));
        let unplaced = format!(
            "Leaves out {} in states that could not be replayed; a gap may be among them.",
            count(self.unplaced_calls as usize, "test call")
        );
        let all = [
            (self.is_bucketed, "Values are grouped.".to_owned()),
            (self.states_cut > 0, cut),
            (self.unplaced_calls > 0, unplaced),
        ];
        all.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect()
    }
}

impl Transition {
    pub fn is_gap(&self) -> bool {
        self.count == 0
    }
}
