//! Finds operators, conditions and calls in one line of Java or Kotlin. It is no parser: callers check what it finds
//! against the bytecode.

use std::ops::Range;

pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", ">=", ">", "<="];
/// Those of several characters. Each comes before any that it starts with.
const OPERATORS: [&str; 28] = [
    ">>>=", "<<=", ">>=", ">>>", "===", "!==", "->", "::", "?.", "?:", "++", "--", "&&", "||", "==", "!=", "<=", ">=",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>",
];
/// An operand of `&&`, `||` or `?` does not reach past these.
const BOUNDS: [&str; 11] = ["&&", "||", "?", ":", ";", ",", "=", "->", "return", "{", "}"];

/// The tokens of a line, without its comments. Positions are those of tokens, and spans are in bytes.
#[derive(Debug)]
pub struct Statement<'l> {
    line: &'l str,
    tokens: Vec<Range<usize>>,
}

impl<'l> Statement<'l> {
    pub fn new(line: &'l str) -> Self {
        let mut tokens = Vec::new();
        let mut start = 0;
        while let Some(first) = line[start..].chars().next() {
            let rest = &line[start..];
            if rest.starts_with("//") {
                break;
            }
            let end = start + token_length(rest, first);
            if !first.is_whitespace() && !rest.starts_with("/*") {
                tokens.push(start..end);
            }
            start = end;
        }
        Self { line, tokens }
    }

    /// Empty beyond the ends.
    pub fn text(&self, at: usize) -> &'l str {
        self.tokens.get(at).map_or("", |span| &self.line[span.clone()])
    }

    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
    }

    pub fn source(&self, span: Range<usize>) -> &'l str {
        &self.line[span]
    }

    pub fn find(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.tokens.len()).filter(|at| wanted(*at)).collect()
    }

    /// Whether an operand ends just before the token.
    pub fn follows_operand(&self, at: usize) -> bool {
        let before = self.text(at.wrapping_sub(1));
        let ends_operand = before.ends_with(|letter| is_word(letter) || ")]'\"".contains(letter));
        let is_cast = before == ")" && ["int", "long", "float", "double"].contains(&self.text(at.wrapping_sub(2)));
        ends_operand && !is_cast && !["return", "case"].contains(&before)
    }

    /// Tells `a < b` from `List<T>` by the spaces, or else by the letter case.
    pub fn compares(&self, at: usize) -> bool {
        let token = self.text(at);
        let span = self.tokens.get(at).cloned().unwrap_or_default();
        let is_type =
            |at: usize| self.text(at).starts_with(|first: char| first.is_uppercase() || "?<>.]".contains(first));
        let is_spaced = self.line[..span.start].ends_with(' ') && self.line[span.end..].starts_with(' ');
        COMPARISONS.contains(&token)
            && (token.len() == 2 || is_spaced || !(is_type(at.wrapping_sub(1)) || is_type(at + 1)))
    }

    /// The simple conditions, in the order in which they are decided. A comparison is its operator alone.
    pub fn conditions(&self) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for at in 0..self.tokens.len() {
            match self.text(at) {
                "&&" | "||" => found.extend([self.start_before(at)..at, at + 1..self.end_after(at + 1, &BOUNDS)]),
                "?" if self.follows_operand(at) => found.push(self.start_before(at)..at),
                "if" | "while" if self.text(at + 1) == "(" => found.push(at + 2..self.end_after(at + 2, &[])),
                _ => {}
            }
        }
        let is_simple = |at: usize| !["&&", "||"].contains(&self.text(at)) && !self.compares(at);
        found.retain(|tokens| !tokens.is_empty() && tokens.clone().all(is_simple) && self.text(tokens.start) != "true");
        found.extend(self.find(|at| self.compares(at)).into_iter().map(|at| at..at + 1));
        found.sort_by_key(|tokens| (self.end_after(tokens.end, &BOUNDS), std::cmp::Reverse(tokens.start)));
        found.dedup();
        found
    }

    /// Where the expression that starts at a token ends: at one of the bounds, a closing bracket, or the line's end.
    pub fn end_after(&self, start: usize, bounds: &[&str]) -> usize {
        let mut depth = 0;
        for at in start..self.tokens.len() {
            let is_bound = depth == 0 && bounds.contains(&self.text(at)) && !self.is_in_wildcards(at);
            depth += nesting(self.text(at));
            if is_bound || depth < 0 {
                return at;
            }
        }
        self.tokens.len()
    }

    /// In `<?>` or `<?, ?>`, all that can follow `instanceof`.
    fn is_in_wildcards(&self, at: usize) -> bool {
        let before = self.text(at.wrapping_sub(1));
        let after = self.text(at + 1);
        (self.text(at) == "?" && [">", ","].contains(&after)) || (before == "?" && after == "?")
    }

    /// Where the operand that ends before a token starts.
    pub fn start_before(&self, end: usize) -> usize {
        let mut depth = 0;
        for at in (0..end).rev() {
            let is_bound = depth == 0 && (BOUNDS.contains(&self.text(at)) || self.text(at) == "else");
            depth -= nesting(self.text(at));
            if is_bound || depth < 0 {
                return at + 1;
            }
        }
        0
    }
}

/// A block comment counts as a token here.
fn token_length(rest: &str, first: char) -> usize {
    match first {
        '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
        '"' | '\'' => quoted_length(rest, first),
        _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
        _ => {
            let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
            operator.map_or(first.len_utf8(), |operator| operator.len())
        }
    }
}

fn nesting(token: &str) -> i32 {
    i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"))
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        if letter == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    text.len()
}
