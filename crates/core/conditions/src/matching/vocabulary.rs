//! Whether the instructions of a line have the names, literals and operators that the source shows there.
//!
//! The fit of a jump covers only its relation and the last step of each operand. This finds an edit further inside.

use std::collections::HashMap;
use std::ops::Range;

use firsthand_classfile::{ClassFile, Code, op};

use super::fit::{NEGATIONS, as_written, is_getter};
use super::lines_of;
use crate::bytecode::{constant_text, pool_text};
use crate::source::Tokens;

/// They leave no name in the instructions.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "as", "boolean", "byte", "case", "char", "class", "default", "double", "else", "false", "float", "in", "instanceof",
    "int", "is", "isInitialized", "long", "new", "null", "return", "short", "super", "switch", "this", "throw", "true",
    "when",
];
const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];
const SHIFTS_AND_BITS: [&str; 6] = ["<<", ">>", ">>>", "&", "|", "^"];

/// The words of one method.
#[derive(Debug)]
pub struct Vocabulary {
    words: Vec<Word>,
    /// The word that the compiler puts in the place of each constant of the class.
    constants: HashMap<String, String>,
    names_variables: bool,
}

#[derive(Debug)]
struct Word {
    line: u32,
    /// A number has no sign.
    text: String,
}

impl Vocabulary {
    pub fn of(class: &ClassFile<'_>, code: &Code) -> Self {
        let mut words = Vec::new();
        for (at, line) in code.lines().into_iter().enumerate() {
            let Some(line) = line else { continue };
            words.extend(words_at(class, code, at).into_iter().map(|text| Word { line: line.into(), text }));
        }
        let constants = class.fields.iter().filter_map(|field| {
            let value = pool_text(&class.pool, field.constant_value()?)?;
            Some((field.name().to_owned(), value.trim_start_matches('-').to_owned()))
        });
        Self { words, constants: constants.collect(), names_variables: code.local_variables().next().is_some() }
    }

    /// Whether all of the tokens are found between their statement and the line of the decision that they belong to.
    pub fn has_all(&self, tokens: &Range<usize>, decision_line: u32, source: &Tokens<'_>) -> bool {
        let own = lines_of(tokens, source);
        let lines = decision_line.min(*own.start())..=decision_line.max(*own.end());
        let words: Vec<_> =
            self.words.iter().filter(|word| lines.contains(&word.line)).map(|word| &*word.text).collect();
        tokens.clone().all(|at| self.has(at, &words, source))
    }

    fn has(&self, at: usize, words: &[&str], source: &Tokens<'_>) -> bool {
        let text = source.text(at);
        if is_number(text) || text.starts_with('\'') {
            let is_fraction = source.text_before(at) == "." && is_number(source.text(at.wrapping_sub(2)));
            let has_number = |number: f64| words.iter().any(|word| word.parse::<f64>() == Ok(number));
            return is_fraction || number_at(at, source).is_some_and(has_number);
        }
        if text.starts_with('"') {
            return words.contains(&text);
        }
        if ARITHMETIC.contains(&text) || SHIFTS_AND_BITS.contains(&text) {
            return !source.follows_operand(at) || words.contains(&text);
        }
        if let Some(value) = self.constants.get(text).filter(|_| text.starts_with(char::is_uppercase)) {
            return words.contains(&value.as_str());
        }
        // What else starts with a capital is a class, or a constant of another class, whose value is not known.
        if !text.starts_with(char::is_lowercase) || KEYWORDS.contains(&text) {
            return true;
        }
        let is_named = |word: &&str| {
            let word = as_written(word);
            word == text || (source.is_kotlin() && (is_getter(word, text) || NEGATIONS.contains(&[text, word])))
        };
        words.iter().any(is_named) || (!self.names_variables && source.text(at + 1) != "(")
    }
}

fn words_at(class: &ClassFile<'_>, code: &Code, at: usize) -> Vec<String> {
    let insn = &code.insns[at];
    if let Some(switch) = insn.switch() {
        let cases = switch.cases.iter().filter(|(_, target)| *target != switch.default);
        return cases.map(|(key, _)| key.unsigned_abs().to_string()).collect();
    }
    if let Some(constant) = constant_text(&class.pool, insn) {
        return vec![constant.trim_start_matches('-').to_owned()];
    }
    let word = match (insn.op, insn.local()) {
        (op::IFEQ..=op::IFLE, _) => Some("0"),
        (op::ARRAYLENGTH, _) => return vec!["length".to_owned(), "size".to_owned()],
        // There is an opcode for each of four types, and for each of two.
        (op::IADD..=op::DREM, _) => Some(ARITHMETIC[usize::from(insn.op - op::IADD) / 4]),
        (op::ISHL..=op::LXOR, _) => Some(SHIFTS_AND_BITS[usize::from(insn.op - op::ISHL) / 2]),
        (_, Some(slot)) => {
            // A variable's range starts after the instruction that gives it its first value.
            let mut in_range = code.local_variables().filter(|variable| variable.start <= at + 1 && at < variable.end);
            in_range.find(|variable| variable.slot == slot).and_then(|variable| class.pool.utf8(variable.name).ok())
        }
        _ => insn.constant().and_then(|index| class.pool.member(index).ok()).map(|member| member.name),
    };
    Vec::from_iter(word.map(str::to_owned))
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// The value of a number or a character. `None` for the rarer ways to write one.
fn number_at(at: usize, source: &Tokens<'_>) -> Option<f64> {
    let text = source.text(at);
    if let Some(quoted) = text.strip_prefix('\'') {
        let character = match quoted.strip_suffix('\'')? {
            r"\n" => '\n',
            r"\r" => '\r',
            r"\t" => '\t',
            other => other.strip_prefix('\\').unwrap_or(other).parse().ok()?,
        };
        return Some(u32::from(character).into());
    }
    let has_fraction = source.text(at + 1) == "." && is_number(source.text(at + 2));
    let digits = source.source(source.span(at..if has_fraction { at + 3 } else { at + 1 })).replace('_', "");
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => u32::from_str_radix(hexadecimal.trim_end_matches('L'), 16).ok().map(f64::from),
        None => digits.trim_end_matches(['L', 'l', 'F', 'f', 'D', 'd']).parse().ok(),
    }
}
