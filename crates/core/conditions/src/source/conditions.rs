//! Finds the simple conditions: the parts of the source for each of which a compiler makes one jump.

use std::cmp::Reverse;
use std::ops::Range;

use super::tokens::Tokens;
use crate::bytecode::Relation;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition {
    pub tokens: Range<usize>,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `a < b`, with the position of its operator.
    Comparison { operator: usize, relation: Relation },
    /// `a instanceof B` or `a is B`, with the position of that word. In a `when` it starts there.
    TypeTest { keyword: usize },
    /// Any other boolean, without the `!` before it.
    Boolean,
    /// The operand before `?.` or `?:`.
    Nullable,
    /// What a loop goes over.
    Iterable,
    /// A value that `when` compares its subject with.
    WhenValue,
}

impl Tokens<'_> {
    /// Those that these tokens are part of, in the order in which they are decided.
    pub fn conditions(&self, tokens: Range<usize>) -> Vec<Condition> {
        let mut found = Vec::new();
        for at in tokens {
            found.extend(self.condition_around(at));
            found.extend(self.booleans_beside(at).into_iter().filter_map(|operand| self.boolean(operand)));
            if self.is_kotlin() && self.text(at) == "when" {
                found.extend(self.conditions_of_when(at));
            }
        }
        found.retain(|condition| !condition.tokens.is_empty());
        found.sort_by_key(|condition| (condition.tokens.end, Reverse(condition.tokens.start)));
        found.dedup();
        found
    }

    /// The condition whose operator or keyword this is.
    fn condition_around(&self, at: usize) -> Option<Condition> {
        let is_kotlin = self.is_kotlin();
        let (tokens, form) = match self.text(at) {
            "instanceof" => (self.side_start(at)..self.side_end(at + 1), Form::TypeTest { keyword: at }),
            "is" if is_kotlin => (self.side_start(at)..self.side_end(at + 1), Form::TypeTest { keyword: at }),
            "?." | "?:" if is_kotlin => (self.chain_start(at)..at, Form::Nullable),
            "requireNotNull" | "checkNotNull" if is_kotlin => (self.in_parentheses(at + 1)?, Form::Nullable),
            "for" => {
                let header = self.in_parentheses(at + 1)?;
                let separator = self.outermost(&header, |at| [":", "in", ";", "="].contains(&self.text(at)))?;
                [":", "in"].contains(&self.text(separator)).then_some((separator + 1..header.end, Form::Iterable))?
            }
            _ => {
                let relation = self.relation_at(at)?;
                (self.side_start(at)..self.side_end(at + 1), Form::Comparison { operator: at, relation })
            }
        };
        Some(Condition { tokens, form })
    }

    /// The expressions that this token uses as booleans.
    fn booleans_beside(&self, at: usize) -> Vec<Range<usize>> {
        let is_kotlin = self.is_kotlin();
        match self.text(at) {
            "&&" | "||" => vec![self.start_before(at)..at, at + 1..self.operand_end(at + 1)],
            "?" if !is_kotlin && self.follows_operand(at) => Vec::from_iter(Some(self.start_before(at)..at)),
            "if" | "while" => Vec::from_iter(self.in_parentheses(at + 1)),
            "require" | "check" if is_kotlin => Vec::from_iter(self.in_parentheses(at + 1)),
            "assert" if !is_kotlin => Vec::from_iter(Some(at + 1..self.operand_end(at + 1))),
            "!" if self.is_negation(at) => Vec::from_iter(Some(at..self.side_end(at + 1))),
            "for" => Vec::from_iter(self.condition_of_for(at)),
            _ => Vec::new(),
        }
    }

    fn is_negation(&self, at: usize) -> bool {
        let is_not_null_assertion = self.text_before(at) == "!" || self.text(at + 1) == "!";
        !is_not_null_assertion && !["is", "in"].contains(&self.text(at + 1))
    }

    fn condition_of_for(&self, keyword: usize) -> Option<Range<usize>> {
        let header = self.in_parentheses(keyword + 1)?;
        let start = self.outermost(&header, |at| self.text(at) == ";")? + 1;
        Some(start..self.end_after(start, &[";"]))
    }

    pub(crate) fn in_parentheses(&self, open: usize) -> Option<Range<usize>> {
        (self.text(open) == "(").then(|| open + 1..self.closing(open))
    }

    /// `None` if it is made of other conditions.
    fn boolean(&self, operand: Range<usize>) -> Option<Condition> {
        let mut tokens = self.without_parentheses(operand);
        while self.text(tokens.start) == "!" && self.is_chain(&(tokens.start + 1..tokens.end)) {
            tokens = self.without_parentheses(tokens.start + 1..tokens.end);
        }
        let is_own_condition = |at: usize| {
            ["&&", "||", "?", "instanceof"].contains(&self.text(at))
                || (self.is_kotlin() && self.text(at) == "is")
                || self.relation_at(at).is_some()
        };
        let is_constant = tokens.len() == 1 && ["true", "false"].contains(&self.text(tokens.start));
        let is_simple = !is_constant && self.outermost(&tokens, is_own_condition).is_none();
        is_simple.then_some(Condition { tokens, form: Form::Boolean })
    }

    fn conditions_of_when(&self, keyword: usize) -> Vec<Condition> {
        let Some(switch) = self.switch_at(keyword) else { return Vec::new() };
        let mut found = Vec::new();
        for case in switch.cases.iter().filter(|case| !case.is_default) {
            let mut start = case.labels.start;
            while start < case.labels.end {
                let tokens = start..self.end_after(start, &[",", "->"]);
                start = tokens.end + 1;
                if switch.subject.is_none() {
                    found.extend(self.boolean(tokens));
                } else if self.is_chain(&tokens) {
                    found.push(Condition { tokens, form: Form::WhenValue });
                }
            }
        }
        found
    }

    /// Where the left side of a comparison starts.
    fn side_start(&self, operator: usize) -> usize {
        let is_first = |at: usize| self.is_kotlin() && self.is_first_of_statement(at);
        let negation = operator.wrapping_sub(1);
        // A case of `when` has no left side.
        if is_first(operator) {
            return operator;
        } else if self.text(negation) == "!" && is_first(negation) {
            return negation;
        }
        let start = self.start_before(operator);
        self.start_where(operator, |at| at < start || self.bounds_side(at))
    }

    fn side_end(&self, start: usize) -> usize {
        let end = self.operand_end(start);
        self.end_where(start, |at| at >= end || self.bounds_side(at))
    }

    fn bounds_side(&self, at: usize) -> bool {
        ["&", "|", "^"].contains(&self.text(at)) || self.relation_at(at).is_some()
    }

    /// Where `a.b(c)` starts, given its end.
    fn chain_start(&self, end: usize) -> usize {
        let start = self.start_before(end);
        let is_bound = |at: usize| match self.text(at) {
            "." | "?." | ")" | "]" | "}" => false,
            "!" => self.is_negation(at),
            _ => !self.is_word(at) || self.is_word(at + 1),
        };
        self.start_where(end, |at| at < start || is_bound(at))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Language, Tokens};

    fn quotes(source: &str, language: Language) -> Vec<String> {
        let tokens = Tokens::new(source, language);
        tokens.conditions(tokens.all()).into_iter().map(|condition| tokens.quote(condition.tokens)).collect()
    }

    #[test]
    fn java_conditions_come_in_the_order_in_which_they_are_decided() {
        let source = "if (!(a.b(c < 1) || d instanceof Map<?, ?> m)\n && (e & 1) != 0) f = !g ? 1 : 2;";
        assert_eq!(
            quotes(source, Language::Java),
            ["c < 1", "a.b(c < 1)", "d instanceof Map<?, ?> m", "(e & 1) != 0", "g"]
        );
        let loops = "for (Pet pet : pets()) for (List<T> l = a; l.more(); ) while (true) {}";
        assert_eq!(quotes(loops, Language::Java), ["pets()", "l.more()"]);
    }

    #[test]
    fn kotlin_conditions_end_with_their_line() {
        let source = "val a = b?.c ?: d\nval e = f > 1\nwhen (g) {\n is H -> i!!\n J, K -> l\n else -> m\n}";
        assert_eq!(quotes(source, Language::Kotlin), ["b", "b?.c", "f > 1", "is H", "J", "K"]);
    }
}
