//! Object state machines, after Xie, Martin and Yuan, "Automatic Extraction of Abstract-Object-State Machines from
//! Unit-Test Executions" (2006).
//!
//! The tests that use a class run again under a watch. The concrete states that they reach are replayed and tried with
//! the calls that they make, which gives a `space` of states. Each `lens` then `fold`s that space into one small
//! machine. Nothing here writes outside a scratch folder.

mod choose;
mod draw;
mod export;
mod fold;
mod lens;
mod model;
mod rank;
mod record;
mod space;
mod subject;

use std::cell::OnceCell;
use std::time::Duration;

use firsthand_analysis::DirectCalls;
use firsthand_report::TestIndex;
use firsthand_sequences::{Branches, Executor, ExecutorOptions};
use firsthand_testwriter::read::{Bytecode, TestClasses};
use firsthand_worker::{Compiler, Context, Suites, Supervisor};
use firsthand_worker::{Error, Result};

pub use choose::{has_instances, is_used, most_tested};
pub use draw::{MARK, dot, svg};
pub use model::{
    Abstraction, ClassMachines, Example, Fact, Machine, Refused, Rerun, State, StateKind, TestName, Transition,
};

use crate::space::Space;
use crate::subject::Subject;

/// What the user has chosen. Each inner list of names gives one machine; with none, all that the paper has are made.
#[derive(Debug, Clone)]
pub struct Wishes {
    /// Methods of the class, or `Class#method` for a static one that takes the object.
    pub observers: Vec<Vec<String>>,
    /// Methods whose branches tell the states apart.
    pub branches: Vec<Vec<String>>,
    /// If there are any, only the conditionals that read one of these fields count.
    pub branch_fields: Vec<String>,
    pub fields: Vec<Vec<String>>,
    /// If there are any, only these methods are transitions.
    pub methods: Vec<String>,
    pub ignored_fields: Vec<String>,
    /// No buckets.
    pub is_exact: bool,
    /// No structural abstraction.
    pub keeps_values: bool,
    /// Whether to look for transitions that no test tries.
    pub generates: bool,
    /// The calls to try on copies, and the time for that.
    pub budget: usize,
    pub time_limit: Duration,
    pub max_states: usize,
    pub max_machines: usize,
    pub max_tests: usize,
    /// For each test.
    pub timeout: Duration,
}

/// Makes the machines of one class after another.
#[derive(Debug)]
pub struct Extractor<'a> {
    context: Context<'a>,
    wishes: &'a Wishes,
    supervisor: &'a Supervisor,
    bytecode: Bytecode<'a>,
    calls: DirectCalls<'a>,
    roster: TestIndex<'a>,
    test_classes: TestClasses,
    suites: Suites,
    compiler: OnceCell<Compiler<'a>>,
}

/// A call on a copy that takes longer is taken to hang.
const CALL_TIMEOUT: Duration = Duration::from_secs(2);

impl<'a> Extractor<'a> {
    pub fn new(context: Context<'a>, wishes: &'a Wishes, supervisor: &'a Supervisor) -> Result<Self> {
        Ok(Self {
            bytecode: Bytecode::new(context.classes),
            calls: DirectCalls::new(context.analysis),
            roster: TestIndex::new(&context.analysis.traces),
            test_classes: TestClasses::read(context.project())?,
            suites: Suites::read(context.project())?,
            compiler: OnceCell::new(),
            context,
            wishes,
            supervisor,
        })
    }

    /// `class` is a position in the analysis. `is_taken` says whether a new test class may not have a binary name.
    pub fn machines(&self, class: usize, is_taken: &dyn Fn(&str) -> bool) -> Result<ClassMachines> {
        let Context { analysis, stages, .. } = self.context;
        let wishes = self.wishes;
        let name = analysis.classes[class].name.as_str();
        let branches = Branches::of(self.supervisor, &self.bytecode, name)?;
        let (ahead, ignored_fields) = (vec![branches.classes.clone()], wishes.ignored_fields.clone());
        let mut executor = Executor::new(
            self.supervisor,
            ExecutorOptions { ahead, subject: name.to_owned(), ignored_fields, timeout: CALL_TIMEOUT },
        )?;
        let subject = Subject::new(self, class, &mut executor)?;
        let recorded = self.record(&subject)?;

        let exploring = stages("Replaying states, and trying calls on them", None);
        let mut space = Space::explore(&subject, recorded.journal, &mut executor, wishes)?;
        space.mask(self.supervisor.secrets());
        drop(executor);
        let lenses = lens::chosen(&space, &branches, wishes);
        let mut notes = [space.notes.clone(), lens::untried_wishes(&space, wishes)].concat();
        let (mut machines, machines_left_out) = rank::best(&space, lenses, &recorded.names, wishes);
        drop(exploring);

        let mut refused = space.refused.clone();
        let file = self.export(&space, &mut machines, recorded.model, is_taken, &mut notes, &mut refused)?;
        refused.sort_by(|one, other| one.method.cmp(&other.method));
        refused.dedup_by(|one, other| one.method == other.method);
        Ok(ClassMachines {
            class: name.to_owned(),
            tests: recorded.rerun,
            calls: space.steps.iter().map(|step| step.count).sum(),
            seen_states: space.states.iter().filter(|state| state.is_seen).count(),
            replayed_states: space.states.iter().filter(|state| state.is_seen && state.path.is_some()).count(),
            generated_states: space.states.iter().filter(|state| !state.is_seen && state.path.is_some()).count(),
            never_called: space.never_called.clone(),
            machines,
            machines_left_out,
            notes,
            refused,
            file,
        })
    }
}
