//! The machines of a class. The comments on these types are the descriptions in the schema of `states --json`.

use firsthand_report::count;
use firsthand_testwriter::TestFile;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema)]
pub struct ClassMachines {
    /// A binary name: a.b.C$D.
    pub(crate) class: String,
    pub(crate) tests: TestOutcomes,
    /// The tests' outermost calls.
    pub(crate) calls: u64,
    /// The concrete states of the tests.
    pub(crate) seen_states: usize,
    /// Those of them that were replayed.
    pub(crate) replayed_states: usize,
    /// Concrete states that no test reaches.
    pub(crate) generated_states: usize,
    /// Methods that no test calls in any state.
    pub(crate) never_called: Vec<String>,
    /// The most telling first. The JSON has each with the paths of its pictures.
    #[serde(skip)]
    pub(crate) machines: Vec<Machine>,
    pub(crate) machines_left_out: usize,
    /// What was cut or could not be done.
    pub(crate) notes: Vec<String>,
    /// For each method of which the guard stopped a call, what that tried to do. It is no transition.
    pub(crate) refused: Vec<Refused>,
    /// The proven tests for the gaps.
    #[serde(skip)]
    pub new_tests: Option<TestFile>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Refused {
    pub method: String,
    /// It completes "it tried to".
    pub what: String,
}

/// The tests that use the class. Only the calls of those that passed count.
#[derive(Debug, Serialize, JsonSchema)]
pub struct TestOutcomes {
    pub passed: usize,
    /// When they were recorded. They did not run again.
    pub failed_before: Vec<TestName>,
    /// When they run again, watched or not.
    pub failed_again: Vec<TestName>,
    /// They pass only without the watch.
    pub disturbed: Vec<TestName>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct TestName {
    pub class: String,
    /// `method[*]` stands for all invocations of a method.
    pub name: String,
}

/// The paper's observer abstraction, branch coverage abstraction, or state slicing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Abstraction {
    Observers,
    Branches,
    Fields,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Machine {
    pub abstraction: Abstraction,
    /// Its methods or fields; none for the branches of all methods.
    pub by: Vec<String>,
    pub title: String,
    /// INIT, then the normal ones as objects tend to pass through them, then the exceptions.
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    pub is_bucketed: bool,
    /// How many states are left out, with their transitions.
    pub states_cut: usize,
    /// The tests' calls in states that could not be looked at.
    pub unplaced_calls: u64,
    /// The slots of the trial calls whose results tell its states apart.
    #[serde(skip)]
    pub observer_slots: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    Init,
    Normal,
    Exception,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct State {
    pub kind: StateKind,
    /// Its lines in the picture. An exception has its simple name.
    pub label: Vec<String>,
    /// The label in one line, without the negations that follow from the rest.
    pub name: String,
    /// All in which the machine's states differ. A conditional that is not reached has none.
    pub facts: Vec<Fact>,
    /// Whether any test gets there.
    pub tested: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Fact {
    /// A call, a field, or a call and a conditional.
    pub name: String,
    pub value: String,
    /// Both, as a label has them.
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Transition {
    /// A position in `states`.
    pub from: usize,
    pub to: usize,
    /// With its parameters' types if it is overloaded. A constructor is `new`.
    pub method: String,
    /// How often tests took it. With 0 it is a gap.
    pub count: u64,
    /// The same call also leads elsewhere from this state.
    pub nondeterministic: bool,
    /// The 12 commonest.
    pub calls: Vec<Example>,
    pub distinct_calls: usize,
    /// The first 12.
    pub tests: Vec<TestName>,
    pub distinct_tests: usize,
    /// For a gap: the calls that lead to it, and the one that takes it.
    pub path: Vec<String>,
    /// The method in `test_file` that takes it.
    pub new_test: Option<String>,
    /// For a gap: the concrete transitions that take it, the simplest first.
    #[serde(skip)]
    pub witnesses: Vec<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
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

    /// Whether it leads to another normal state.
    pub fn changes_state(&self, transition: &Transition) -> bool {
        transition.from != transition.to && self.states[transition.to].kind == StateKind::Normal
    }

    /// Whether it stays in its state, and its method changes the state nowhere.
    pub fn is_idle(&self, transition: &Transition) -> bool {
        let mut of_method = self.transitions.iter().filter(|other| other.method == transition.method);
        transition.from == transition.to && !of_method.any(|other| self.changes_state(other))
    }

    /// What a reader must know so as not to be misled.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if self.is_bucketed {
            caveats.push("Values are grouped.".to_owned());
        }
        if self.states_cut > 0 {
            caveats.push(format!("Cut to its busiest states, without {}.", count(self.states_cut, "other")));
        }
        if self.unplaced_calls > 0 {
            let calls = count(self.unplaced_calls as usize, "test call");
            caveats.push(format!("Leaves out {calls} in states that could not be replayed; a gap may be among them."));
        }
        caveats
    }
}

impl Transition {
    pub fn is_gap(&self) -> bool {
        self.count == 0
    }
}
