//! What ran, line by line.

use crate::{Counter, Counters, InlinedLines};

/// The coverage of a method, or the [sum](Coverage::sum) of several in one source file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coverage {
    /// The lines that have code, ascending.
    pub lines: Vec<Line>,
    /// The instructions that have no line, and their branches.
    pub unlined_instructions: Counter,
    pub unlined_branches: Counter,
    pub complexity: Counter,
    /// Empty for a filtered method.
    pub methods: Counter,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Line {
    pub number: u32,
    pub instructions: Counter,
    pub branches: Counter,
}

impl Line {
    pub fn is_covered(&self) -> bool {
        self.instructions.any_covered()
    }
}

impl Coverage {
    pub fn counters(&self) -> Counters {
        let mut counters = Counters {
            instructions: self.unlined_instructions,
            branches: self.unlined_branches,
            complexity: self.complexity,
            methods: self.methods,
            ..Counters::default()
        };
        for line in &self.lines {
            counters.instructions += line.instructions;
            counters.branches += line.branches;
            counters.lines += Counter::one(line.is_covered());
        }
        counters
    }

    /// Adds up methods or classes of one source file. A line that they share stays one line.
    pub fn sum<'c>(parts: impl IntoIterator<Item = &'c Self>) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.lines.extend(&part.lines);
            sum.unlined_instructions += part.unlined_instructions;
            sum.unlined_branches += part.unlined_branches;
            sum.complexity += part.complexity;
            sum.methods += part.methods;
        }
        sum.lines.sort_by_key(|line| line.number);
        sum.lines.dedup_by(|repeat, kept| {
            let same = repeat.number == kept.number;
            if same {
                kept.instructions += repeat.instructions;
                kept.branches += repeat.branches;
            }
            same
        });
        sum
    }

    /// Credits a method with what ran of its inlined copies.
    ///
    /// Copies differ in their instructions and branches, so each line that was copied counts as one instruction without
    /// branches, as in JaCoCo. That holds for every copied line between the method's first and last, which can add lines.
    pub fn apply_inlined(&mut self, copies: &InlinedLines) {
        let (Some(first), Some(last)) = (self.lines.first(), self.lines.last()) else { return };
        let mut copied = copies.range(first.number..=last.number).peekable();
        if copied.peek().is_none() {
            return;
        }
        let mut own = std::mem::take(&mut self.lines).into_iter().peekable();
        for (&number, &ran) in copied {
            self.lines.extend(std::iter::from_fn(|| own.next_if(|line| line.number < number)));
            let ran_here = own.next_if(|line| line.number == number).is_some_and(|line| line.is_covered());
            self.lines.push(Line { number, instructions: Counter::one(ran || ran_here), branches: Counter::default() });
        }
        self.lines.extend(own);
        self.methods = Counter::one(self.counters().instructions.any_covered());
        self.complexity = self.methods;
    }
}
