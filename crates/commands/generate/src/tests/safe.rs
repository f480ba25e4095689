//! A class under test that exists only here, and an executor that simulates it:
//!
//! ```java
//! public class Safe {
//!   private int total;
//!   private boolean open;
//!   public void add(int amount) { total += amount; }
//!   public void addAll(int[] amounts) { for (int amount : amounts) total += amount; }
//!   public void take(Safe other) { total += other.total; }
//!   public void unlock(int code) { if (code == 73519) open = true; }
//!   public int share(int people) { return total / people; }
//!   public int getTotal() { return total; }
//!   public boolean isOpen() { return open; }
//! }
//! ```

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use firsthand_classfile::access;
use firsthand_sequences::{Digest, Member, Outcome, Signature, Type, Value};
use firsthand_testwriter::read::Bytecode;
use firsthand_testwriter::syntax::OBJECT;
use firsthand_worker::Result;

use super::shown;
use crate::cluster::{ClassCache, ClassDescription, ClassSource, Loaded, Operation, TestCluster, Visibility};
use crate::execution::{
    Attempt, Batch, Crash, Difference, Ending, Feedback, Fitness, Frame, Infection, Observation, ObservedSequence,
    SequenceExecutor, Threshold,
};
use crate::factory::{Components, EntryPoints, Producers, StubClasses, TypeIndex};
use crate::goals::{Goal, GoalKind, Goals};
use crate::results::Obstacle;
use crate::seeding::{Constants, Seeds};
use crate::sequence::Statement;

pub const SAFE: &str = "shop.Safe";
pub const CODE: i32 = 73_519;
/// The goals: that `code == 73519`, and the line that this guards.
pub const CODE_MATCHES: usize = 0;
pub const OPENS: usize = 1;
/// The one mutant, which makes `add` subtract.
pub const SUBTRACTS: usize = 1;

const RUNTIME_EXCEPTION: &str = "java.lang.RuntimeException";
const ARITHMETIC: &str = "java.lang.ArithmeticException";
const NULL_POINTER: &str = "java.lang.NullPointerException";

pub fn goals() -> Goals {
    let goal = |kind| Goal { kind, method: 0, lines: vec![7] };
    Goals {
        all: vec![goal(GoalKind::Boundary), goal(GoalKind::Probe)],
        methods: vec![Member::new(SAFE, "unlock", "(I)V")],
    }
}

/// They know no constant of the class, so only a branch distance can lead to the code.
pub fn with_owned_components<T>(work: impl FnOnce(Components<'_>, &Bytecode<'_>) -> T) -> T {
    let bytecode = Bytecode::new(&[]);
    let cache = ClassCache::default();
    let cluster = TestCluster::new(&Classes, &cache, &bytecode, None, "shop");
    let classes_under_test = [SAFE.to_owned()];
    let producers = Producers {
        cluster: &cluster,
        index: &TypeIndex::default(),
        libraries: &[],
        seeds: &Seeds::default(),
        constants: &Constants::default(),
        classes_under_test: &classes_under_test,
        cache: RefCell::default(),
    };
    let entry_points = EntryPoints::new(&cluster, &bytecode, &classes_under_test);
    work(Components::new(entry_points, producers, StubClasses::new(PathBuf::new())), &bytecode)
}

pub fn with_components<T>(work: impl FnOnce(&Components<'_>) -> T) -> T {
    with_owned_components(|components, _| work(&components))
}

struct Classes;

impl ClassSource for Classes {
    fn describe(&self, class: &str) -> Result<Loaded<ClassDescription>> {
        let superclass = match class {
            OBJECT => None,
            SAFE | RUNTIME_EXCEPTION | "java.lang.Integer" => Some(OBJECT),
            ARITHMETIC | NULL_POINTER => Some(RUNTIME_EXCEPTION),
            _ => return Ok(Err(Obstacle::DoesNotLoad("it is not simulated".to_owned()))),
        };
        Ok(Ok(ClassDescription {
            access: access::PUBLIC,
            visibility: Visibility::Public,
            is_inner: false,
            is_deprecated: false,
            variables: Vec::new(),
            supertypes: superclass.into_iter().map(Type::raw).collect(),
            operations: if class == SAFE { operations() } else { Vec::new() },
        }))
    }
}

fn operations() -> Vec<Operation> {
    let operation = |name, descriptor| {
        let member = Member::new(SAFE, name, descriptor);
        let Signature { parameters, result } = Signature::erased(&member);
        Operation { member, parameters, result, ..Operation::synthetic(SAFE, name) }
    };
    vec![
        operation("<init>", "()V"),
        operation("add", "(I)V"),
        operation("addAll", "([I)V"),
        operation("take", "(Lshop/Safe;)V"),
        operation("unlock", "(I)V"),
        operation("share", "(I)I"),
        operation("getTotal", "()I"),
        operation("isOpen", "()Z"),
    ]
}

#[derive(Default)]
pub struct Simulator {
    thresholds: RefCell<BTreeMap<usize, Threshold>>,
    /// All that it was asked to measure.
    pub measured: RefCell<Vec<String>>,
}

impl SequenceExecutor for Simulator {
    fn measure(&self, attempts: &[Attempt]) -> Result<Batch<Feedback>> {
        self.measured.borrow_mut().extend(attempts.iter().map(|attempt| shown(&attempt.sequence)));
        Ok(Batch::Done(attempts.iter().map(|attempt| self.feedback(attempt)).collect()))
    }

    fn set_threshold(&self, threshold: Threshold) {
        self.thresholds.borrow_mut().insert(threshold.goal, threshold);
    }

    fn observe(&self, sequences: &[&[Statement]]) -> Result<Vec<Option<Vec<Observation>>>> {
        Ok(sequences.iter().map(|sequence| Some(Run::default().observe(sequence))).collect())
    }

    fn run_mutants(&self, sequences: &[ObservedSequence], mutants: &BTreeSet<usize>) -> Result<Vec<Vec<Infection>>> {
        let infections = |sequence| if mutants.contains(&SUBTRACTS) { infections(sequence) } else { Vec::new() };
        Ok(sequences.iter().map(infections).collect())
    }
}

impl Simulator {
    fn feedback(&self, attempt: &Attempt) -> Feedback {
        let mut run = Run::default();
        let mut result_kinds = String::new();
        let mut ending = Ending::Returned;
        for statement in &attempt.sequence {
            match run.execute(statement) {
                Ok(Object::Null) => result_kinds.push('n'),
                Ok(Object::Safe(_)) => result_kinds.push('t'),
                Ok(_) => result_kinds.push('o'),
                Err(crash) => {
                    ending = Ending::Threw(*crash);
                    break;
                }
            }
        }
        let mut fitness: Vec<Fitness> = run.fitness.into_values().collect();
        fitness.retain(|fitness| {
            let threshold = self.thresholds.borrow()[&fitness.goal];
            let is_tie_of_interest = fitness.position < threshold.position || attempt.target_goal == Some(fitness.goal);
            fitness.distance < threshold.distance || (fitness.distance == threshold.distance && is_tie_of_interest)
        });
        Feedback { result_kinds, ending, fitness, texts: Vec::new(), violations: Vec::new() }
    }
}

fn infections(sequence: &ObservedSequence) -> Vec<Infection> {
    if !sequence.statements.iter().any(|statement| statement.call.member.name == "add") {
        return Vec::new();
    }
    let original = Run::default().observe(&sequence.statements);
    let mutated = Run { subtracts: true, ..Run::default() }.observe(&sequence.statements);
    let differing = (0..original.len()).filter(|position| original[*position].outcome != mutated[*position].outcome);
    let differences = differing.map(|position| Difference { position, throws_or_gives_null: false }).collect();
    vec![Infection { mutant: SUBTRACTS, fails: false, differences }]
}

#[derive(Debug, Clone)]
enum Object {
    Null,
    /// The position in [`Run::safes`].
    Safe(usize),
    Int(i32),
    Boolean(bool),
    Ints(Vec<i32>),
}

#[derive(Default)]
struct Safe {
    total: i32,
    is_open: bool,
}

#[derive(Default)]
struct Run {
    subtracts: bool,
    safes: Vec<Safe>,
    results: Vec<Object>,
    /// By goal.
    fitness: BTreeMap<usize, Fitness>,
}

impl Run {
    fn observe(mut self, sequence: &[Statement]) -> Vec<Observation> {
        let mut observations = Vec::new();
        for (position, statement) in sequence.iter().enumerate() {
            let result = self.execute(statement);
            let returned = |class, text: String| Outcome::Returned(Digest::of_literal(class, &text));
            let outcome = match &result {
                Ok(Object::Null) => Outcome::Void,
                Ok(Object::Int(value)) => returned("java.lang.Integer", value.to_string()),
                Ok(Object::Boolean(value)) => returned("java.lang.Boolean", value.to_string()),
                Ok(_) => Outcome::Returned(Digest { text: None, ..Digest::of_literal(OBJECT, "") }),
                Err(crash) => Outcome::Threw(crash.exception.clone()),
            };
            let covered = self.fitness.values().filter(|fitness| fitness.is_covered() && fitness.position == position);
            observations.push(Observation {
                outcome,
                goals: covered.map(|fitness| fitness.goal).collect(),
                is_under_test: matches!(result, Ok(Object::Safe(_))),
                ending: result.map_or_else(|crash| Ending::Threw(*crash), |_| Ending::Returned),
            });
        }
        observations
    }

    fn execute(&mut self, statement: &Statement) -> std::result::Result<Object, Box<Crash>> {
        let name = &statement.call.member.name;
        let operands: Vec<Object> = statement.call.operands().map(|operand| self.evaluate(operand)).collect();
        let result = self.invoke(name, &operands);
        self.results.push(result.clone().unwrap_or(Object::Null));
        result.map_err(|exception| {
            let frame = Frame { class: SAFE.into(), method: name.clone(), line: 0 };
            Box::new(Crash {
                exception: exception.to_owned(),
                raised_at: Some(frame.clone()),
                frame_under_test: Some(frame),
            })
        })
    }

    fn evaluate(&self, value: &Value) -> Object {
        match value {
            Value::Null => Object::Null,
            Value::Literal(_, text) => Object::Int(text.parse().unwrap()),
            Value::Result(position) => self.results[*position].clone(),
            Value::Array(_, elements) => {
                Object::Ints(elements.iter().map(|element| self.evaluate_int(element)).collect())
            }
            other => panic!("no parameter takes {other}"),
        }
    }

    fn evaluate_int(&self, value: &Value) -> i32 {
        if let Object::Int(number) = self.evaluate(value) { number } else { 0 }
    }

    /// The error is the class of an exception.
    fn invoke(&mut self, name: &str, operands: &[Object]) -> std::result::Result<Object, &'static str> {
        let (this, arguments) = match (name, operands) {
            ("<init>", []) => {
                self.safes.push(Safe::default());
                return Ok(Object::Safe(self.safes.len() - 1));
            }
            (Member::VALUE, [array]) => return Ok(array.clone()),
            (_, [Object::Safe(this), arguments @ ..]) => (*this, arguments),
            _ => return Err(NULL_POINTER),
        };
        let total = self.safes[this].total;
        self.safes[this].total = match (name, arguments) {
            (_, [Object::Null]) => return Err(NULL_POINTER),
            ("add", [Object::Int(amount)]) if self.subtracts => total.wrapping_sub(*amount),
            ("add", [Object::Int(amount)]) => total.wrapping_add(*amount),
            ("addAll", [Object::Ints(amounts)]) => amounts.iter().copied().fold(total, i32::wrapping_add),
            ("take", [Object::Safe(other)]) => total.wrapping_add(self.safes[*other].total),
            ("unlock", [Object::Int(code)]) => {
                self.unlock(this, *code);
                total
            }
            ("share", [Object::Int(0)]) => return Err(ARITHMETIC),
            ("share", [Object::Int(people)]) => return Ok(Object::Int(total.wrapping_div(*people))),
            ("getTotal", []) => return Ok(Object::Int(total)),
            ("isOpen", []) => return Ok(Object::Boolean(self.safes[this].is_open)),
            _ => panic!("{name} does not take {arguments:?}"),
        };
        Ok(Object::Null)
    }

    fn unlock(&mut self, safe: usize, code: i32) {
        self.probe(CODE_MATCHES, code, CODE);
        if code == CODE {
            self.probe(OPENS, 0, 0);
            self.safes[safe].is_open = true;
        }
    }

    fn probe(&mut self, goal: usize, left: i32, right: i32) {
        let distance = f64::from(left.abs_diff(right));
        if self.fitness.get(&goal).is_none_or(|best| distance < best.distance) {
            let position = self.results.len();
            let fitness = Fitness { goal, distance, position, left: left.into(), right: right.into(), texts: None };
            self.fitness.insert(goal, fitness);
        }
    }
}
