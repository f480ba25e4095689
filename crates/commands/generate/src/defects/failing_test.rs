//! A witness in words, and as the test that fails.

use firsthand_classfile::ClassName;
use firsthand_sequences::{TestCase, TestStatement};
use firsthand_testwriter::syntax::{capitalised, simple_name};

use super::collection::{Symptom, Witness};
use super::contracts;
use crate::execution::{Contract, Crash, Violation};
use crate::invariants::Invariant;
use crate::results::{Defect, TestName};
use crate::sequence::{self, Statement};

/// A defect whose test is not proven to fail yet.
#[derive(Debug, Clone)]
pub struct DraftDefect {
    /// It does not name its test yet.
    pub defect: Defect,
    pub test_case: TestCase,
}

/// A method, and what it does wrong.
struct Fault {
    class: ClassName,
    method: String,
    /// Such as "throws ArithmeticException".
    predicate: String,
}

impl DraftDefect {
    pub fn of(witness: &Witness, invariants: &[Invariant]) -> Self {
        let Witness { sequence, symptom } = witness;
        let mut statements: Vec<TestStatement> = sequence.iter().map(Statement::for_test).collect();
        let fault = match symptom {
            Symptom::Crash(crash, _) => Fault::of_crash(crash, sequence),
            Symptom::Violation(violation) => {
                contracts::add_checks(&mut statements, violation, invariants);
                Fault::of_violation(violation, invariants)
            }
        };
        let follows_null = matches!(symptom, Symptom::Violation(_)) && sequence::passes_null(sequence);
        let mut message = fault.sentence();
        if follows_null {
            message += ", once a null was accepted";
        }

        let frame = symptom.crash().and_then(|crash| crash.frame_under_test.as_ref());
        let line = frame.map(|frame| frame.line).filter(|line| *line > 0);
        let comment = match line {
            Some(line) => format!("{message}, at line {line}."),
            None => format!("{message}."),
        };
        let test_case = TestCase { name: fault.test_name(), comment, statements, is_raw: false };
        let defect = Defect {
            kind: symptom.defect_kind(),
            message,
            exception: symptom.crash().map(|crash| crash.exception.clone()),
            follows_null,
            class: frame.map_or(fault.class, |frame| frame.class.clone()),
            method: frame.map_or(fault.method, |frame| frame.method.clone()),
            line,
            test: TestName::default(),
        };
        Self { defect, test_case }
    }
}

impl Fault {
    fn of_crash(crash: &Crash, sequence: &[Statement]) -> Self {
        let mut fault = Self { class: ClassName::default(), method: String::new(), predicate: throws(crash) };
        if let Some(last) = sequence.last() {
            fault.class = last.call.member.owner.as_str().into();
            fault.method = last.call.member.name.clone();
        }
        // An object goes by its own class, rather than by the supertype that it is called through.
        if let Some(frame) = &crash.frame_under_test
            && frame.class.split('$').next() != fault.class.split('$').next()
        {
            fault.class = frame.class.clone();
            fault.method = frame.method.clone();
        }
        fault
    }

    fn of_violation(violation: &Violation, invariants: &[Invariant]) -> Self {
        let wording = contracts::wording(violation.contract);
        if let Contract::Invariant(position) = violation.contract {
            let member = &invariants[position].member;
            return Self {
                class: member.owner.as_str().into(),
                method: member.name.clone(),
                predicate: wording.fault.to_owned(),
            };
        }
        let predicate = violation.crash.as_ref().map_or(wording.fault.to_owned(), throws);
        Self { class: violation.class.as_str().into(), method: wording.method.to_owned(), predicate }
    }

    fn is_in_constructor(&self) -> bool {
        self.method.starts_with('<')
    }

    fn sentence(&self) -> String {
        let Self { method, predicate, .. } = self;
        let class = source_name(&self.class);
        if self.is_in_constructor() {
            format!("new {class} {predicate}")
        } else {
            format!("{class}.{method} {predicate}")
        }
    }

    fn test_name(&self) -> String {
        let method = if self.is_in_constructor() { "constructor" } else { &self.method };
        let predicate: String = self.predicate.split(' ').map(capitalised).collect();
        format!("{method}{predicate}")
    }
}

fn throws(crash: &Crash) -> String {
    format!("throws {}", simple_name(&crash.exception))
}

/// `Outer.Inner`, without its package. An anonymous class has only its number: `Outer$1`.
fn source_name(binary_name: &str) -> String {
    let mut parts = binary_name.rsplit('.').next().unwrap_or_default().split('$');
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        name.push(if part.starts_with(char::is_numeric) { '$' } else { '.' });
        name.push_str(part);
    }
    name
}
