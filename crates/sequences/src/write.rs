//! Sequences as tests, in a project's own style.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_testwriter::parts;
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::{
    Kind, Named, Node, Role, STRING, SymbolKind, capitalised, is_primitive, make, simple_name, words,
};
use firsthand_testwriter::write::{Style, literal, source_file, test_annotation, wrapped};
use firsthand_worker::{Starter, Symbol};

use crate::{Call, Digest, Member, Outcome, Value};

/// One test.
#[derive(Debug, Clone)]
pub struct Script {
    /// Without any `test` before it, and starting in lower case.
    pub name: String,
    pub comment: String,
    /// A sequence.
    pub lines: Vec<Line>,
    /// Whether its types are written without arguments, which compiles where we cannot tell them.
    pub is_raw: bool,
}

#[derive(Debug, Clone)]
pub struct Line {
    pub call: Call,
    /// What is asserted, as far as it can be written down. A call whose result is used later cannot have one.
    pub expected: Option<Outcome>,
    /// Whether a blank line comes before it.
    pub stands_apart: bool,
}

#[derive(Debug)]
pub struct Pen<'a> {
    pub style: &'a Style,
    pub starter: Starter,
    pub types: &'a Types<'a>,
    /// Whether the project's tests have names that start with `test`.
    pub prefixes_names: bool,
}

const TEST_CASE: &str = "junit.framework.TestCase";
/// Lower-case words of class names that cannot name a variable.
const KEYWORDS: [&str; 22] = [
    "boolean",
    "break",
    "byte",
    "case",
    "catch",
    "char",
    "class",
    "default",
    "do",
    "double",
    "enum",
    "final",
    "float",
    "import",
    "int",
    "interface",
    "long",
    "package",
    "return",
    "short",
    "switch",
    "try",
];

impl Line {
    pub fn plain(call: Call) -> Self {
        Self { call, expected: None, stands_apart: false }
    }

    /// Whether an assertion can say that a call had this outcome.
    pub fn can_expect(outcome: &Outcome) -> bool {
        match outcome {
            Outcome::Returned(Digest { class: None, .. }) | Outcome::Threw(_) => true,
            // The text of these is not what their `toString` gives.
            Outcome::Returned(Digest { class: Some(class), text: Some(_), .. }) => {
                !class.ends_with("[]") && !["java.util.Date", "java.lang.Class"].contains(&&**class)
            }
            _ => false,
        }
    }
}

impl Pen<'_> {
    pub fn name_of(&self, script: &Script) -> String {
        match self.prefixes_names || self.starter == Starter::JUnit3 {
            true => format!("test{}", capitalised(&script.name)),
            false => script.name.clone(),
        }
    }

    /// The source of the class of this binary name. `None` if a value of a script cannot be written.
    pub fn file(&self, class: &str, comment: &[&str], scripts: &[&Script]) -> Option<String> {
        let tests = scripts.iter().map(|script| self.test(script)).collect::<Option<_>>()?;
        let comment: String = comment.iter().map(|line| format!(" * {}\n", in_comment(line))).collect();
        let own = make::node(Kind::OwnName, "", Vec::new());
        let mut parts = parts![format!("/**\n{comment} */\n{}class ", self.visibility()), own];
        let mut inherited = Vec::new();
        if self.starter == Starter::JUnit3 {
            parts.extend(parts![" extends ", make::class(TEST_CASE)]);
            inherited = self.types.lineage(TEST_CASE);
        }
        parts.extend(self.style.class_body(tests));
        Some(source_file(class, &make::node(Kind::Class, "", parts), [].into_iter(), &inherited, Some(self.style)))
    }

    fn test(&self, script: &Script) -> Option<Node> {
        let mut body =
            Body { pen: self, is_raw: script.is_raw, statements: Vec::new(), names: BTreeSet::new(), throws: false };
        body.sequence(&script.lines, false)?;
        let mut parts = parts![format!("// {}\n", in_comment(&script.comment))];
        parts.extend(test_annotation(self.starter).map(|it| parts!["@", make::class(it), "\n"]).unwrap_or_default());
        parts.extend(script.is_raw.then(|| "@SuppressWarnings({\"rawtypes\", \"unchecked\"})\n".into()));
        let Style { indent, brace, width, .. } = self.style;
        let (name, throws) = (self.name_of(script), if body.throws { " throws Exception" } else { "" });
        let statements = body.statements.iter().map(|statement| wrapped(statement, indent, *width)).collect();
        parts.extend(parts![
            format!("{}void {name}(){throws}{brace}", self.visibility()),
            make::block(statements, indent)
        ]);
        Some(make::node(Kind::Method, "", parts))
    }

    fn visibility(&self) -> &'static str {
        if self.starter == Starter::JUnitPlatform { "" } else { "public " }
    }
}

/// The statements of one test, as they are written.
struct Body<'a> {
    pen: &'a Pen<'a>,
    is_raw: bool,
    statements: Vec<Node>,
    names: BTreeSet<String>,
    throws: bool,
}

/// For each call of a sequence, the variable that holds its result.
type Variables = Vec<Option<Rc<Named>>>;

impl Body<'_> {
    fn sequence(&mut self, lines: &[Line], keeps_first: bool) -> Option<Variables> {
        let (mut variables, style) = (Variables::new(), self.pen.style);
        for (at, line) in lines.iter().enumerate() {
            if line.stands_apart {
                self.statements.push(make::node(Kind::Other, "", Vec::new()));
            }
            let (call, own) = (self.call(&line.call, &variables)?, Value::Result(at));
            let later = || lines[at + 1..].iter().map(|line| &line.call);
            if (keeps_first && at == 0) || later().flat_map(Call::operands).any(|it| uses(it, at)) {
                // A factory may promise less than is called.
                let mut wanted = later().filter(|it| it.receiver.as_ref() == Some(&own)).map(|it| &it.member.owner);
                let narrower = wanted.find(|owner| !self.pen.types.is_subtype(&call.ty, owner));
                variables.push(Some(self.declare(call, narrower)));
                continue;
            }
            variables.push(None);
            let check = match line.expected.as_ref().filter(|it| Line::can_expect(it)) {
                Some(Outcome::Threw(class)) => Some(style.expecting(class, call.clone())),
                Some(Outcome::Returned(value)) => style.equality(&seen(&value.class, &value.text), call.clone()),
                _ => None,
            };
            self.statements.push(check.unwrap_or_else(|| make::statement(call)));
        }
        Some(variables)
    }

    fn declare(&mut self, value: Node, narrower: Option<&String>) -> Rc<Named> {
        let ty = narrower.map_or_else(|| value.ty.to_string(), String::clone);
        let word = words(simple_name(&ty)).pop().unwrap_or_default().to_lowercase().replace("[]", "s");
        let word = if word.len() < 2 || KEYWORDS.contains(&&*word) { "value".to_owned() } else { word };
        let mut numbered = (1..).map(|number| if number == 1 { word.clone() } else { format!("{word}{number}") });
        let name = numbered.find(|name| self.names.insert(name.clone())).unwrap_or_default();
        let variable = make::local(self.names.len(), &name, &ty);
        let value = if narrower.is_some() { cast(self.ty(&ty), value) } else { value };
        self.statements.push(make::declaration(self.pen.style.local_modifiers(), self.ty(&ty), &variable, Some(value)));
        variable
    }

    fn call(&mut self, Call { member, receiver, arguments }: &Call, variables: &Variables) -> Option<Node> {
        let (parameters, types) = (member.parameters(), self.pen.types);
        let namesakes = namesakes(types, member, parameters.len());
        self.throws |= namesakes.iter().any(|it| it.parameters == parameters && it.is("throws"));
        let is_overloaded = namesakes.iter().any(|it| it.parameters != parameters);
        let receiver = match receiver {
            Some(receiver) => Some(self.value(receiver, &member.owner, false, variables)?),
            None => None,
        };
        let arguments = match (&*member.owner, &*member.name, &arguments[..]) {
            ("java.util.Arrays", "asList", [Value::Array(element, values)]) if !is_lone_array(values) => {
                values.iter().map(|value| self.value(value, element, false, variables)).collect::<Option<_>>()?
            }
            _ => (arguments.iter().zip(&parameters))
                .map(|(value, ty)| self.value(value, ty, is_overloaded, variables))
                .collect::<Option<_>>()?,
        };
        let kind = if member.is_constructor() { SymbolKind::Constructor } else { SymbolKind::Method };
        let symbol = make::symbol(kind, &member.name, &member.owner, &member.result(), &[]);
        Some(make::using(&symbol, receiver, arguments, !self.is_raw && types.is_generic(&member.owner)))
    }

    /// Among overloads, it must not fit another parameter better than `wanted`.
    fn value(&mut self, value: &Value, wanted: &str, is_overloaded: bool, variables: &Variables) -> Option<Node> {
        let field = |class: &str, name: &str, ty: &str| {
            make::using(&make::symbol(SymbolKind::Field, name, class, ty, &[]), None, Vec::new(), false)
        };
        match value {
            Value::Null if is_overloaded || wanted.ends_with("[]") => {
                Some(cast(self.ty(wanted), make::literal(wanted, "null")))
            }
            Value::Null => Some(make::literal(wanted, "null")),
            Value::Literal(class, text) => {
                let is_boxed = is_overloaded && !is_primitive(wanted);
                let node =
                    literal(&seen(&Some(class.clone()), &Some(text.clone())), if is_boxed { wanted } else { "int" })?;
                Some(if is_boxed && class == STRING && wanted != STRING { cast(self.ty(wanted), node) } else { node })
            }
            Value::Constant(class, name) => Some(field(class, name, class)),
            Value::Class(class) => Some(field(class, "class", "java.lang.Class")),
            Value::Array(element, values) => {
                let values =
                    values.iter().map(|value| self.value(value, element, false, variables)).collect::<Option<_>>()?;
                let ty = format!("{element}[]");
                let parts = [parts!["new ", make::class(&ty), " {"], make::separated(values, Role::Other), parts!["}"]];
                Some(make::node(Kind::NewArray, &ty, parts.concat()))
            }
            Value::Result(step) => variables.get(*step)?.as_ref().map(make::name),
            Value::Built(calls) => match &calls[..] {
                [only] => self.call(only, &Vec::new()),
                _ => self
                    .sequence(&Vec::from_iter(calls.iter().cloned().map(Line::plain)), true)?
                    .first()?
                    .as_ref()
                    .map(make::name),
            },
            Value::Instance(_) | Value::Opaque(_) => None,
        }
    }

    fn ty(&self, class: &str) -> Node {
        if self.is_raw { make::class(class) } else { self.pen.types.declared(class, None) }
    }
}

/// The members that a call of this one with so many arguments could mean.
fn namesakes(types: &Types<'_>, member: &Member, arity: usize) -> Vec<Symbol> {
    let mut all = types.members(&member.owner);
    all.retain(|it| {
        let is_named = match member.is_constructor() {
            true => it.kind == SymbolKind::Constructor && it.owner == member.owner,
            false => it.kind == SymbolKind::Method && it.name == member.name,
        };
        is_named && it.parameters.len() == arity && !it.is("private")
    });
    all
}

/// A sequence inside a value has results of its own.
fn uses(value: &Value, step: usize) -> bool {
    match value {
        Value::Array(_, elements) => elements.iter().any(|element| uses(element, step)),
        _ => *value == Value::Result(step),
    }
}

/// Varargs would take it for the array itself.
fn is_lone_array(values: &[Value]) -> bool {
    matches!(values, [Value::Null | Value::Array(..)])
}

fn cast(ty: Node, value: Node) -> Node {
    make::node(Kind::Cast, &ty.ty.clone(), parts!["(", ty, ") ", value])
}

fn seen(class: &Option<String>, text: &Option<String>) -> firsthand_worker::Value {
    firsthand_worker::Value { class: class.clone(), text: text.clone() }
}

/// Nothing in it may end the comment or the line, which a Unicode escape could.
fn in_comment(text: &str) -> String {
    text.replace(|letter: char| letter.is_control(), " ").replace("\\u", "\\ u").replace("*/", "* /")
}
