//! Writes test cases as a class with its test methods.

use firsthand_testwriter::parts;
use firsthand_testwriter::read::Types;
use firsthand_testwriter::syntax::{Kind, Node, capitalised, make};
use firsthand_testwriter::write::{Conventions, Style, source_file, test_annotation, wrapped};
use firsthand_worker::{Starter, Test};

use super::body::Body;
use super::test_case::TestCase;

const JUNIT3_BASE: &str = "junit.framework.TestCase";

#[derive(Debug)]
pub struct TestCaseWriter<'a> {
    pub conventions: &'a Conventions,
    pub types: &'a Types<'a>,
    /// The language level.
    pub release: u32,
}

impl TestCaseWriter<'_> {
    /// The source of the class of this binary name. `None` if a value of a test case cannot be written.
    pub fn file(&self, class: &str, comment: &[&str], test_cases: &[&TestCase]) -> Option<String> {
        let style = &self.conventions.style;
        let methods = test_cases.iter().map(|test_case| self.method(test_case)).collect::<Option<_>>()?;
        let comment: String = comment.iter().map(|line| format!(" * {}\n", in_comment(line))).collect();
        let own_name = make::node(Kind::OwnName, "", Vec::new());
        let mut parts = parts![format!("/**\n{comment} */\n{}class ", self.visibility()), own_name];
        let mut inherited = Vec::new();
        if self.conventions.starter == Starter::JUnit3 {
            parts.extend(parts![" extends ", make::class(JUNIT3_BASE)]);
            inherited = self.types.with_supertypes(JUNIT3_BASE);
        }
        parts.extend(style.class_body(methods));
        Some(source_file(class, &make::node(Kind::Class, "", parts), [].into_iter(), &inherited, Some(style)))
    }

    /// Of its method.
    pub fn name_of(&self, test_case: &TestCase) -> String {
        if self.conventions.has_test_prefix || self.conventions.starter == Starter::JUnit3 {
            format!("test{}", capitalised(&test_case.name))
        } else {
            test_case.name.clone()
        }
    }

    /// How a worker runs the test case in the class of this binary name.
    pub fn test_of(&self, class: &str, test_case: &TestCase) -> Test {
        Test { starter: self.conventions.starter, class: class.into(), method: Some(self.name_of(test_case)) }
    }

    fn method(&self, test_case: &TestCase) -> Option<Node> {
        let style = &self.conventions.style;
        let mut body = Body::new(style, self.types, self.release, test_case.is_raw);
        body.add_sequence(&test_case.statements, false)?;

        let mut parts = parts![format!("// {}\n", in_comment(&test_case.comment))];
        if let Some(annotation) = test_annotation(self.conventions.starter) {
            parts.extend(parts!["@", make::class(annotation), "\n"]);
        }
        if let Some(warnings) = suppressed_warnings(test_case, body.has_raw_types) {
            parts.push(format!("@SuppressWarnings({warnings})\n").into());
        }
        let Style { indent, brace, width, .. } = style;
        let header = format!("{}void {}(){}{brace}", self.visibility(), self.name_of(test_case), body.throws.clause());
        let statements = body.statements.iter().map(|statement| wrapped(statement, indent, *width)).collect();
        parts.extend(parts![header, make::block(statements, indent)]);
        Some(make::node(Kind::Method, "", parts))
    }

    fn visibility(&self) -> &'static str {
        if self.conventions.starter == Starter::JUnitPlatform { "" } else { "public " }
    }
}

fn suppressed_warnings(test_case: &TestCase, has_raw_types: bool) -> Option<&'static str> {
    let mut all_types = test_case.statements.iter().filter_map(|statement| statement.types.as_ref());
    let uses_deprecated = all_types.any(|types| types.is_deprecated);
    match (has_raw_types, uses_deprecated) {
        (true, true) => Some(r#"{"deprecation", "rawtypes", "unchecked"}"#),
        (true, false) => Some(r#"{"rawtypes", "unchecked"}"#),
        (false, true) => Some(r#""deprecation""#),
        (false, false) => None,
    }
}

/// Nothing in it may end the comment or the line, which a Unicode escape could.
fn in_comment(text: &str) -> String {
    text.replace(char::is_control, " ").replace("\\u", "\\ u").replace("*/", "* /")
}
