//! Sequences as tests, in a project's own style.

mod body;
mod inline;
mod names;
mod proof;
mod stub;
mod values;

use std::sync::Arc;

use firsthand_testwriter::parts;
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::{Kind, Node, capitalised, make};
use firsthand_testwriter::write::{Conventions, Style, source_file, test_annotation, wrapped};
use firsthand_worker::{Starter, Test};

use self::body::Body;
pub use self::proof::{ScriptClass, ScriptClasses, ScriptTest};
use crate::{Call, Digest, Outcome, Typing, Value};

/// One test.
#[derive(Debug, Clone, Default)]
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
    /// With it, a result that is used once is written where it is used.
    pub typing: Option<Arc<Typing>>,
    pub expected: Option<Expected>,
    /// Whether a blank line comes before it.
    pub stands_apart: bool,
}

/// What is asserted of a call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expected {
    /// `null`, a literal, or an object with this text.
    Seen(Digest),
    Equal(Value),
    NotNull,
    NotSame(Value),
    Throws(String),
}

#[derive(Debug)]
pub struct Pen<'a> {
    pub conventions: &'a Conventions,
    pub types: &'a Types<'a>,
    /// The language level.
    pub release: u32,
}

const TEST_CASE: &str = "junit.framework.TestCase";

impl Line {
    pub fn plain(call: Call) -> Self {
        Self { call, typing: None, expected: None, stands_apart: false }
    }

    /// It asserts the outcome, if an assertion can.
    pub fn expecting(call: Call, outcome: &Outcome) -> Self {
        Self { expected: Expected::of(outcome), ..Self::plain(call) }
    }

    /// Whether an assertion can say that a call had this outcome.
    pub fn can_expect(outcome: &Outcome) -> bool {
        Expected::of(outcome).is_some()
    }
}

impl Expected {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        // The text of these is not what their `toString` gives.
        let has_own_text =
            |class: &str| !class.ends_with("[]") && !["java.util.Date", "java.lang.Class"].contains(&class);
        match outcome {
            Outcome::Threw(class) => Some(Self::Throws(class.clone())),
            Outcome::Returned(it)
                if it.class.as_deref().is_none_or(|class| it.text.is_some() && has_own_text(class)) =>
            {
                Some(Self::Seen(it.clone()))
            }
            _ => None,
        }
    }
}

impl Script {
    /// How many statements lines take, with an expected exception as one.
    pub fn statements(lines: &[Line]) -> usize {
        let forms = inline::forms(lines);
        let of_line = |(line, form): (&Line, &inline::Form)| match form {
            inline::Form::Inline => 0,
            inline::Form::Statement => 1,
            inline::Form::Variable => 1 + usize::from(line.expected.is_some()),
        };
        lines.iter().zip(&forms).map(of_line).sum()
    }
}

impl Pen<'_> {
    pub fn name_of(&self, script: &Script) -> String {
        match self.conventions.has_test_prefix || self.conventions.starter == Starter::JUnit3 {
            true => format!("test{}", capitalised(&script.name)),
            false => script.name.clone(),
        }
    }

    /// How a worker runs the script in the class of this binary name.
    pub fn test_of(&self, class: &str, script: &Script) -> Test {
        Test { starter: self.conventions.starter, class: class.to_owned(), method: Some(self.name_of(script)) }
    }

    /// The source of the class of this binary name. `None` if a value of a script cannot be written.
    pub fn file(&self, class: &str, comment: &[&str], scripts: &[&Script]) -> Option<String> {
        let tests = scripts.iter().map(|script| self.test(script)).collect::<Option<_>>()?;
        let comment: String = comment.iter().map(|line| format!(" * {}\n", in_comment(line))).collect();
        let own = make::node(Kind::OwnName, "", Vec::new());
        let mut parts = parts![format!("/**\n{comment} */\n{}class ", self.visibility()), own];
        let mut inherited = Vec::new();
        if self.conventions.starter == Starter::JUnit3 {
            parts.extend(parts![" extends ", make::class(TEST_CASE)]);
            inherited = self.types.with_supertypes(TEST_CASE);
        }
        parts.extend(self.conventions.style.class_body(tests));
        Some(source_file(
            class,
            &make::node(Kind::Class, "", parts),
            [].into_iter(),
            &inherited,
            Some(&self.conventions.style),
        ))
    }

    fn test(&self, script: &Script) -> Option<Node> {
        let mut body = Body::new(self, script.is_raw);
        body.sequence(&script.lines, false)?;
        let mut parts = parts![format!("// {}\n", in_comment(&script.comment))];
        parts.extend(
            test_annotation(self.conventions.starter).map(|it| parts!["@", make::class(it), "\n"]).unwrap_or_default(),
        );
        let is_deprecated = script.lines.iter().flat_map(|line| &line.typing).any(|it| it.is_deprecated);
        let warnings = match (body.has_raw_types, is_deprecated) {
            (true, true) => r#"{"deprecation", "rawtypes", "unchecked"}"#,
            (true, false) => r#"{"rawtypes", "unchecked"}"#,
            (false, true) => r#""deprecation""#,
            (false, false) => "",
        };
        parts.extend((!warnings.is_empty()).then(|| format!("@SuppressWarnings({warnings})\n").into()));
        let Style { indent, brace, width, .. } = &self.conventions.style;
        let (name, throws) = (self.name_of(script), body.throws.map(|it| format!(" throws {it}")).unwrap_or_default());
        let statements = body.statements.iter().map(|statement| wrapped(statement, indent, *width)).collect();
        parts.extend(parts![
            format!("{}void {name}(){throws}{brace}", self.visibility()),
            make::block(statements, indent)
        ]);
        Some(make::node(Kind::Method, "", parts))
    }

    fn visibility(&self) -> &'static str {
        if self.conventions.starter == Starter::JUnitPlatform { "" } else { "public " }
    }
}

/// Nothing in it may end the comment or the line, which a Unicode escape could.
fn in_comment(text: &str) -> String {
    text.replace(|letter: char| letter.is_control(), " ").replace("\\u", "\\ u").replace("*/", "* /")
}
