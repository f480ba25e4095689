//! What a mutation operator consists of.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use firsthand_classfile::{Insn, MemberRef};

use crate::edit::Edit;
use crate::results::ResultUse;

/// One way to change code, which PIT calls a mutator. Operators are equal if their names are.
#[derive(Debug, Clone, Copy)]
pub struct Operator {
    /// Its name in our JSON, in the history, and in the report for Stryker's viewer.
    pub(crate) name: &'static str,
    /// PIT's class for it, below PIT's package of mutators.
    pub(crate) pit_mutator: &'static str,
    /// What it does to an instruction, if it applies there.
    pub(crate) edit: fn(&Site<'_>) -> Option<Edit>,
    /// One of its edits in words, such as `changed + to -`.
    pub(crate) describe: fn(&Edit) -> String,
    /// Whether its mutants often behave just as the original does. Their survivors are listed last.
    pub(crate) is_often_equivalent: bool,
}

/// An instruction, with what an operator needs to know about its surroundings.
#[derive(Debug)]
pub struct Site<'s> {
    pub insn: &'s Insn,
    /// The method that the instruction calls, unless it does so through `invokedynamic`.
    pub called: Option<MemberRef<'s>>,
    /// What becomes of the result of that call.
    pub result_use: Option<ResultUse>,
    /// Whether this stands for the whole method. The instruction is then a `nop`.
    pub is_entry: bool,
    /// The descriptor of the type that the enclosing method returns in the source.
    pub return_type: &'s str,
}

impl Operator {
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The class of PIT's that `mutations.xml` names.
    pub fn pit_class(self) -> String {
        format!("org.pitest.mutationtest.engine.gregor.mutators.{}", self.pit_mutator)
    }

    pub fn is_often_equivalent(self) -> bool {
        self.is_often_equivalent
    }
}

impl PartialEq for Operator {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Operator {}

impl PartialOrd for Operator {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Operator {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(other.name)
    }
}

impl Hash for Operator {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}
