//! Where an expression starts and ends, and what it ends in.

use std::ops::Range;

use super::tokens::Tokens;
use crate::bytecode::Relation;

/// What an expression's last step is, to hold against a [`crate::Value`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending<'s> {
    Name(&'s str),
    Call(&'s str),
    Literal(&'s str),
    ArrayElement,
    Other,
}

impl<'s> Tokens<'s> {
    /// Whether an operand ends just before the token.
    pub fn follows_operand(&self, at: usize) -> bool {
        let before = self.text_before(at);
        let ends_operand = self.is_word(at.wrapping_sub(1)) || before.ends_with([')', ']', '\'', '"']);
        let is_cast = before == ")" && ["int", "long", "float", "double"].contains(&self.text(at.wrapping_sub(2)));
        ends_operand && !is_cast && !["return", "case"].contains(&before)
    }

    /// Tells `a < b` from `List<T>` by the spaces, or else by the letter case.
    pub(crate) fn relation_at(&self, at: usize) -> Option<Relation> {
        let token = self.text(at);
        let relation = token.starts_with(['=', '!', '<', '>']).then(|| Relation::of_symbol(token)).flatten()?;
        let is_type = |text: &str| text.starts_with(|first: char| first.is_uppercase() || "?*<>.]".contains(first));
        let is_spaced = self.is_spaced(at) && self.is_spaced(at + 1);
        let is_bracket =
            token.len() == 1 && !is_spaced && (is_type(self.text_before(at)) || is_type(self.text(at + 1)));
        (!is_bracket).then_some(relation)
    }

    /// Where the expression that starts at a token ends: at one of the bounds, a closing bracket, or the end.
    pub fn end_after(&self, start: usize, bounds: &[&str]) -> usize {
        self.end_where(start, |at| bounds.contains(&self.text(at)) && !self.is_in_wildcards(at))
    }

    /// The bracket that closes the one at `open`.
    pub(crate) fn closing(&self, open: usize) -> usize {
        self.end_where(open + 1, |_| false)
    }

    pub(crate) fn opening(&self, close: usize) -> usize {
        self.start_where(close, |_| false).wrapping_sub(1)
    }

    /// Where the operand of `&&`, `||` or `?` that starts at a token ends.
    pub fn operand_end(&self, start: usize) -> usize {
        self.end_where(start, |at| self.bounds_operand(at) || (at > start && self.starts_statement(at)))
    }

    /// Where the operand that ends before a token starts.
    pub fn start_before(&self, end: usize) -> usize {
        let is_bound = |at: usize| self.bounds_operand(at) || self.closes_header(at);
        self.start_where(end, |at| is_bound(at) || (at + 1 < end && self.starts_statement(at + 1)))
    }

    /// The first token from `start` on that is a bound outside brackets, or closes a bracket.
    pub(crate) fn end_where(&self, start: usize, is_bound: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0;
        for at in start..self.all().end {
            let is_end = depth == 0 && is_bound(at);
            depth += nesting(self.text(at));
            if is_end || depth < 0 {
                return at;
            }
        }
        self.all().end
    }

    /// Like [`Self::end_where`], but backwards. It gives the token after the bound.
    pub(crate) fn start_where(&self, end: usize, is_bound: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0;
        for at in (0..end.min(self.all().end)).rev() {
            let is_start = depth == 0 && is_bound(at);
            depth -= nesting(self.text(at));
            if is_start || depth < 0 {
                return at + 1;
            }
        }
        0
    }

    /// The first of the tokens that is wanted and outside brackets.
    pub(crate) fn outermost(&self, tokens: &Range<usize>, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        Some(self.end_where(tokens.start, |at| at >= tokens.end || wanted(at))).filter(|at| *at < tokens.end)
    }

    fn bounds_operand(&self, at: usize) -> bool {
        match self.text(at) {
            "&&" | "||" | ":" | ";" | "->" | "return" | "throw" | "else" => true,
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" => true,
            "," => !self.is_in_wildcards(at),
            // In Kotlin, braces are a lambda's, and `?` is a type's.
            "?" => !self.is_kotlin() && !self.is_in_wildcards(at),
            "{" | "}" => !self.is_kotlin(),
            "assert" | "yield" | "when" => !self.is_kotlin() && self.text_before(at) != ".",
            _ => false,
        }
    }

    /// Whether it is the `)` of `if (…)` or the like.
    fn closes_header(&self, at: usize) -> bool {
        self.text(at) == ")" && ["if", "for", "while"].contains(&self.text_before(self.opening(at)))
    }

    /// In `<?>`, `<?, ?>` or `<*, *>`, all that can follow `instanceof`.
    fn is_in_wildcards(&self, at: usize) -> bool {
        let before = self.text_before(at);
        let after = self.text(at + 1);
        (self.text(at) == "?" && [">", ","].contains(&after)) || (before == after && ["?", "*"].contains(&after))
    }

    /// Kotlin ends a statement with its line.
    fn starts_statement(&self, at: usize) -> bool {
        self.is_kotlin() && self.is_first_of_statement(at)
    }

    /// Whether it starts a line that does not go on with the one before.
    pub(crate) fn is_first_of_statement(&self, at: usize) -> bool {
        if self.line(at) == self.line(at.wrapping_sub(1)) {
            return at == 0;
        }
        let before = self.text_before(at);
        if !self.is_kotlin() {
            return [";", "{", "}"].contains(&before);
        }
        let goes_on = ["&&", "||", ".", "?.", "?:", ")", "as"].contains(&self.text(at));
        let is_complete = self.follows_operand(at) || [";", "{", "}", "!", "?", ">", "++", "--"].contains(&before);
        !goes_on && (is_complete || before == "return")
    }

    pub(crate) fn without_parentheses(&self, mut tokens: Range<usize>) -> Range<usize> {
        while self.text(tokens.start) == "(" && self.closing(tokens.start) + 1 == tokens.end {
            tokens = tokens.start + 1..tokens.end - 1;
        }
        tokens
    }

    /// Whether it has no operator outside brackets, as in `a.b(c + d)[0]`.
    pub(crate) fn is_chain(&self, tokens: &Range<usize>) -> bool {
        let is_operator = |at: usize| match self.text(at) {
            "." | "?." | "(" | "[" | "{" => false,
            "!" => at == tokens.start,
            text if text.starts_with(['"', '\'']) => false,
            _ if self.is_word(at) => at > tokens.start && self.is_word(at - 1) && self.text(at - 1) != "new",
            _ => true,
        };
        !tokens.is_empty() && self.outermost(tokens, is_operator).is_none()
    }

    pub(crate) fn ending(&self, tokens: Range<usize>) -> Ending<'s> {
        let mut tokens = self.without_parentheses(tokens);
        if !self.is_chain(&tokens) {
            return Ending::Other;
        }
        // Kotlin's `!!` changes no value.
        while self.text(tokens.end - 1) == "!" {
            tokens.end -= 1;
        }
        let last = tokens.end - 1;
        match self.text(last) {
            ")" if self.opening(last) > tokens.start && self.is_word(self.opening(last) - 1) => {
                Ending::Call(self.text_before(self.opening(last)))
            }
            ")" | "}" => Ending::Other,
            "]" => Ending::ArrayElement,
            text @ ("null" | "true" | "false") => Ending::Literal(text),
            text if text.starts_with(|first: char| first.is_ascii_digit() || "\"'".contains(first)) => {
                Ending::Literal(self.source(self.span(tokens)))
            }
            text => Ending::Name(text.trim_matches('`')),
        }
    }
}

fn nesting(token: &str) -> i32 {
    i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"))
}
