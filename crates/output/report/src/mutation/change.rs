//! A mutant as a change to its line of source.

use std::ops::Range;

use firsthand_classfile::op;
use firsthand_mutants::{Edit, Empty, Mutation, Operator};

use super::statement::{COMPARISONS, Statement};

/// Longer lines are described in words alone.
const MAX_LINE_BYTES: usize = 1000;

#[derive(Debug)]
pub struct Change<'l> {
    /// `changed < to <=`.
    pub words: String,
    pub line: Option<&'l str>,
    /// The bytes to replace, and with what; only where the line bears out the bytecode.
    pub edit: Option<Replacement>,
}

type Replacement = (Range<usize>, String);

impl<'l> Change<'l> {
    pub fn new(mutation: &Mutation, line: Option<&'l str>) -> Self {
        let statement = Statement::new(line.filter(|it| it.len() <= MAX_LINE_BYTES).unwrap_or_default());
        let site = Site { statement: &statement, mutation };
        let (words, edit) = match &mutation.edit {
            Edit::Swap { from, to } if mutation.operator == Operator::Math => {
                (format!("changed {} to {}", symbol(*from), symbol(*to)), site.arithmetic(symbol(*from), symbol(*to)))
            }
            Edit::Swap { from, .. } if mutation.operator == Operator::NegateConditionals => {
                ("negated a condition".to_owned(), site.condition(*from))
            }
            Edit::Swap { from, .. } => ("moved the boundary of a comparison".to_owned(), site.condition(*from)),
            Edit::Increment { step } => (format!("changed a step of {step} to {}", -i32::from(*step)), site.step()),
            Edit::KeepSign => ("removed a minus sign".to_owned(), site.sign()),
            Edit::SkipCall { name, .. } => (format!("removed the call to {name}"), site.call(name)),
            Edit::Return(value) => (format!("returned {}", source_of(*value, mutation)), site.result(*value)),
        };
        let words = match mutation.rank {
            (at, all) if all > 1 => format!("{words} ({} of {all} on the line)", at + 1),
            _ => words,
        };
        Self { words, line, edit }
    }

    /// The line with the mutant in it.
    pub fn after(&self) -> Option<String> {
        let (line, (span, text)) = (self.line?, self.edit.as_ref()?);
        Some(format!("{}{text}{}", &line[..span.start], &line[span.end..]))
    }
}

struct Site<'s> {
    statement: &'s Statement<'s>,
    mutation: &'s Mutation,
}

impl Site<'_> {
    /// The mutant's own among the places found, if the line has as many as the bytecode.
    fn pick<T>(&self, mut places: Vec<T>) -> Option<T> {
        let (at, all) = self.mutation.rank;
        (places.len() == all).then(|| places.swap_remove(at))
    }

    fn token(&self, at: usize, text: &str) -> Replacement {
        (self.statement.span(at..at + 1), text.to_owned())
    }

    fn condition(&self, jump: u8) -> Option<Replacement> {
        let statement = self.statement;
        // A jump and its negation make a pair, as the comparisons do.
        let pair = if jump >= op::IF_ACMPEQ { 0 } else { usize::from(jump - op::IFEQ) % 6 / 2 };
        let tokens = self.pick(statement.conditions())?;
        let Some(own) = COMPARISONS.iter().position(|it| *it == statement.text(tokens.start)) else {
            let span = statement.span(tokens.clone());
            let is_test =
                tokens.clone().any(|at| ["instanceof", "is", "in", "&", "|", "^"].contains(&statement.text(at)));
            let text = statement.source(span.clone());
            let negated = match text.strip_prefix('!') {
                _ if is_test && !text.starts_with("!(") => format!("!({text})"),
                Some(plain) => plain.to_owned(),
                None => format!("!{text}"),
            };
            return (pair == 0).then_some((span, negated));
        };
        let other = if self.mutation.operator == Operator::NegateConditionals { own ^ 1 } else { 7 - own };
        Some(self.token(tokens.start, COMPARISONS.get(other).filter(|_| own / 2 == pair)?))
    }

    fn arithmetic(&self, from: &str, to: &str) -> Option<Replacement> {
        let statement = self.statement;
        let forms = |symbol: &str| [symbol.to_owned(), format!("{symbol}="), symbol.repeat(2)];
        let (own, other) = (forms(from), forms(to));
        let form_at =
            |at: usize| own[..if "+-".contains(from) { 3 } else { 2 }].iter().position(|it| it == statement.text(at));
        let mut places = statement.find(|at| form_at(at).is_some_and(|form| form > 0 || statement.follows_operand(at)));
        if places.len() != self.mutation.rank.1 {
            // On a local int, these are no arithmetic but increments.
            places.retain(|at| form_at(*at) == Some(0));
        }
        let bounds = [";", from, ",", ":"];
        // An operation is done once its right operand is there.
        let end = |at: usize| statement.end_after(at + 1, if form_at(at) == Some(1) { &bounds[..1] } else { &bounds });
        let mut ends: Vec<_> =
            places.into_iter().map(|at| (if form_at(at) == Some(2) { at } else { end(at) }, at)).collect();
        ends.sort_by_key(|(end, at)| (*end, std::cmp::Reverse(*at)));
        let (_, at) = self.pick(ends)?;
        Some(self.token(at, &other[form_at(at)?]))
    }

    fn step(&self) -> Option<Replacement> {
        const STEPS: [&str; 4] = ["++", "--", "+=", "-="];
        let position = |at: usize| STEPS.iter().position(|it| *it == self.statement.text(at));
        let at = self.pick(self.statement.find(|at| position(at).is_some()))?;
        Some(self.token(at, STEPS[position(at)? ^ 1]))
    }

    fn sign(&self) -> Option<Replacement> {
        let statement = self.statement;
        let is_sign = |at: usize| statement.text(at) == "-" && !statement.follows_operand(at);
        let places =
            statement.find(|at| is_sign(at) && !statement.text(at + 1).starts_with(|it: char| it.is_ascii_digit()));
        Some(self.token(self.pick(places)?, ""))
    }

    fn call(&self, name: &str) -> Option<Replacement> {
        let statement = self.statement;
        let at = self.pick(statement.find(|at| statement.text(at) == name && statement.text(at + 1) == "("))?;
        let (mut start, end) = (statement.start_before(at), statement.end_after(at + 2, &[]) + 1);
        if ["if", "for", "while"].contains(&statement.text(start)) {
            start = statement.end_after(start + 2, &[]) + 1;
        }
        let is_whole = start <= at && statement.text(start) != "." && statement.text(end - 1) == ")";
        let end = end + usize::from(statement.text(end) == ";");
        let is_alone = start == 0 && statement.text(end).is_empty();
        is_whole.then(|| (statement.span(start..end), if is_alone { "" } else { "{}" }.to_owned()))
    }

    fn result(&self, value: Empty) -> Option<Replacement> {
        let statement = self.statement;
        let returns = statement.find(|at| statement.text(at) == "return");
        let arrows = statement.find(|at| statement.text(at) == "->");
        // Which of several methods on the line this one is cannot be told.
        let start = self.pick(Some(returns).filter(|_| arrows.is_empty())?)? + 1;
        let end = statement.end_after(start, &[";"]);
        (statement.text(end) == ";" && end > start)
            .then(|| (statement.span(start..end), source_of(value, self.mutation)))
    }
}

fn symbol(operation: u8) -> &'static str {
    match operation {
        ..op::ISHL => ["+", "-", "*", "/", "%"][usize::from(operation - op::IADD) / 4],
        _ => ["<<", ">>", ">>>", "&", "|", "^"][usize::from(operation - op::ISHL) / 2],
    }
}

fn source_of(value: Empty, mutation: &Mutation) -> String {
    match (mutation.operator, value) {
        (Operator::TrueReturns, _) => "true".to_owned(),
        (Operator::FalseReturns, _) => "false".to_owned(),
        (_, Empty::Primitive(_) | Empty::Boxed(..)) => "0".to_owned(),
        (_, Empty::Text) => "\"\"".to_owned(),
        (_, Empty::Made(class, name, _)) => format!("{}.{name}()", class.rsplit('/').next().unwrap_or(class)),
        (_, Empty::Null) => "null".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(line: &str, operator: Operator, edit: Edit, rank: (usize, usize)) -> Option<String> {
        let mutation =
            Mutation { member: 0, places: vec![0], pit_indexes: vec![1], line: Some(1), operator, edit, rank };
        Change::new(&mutation, Some(line)).after()
    }

    fn negated(line: &str, from: u8, rank: (usize, usize)) -> Option<String> {
        after(line, Operator::NegateConditionals, Edit::Swap { from, to: 0 }, rank)
    }

    #[test]
    fn each_condition_of_a_line_is_told_apart() {
        let line = r#"if (a < f("x<y", b) && !done || map instanceof Map<?, ?>) { // a > b"#;
        let each =
            [(op::IF_ICMPGE, 0), (op::IFEQ, 1), (op::IFEQ, 2)].map(|(jump, at)| negated(line, jump, (at, 3)).unwrap());
        assert_eq!(
            each,
            [
                line.replacen("a <", "a >=", 1),
                line.replace("!done", "done"),
                line.replace("map instanceof Map<?, ?>", "!(map instanceof Map<?, ?>)")
            ]
        );
        let shifted =
            |line, from| after(line, Operator::ConditionalsBoundary, Edit::Swap { from, to: 0 }, (0, 1)).unwrap();
        assert_eq!(shifted("for (int i = 0; i<n; i++) {", op::IF_ICMPGE), "for (int i = 0; i<=n; i++) {");
        assert_eq!(shifted("return größe >= 0;", op::IFLT), "return größe > 0;");
    }

    #[test]
    fn a_line_that_does_not_fit_the_bytecode_is_not_edited() {
        assert_eq!(negated("if (a < b) {", op::IF_ICMPGE, (0, 2)), None);
        assert_eq!(negated("if (a < b) {", op::IFNULL, (0, 1)), None);
        assert_eq!(
            after(r#"say("n" + (a + 1));"#, Operator::Math, Edit::Swap { from: op::IADD, to: op::ISUB }, (0, 1)),
            None
        );
    }

    #[test]
    fn operations_count_in_the_order_in_which_they_are_done() {
        let sum =
            |at| after("x += a + f(b + -c);", Operator::Math, Edit::Swap { from: op::LADD, to: op::LSUB }, (at, 3));
        assert_eq!(
            [0, 1, 2].map(|at| sum(at).unwrap()),
            ["x += a + f(b - -c);", "x += a - f(b + -c);", "x -= a + f(b + -c);"]
        );
        assert_eq!(after("x = -1 - -y;", Operator::InvertNegatives, Edit::KeepSign, (0, 1)).unwrap(), "x = -1 - y;");
    }

    #[test]
    fn a_call_goes_with_its_receiver_and_a_result_with_its_expression() {
        let skip =
            Edit::SkipCall { owner: String::new(), name: "clear".into(), descriptor: String::new(), is_static: false };
        let without = |line| after(line, Operator::VoidMethodCalls, skip.clone(), (0, 1));
        assert_eq!(without("  items(1).clear(x);").unwrap(), "  ");
        assert_eq!(without("if (full()) items.clear();").unwrap(), "if (full()) {}");
        assert_eq!(without("    .clear();"), None);
        let result = after("{ return f(a, \";\"); }", Operator::EmptyReturns, Edit::Return(Empty::Text), (0, 1));
        assert_eq!(result.unwrap(), "{ return \"\"; }");
    }
}
