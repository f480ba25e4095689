//! A row of a list of filters: the function that recognises one shape, and where to try it.
//!
//! Such a function returns `None` as soon as the code is not its shape, and changes the output only after that.

use firsthand_classfile::{Handler, op};

use super::method::{Class, Method};
use super::output::FilterOutput;

type IsGenerated = fn(&Method<'_>) -> bool;
type InMethod = fn(&Method<'_>, &mut FilterOutput) -> Option<()>;
type AtHandler = fn(&Method<'_>, &Handler, &mut FilterOutput) -> Option<()>;
/// Is given the position of an instruction.
type AtInstruction = fn(&Method<'_>, usize, &mut FilterOutput) -> Option<()>;

pub(super) const SWITCHES: &[u8] = &[op::TABLESWITCH, op::LOOKUPSWITCH];

pub(super) struct Filter {
    trigger: Trigger,
    language: Language,
}

enum Trigger {
    WholeMethod(IsGenerated),
    Once(InMethod),
    EachHandler(AtHandler),
    EachOpcode(&'static [u8], AtInstruction),
    EachDecision(AtInstruction),
}

enum Language {
    Any,
    Kotlin,
    Groovy,
}

impl Filter {
    /// Says whether nothing of a method counts. These are asked before any other filter runs.
    pub const fn whole_method(is_generated: IsGenerated) -> Self {
        Self::new(Trigger::WholeMethod(is_generated))
    }

    /// Runs once for each method, and does its own search.
    pub const fn once(filter: InMethod) -> Self {
        Self::new(Trigger::Once(filter))
    }

    /// Runs for each row of the exception table.
    pub const fn each_handler(filter: AtHandler) -> Self {
        Self::new(Trigger::EachHandler(filter))
    }

    /// Runs for each instruction with one of these opcodes.
    pub const fn each(opcodes: &'static [u8], filter: AtInstruction) -> Self {
        Self::new(Trigger::EachOpcode(opcodes, filter))
    }

    /// Runs for each conditional jump and each switch.
    pub const fn each_decision(filter: AtInstruction) -> Self {
        Self::new(Trigger::EachDecision(filter))
    }

    pub const fn in_kotlin(self) -> Self {
        Self { language: Language::Kotlin, ..self }
    }

    pub const fn in_groovy(self) -> Self {
        Self { language: Language::Groovy, ..self }
    }

    const fn new(trigger: Trigger) -> Self {
        Self { trigger, language: Language::Any }
    }

    pub fn applies_to(&self, class: &Class<'_>) -> bool {
        match self.language {
            Language::Any => true,
            Language::Kotlin => class.is_kotlin,
            Language::Groovy => class.is_groovy,
        }
    }

    pub fn drops_whole(&self, method: &Method<'_>) -> bool {
        matches!(self.trigger, Trigger::WholeMethod(is_generated) if is_generated(method))
    }

    pub fn run(&self, method: &Method<'_>, output: &mut FilterOutput) {
        match self.trigger {
            Trigger::WholeMethod(_) => {}
            Trigger::Once(filter) => {
                filter(method, output);
            }
            Trigger::EachHandler(filter) => {
                for row in &method.code.handlers {
                    filter(method, row, output);
                }
            }
            Trigger::EachOpcode(opcodes, filter) => {
                for (at, insn) in method.insns.iter().enumerate() {
                    if opcodes.iter().copied().any(|opcode| opcode == insn.op) {
                        filter(method, at, output);
                    }
                }
            }
            Trigger::EachDecision(filter) => {
                for &at in &method.decisions {
                    filter(method, at, output);
                }
            }
        }
    }
}
