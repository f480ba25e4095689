//! A sequence as statements: declarations, calls and assertions.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, is_primitive, make};

use super::body::{Body, Results, cast};
use super::inline::{Form, forms};
use super::test_case::{Assertion, TestStatement};
use super::values::Parameter;
use crate::model::Value;

impl Body<'_> {
    /// Gives the [`Results`]. With `names_first`, the first is sure to have a variable.
    pub fn add_sequence(&mut self, sequence: &[TestStatement], names_first: bool) -> Option<Vec<Option<Node>>> {
        let mut results = Vec::new();
        for (position, form) in forms(sequence).into_iter().enumerate() {
            let statement = &sequence[position];
            if statement.stands_apart {
                self.statements.push(make::node(Kind::Other, "", Vec::new()));
            }
            let form = if names_first && position == 0 { Form::Variable } else { form };
            let mut expression = self.call(statement, form, &results)?;
            if form == Form::Variable {
                expression = self.declare(sequence, position, expression);
            }
            if let Some(assertion) = &statement.assertion
                && let Some(check) = self.assertion(assertion, expression.clone(), &results)
            {
                self.statements.push(check);
            } else if form == Form::Statement {
                self.statements.push(make::statement(expression.clone()));
            }
            results.push(if form == Form::Statement { None } else { Some(expression) });
        }
        Some(results)
    }

    fn assertion(&mut self, assertion: &Assertion, actual: Node, results: &Results) -> Option<Node> {
        let style = self.style;
        let actual_type = actual.ty.clone();
        let like_actual = Parameter::plain(&actual_type);
        match assertion {
            Assertion::Throws(class) => Some(style.expecting(class, actual)),
            Assertion::Observed(value) => style
                .equality(&firsthand_worker::Value { class: value.class.clone(), text: value.text.clone() }, actual),
            Assertion::NotNull => Some(style.not_null(actual)),
            Assertion::Equal(value) => Some(style.equal(self.value(value, like_actual, results)?, actual)),
            Assertion::NotSame(value) => Some(style.not_same(self.value(value, like_actual, results)?, actual)),
        }
    }

    /// Gives the result at this position a variable, and gives that variable's name.
    fn declare(&mut self, sequence: &[TestStatement], position: usize, initializer: Node) -> Node {
        let statement = &sequence[position];
        let narrower_class = self.narrower_class(sequence, position, &initializer.ty);
        let ty = match (narrower_class, &statement.types) {
            (Some(class), _) => self.guessed_type_node(class),
            (None, Some(types)) => self.type_node(&types.signature.result),
            (None, None) => self.guessed_type_node(&initializer.ty),
        };
        let name = self.variable_names.fresh(&ty.ty, &statement.call.member.name);
        let variable = make::local(self.variable_names.count(), &name, &ty.ty);
        // Of a raw type, a method gives only the bound of a type variable.
        let is_erased = self.is_raw && !self.types.is_subtype(&initializer.ty, &ty.ty) && !is_primitive(&ty.ty);
        let initializer =
            if narrower_class.is_some() || is_erased { cast(ty.clone(), initializer) } else { initializer };
        let mut modifiers = self.style.local_modifiers();
        if modifiers.is_none() && self.release < 8 && is_captured_by_stub(sequence, position) {
            modifiers = Some(make::node(Kind::Modifiers, "", parts!["final"]));
        }
        self.statements.push(make::declaration(modifiers, ty, &variable, Some(initializer)));
        make::name(&variable)
    }

    /// The class that later calls need of a result, where a factory promises less than that.
    fn narrower_class<'s>(&self, sequence: &'s [TestStatement], position: usize, declared: &str) -> Option<&'s str> {
        let later_calls = sequence[position + 1..].iter().map(|statement| &statement.call);
        let calls_on_result = later_calls.filter(|call| call.receiver == Some(Value::Result(position)));
        calls_on_result.map(|call| call.member.owner.as_str()).find(|owner| !self.types.is_subtype(declared, owner))
    }
}

fn is_captured_by_stub(sequence: &[TestStatement], position: usize) -> bool {
    let stubs = sequence.iter().filter(|statement| statement.call.member.is_stub());
    stubs.flat_map(|stub| stub.call.inputs()).any(|input| input == position)
}
