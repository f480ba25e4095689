//! A test in the making.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_worker::Starter;

use crate::read::{Lead, Scope};
use crate::syntax::{Kind, Node, Role, text_of};
use crate::write::Style;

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

/// The test that drafts are made from.
#[derive(Debug)]
pub struct Origin<'u> {
    pub lead: Lead,
    pub scope: Rc<Scope<'u>>,
    pub style: Style,
    pub method: &'u Node,
    pub starter: Starter,
    pub focus: Focus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// With the twin's expectations: all of that test's if it is `whole`, so that its name still fits.
    Adapted { whole: bool },
    /// Expects `UnsupportedOperationException`.
    Refusal,
    /// Expects what the candidate was seen to do.
    Pinned,
    /// Inherits the tests of an abstract class.
    Subclass,
}

/// The calls that reached the twin.
#[derive(Debug)]
pub struct Focus {
    pub name: String,
    pub arity: usize,
    /// The number of a file, and a line in it.
    pub lines: Vec<(usize, u32)>,
    /// Of the twin and its receivers.
    pub classes: BTreeSet<String>,
}

impl Focus {
    pub fn is(&self, node: &Node) -> bool {
        let place = node.place;
        let is_here =
            |(unit, line): &(usize, u32)| *unit == place.unit && (place.first_line..=place.last_line).contains(line);
        node.kind == Kind::Call
            && node.name() == self.name
            && node.receiver().is_some()
            && node.with_role(Role::Argument).count() == self.arity
            && self.lines.iter().any(is_here)
    }

    /// Whether a node is a call of a constructor or a factory of the twin's class.
    pub fn makes_twin(&self, node: &Node) -> bool {
        let is_maker = node.kind == Kind::New || (node.kind == Kind::Call && node.has_modifier("static"));
        is_maker
            && (self.classes.contains(&*node.ty) || node.target().is_some_and(|it| self.classes.contains(&it.owner)))
    }

    pub fn is_in(&self, node: &Node) -> bool {
        node.contains(|inner| self.is(inner))
    }
}

impl<'u> Draft<'u> {
    pub fn new(origin: &Rc<Origin<'u>>, form: Form, body: Vec<Node>) -> Self {
        Self { origin: origin.clone(), form, body, clean_up: 0, fixture: Vec::new(), annotations: Vec::new() }
    }

    pub fn with_body(&self, body: Vec<Node>) -> Self {
        let (fixture, annotations) = (self.fixture.clone(), self.annotations.clone());
        Self { origin: self.origin.clone(), form: self.form, body, clean_up: self.clean_up, fixture, annotations }
    }

    pub fn calls(&self) -> impl Iterator<Item = &Node> {
        self.body.iter().flat_map(Node::all).filter(|node| self.origin.focus.is(node))
    }

    pub fn lines_of_body(&self) -> usize {
        self.body.iter().map(lines).sum()
    }

    pub fn lines_of_support(&self) -> usize {
        self.support().iter().map(|member| &**member).chain(&self.fixture).map(lines).sum()
    }

    /// The constants, fields, helpers and nested classes that it needs, in the order of the source.
    pub fn support(&self) -> Vec<Rc<Node>> {
        if self.form == Form::Subclass {
            return Vec::new();
        }
        let mut members = self.origin.scope.reached(self.body.iter().chain(&self.fixture), |_| true);
        members.retain(|member| !self.fixture.iter().any(|own| own.id() == member.id()));
        members.sort_by_key(|member| (member.place.unit, member.place.first_line));
        members
    }
}

fn lines(node: &Node) -> usize {
    text_of(node).lines().count()
}
