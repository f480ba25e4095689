//! The paper's bounded stack of unique integers, and a model of its machines that shares nothing with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub const SOURCE: &str = "package paper;
public class UBStack {
    private final int[] elems = new int[2];
    private int size;
    public void push(int k) {
        int at = indexOf(k);
        if (at >= 0) {
            System.arraycopy(elems, at + 1, elems, at, size - at - 1);
            elems[size - 1] = k;
            return;
        }
        if (size == elems.length) throw new IllegalStateException();
        elems[size++] = k;
    }
    public void pop() {
        if (size > 0) size--;
    }
    public int top() {
        if (size < 1) throw new java.util.EmptyStackException();
        return elems[size - 1];
    }
    public boolean isMember(int k) { return indexOf(k) >>> 31 < 1; }
    public boolean isEmpty() { return size == 0; }
    public boolean isFull() { return size >= 2; }
    private int indexOf(int k) {
        for (int i = 0; i < size; i++) {
            if (elems[i] == k) return i;
        }
        return -1;
    }
}
";

pub const TESTS: [&[Call]; 3] = [
    &[call("isEmpty"), call_with("push", 1), call("top"), call_with("isMember", 1), call("pop"), call("isEmpty")],
    &[call_with("push", 1), call_with("push", 2), call("isFull"), call_with("isMember", 2), call_with("push", 3)],
    &[call("top")],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    method: &'static str,
    argument: Option<i32>,
}

const fn call(method: &'static str) -> Call {
    Call { method, argument: None }
}

const fn call_with(method: &'static str, argument: i32) -> Call {
    Call { method, argument: Some(argument) }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.argument {
            Some(argument) => write!(out, "{}({argument})", self.method),
            None => write!(out, "{}()", self.method),
        }
    }
}

fn all_calls() -> BTreeSet<Call> {
    TESTS.concat().into_iter().collect()
}

fn calls_of(methods: &[&str]) -> Vec<Call> {
    all_calls().into_iter().filter(|call| methods.contains(&call.method)).collect()
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stack {
    pub elems: [i32; 2],
    pub size: usize,
}

/// One call on a copy of a stack.
struct Execution {
    /// As the call leaves it.
    stack: Stack,
    /// The result, or the class of the exception.
    outcome: Result<String, &'static str>,
    /// For each line, what held at its conditional.
    conditions: BTreeMap<usize, BTreeSet<&'static str>>,
}

impl Execution {
    fn of(stack: Stack, call: Call) -> Self {
        let mut execution = Self { stack, outcome: Ok(String::new()), conditions: BTreeMap::new() };
        execution.outcome = execution.run(call);
        execution
    }

    fn run(&mut self, call: Call) -> Result<String, &'static str> {
        let Stack { elems, size } = self.stack;
        match call.method {
            "push" => self.push(call.argument.unwrap()).map(|()| String::new()),
            "pop" => {
                if self.branch(size > 0, "size > 0", "size <= 0") {
                    self.stack.size -= 1;
                }
                Ok(String::new())
            }
            "top" => {
                if self.branch(size < 1, "size < 1", "size >= 1") {
                    return Err("java.util.EmptyStackException");
                }
                Ok(elems[size - 1].to_string())
            }
            "isMember" => {
                let is_member = self.index_of(call.argument.unwrap()).is_some();
                Ok(self.branch(is_member, ">>> 31 < 1", "no").to_string())
            }
            "isEmpty" => Ok(self.branch(size == 0, "size == 0", "size != 0").to_string()),
            "isFull" => Ok(self.branch(size >= 2, "size >= 2", "size < 2").to_string()),
            other => panic!("the stack has no {other}"),
        }
    }

    fn push(&mut self, element: i32) -> Result<(), &'static str> {
        let size = self.stack.size;
        let index = self.index_of(element);
        if self.branch(index.is_some(), "at >= 0", "at < 0") {
            self.stack.elems[index.unwrap()..size].rotate_left(1);
        } else if self.branch(size == 2, "size == elems.length", "size != elems.length") {
            return Err("java.lang.IllegalStateException");
        } else {
            self.stack.elems[size] = element;
            self.stack.size += 1;
        }
        Ok(())
    }

    fn index_of(&mut self, element: i32) -> Option<usize> {
        let mut index = 0;
        while self.branch(index < self.stack.size, "i < size", "i >= size") {
            if self.branch(self.stack.elems[index] == element, "elems[i] == k", "elems[i] != k") {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    /// Notes which way the conditional with this text in the source goes.
    fn branch(&mut self, holds: bool, condition: &'static str, negation: &'static str) -> bool {
        let line = 1 + SOURCE.lines().position(|line| line.contains(condition)).unwrap();
        self.conditions.entry(line).or_default().insert(if holds { condition } else { negation });
        holds
    }
}

/// An abstract state: the value of each fact, by its name.
pub type Facts = BTreeMap<String, String>;

pub fn init_state() -> Facts {
    [("init".to_owned(), String::new())].into()
}

pub fn observers(methods: &[&str]) -> impl Fn(Stack) -> Facts {
    move |stack| {
        let mut facts = Facts::new();
        for call in calls_of(methods) {
            let result = match Execution::of(stack, call).outcome {
                Ok(result) => result,
                Err(class) => format!("throws {}", class.rsplit('.').next().unwrap()),
            };
            facts.insert(call.to_string(), result);
        }
        facts
    }
}

pub fn branches(methods: &[&str], is_wanted: fn(&str) -> bool) -> impl Fn(Stack) -> Facts {
    move |stack| {
        let mut facts = Facts::new();
        for call in calls_of(methods) {
            for (line, held) in Execution::of(stack, call).conditions {
                if held.iter().all(|condition| is_wanted(condition)) {
                    let value = if held.len() == 2 { "both" } else { held.first().unwrap() };
                    facts.insert(format!("{call} at UBStack:{line}"), value.to_owned());
                }
            }
        }
        facts
    }
}

pub type Machine = BTreeMap<Transition, Use>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub from: Facts,
    pub method: String,
    pub to: Facts,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Use {
    pub times_tested: u64,
    pub is_nondeterministic: bool,
}

/// The machine that an abstraction function makes of all reachable stacks.
pub fn derived(abstraction: impl Fn(Stack) -> Facts) -> Machine {
    let stacks = reachable_stacks();
    // What holds in every state is not listed.
    let facts = |stack: Stack| {
        let mut facts = abstraction(stack);
        facts.retain(|name, value| stacks.iter().any(|other| abstraction(*other).get(name) != Some(value)));
        facts
    };
    let target = |stack: Stack, call: Call| match Execution::of(stack, call) {
        Execution { outcome: Err(class), .. } => [("exception".into(), class.into())].into(),
        Execution { stack: after, .. } => facts(after),
    };
    let transition = |stack: Stack, call: Call| Transition {
        from: facts(stack),
        method: call.method.to_owned(),
        to: target(stack, call),
    };

    let mut machine = Machine::new();
    for &stack in &stacks {
        for call in all_calls() {
            let mut alike = stacks.iter().filter(|other| abstraction(**other) == abstraction(stack));
            let leads_elsewhere = alike.any(|other| target(*other, call) != target(stack, call));
            machine.entry(transition(stack, call)).or_default().is_nondeterministic |= leads_elsewhere;
        }
    }
    for test in TESTS {
        let mut stack = Stack::default();
        let creation = Transition { from: init_state(), method: "new()".to_owned(), to: facts(stack) };
        machine.entry(creation).or_default().times_tested += 1;
        for &call in test {
            machine.get_mut(&transition(stack, call)).unwrap().times_tested += 1;
            stack = Execution::of(stack, call).stack;
        }
    }
    machine
}

fn reachable_stacks() -> BTreeSet<Stack> {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![Stack::default()];
    while let Some(stack) = waiting.pop() {
        if reached.insert(stack) {
            waiting.extend(all_calls().into_iter().map(|call| Execution::of(stack, call).stack));
        }
    }
    reached
}
