//! A test in the making.

use std::rc::Rc;

use firsthand_testwriter::syntax::{Node, text_of};

use super::origin::Origin;

#[derive(Debug, Clone)]
pub struct Draft<'u> {
    pub origin: Rc<Origin<'u>>,
    pub form: Form,
    /// The statements of the test. A subclass has none.
    pub body: Vec<Node>,
    /// How many of those, at the end, come from the tear-down.
    pub clean_up: usize,
    /// Members that no statement names: set-up, tear-down and rules, or all that a subclass declares.
    pub fixture: Vec<Node>,
    /// Of the class, such as `@ExtendWith`.
    pub annotations: Vec<Node>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// With the twin's expectations: all of that test's if it `is_whole`, so that its name still fits.
    Adapted { is_whole: bool },
    /// Expects `UnsupportedOperationException`.
    Unsupported,
    /// Expects what the candidate was seen to do.
    Pinned,
    /// Inherits the tests of an abstract class.
    Subclass,
}

impl<'u> Draft<'u> {
    pub fn new(origin: &Rc<Origin<'u>>, form: Form, body: Vec<Node>) -> Self {
        Self { origin: origin.clone(), form, body, clean_up: 0, fixture: Vec::new(), annotations: Vec::new() }
    }

    pub fn with_body(&self, body: Vec<Node>) -> Self {
        Self { body, ..self.clone() }
    }

    /// Whether any node of its body is such.
    pub fn contains(&self, is_such: impl Fn(&Node) -> bool) -> bool {
        self.body.iter().any(|statement| statement.contains(&is_such))
    }

    /// The calls that reached the twin in the recorded test, whatever their receiver is by now.
    pub fn twin_calls(&self) -> impl Iterator<Item = &Node> {
        self.body.iter().flat_map(Node::all).filter(|node| self.origin.twin.is_called_by(node))
    }

    pub fn lines_of_body(&self) -> usize {
        self.body.iter().map(count_lines).sum()
    }

    pub fn lines_of_support(&self) -> usize {
        self.support().iter().map(Rc::as_ref).chain(&self.fixture).map(count_lines).sum()
    }

    /// The constants, fields, helpers and nested classes that it needs, in the order of the source.
    pub fn support(&self) -> Vec<Rc<Node>> {
        if self.form == Form::Subclass {
            return Vec::new();
        }
        let mut members = self.origin.class.reached(self.body.iter().chain(&self.fixture), |_| true);
        members.retain(|member| !self.fixture.iter().any(|own| own.id() == member.id()));
        members.sort_by_key(|member| (member.location.unit, member.location.first_line));
        members
    }
}

fn count_lines(node: &Node) -> usize {
    text_of(node).lines().count()
}
