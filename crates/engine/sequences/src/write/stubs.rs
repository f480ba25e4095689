//! A stub as a lambda, or as an anonymous class.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Part, Role, make};

use super::body::{Body, Results};
use super::test_case::TestStatement;
use super::values::Parameter;
use crate::model::Value;
use crate::types::StubbedMethod;

impl Body<'_> {
    /// `arguments` are those of the constructor. In the call, the answers follow them.
    pub fn stub(&mut self, statement: &TestStatement, arguments: Vec<Node>, results: &Results) -> Option<Node> {
        let types = statement.types.as_ref()?;
        let class = &statement.call.member.owner;
        let answers = &statement.call.arguments[arguments.len()..];
        let mut methods = Vec::new();
        for (method, answer) in types.stubbed.iter().zip(answers) {
            let is_void = method.signature.result.is_void();
            let returned = if is_void { None } else { Some(self.answer(method, answer, results)?) };
            if types.is_functional && self.release >= 8 {
                return Some(lambda(class, method, returned));
            }
            methods.push(self.overriding_method(method, returned));
        }
        let creation = make::creation(self.type_node(&types.signature.result), arguments);
        let body = if methods.is_empty() { "{}".into() } else { make::block(methods, &self.style.indent).into() };
        Some(make::node(Kind::New, class, vec![creation.into(), self.style.brace.into(), body]))
    }

    fn answer(&mut self, method: &StubbedMethod, answer: &Value, results: &Results) -> Option<Node> {
        match answer {
            Value::Argument(position) => Some(make::literal("", parameter_names(method).get(*position)?)),
            _ => self.value(answer, Parameter::plain(&method.signature.result.erased()), results),
        }
    }

    fn overriding_method(&mut self, method: &StubbedMethod, returned: Option<Node>) -> Node {
        let mut parameters = Vec::new();
        for (ty, name) in method.signature.parameters.iter().zip(parameter_names(method)) {
            parameters.push(make::node(Kind::Other, "", parts![self.type_node(ty), format!(" {name}")]));
        }
        let mut statements = Vec::new();
        if let Some(value) = returned {
            statements.push(make::node(Kind::Return, "", parts!["return ", value, ";"]));
        }
        let head = parts!["@Override\npublic ", self.type_node(&method.signature.result), format!(" {}(", method.name)];
        let tail = parts![format!("){}", self.style.brace), make::block(statements, &self.style.indent)];
        make::node(Kind::Method, "", [head, make::separated(parameters, Role::Other), tail].concat())
    }
}

fn lambda(interface: &str, method: &StubbedMethod, returned: Option<Node>) -> Node {
    let head = match &parameter_names(method)[..] {
        [only] => format!("{only} -> "),
        names => format!("({}) -> ", names.join(", ")),
    };
    let body = returned.map_or_else(|| "{}".into(), Part::from);
    make::node(Kind::Lambda, interface, vec![head.into(), body])
}

fn parameter_names(method: &StubbedMethod) -> Vec<String> {
    ('a'..='z').take(method.signature.parameters.len()).map(String::from).collect()
}
