//! A violated contract in words, and as the assertions that fail.

use std::slice;
use std::sync::Arc;

use firsthand_sequences::{Assertion, Call, CallTypes, Digest, Member, Signature, TestStatement, Value};
use firsthand_testwriter::syntax::OBJECT;

use crate::execution::{Contract, Violation};
use crate::invariants::Invariant;

const INTEGER: &str = "java.lang.Integer";

pub struct Wording {
    /// Empty for an invariant.
    pub method: &'static str,
    /// What that does wrong.
    pub fault: &'static str,
}

pub fn wording(contract: Contract) -> Wording {
    let wording = |method, fault| Wording { method, fault };
    match contract {
        Contract::Invariant(_) => wording("", "does not hold"),
        Contract::EqualsReflexive => wording("equals", "is false for the object itself"),
        Contract::EqualsNull => wording("equals", "is true for null"),
        Contract::EqualsPlainObject => wording("equals", "is true for a plain Object"),
        Contract::EqualsSymmetric => wording("equals", "is not symmetric"),
        Contract::EqualsTransitive => wording("equals", "is not transitive"),
        Contract::HashCodeConsistent => wording("hashCode", "changes between two calls"),
        Contract::EqualsHashCode => wording("hashCode", "differs for equal objects"),
        Contract::ToStringNotNull => wording("toString", "returns null"),
        Contract::CompareToReflexive => wording("compareTo", "is not 0 for the object itself"),
        Contract::CompareToAntisymmetric => wording("compareTo", "does not change its sign with the order"),
        Contract::CompareToTransitive => wording("compareTo", "is not transitive"),
        Contract::CloneIsNew => wording("clone", "returns the object itself"),
        Contract::CloneHasSameClass => wording("clone", "returns an object of another class"),
        Contract::CloneEquals => wording("clone", "returns an object that is not equal"),
    }
}

/// Adds the assertions of the contract after the statements that make its objects.
pub fn add_checks(statements: &mut Vec<TestStatement>, violation: &Violation, invariants: &[Invariant]) {
    let first_check = statements.len();
    let objects: Vec<Value> = violation.objects.iter().copied().map(Value::Result).collect();
    let first = &objects[0];
    let mut checks = Checks { statements, class: &violation.class };
    match violation.contract {
        Contract::Invariant(position) => checks.assert_invariant(&invariants[position], first),
        Contract::EqualsReflexive => checks.assert_equals(first, first, true),
        Contract::EqualsNull => checks.assert_equals(first, &Value::Null, false),
        Contract::EqualsPlainObject => {
            let plain_object = checks.call(Member::new(OBJECT, "<init>", "()V"), None, &[]);
            checks.assert_equals(first, &plain_object, false);
        }
        Contract::EqualsSymmetric => {
            checks.assert_equals(first, &objects[1], true);
            checks.assert_equals(&objects[1], first, true);
        }
        Contract::EqualsTransitive => {
            checks.assert_equals(first, &objects[1], true);
            checks.assert_equals(&objects[1], &objects[2], true);
            checks.assert_equals(first, &objects[2], true);
        }
        Contract::HashCodeConsistent => checks.assert_same_result("hashCode", "()I", first, first),
        Contract::EqualsHashCode => {
            checks.assert_equals(first, &objects[1], true);
            checks.assert_same_result("hashCode", "()I", first, &objects[1]);
        }
        Contract::ToStringNotNull => {
            checks.call(Member::new(OBJECT, "toString", "()Ljava/lang/String;"), Some(first), &[]);
            checks.assert_last(Assertion::NotNull);
        }
        Contract::CompareToReflexive => checks.assert_sign(first, first, "0"),
        Contract::CompareToAntisymmetric => {
            let signs = [checks.sign(first, &objects[1]), checks.sign(&objects[1], first)];
            checks.call(Member::new(INTEGER, "sum", "(II)I"), None, &signs);
            checks.assert_last(literal(INTEGER, "0"));
        }
        Contract::CompareToTransitive => {
            checks.assert_sign(first, &objects[1], "1");
            checks.assert_sign(&objects[1], &objects[2], "1");
            checks.assert_sign(first, &objects[2], "1");
        }
        Contract::CloneIsNew => {
            checks.call_clone(first);
            checks.assert_last(Assertion::NotSame(first.clone()));
        }
        Contract::CloneHasSameClass => {
            let copy = checks.call_clone(first);
            checks.assert_same_result("getClass", "()Ljava/lang/Object;", first, &copy);
        }
        Contract::CloneEquals => {
            let copy = checks.call_clone(first);
            checks.assert_equals(first, &copy, true);
        }
    }
    statements[first_check].stands_apart = first_check > 1;
}

struct Checks<'c> {
    statements: &'c mut Vec<TestStatement>,
    /// Of the objects.
    class: &'c str,
}

impl Checks<'_> {
    fn assert_invariant(&mut self, invariant: &Invariant, object: &Value) {
        self.statements.push(TestStatement::plain(invariant.call(object.clone())));
        if invariant.member.result() == "boolean" {
            self.assert_last(boolean(true));
        }
    }

    fn assert_equals(&mut self, receiver: &Value, argument: &Value, is_equal: bool) {
        self.call(Member::new(OBJECT, "equals", "(Ljava/lang/Object;)Z"), Some(receiver), slice::from_ref(argument));
        self.assert_last(boolean(is_equal));
    }

    /// Of a method of `Object`.
    fn assert_same_result(&mut self, name: &str, descriptor: &str, first: &Value, second: &Value) {
        let expected = self.call(Member::new(OBJECT, name, descriptor), Some(first), &[]);
        self.call(Member::new(OBJECT, name, descriptor), Some(second), &[]);
        self.assert_last(Assertion::Equal(expected));
    }

    fn assert_sign(&mut self, receiver: &Value, argument: &Value, sign: &str) {
        self.sign(receiver, argument);
        self.assert_last(literal(INTEGER, sign));
    }

    /// Of `compareTo`.
    fn sign(&mut self, receiver: &Value, argument: &Value) -> Value {
        let compare_to = Member::new(self.class, "compareTo", &format!("(L{};)I", self.class.replace('.', "/")));
        let order = self.call(compare_to, Some(receiver), slice::from_ref(argument));
        self.call(Member::new(INTEGER, "signum", "(I)I"), None, &[order])
    }

    fn call_clone(&mut self, object: &Value) -> Value {
        self.call(Member::new(self.class, "clone", "()Ljava/lang/Object;"), Some(object), &[])
    }

    /// Gives the result.
    fn call(&mut self, member: Member, receiver: Option<&Value>, arguments: &[Value]) -> Value {
        let types = Some(Arc::new(CallTypes::plain(Signature::erased(&member))));
        let call = Call { member, receiver: receiver.cloned(), arguments: arguments.to_vec() };
        self.statements.push(TestStatement { types, ..TestStatement::plain(call) });
        Value::Result(self.statements.len() - 1)
    }

    fn assert_last(&mut self, assertion: Assertion) {
        if let Some(last) = self.statements.last_mut() {
            last.assertion = Some(assertion);
        }
    }
}

fn boolean(value: bool) -> Assertion {
    literal("java.lang.Boolean", &value.to_string())
}

fn literal(class: &str, text: &str) -> Assertion {
    Assertion::Observed(Digest::of_literal(class, text))
}
