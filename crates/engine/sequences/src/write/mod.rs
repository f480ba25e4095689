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
pub use self::proof::{GeneratedClass, GeneratedClasses, GeneratedTest};
use crate::{Call, CallTypes, Digest, Outcome, Value};

/// One test.
#[derive(Debug, Clone, Default)]
pub struct TestCase {
    /// Without any `test` before it, and starting in lower case.
    pub name: String,
    pub comment: String,
    /// A sequence.
    pub statements: Vec<TestStatement>,
    /// Whether its types are written without arguments, which compiles where we cannot tell them.
    pub is_raw: bool,
}

#[derive(Debug, Clone)]
pub struct TestStatement {
    pub call: Call,
    /// With it, a result that is used once is written where it is used.
    pub typing: Option<Arc<CallTypes>>,
    pub assertion: Option<Assertion>,
    /// Whether a blank line comes before it.
    pub stands_apart: bool,
}

/// What is asserted of a call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Assertion {
    /// `null`, a literal, or an object with this text.
    Observed(Digest),
    Equal(Value),
    NotNull,
    NotSame(Value),
    Throws(String),
}

#[derive(Debug)]
pub struct TestCaseWriter<'a> {
    pub conventions: &'a Conventions,
    pub types: &'a Types<'a>,
    /// The language level.
    pub release: u32,
}

const TEST_CASE: &str = "junit.framework.TestCase";

impl TestStatement {
    pub fn plain(call: Call) -> Self {
        Self { call, typing: None, assertion: None, stands_apart: false }
    }

    /// It asserts the outcome, if an assertion can.
    pub fn expecting(call: Call, outcome: &Outcome) -> Self {
        Self { assertion: Assertion::of(outcome), ..Self::plain(call) }
    }

    /// Whether an assertion can say that a call had this outcome.
    pub fn can_expect(outcome: &Outcome) -> bool {
        Assertion::of(outcome).is_some()
    }
}

impl Assertion {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        // The text of these is not what their `toString` gives.
        let has_own_text =
            |class: &str| !class.ends_with("[]") && !["java.util.Date", "java.lang.Class"].contains(&class);
        match outcome {
            Outcome::Threw(class) => Some(Self::Throws(class.clone())),
            Outcome::Returned(it)
                if it.class.as_deref().is_none_or(|class| it.text.is_some() && has_own_text(class)) =>
            {
                Some(Self::Observed(it.clone()))
            }
            _ => None,
        }
    }
}

impl TestCase {
    /// How many statements lines take, with an expected exception as one.
    pub fn count_statements(lines: &[TestStatement]) -> usize {
        let forms = inline::forms(lines);
        let of_line = |(line, form): (&TestStatement, &inline::Form)| match form {
            inline::Form::Inline => 0,
            inline::Form::Statement => 1,
            inline::Form::Variable => 1 + usize::from(line.assertion.is_some()),
        };
        lines.iter().zip(&forms).map(of_line).sum()
    }
}

impl TestCaseWriter<'_> {
    pub fn name_of(&self, test_case: &TestCase) -> String {
        match self.conventions.has_test_prefix || self.conventions.starter == Starter::JUnit3 {
            true => format!("test{}", capitalised(&test_case.name)),
            false => test_case.name.clone(),
        }
    }

    /// How a worker runs the script in the class of this binary name.
    pub fn test_of(&self, class: &str, test_case: &TestCase) -> Test {
        Test { starter: self.conventions.starter, class: class.to_owned(), method: Some(self.name_of(test_case)) }
    }

    /// The source of the class of this binary name. `None` if a value of a script cannot be written.
    pub fn file(&self, class: &str, comment: &[&str], test_cases: &[&TestCase]) -> Option<String> {
        let tests = test_cases.iter().map(|test_case| self.test(test_case)).collect::<Option<_>>()?;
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

    fn test(&self, test_case: &TestCase) -> Option<Node> {
        let mut body = Body::new(self, test_case.is_raw);
        body.sequence(&test_case.statements, false)?;
        let mut parts = parts![format!("// {}\n", in_comment(&test_case.comment))];
        parts.extend(
            test_annotation(self.conventions.starter).map(|it| parts!["@", make::class(it), "\n"]).unwrap_or_default(),
        );
        let is_deprecated = test_case.statements.iter().flat_map(|line| &line.typing).any(|it| it.is_deprecated);
        let warnings = match (body.has_raw_types, is_deprecated) {
            (true, true) => r#"{"deprecation", "rawtypes", "unchecked"}"#,
            (true, false) => r#"{"rawtypes", "unchecked"}"#,
            (false, true) => r#""deprecation""#,
            (false, false) => "",
        };
        parts.extend((!warnings.is_empty()).then(|| format!("@SuppressWarnings({warnings})\n").into()));
        let Style { indent, brace, width, .. } = &self.conventions.style;
        let (name, throws) =
            (self.name_of(test_case), body.throws.map(|it| format!(" throws {it}")).unwrap_or_default());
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
