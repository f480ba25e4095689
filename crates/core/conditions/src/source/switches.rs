//! Finds the cases of a `switch` or `when`.

use std::ops::Range;

use super::tokens::Tokens;

#[derive(Debug)]
pub struct SourceSwitch {
    /// The keyword and the subject.
    pub header: Range<usize>,
    pub subject: Option<Range<usize>>,
    pub cases: Vec<Case>,
    /// That of its closing brace.
    last_line: u32,
}

/// The labels that share one body.
#[derive(Debug)]
pub struct Case {
    /// Without the last `:` or `->`.
    pub labels: Range<usize>,
    pub is_default: bool,
    first_line: u32,
}

/// What a `when` tries after one of its labels.
#[derive(Debug)]
pub enum NextCase {
    Labels(Range<usize>),
    /// Nothing is left to try. With the header of the `when`.
    End(Range<usize>),
}

impl SourceSwitch {
    /// The position of the case whose code is on a line. `None` outside the switch.
    pub fn case_on(&self, line: u32) -> Option<usize> {
        self.cases.iter().rposition(|case| case.first_line <= line).filter(|_| line < self.last_line)
    }
}

impl Tokens<'_> {
    /// The only switch whose header is on this line, if lines tell its cases apart.
    pub fn switch_on(&self, line: u32) -> Option<SourceSwitch> {
        let keyword = if self.is_kotlin() { "when" } else { "switch" };
        let mut keywords = self.on_lines(line..=line).filter(|at| self.text(*at) == keyword);
        let switch = self.switch_at(keywords.next()?).filter(|_| keywords.next().is_none())?;
        let starts_line = |case: &Case| self.line(case.labels.start - 1) < case.first_line;
        switch.cases.iter().all(starts_line).then_some(switch)
    }

    /// `None` if the tokens are no label of a `when`.
    pub fn case_after(&self, label: &Range<usize>) -> Option<NextCase> {
        let keywords = (0..label.start).rev().filter(|at| self.text(*at) == "when");
        keywords.filter_map(|keyword| self.switch_at(keyword)).find_map(|switch| {
            let position = switch.cases.iter().position(|case| case.labels.contains(&label.start))?;
            let end = switch.cases[position].labels.end;
            if label.end + 1 < end {
                // Anything but a comma is a guard, or an expression that the label is only a part of.
                return (self.text(label.end) == ",").then_some(NextCase::Labels(label.end + 1..end));
            }
            let next = switch.cases.get(position + 1);
            Some(next.map_or(NextCase::End(switch.header.clone()), |next| NextCase::Labels(next.labels.clone())))
        })
    }

    pub(crate) fn switch_at(&self, keyword: usize) -> Option<SourceSwitch> {
        let subject = self.in_parentheses(keyword + 1);
        let open = subject.as_ref().map_or(keyword + 1, |subject| subject.end + 1);
        if self.text(open) != "{" {
            return None;
        }
        let body = open + 1..self.closing(open);
        let cases = if self.is_kotlin() { self.cases_of_when(&body) } else { self.cases_of_switch(&body) };
        Some(SourceSwitch { header: keyword..open, subject, cases, last_line: self.line(body.end) })
    }

    fn cases_of_switch(&self, body: &Range<usize>) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        let mut rest = body.clone();
        while let Some(start) = self.outermost(&rest, |at| ["case", "default"].contains(&self.text(at))) {
            let end = self.end_after(start, &[":", "->"]);
            let is_default = (start..end).any(|at| self.text(at) == "default");
            match cases.last_mut().filter(|before| before.labels.end + 1 == start) {
                Some(before) => {
                    before.labels.end = end;
                    before.is_default |= is_default;
                }
                None => cases.push(Case { labels: start..end, is_default, first_line: self.line(start) }),
            }
            rest.start = end;
        }
        cases
    }

    fn cases_of_when(&self, body: &Range<usize>) -> Vec<Case> {
        let mut cases = Vec::new();
        let mut rest = body.clone();
        while let Some(arrow) = self.outermost(&rest, |at| self.text(at) == "->") {
            let start = self.start_where(arrow, |at| at < rest.start || self.is_first_of_statement(at + 1));
            let is_default = self.text_before(arrow) == "else";
            cases.push(Case { labels: start..arrow, is_default, first_line: self.line(start) });
            rest.start = arrow + 1;
        }
        cases
    }
}
