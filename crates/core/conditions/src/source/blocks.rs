//! Finds what opens a block of code: a `catch`, an `if` or a lambda.

use std::ops::Range;

use super::tokens::Tokens;

/// How many lines an `if` may start before the line of one of its jumps.
const MAX_CONDITION_LINES: u32 = 8;

impl Tokens<'_> {
    /// `catch (IOException e)`, given its line and the simple name of a class that it catches.
    pub fn catch_on(&self, line: u32, class: &str) -> Option<Range<usize>> {
        let keywords = self.on_lines(line..=line).filter(|at| self.text(*at) == "catch");
        let mut clauses = keywords.filter_map(|keyword| Some(keyword..self.in_parentheses(keyword + 1)?.end + 1));
        clauses.find(|clause| clause.clone().any(|at| self.text(at) == class))
    }

    /// The whole condition of the `if` that decides on one line, and whose block starts on a later one.
    pub fn condition_of_block(&self, decision_line: u32, block_line: u32) -> Option<Range<usize>> {
        let nearby = self.on_lines(decision_line.saturating_sub(MAX_CONDITION_LINES)..=decision_line);
        let keywords = nearby.filter(|at| self.text(*at) == "if");
        keywords.filter_map(|keyword| self.in_parentheses(keyword + 1)).find(|condition| {
            let first = condition.end + 1 + usize::from(self.text(condition.end + 1) == "{");
            let last_line = self.line(condition.end);
            let has_own_line = self.line(first) == block_line && last_line < block_line;
            // With a block of one line, what follows the block could share that line.
            let is_plain = self.on_lines(block_line..=block_line).all(|at| !["}", "else"].contains(&self.text(at)));
            decision_line <= last_line && has_own_line && is_plain
        })
    }

    /// The only Java lambda whose code starts on this line.
    pub fn lambda_on(&self, line: u32) -> Option<Range<usize>> {
        let mut tokens = self.on_lines(line..=line);
        tokens.start = tokens.start.saturating_sub(if self.text_before(tokens.start) == "{" { 2 } else { 1 });
        let mut arrows = tokens.filter(|at| self.text(*at) == "->" && !self.is_kotlin());
        let arrow = arrows.next().filter(|_| arrows.next().is_none())?;
        let parameters = arrow.checked_sub(1)?;
        let start = if self.text(parameters) == ")" { self.opening(parameters) } else { parameters };
        if ["case", "default"].contains(&self.text(self.start_where(arrow, |at| [";", "}"].contains(&self.text(at))))) {
            return None;
        }
        Some(start..self.end_after(arrow + 1, &[",", ";"]))
    }
}
