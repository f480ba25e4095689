//! A call as an expression: of a method, a constructor or a field.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, Role, SymbolKind, make};
use firsthand_worker::Symbol;

use super::body::{Body, Results, Throws, cast};
use super::inline::Form;
use super::test_case::TestStatement;
use super::values::Parameter;
use crate::model::{Call, Member, Value};

impl Body<'_> {
    pub fn call(&mut self, statement: &TestStatement, form: Form, results: &Results) -> Option<Node> {
        let Call { member, receiver, arguments } = &statement.call;
        if member.name == Member::VALUE {
            return self.value(arguments.first()?, Parameter::plain(&member.owner), results);
        }
        let receiver = match receiver {
            Some(receiver) => Some(self.value(receiver, Parameter::plain(&member.owner), results)?),
            None => None,
        };
        let arguments = self.arguments(statement, results)?;
        if member.is_stub() {
            return self.stub(statement, arguments, results);
        }
        let expression = self.use_member(statement, form, receiver, arguments);
        // Of a raw type, a method gives only the bound of a type variable.
        if let Some(types) = &statement.types
            && self.is_raw
            && form == Form::Inline
            && types.signature.result.erased() != member.result()
        {
            return Some(cast(self.type_node(&types.signature.result), expression));
        }
        Some(expression)
    }

    fn use_member(
        &mut self,
        statement: &TestStatement,
        form: Form,
        receiver: Option<Node>,
        mut arguments: Vec<Node>,
    ) -> Node {
        let member = &statement.call.member;
        let exact_result = statement.types.as_ref().map(|types| &types.signature.result);
        if let Some(ty) = exact_result
            && member.is_constructor()
        {
            let may_use_diamond = form == Form::Variable && self.release >= 7 && !ty.arguments().is_empty();
            if !may_use_diamond {
                return make::creation(self.type_node(ty), arguments);
            }
        }
        let result = match exact_result {
            Some(ty) if !self.is_raw => ty.erased(),
            _ => member.result(),
        };
        let symbol = make::symbol(symbol_kind(member), &member.name, &member.owner, &result, &[]);
        if member.is_field()
            && let Some(new_value) = arguments.pop()
        {
            let field = make::using(&symbol, receiver, Vec::new(), false);
            return make::node(Kind::Assignment, "", parts![field, " = ", new_value.in_role(Role::Value)]);
        }
        let is_generic = !self.is_raw && self.types.is_generic(&member.owner);
        make::using(&symbol, receiver, arguments, is_generic)
    }

    /// Of a stub, only those of its constructor.
    fn arguments(&mut self, statement: &TestStatement, results: &Results) -> Option<Vec<Node>> {
        let Call { member, arguments, .. } = &statement.call;
        let parameters = if member.is_field() { vec![member.result()] } else { member.parameters() };
        let overloads = self.overloads(member, parameters.len());
        for called in overloads.iter().filter(|overload| overload.parameters == parameters) {
            self.throws = self.throws.max(throws_of(called));
        }
        if let ("java.util.Arrays", "asList", [Value::Array(element, elements)]) = (&*member.owner, &*member.name, &arguments[..])
            // Varargs would take a lone array for the list's own.
            && !matches!(elements[..], [Value::Null | Value::Array(..)])
        {
            return self.elements(elements, element, results);
        }

        let exact_types = if self.is_raw { None } else { statement.types.as_ref() };
        let mut written = Vec::new();
        for (position, (argument, erased)) in arguments.iter().zip(&parameters).enumerate() {
            let in_overloads = overloads.iter().map(|overload| &*overload.parameters[position]);
            let competing: Vec<&str> = in_overloads.filter(|ty| ty != erased).collect();
            let exact = exact_types.map(|types| &types.signature.parameters[position]);
            written.push(self.value(argument, Parameter { erased, exact, competing: &competing }, results)?);
        }
        Some(written)
    }

    /// The members that a call of this one with so many arguments could mean, itself included.
    fn overloads(&self, member: &Member, arity: usize) -> Vec<Symbol> {
        let mut symbols = self.types.members(&member.owner);
        symbols.retain(|symbol| {
            let has_same_name = if member.is_creation() {
                symbol.kind == SymbolKind::Constructor && symbol.owner == member.owner
            } else {
                symbol.kind == SymbolKind::Method && symbol.name == member.name && !member.is_field()
            };
            has_same_name && symbol.parameters.len() == arity && !symbol.is("private")
        });
        symbols
    }
}

fn symbol_kind(member: &Member) -> SymbolKind {
    if member.is_field() {
        SymbolKind::Field
    } else if member.is_constructor() {
        SymbolKind::Constructor
    } else {
        SymbolKind::Method
    }
}

fn throws_of(symbol: &Symbol) -> Throws {
    if !symbol.is("throws") {
        Throws::Nothing
    } else if symbol.is("throwsAny") {
        Throws::Throwable
    } else {
        Throws::Exception
    }
}
