//! The statements of one test, as they are written.

use firsthand_testwriter::parts;
use firsthand_testwriter::syntax::{Kind, Node, OBJECT, Role, SymbolKind, is_primitive, make};
use firsthand_worker::Symbol;

use super::inline::{Form, forms};
use super::names::Names;
use super::values::{Wanted, cast, seen};
use super::{Assertion, TestCaseWriter, TestStatement};
use crate::{Call, Member, Type, Value};

pub struct Body<'a> {
    pub writer: &'a TestCaseWriter<'a>,
    pub is_raw: bool,
    pub statements: Vec<Node>,
    /// What the test has to declare: nothing, `Exception` or `Throwable`, which sort in that order.
    pub throws: Option<&'static str>,
    pub has_raw_types: bool,
    names: Names,
}

/// For each call of a sequence, the expression that stands for its result.
pub type Results = Vec<Option<Node>>;

impl<'a> Body<'a> {
    pub fn new(writer: &'a TestCaseWriter<'a>, is_raw: bool) -> Self {
        Self { writer, is_raw, statements: Vec::new(), throws: None, has_raw_types: is_raw, names: Names::default() }
    }

    pub fn sequence(&mut self, lines: &[TestStatement], keeps_first: bool) -> Option<Results> {
        let mut results = Results::new();
        for (at, (line, form)) in lines.iter().zip(forms(lines)).enumerate() {
            if line.stands_apart {
                self.statements.push(make::node(Kind::Other, "", Vec::new()));
            }
            let form = if keeps_first && at == 0 { Form::Variable } else { form };
            let mut value = self.call(line, form, &results)?;
            if form == Form::Variable {
                // A factory may promise less than is called.
                let (own, later) = (Some(Value::Result(at)), lines[at + 1..].iter().map(|line| &line.call));
                let mut wanted = later.filter(|it| it.receiver == own).map(|it| &it.member.owner);
                let narrower = wanted.find(|owner| !self.writer.types.is_subtype(&value.ty, owner));
                let mut stubs = lines.iter().map(|line| &line.call).filter(|it| it.member.name == Member::STUB);
                let is_captured = stubs.any(|it| it.operands().flat_map(Value::results).any(|it| it == at));
                value = self.declare(line, value, narrower, is_captured && self.writer.release < 8);
            }
            let check = line.assertion.as_ref().and_then(|assertion| self.check(assertion, value.clone(), &results));
            self.statements.extend(check.or_else(|| (form == Form::Statement).then(|| make::statement(value.clone()))));
            results.push((form != Form::Statement).then_some(value));
        }
        Some(results)
    }

    fn check(&mut self, assertion: &Assertion, actual: Node, results: &Results) -> Option<Node> {
        let (style, ty) = (&self.writer.conventions.style, actual.ty.clone());
        let mut other = |value| self.value(value, Wanted::plain(&ty), results);
        match assertion {
            Assertion::Throws(class) => Some(style.expecting(class, actual)),
            Assertion::Observed(value) => style.equality(&seen(&value.class, &value.text), actual),
            Assertion::NotNull => Some(style.not_null(actual)),
            Assertion::Equal(value) => Some(style.equal(other(value)?, actual)),
            Assertion::NotSame(value) => Some(style.not_same(other(value)?, actual)),
        }
    }

    fn declare(&mut self, line: &TestStatement, value: Node, narrower: Option<&String>, is_final: bool) -> Node {
        let ty = match (&line.typing, narrower) {
            (Some(typing), None) => self.written(&typing.signature.result),
            _ => self.assumed(narrower.map_or(&value.ty, |it| it)),
        };
        let name = self.names.fresh(&ty.ty, &line.call.member.name);
        let variable = make::local(self.names.len(), &name, &ty.ty);
        // Of a raw type, a method gives only the bound of a type variable.
        let is_erased = self.is_raw && !self.writer.types.is_subtype(&value.ty, &ty.ty) && !is_primitive(&ty.ty);
        let value = if narrower.is_some() || is_erased { cast(ty.clone(), value) } else { value };
        let modifiers = self
            .writer
            .conventions
            .style
            .local_modifiers()
            .or_else(|| is_final.then(|| make::node(Kind::Modifiers, "", parts!["final"])));
        self.statements.push(make::declaration(modifiers, ty, &variable, Some(value)));
        make::name(&variable)
    }

    pub fn call(&mut self, line: &TestStatement, form: Form, results: &Results) -> Option<Node> {
        let Call { member, receiver, arguments } = &line.call;
        if member.name == Member::VALUE {
            return self.value(arguments.first()?, Wanted::plain(&member.owner), results);
        }
        let receiver = match receiver {
            Some(receiver) => Some(self.value(receiver, Wanted::plain(&member.owner), results)?),
            None => None,
        };
        let mut arguments = self.arguments(line, results)?;
        if member.name == Member::STUB {
            return self.stub(line, arguments, results);
        }
        let kind = match () {
            _ if member.is_field() => SymbolKind::Field,
            _ if member.is_constructor() => SymbolKind::Constructor,
            _ => SymbolKind::Method,
        };
        let typed = line.typing.as_ref().map(|it| &it.signature.result);
        let result = typed.filter(|_| !self.is_raw).map_or_else(|| member.result(), Type::erased);
        let symbol = make::symbol(kind, &member.name, &member.owner, &result, &[]);
        let is_generic = !self.is_raw && self.writer.types.is_generic(&member.owner);
        let node = match (kind, typed) {
            (SymbolKind::Field, _) if !arguments.is_empty() => {
                let field = make::using(&symbol, receiver, Vec::new(), false);
                make::node(Kind::Assignment, "", parts![field, " = ", arguments.pop()?.in_role(Role::Value)])
            }
            (SymbolKind::Constructor, Some(ty))
                if form != Form::Variable || self.writer.release < 7 || ty.arguments().is_empty() =>
            {
                make::creation(self.written(ty), arguments)
            }
            _ => make::using(&symbol, receiver, arguments, is_generic),
        };
        let narrow = typed.filter(|ty| form == Form::Inline && self.is_raw && ty.erased() != result);
        Some(narrow.map_or(node.clone(), |ty| cast(self.written(ty), node)))
    }

    fn arguments(&mut self, line: &TestStatement, results: &Results) -> Option<Vec<Node>> {
        let Call { member, arguments, .. } = &line.call;
        let parameters = if member.is_field() { vec![member.result()] } else { member.parameters() };
        let namesakes = self.namesakes(member, parameters.len());
        let own = namesakes.iter().filter(|it| it.parameters == parameters && it.is("throws"));
        self.throws = own.map(|it| if it.is("throwsAny") { "Throwable" } else { "Exception" }).max().max(self.throws);
        if let ("java.util.Arrays", "asList", [Value::Array(element, values)]) = (&*member.owner, &*member.name, &arguments[..])
            // Varargs would take a lone array for the list's own.
            && !matches!(values[..], [Value::Null | Value::Array(..)])
        {
            return values.iter().map(|value| self.value(value, Wanted::plain(element), results)).collect();
        }
        let argument = |(at, (value, erased)): (usize, (&Value, &String))| {
            let rivals = Vec::from_iter(namesakes.iter().map(|it| &*it.parameters[at]).filter(|it| it != erased));
            let exact = line.typing.as_ref().filter(|_| !self.is_raw).map(|it| &it.signature.parameters[at]);
            self.value(value, Wanted { erased, exact, rivals: &rivals }, results)
        };
        arguments.iter().zip(&parameters).enumerate().map(argument).collect()
    }

    /// The members that a call of this one with so many arguments could mean.
    fn namesakes(&self, member: &Member, arity: usize) -> Vec<Symbol> {
        let mut all = self.writer.types.members(&member.owner);
        all.retain(|it| {
            let is_named = match member.name.starts_with('<') {
                true => it.kind == SymbolKind::Constructor && it.owner == member.owner,
                false => it.kind == SymbolKind::Method && it.name == member.name && !member.is_field(),
            };
            is_named && it.parameters.len() == arity && !it.is("private")
        });
        all
    }

    /// With the arguments that fit most uses.
    pub fn assumed(&self, class: &str) -> Node {
        if self.is_raw { make::class(class) } else { self.writer.types.declared(class, None) }
    }

    pub fn written(&mut self, ty: &Type) -> Node {
        let wildcard = |parts| make::node(Kind::Wildcard, "", parts);
        match ty {
            Type::Class(class, arguments) if !arguments.is_empty() && !self.is_raw => {
                make::generic(make::class(class), arguments.iter().map(|it| self.written(it)).collect())
            }
            Type::Array(element) => make::node(Kind::Other, &ty.erased(), parts![self.written(element), "[]"]),
            Type::Extends(bound) if bound.erased() == OBJECT => wildcard(parts!["?"]),
            Type::Extends(bound) => wildcard(parts!["? extends ", self.written(bound)]),
            Type::Super(bound) => wildcard(parts!["? super ", self.written(bound)]),
            _ => {
                self.has_raw_types |= self.writer.types.is_generic(ty.class());
                make::class(ty.class())
            }
        }
    }
}
