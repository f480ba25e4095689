//! The values and types that a class's code mentions, which are the likeliest to steer it.

use std::collections::BTreeSet;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, op};
use firsthand_testwriter::syntax::STRING;

use super::pushed;

const MAX_TEXT: usize = 60;
const TAKE_PATTERNS: [&str; 4] = ["compile", "matches", "split", "replaceAll"];

#[derive(Debug, Default)]
pub struct Constants {
    pub numbers: BTreeSet<String>,
    pub texts: BTreeSet<String>,
    /// Regular expressions.
    pub patterns: BTreeSet<String>,
    /// The classes that objects are tested for, or cast to.
    pub types: BTreeSet<String>,
    /// The static fields that it reads, by class and name.
    pub fields: BTreeSet<(String, String)>,
}

impl Constants {
    pub fn add(&mut self, class: &ClassFile<'_>) {
        for code in class.methods.iter().filter_map(|method| class.code(method).ok()?) {
            let callee = |at: usize| class.pool.member(code.insns.get(at)?.constant()?).ok();
            for (at, insn) in code.insns.iter().enumerate() {
                let next = |names: &[&str]| (at + 1..at + 3).filter_map(callee).any(|it| names.contains(&it.name));
                let is_message = callee(at + 1).is_some_and(|it| it.owner.ends_with("Exception"));
                match pushed(&class.pool, insn) {
                    Some((STRING, text)) if next(&TAKE_PATTERNS) => drop(self.patterns.insert(text)),
                    Some((STRING, text)) if text.len() > MAX_TEXT || is_message || next(&["requireNonNull"]) => {}
                    Some((STRING, text)) => drop(self.texts.insert(text)),
                    Some((_, number)) => drop(self.numbers.insert(number)),
                    None => {}
                }
                self.numbers.extend(insn.switch().iter().flat_map(|it| &it.cases).map(|case| case.0.to_string()));
                let named = insn.constant().filter(|_| matches!(insn.op, op::INSTANCEOF | op::CHECKCAST));
                let named = named.and_then(|it| class.pool.class_name(it).ok());
                self.types.extend(named.map(|it| match it.starts_with('[') {
                    true => firsthand_testwriter::syntax::type_of(it),
                    false => binary_name(it),
                }));
                let field = callee(at).filter(|it| insn.op == op::GETSTATIC && it.descriptor.starts_with('L'));
                self.fields.extend(field.map(|it| (binary_name(it.owner), it.name.to_owned())));
            }
        }
    }
}
