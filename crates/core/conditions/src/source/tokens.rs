//! Splits source into tokens.

use std::ops::{Range, RangeInclusive};

/// Those of several characters. Each comes before any that it starts with.
const OPERATORS: [&str; 28] = [
    ">>>=", "<<=", ">>=", ">>>", "===", "!==", "->", "::", "?.", "?:", "++", "--", "&&", "||", "==", "!=", "<=", ">=",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Java,
    Kotlin,
}

/// The tokens of a file or a line, without its comments. Positions are those of tokens, and spans are in bytes.
#[derive(Debug)]
pub struct Tokens<'s> {
    source: &'s str,
    pub(crate) language: Language,
    tokens: Vec<Token>,
}

#[derive(Debug)]
struct Token {
    span: Range<usize>,
    /// From 1.
    line: u32,
}

impl Language {
    pub fn of_file(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1 {
            "java" => Some(Self::Java),
            "kt" => Some(Self::Kotlin),
            _ => None,
        }
    }
}

impl<'s> Tokens<'s> {
    /// Lines end in `\n`.
    pub fn new(source: &'s str, language: Language) -> Self {
        let mut tokens = Vec::new();
        let mut start = 0;
        let mut line = 1;
        while let Some(first) = source[start..].chars().next() {
            if first.is_whitespace() {
                line += u32::from(first == '\n');
                start += first.len_utf8();
                continue;
            }
            let rest = &source[start..];
            let comment = if first == '/' { comment_length(rest, language) } else { None };
            let length = comment.unwrap_or_else(|| token_length(rest, first, language));
            if comment.is_none() {
                tokens.push(Token { span: start..start + length, line });
            }
            if matches!(first, '/' | '"') {
                line += rest[..length].bytes().filter(|byte| *byte == b'\n').count() as u32;
            }
            start += length;
        }
        Self { source, language, tokens }
    }

    /// Empty beyond the ends.
    pub fn text(&self, at: usize) -> &'s str {
        self.tokens.get(at).map_or("", |token| &self.source[token.span.clone()])
    }

    pub(crate) fn text_before(&self, at: usize) -> &'s str {
        self.text(at.wrapping_sub(1))
    }

    /// 0 beyond the ends.
    pub fn line(&self, at: usize) -> u32 {
        self.tokens.get(at).map_or(0, |token| token.line)
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn on_lines(&self, lines: RangeInclusive<u32>) -> Range<usize> {
        let start = self.tokens.partition_point(|token| token.line < *lines.start());
        start..self.tokens.partition_point(|token| token.line <= *lines.end())
    }

    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    pub fn source(&self, span: Range<usize>) -> &'s str {
        &self.source[span]
    }

    /// What stands between the code of a line and that before it, and behind it on the line.
    pub fn comments_of(&self, line: u32) -> [&'s str; 2] {
        let own = self.on_lines(line..=line);
        if own.is_empty() || own.start == 0 {
            return [""; 2];
        }
        let span = self.span(own.clone());
        let between = &self.source[self.tokens[own.start - 1].span.end..span.start];
        // What is still on the line before belongs to that.
        let above = between.split_once('\n').map_or("", |(_, above)| above);
        [above, self.source[span.end..].lines().next().unwrap_or_default()]
    }

    pub fn find(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        self.all().filter(|at| wanted(*at)).collect()
    }

    pub(crate) fn is_kotlin(&self) -> bool {
        self.language == Language::Kotlin
    }

    pub(crate) fn is_word(&self, at: usize) -> bool {
        self.text(at).starts_with(|first| is_word(first) || first == '`')
    }

    /// Whether anything lies between a token and the one before.
    pub(crate) fn is_spaced(&self, at: usize) -> bool {
        let both = self.tokens.get(at.wrapping_sub(1)).zip(self.tokens.get(at));
        both.is_some_and(|(before, token)| before.span.end < token.span.start)
    }
}

/// Kotlin's block comments nest.
fn comment_length(rest: &str, language: Language) -> Option<usize> {
    if rest.starts_with("//") {
        return Some(rest.find('\n').unwrap_or(rest.len()));
    }
    let mut end = rest.starts_with("/*").then_some(2)?;
    let mut depth = 1;
    while depth > 0 {
        let Some(close) = rest[end..].find("*/") else { return Some(rest.len()) };
        if language == Language::Kotlin {
            depth += rest[end..end + close].matches("/*").count();
        }
        depth -= 1;
        end += close + 2;
    }
    Some(end)
}

fn token_length(rest: &str, first: char, language: Language) -> usize {
    match first {
        '(' | ')' | '{' | '}' | '[' | ']' | ';' | ',' | '.' => 1,
        '"' | '\'' | '`' => quoted_length(rest, language),
        _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
        _ => {
            let may_go_on = rest[first.len_utf8()..].starts_with(|next: char| next.is_ascii_punctuation());
            let operator = OPERATORS.iter().find(|operator| may_go_on && rest.starts_with(**operator));
            operator.map_or(first.len_utf8(), |operator| operator.len())
        }
    }
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// One that is not closed ends with its line. Kotlin's `${…}` belongs to its string, whatever quotes it holds.
fn quoted_length(text: &str, language: Language) -> usize {
    let bytes = text.as_bytes();
    let is_block = text.starts_with("\"\"\"");
    let quote = &bytes[..if is_block { 3 } else { 1 }];
    let has_escapes = !(is_block && language == Language::Kotlin);
    let has_templates = language == Language::Kotlin && quote[0] == b'"';
    let mut braces = 0;
    let mut at = quote.len();
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if has_escapes => at += 1,
            b'{' if braces > 0 || (has_templates && bytes[at - 1] == b'$' && bytes[at - 2] != b'\\') => braces += 1,
            b'}' if braces > 0 => braces -= 1,
            b'\n' if !is_block => return at,
            _ if braces == 0 && bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
        at += 1;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(source: &str, language: Language) -> Vec<(&str, u32)> {
        let tokens = Tokens::new(source, language);
        tokens.all().map(|at| (tokens.text(at), tokens.line(at))).collect()
    }

    #[test]
    fn comments_and_strings_hide_what_they_hold_and_keep_the_lines() {
        let java = split("a /* b\n/* */ \"\"\"\nc\"\"\" // d\n'\\''", Language::Java);
        assert_eq!(java, [("a", 1), ("\"\"\"\nc\"\"\"", 2), ("'\\''", 4)]);
        let kotlin = split("/* /* */ */ \"${f(\"x\")}\" \"open\nb", Language::Kotlin);
        assert_eq!(kotlin, [("\"${f(\"x\")}\"", 1), ("\"open", 1), ("b", 2)]);
    }
}
