//! What each step of measuring is given: the data of all runs, and the class at hand.

use firsthand_classfile::{ClassFile, ClassName, MethodSignature};
use firsthand_coverage::{ClassModel, EnumSizes};
use firsthand_jacoco::Exec;
use firsthand_probes::ClassPlan;

use super::xml_index::XmlIndex;
use crate::catalog::Entry;
use crate::handlers::Frameworks;
use crate::hits::Hits;
use crate::{Method, Options, Traces};

pub(super) struct Context<'a> {
    pub enum_sizes: EnumSizes,
    pub traces: &'a Traces<'a>,
    pub hits: Hits<'a>,
    pub exec: &'a Exec,
    pub xml: XmlIndex<'a>,
    pub frameworks: &'a Frameworks<'a>,
    pub options: &'a Options,
}

/// A class file, with what has been derived from it alone.
pub(super) struct ParsedClass<'a> {
    pub entry: &'a Entry<'a>,
    pub class: &'a ClassFile<'a>,
    pub plan: &'a ClassPlan,
    pub model: &'a ClassModel,
}

impl ParsedClass<'_> {
    pub fn name(&self) -> ClassName {
        self.entry.header.name.clone()
    }

    pub fn location(&self) -> String {
        self.entry.file.location.clone()
    }

    /// Of the method at a position in the plan.
    pub fn signature(&self, at: usize) -> MethodSignature<'_> {
        self.class.methods[self.plan.methods[at].method].signature()
    }

    /// Whether the method's code has this line, counted or not.
    pub fn has_line(&self, method: &Method, line: u32) -> bool {
        let position = (0..self.plan.methods.len()).find(|at| self.signature(*at) == method.signature());
        position.is_some_and(|at| self.plan.methods[at].code.line_entries().any(|entry| u32::from(entry.line) == line))
    }

    /// For each method of the plan, the traces whose test code calls it, ascending.
    pub fn callers<'t>(&self, traces: &'t Traces<'_>) -> Vec<&'t [u32]> {
        let called = traces.callees_in(self.class.name());
        let signatures = (0..self.plan.methods.len()).map(|at| self.signature(at));
        let callees =
            signatures.map(|signature| called?.get(&signature).filter(|_| signature.name != "<clinit>").copied());
        callees.map(|callee| callee.map_or(&[][..], |callee| traces.callers_of(callee))).collect()
    }
}
