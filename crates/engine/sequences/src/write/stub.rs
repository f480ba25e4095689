//! A stub as a lambda, or as an anonymous class.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Part, Role, make};

use super::TestStatement;
use super::body::{Body, Results};
use super::values::Wanted;
use crate::{Signature, Value};

impl Body<'_> {
    /// `arguments` are those of the constructor.
    pub fn stub(&mut self, line: &TestStatement, arguments: Vec<Node>, results: &Results) -> Option<Node> {
        let (typing, style) = (line.typing.as_ref()?, &self.writer.conventions.style);
        let answers = &line.call.arguments[arguments.len()..];
        let mut methods = Vec::new();
        for ((name, Signature { parameters, result }), answer) in typing.stubbed.iter().zip(answers) {
            let names = Vec::from_iter(('a'..='z').take(parameters.len()).map(String::from));
            let answer = match answer {
                _ if result.is_void() => None,
                Value::Argument(at) => Some(make::literal("", names.get(*at)?)),
                _ => Some(self.value(answer, Wanted::plain(&result.erased()), results)?),
            };
            if typing.is_functional && self.writer.release >= 8 {
                let head = if names.len() == 1 { names[0].clone() } else { format!("({})", names.join(", ")) };
                let body = answer.map_or_else(|| "{}".into(), Part::from);
                return Some(make::node(Kind::Lambda, &line.call.member.owner, vec![(head + " -> ").into(), body]));
            }
            let declared = parameters
                .iter()
                .zip(&names)
                .map(|(ty, name)| make::node(Kind::Other, "", parts![self.written(ty), format!(" {name}")]));
            let declared = make::separated(declared.collect(), Role::Other);
            let returning = answer.map(|value| make::node(Kind::Return, "", parts!["return ", value, ";"]));
            let head = parts!["@Override\npublic ", self.written(result), format!(" {name}(")];
            let tail = parts![format!("){}", style.brace), make::block(Vec::from_iter(returning), &style.indent)];
            methods.push(make::node(Kind::Method, "", [head, declared, tail].concat()));
        }
        let creation = make::creation(self.written(&typing.signature.result), arguments);
        let body = if methods.is_empty() { "{}".into() } else { make::block(methods, &style.indent).into() };
        Some(make::node(Kind::New, &line.call.member.owner, vec![creation.into(), style.brace.into(), body]))
    }
}
