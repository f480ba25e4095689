//! The recorded test that drafts are made from, in its source.

use std::collections::BTreeSet;
use std::rc::Rc;

use firsthand_classfile::ClassName;
use firsthand_testwriter::read::FlatClass;
use firsthand_testwriter::syntax::{Kind, Node};
use firsthand_testwriter::write::Style;
use firsthand_worker::Starter;

use crate::candidates::{Candidate, TwinTest};

#[derive(Debug)]
pub struct Origin<'u> {
    pub test: TwinTest,
    pub class: Rc<FlatClass<'u>>,
    pub style: Style,
    pub method: &'u Node,
    pub starter: Starter,
    pub twin: Twin,
}

impl<'u> Origin<'u> {
    /// `None` if the class has no such test in its source.
    pub fn new(test: &TwinTest, candidate: &Candidate, class: &Rc<FlatClass<'u>>) -> Option<Self> {
        let mut with_name = class.methods().filter(|method| method.name() == test.name.method);
        let method = with_name.find(|method| class.starter(method).is_some())?;
        let starter = class.starter(method)?;
        let mut calls = Vec::new();
        for site in &test.call_sites {
            if let Some(unit) = class.sources.unit_of(&site.class) {
                calls.push(SourceLine { unit, line: site.line });
            }
        }
        let twin = Twin {
            name: candidate.name.clone(),
            arity: candidate.parameters.len(),
            calls,
            classes: test.twin_classes.clone(),
        };
        Some(Self { test: test.clone(), class: class.clone(), style: Style::of(class, starter), method, starter, twin })
    }
}

/// Tells the nodes that call the twin, or make an object of its class.
#[derive(Debug)]
pub struct Twin {
    name: String,
    arity: usize,
    /// Where the test was seen to call it.
    calls: Vec<SourceLine>,
    /// Of the twin and its receivers.
    classes: BTreeSet<ClassName>,
}

#[derive(Debug)]
struct SourceLine {
    unit: usize,
    line: u32,
}

impl Twin {
    pub fn is_called_by(&self, node: &Node) -> bool {
        node.kind == Kind::Call
            && node.name() == self.name
            && node.receiver().is_some()
            && node.argument_count() == self.arity
            && self.calls.iter().any(|call| call.unit == node.location.unit && node.location.has_line(call.line))
    }

    pub fn first_call_in<'n>(&self, node: &'n Node) -> Option<&'n Node> {
        node.all().find(|inner| self.is_called_by(inner))
    }

    pub fn is_called_in(&self, node: &Node) -> bool {
        self.first_call_in(node).is_some()
    }

    /// Whether a node is a call of a constructor or a factory of the twin's class.
    pub fn is_made_by(&self, node: &Node) -> bool {
        let may_create = node.kind == Kind::New || (node.kind == Kind::Call && node.has_modifier("static"));
        let is_member = node.target().is_some_and(|callee| self.classes.contains(callee.owner.as_str()));
        may_create && (is_member || self.classes.contains(&*node.ty))
    }
}
