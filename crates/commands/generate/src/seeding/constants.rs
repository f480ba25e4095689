//! The values and types that a class's code mentions, which are the likeliest to steer it.

use std::collections::BTreeSet;

use firsthand_classfile::{ClassFile, ClassName, Insn, Pool, op};
use firsthand_sequences::{Value, referenced_member};
use firsthand_testwriter::syntax::STRING;

use super::literal::{named_type, pushed_literal};

const MAX_TEXT_LENGTH: usize = 60;
/// The methods that take a regular expression.
const TAKE_PATTERNS: [&str; 4] = ["compile", "matches", "split", "replaceAll"];

#[derive(Debug, Default)]
pub struct Constants {
    pub numbers: BTreeSet<String>,
    pub texts: BTreeSet<String>,
    /// Regular expressions.
    pub patterns: BTreeSet<String>,
    /// The classes that objects are tested for, or cast to.
    pub types: BTreeSet<String>,
    /// Those that hold an object and are read.
    pub static_fields: BTreeSet<StaticField>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StaticField {
    pub class: ClassName,
    pub name: String,
}

impl Constants {
    pub fn add_class(&mut self, class: &ClassFile<'_>) {
        for method in &class.methods {
            let Ok(Some(code)) = class.code(method) else { continue };
            for (position, insn) in code.insns.iter().enumerate() {
                self.add_instruction(&class.pool, insn, &code.insns[position + 1..]);
            }
        }
    }

    fn add_instruction(&mut self, pool: &Pool<'_>, insn: &Insn, following: &[Insn]) {
        if let Some(Value::Literal(class, text)) = pushed_literal(pool, insn) {
            if class == STRING {
                self.add_text(pool, text, following);
            } else {
                self.numbers.insert(text);
            }
        }
        if let Some(switch) = insn.switch() {
            self.numbers.extend(switch.cases.iter().map(|(key, _)| key.to_string()));
        }
        if matches!(insn.op, op::INSTANCEOF | op::CHECKCAST) {
            self.types.extend(named_type(pool, insn));
        }
        if insn.op == op::GETSTATIC
            && let Some(field) = referenced_member(pool, insn)
            && field.descriptor.starts_with('L')
        {
            self.static_fields
                .insert(StaticField { class: ClassName::from_internal(field.owner), name: field.name.to_owned() });
        }
    }

    /// The instructions that follow tell what the text is for. Messages steer nothing.
    fn add_text(&mut self, pool: &Pool<'_>, text: String, following: &[Insn]) {
        let goes_to = |names: &[&str]| {
            let mut callees = following.iter().take(2).filter_map(|insn| referenced_member(pool, insn));
            callees.any(|callee| names.contains(&callee.name))
        };
        let next_callee = following.first().and_then(|insn| referenced_member(pool, insn));
        let goes_to_exception = next_callee.is_some_and(|callee| callee.owner.ends_with("Exception"));
        let is_message = goes_to_exception || goes_to(&["requireNonNull"]);
        if goes_to(&TAKE_PATTERNS) {
            self.patterns.insert(text);
        } else if text.len() <= MAX_TEXT_LENGTH && !is_message {
            self.texts.insert(text);
        }
    }
}
