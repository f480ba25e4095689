//! All that ran for a test, as statements in their order.

use std::collections::BTreeSet;
use std::ops::Range;

use firsthand_testwriter::syntax::{Kind, Node};
use firsthand_worker::Starter;

use super::checks::{class_literal, is_check};
use super::inline::inlined_body;
use super::locals::{field_initializer, stays_a_field};
use super::origin::Origin;

const BEFORE: [&str; 6] = ["Before", "BeforeEach", "BeforeMethod", "BeforeClass", "BeforeAll", "BeforeTest"];
const AFTER: [&str; 6] = ["After", "AfterEach", "AfterMethod", "AfterClass", "AfterAll", "AfterTest"];

pub struct Execution<'u> {
    /// The initializers of fields, the set-up, and the test.
    pub statements: Vec<Node>,
    pub set_ups: Vec<SetUp<'u>>,
    /// The position of the test's own first statement.
    pub test_start: usize,
    pub tear_downs: Vec<LifecycleMethod<'u>>,
}

pub struct SetUp<'u> {
    pub method: &'u Node,
    /// In [`Execution::statements`].
    pub positions: Range<usize>,
}

/// A set-up or tear-down method, with some or all of its statements.
#[derive(Clone)]
pub struct LifecycleMethod<'u> {
    pub method: &'u Node,
    pub statements: Vec<Node>,
}

impl<'u> Execution<'u> {
    pub fn of(origin: &Origin<'u>) -> Self {
        let mut statements = field_initializers(origin);
        let mut set_ups = Vec::new();
        for method in set_up_methods(origin) {
            let start = statements.len();
            statements.extend(inlined_body(method, origin));
            set_ups.push(SetUp { method, positions: start..statements.len() });
        }
        let test_start = statements.len();
        statements.extend(inlined_body(origin.method, origin));
        spell_out_expected_exception(&mut statements, origin);
        let mut tear_downs = Vec::new();
        for method in lifecycle_methods(origin, &AFTER, "tearDown") {
            tear_downs.push(LifecycleMethod { method, statements: inlined_body(method, origin) });
        }
        Self { statements, set_ups, test_start, tear_downs }
    }

    /// The classes whose static methods the set-up calls.
    pub fn globals_of_set_up(&self) -> BTreeSet<&str> {
        self.statements[..self.test_start].iter().filter_map(global_changed_by).collect()
    }

    pub fn tear_down_statements(&self) -> impl Iterator<Item = &Node> {
        self.tear_downs.iter().flat_map(|tear_down| &tear_down.statements)
    }
}

/// The class of a static method that is called for its effect.
pub fn global_changed_by(statement: &Node) -> Option<&str> {
    let call = statement.expression()?;
    if call.has_modifier("static") && !is_check(statement) { Some(&call.target()?.owner) } else { None }
}

fn field_initializers(origin: &Origin<'_>) -> Vec<Node> {
    let class = &origin.class;
    let members = class.classes.iter().rev().flat_map(|declaration| declaration.children());
    let fields = members.filter(|member| member.kind == Kind::Variable && !stays_a_field(member, class));
    fields.filter_map(|field| field_initializer(&class.flatten(field))).collect()
}

/// The static ones run first, and those of a superclass before its subclass's.
fn set_up_methods<'u>(origin: &Origin<'u>) -> Vec<&'u Node> {
    let mut methods = lifecycle_methods(origin, &BEFORE, "setUp");
    methods.reverse();
    methods.sort_by_key(|method| !method.has_modifier("static"));
    methods
}

fn lifecycle_methods<'u>(origin: &Origin<'u>, annotations: &[&str], junit3_name: &str) -> Vec<&'u Node> {
    let has_name = |method: &Node| origin.starter == Starter::JUnit3 && method.name() == junit3_name;
    origin.class.methods().filter(|method| method.is_annotated(annotations) || has_name(method)).collect()
}

/// Turns `@Test(expected = …)` into a check of the twin's last call.
fn spell_out_expected_exception(statements: &mut [Node], origin: &Origin<'_>) {
    let mut test_annotations =
        origin.method.annotations().filter(|annotation| annotation.annotation_type().ends_with(".Test"));
    let Some(exception) = test_annotations.find_map(class_literal) else { return };
    for statement in statements.iter_mut().rev() {
        if let Some(call) = origin.twin.first_call_in(statement) {
            *statement = origin.style.expecting(exception, call.clone());
            return;
        }
    }
}
