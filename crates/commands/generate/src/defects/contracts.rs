//! A broken contract in words, and as the assertions that fail.

use std::sync::Arc;

use firsthand_sequences::{Assertion, Call, CallTypes, Member, Signature, TestStatement, Type, Value};
use firsthand_testwriter::syntax::OBJECT;

use crate::Invariant;
use crate::trials::{Breach, Contract};

/// The method, and what it does wrong.
pub fn words(contract: Contract) -> (&'static str, &'static str) {
    match contract {
        Contract::Invariant(_) => ("", "does not hold"),
        Contract::EqualsItself => ("equals", "is false for the object itself"),
        Contract::EqualsNull => ("equals", "is true for null"),
        Contract::EqualsStranger => ("equals", "is true for a plain Object"),
        Contract::Symmetric => ("equals", "is not symmetric"),
        Contract::Transitive => ("equals", "is not transitive"),
        Contract::HashSteady => ("hashCode", "changes between two calls"),
        Contract::HashAgrees => ("hashCode", "differs for equal objects"),
        Contract::HasText => ("toString", "returns null"),
        Contract::ComparesToItself => ("compareTo", "is not 0 for the object itself"),
        Contract::Antisymmetric => ("compareTo", "does not change its sign with the order"),
        Contract::OrderTransitive => ("compareTo", "is not transitive"),
        Contract::CloneIsNew => ("clone", "returns the object itself"),
        Contract::CloneHasClass => ("clone", "returns an object of another class"),
        Contract::CloneEquals => ("clone", "returns an object that is not equal"),
    }
}

struct Checks<'c> {
    lines: &'c mut Vec<TestStatement>,
    class: &'c str,
}

/// Adds them after the lines that make the objects.
pub fn add_checks(lines: &mut Vec<TestStatement>, breach: &Breach, invariants: &[Invariant]) {
    let object = |at: usize| Value::Result(breach.steps[at]);
    let (first, a, mut checks) = (lines.len(), object(0), Checks { lines, class: &breach.class });
    match breach.contract {
        Contract::Invariant(at) => {
            let call = invariants[at].call(a);
            let assertion = call.member.descriptor.ends_with('Z').then(|| literal("java.lang.Boolean", "true"));
            checks.lines.push(TestStatement { assertion, ..TestStatement::plain(call) });
        }
        Contract::EqualsItself => checks.equals(&a, &a, true),
        Contract::EqualsNull => checks.equals(&a, &Value::Null, false),
        Contract::EqualsStranger => {
            let stranger = checks.call(OBJECT, "<init>", "()V", None, &[]);
            checks.equals(&a, &stranger, false);
        }
        Contract::Symmetric => {
            [[0, 1], [1, 0]].iter().for_each(|it| checks.equals(&object(it[0]), &object(it[1]), true))
        }
        Contract::Transitive => {
            [[0, 1], [1, 2], [0, 2]].iter().for_each(|it| checks.equals(&object(it[0]), &object(it[1]), true));
        }
        Contract::HashSteady => checks.agree("hashCode", "()I", &a, &a),
        Contract::HashAgrees => {
            checks.equals(&a, &object(1), true);
            checks.agree("hashCode", "()I", &a, &object(1));
        }
        Contract::HasText => {
            checks.call(OBJECT, "toString", "()Ljava/lang/String;", Some(&a), &[]);
            checks.expect(Assertion::NotNull);
        }
        Contract::ComparesToItself => {
            checks.sign(&a, &a);
            checks.expect(literal("java.lang.Integer", "0"));
        }
        Contract::Antisymmetric => {
            let signs = [checks.sign(&a, &object(1)), checks.sign(&object(1), &a)];
            checks.call("java.lang.Integer", "sum", "(II)I", None, &signs);
            checks.expect(literal("java.lang.Integer", "0"));
        }
        Contract::OrderTransitive => {
            for [one, other] in [[0, 1], [1, 2], [0, 2]] {
                checks.sign(&object(one), &object(other));
                checks.expect(literal("java.lang.Integer", "1"));
            }
        }
        Contract::CloneIsNew | Contract::CloneHasClass | Contract::CloneEquals => {
            let copy = checks.call(&breach.class, "clone", "()Ljava/lang/Object;", Some(&a), &[]);
            match breach.contract {
                Contract::CloneIsNew => checks.expect(Assertion::NotSame(a)),
                Contract::CloneHasClass => checks.agree("getClass", "()Ljava/lang/Object;", &a, &copy),
                _ => checks.equals(&a, &copy, true),
            }
        }
    }
    lines[first].stands_apart = first > 1;
}

fn literal(class: &str, text: &str) -> Assertion {
    let (class, text) = (Some(class.to_owned()), Some(text.to_owned()));
    Assertion::Observed(firsthand_sequences::Digest { class, text, size: None, objects: 0, id: 0, shape: 0 })
}

impl Checks<'_> {
    fn call(&mut self, owner: &str, name: &str, descriptor: &str, on: Option<&Value>, arguments: &[Value]) -> Value {
        let member = Member { owner: owner.to_owned(), name: name.to_owned(), descriptor: descriptor.to_owned() };
        let parameters = member.parameters().iter().map(|it| Type::raw(it)).collect();
        let typing = Some(Arc::new(CallTypes::plain(Signature { parameters, result: Type::raw(&member.result()) })));
        self.lines.push(TestStatement {
            typing,
            ..TestStatement::plain(Call { member, receiver: on.cloned(), arguments: arguments.to_vec() })
        });
        Value::Result(self.lines.len() - 1)
    }

    fn expect(&mut self, assertion: Assertion) {
        self.lines.last_mut().into_iter().for_each(|line| line.assertion = Some(assertion.clone()));
    }

    fn equals(&mut self, one: &Value, other: &Value, is_equal: bool) {
        self.call(OBJECT, "equals", "(Ljava/lang/Object;)Z", Some(one), std::slice::from_ref(other));
        self.expect(literal("java.lang.Boolean", &is_equal.to_string()));
    }

    fn agree(&mut self, name: &str, descriptor: &str, one: &Value, other: &Value) {
        let first = self.call(OBJECT, name, descriptor, Some(one), &[]);
        self.call(OBJECT, name, descriptor, Some(other), &[]);
        self.expect(Assertion::Equal(first));
    }

    fn sign(&mut self, one: &Value, other: &Value) -> Value {
        let (class, descriptor) = (self.class, format!("(L{};)I", self.class.replace('.', "/")));
        let order = self.call(class, "compareTo", &descriptor, Some(one), std::slice::from_ref(other));
        self.call("java.lang.Integer", "signum", "(I)I", None, &[order])
    }
}
