//! A mutant as a change to its line of source.

use std::cmp::Reverse;
use std::ops::Range;

use firsthand_analysis::{Analysis, MethodSignature, demangled};
use firsthand_conditions::{Condition, Form, Language, Relation, Tokens};
use firsthand_mutants::{Edit, Mutation, PositionOnLine, ReturnValue, opcodes};

/// Longer lines are described in words alone.
const MAX_LINE_BYTES: usize = 1000;

#[derive(Debug)]
pub struct Change<'l> {
    /// `changed < to <=`.
    pub words: String,
    pub line: Option<&'l str>,
    /// Only where the line bears out the bytecode.
    pub replacement: Option<Replacement>,
}

#[derive(Debug)]
pub struct Replacement {
    /// In bytes.
    pub span: Range<usize>,
    pub text: String,
}

impl<'l> Change<'l> {
    pub fn new(mutation: &Mutation, line: Option<&'l str>) -> Self {
        let statement =
            Tokens::new(line.filter(|line| line.len() <= MAX_LINE_BYTES).unwrap_or_default(), Language::Java);
        let replacement = Finder { statement: &statement, position: mutation.position_on_line }.find(&mutation.edit);
        Self { words: mutation.description(), line, replacement }
    }

    /// Like [`Change::new`], and names a callee as Kotlin does where it is Kotlin's.
    pub fn in_source_words(analysis: &Analysis<'_>, mutation: &Mutation, line: Option<&'l str>) -> Self {
        let mut change = Self::new(mutation, line);
        if let Edit::RemoveCall { owner, name, descriptor, .. } = &mutation.edit {
            let callee = analysis.kotlin_callee(owner, MethodSignature { name, descriptor });
            let callee = callee.as_deref().unwrap_or(demangled(name));
            change.words = change.words.replacen(&format!(" to {name}"), &format!(" to {callee}"), 1);
        }
        change
    }

    /// The line with the mutant in it.
    pub fn after(&self) -> Option<String> {
        let line = self.line?;
        let Replacement { span, text } = self.replacement.as_ref()?;
        Some(format!("{}{text}{}", &line[..span.start], &line[span.end..]))
    }

    /// The code before and after, each as a short quote. The latter is empty if a call is removed.
    pub(super) fn quotes(&self) -> Option<[String; 2]> {
        let line = self.line?;
        let Replacement { span, text } = self.replacement.as_ref()?;
        let tokens = Tokens::new(line, Language::Java);
        let changed = tokens.find(|at| span.contains(&tokens.span(at..at + 1).start));
        let changed = *changed.first()?..changed.last()? + 1;
        if ["", "{}"].contains(&text.as_str()) && changed.len() > 1 {
            let has_semicolon = tokens.text(changed.end - 1) == ";";
            return Some([tokens.quote(changed.start..changed.end - usize::from(has_semicolon)), String::new()]);
        }
        // An operator alone would not say much.
        let operand = tokens.span(tokens.start_before(changed.start)..tokens.operand_end(changed.end));
        let after = format!("{}{text}{}", &line[operand.start..span.start], &line[span.end..operand.end]);
        Some([quote(&line[operand]), quote(&after)]).filter(|[before, after]| before != after)
    }
}

fn quote(code: &str) -> String {
    let tokens = Tokens::new(code, Language::Java);
    tokens.quote(tokens.all())
}

/// Finds the source of one instruction. A token is given by its position, `at`.
struct Finder<'s> {
    statement: &'s Tokens<'s>,
    position: PositionOnLine,
}

/// How the source writes an arithmetic operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Notation {
    /// `a + b`
    Binary,
    /// `a += b`
    Assignment,
    /// `a++`
    Increment,
}

impl Notation {
    fn write(self, symbol: &str) -> String {
        match self {
            Self::Binary => symbol.to_owned(),
            Self::Assignment => format!("{symbol}="),
            Self::Increment => symbol.repeat(2),
        }
    }
}

impl Finder<'_> {
    fn find(&self, edit: &Edit) -> Option<Replacement> {
        match *edit {
            Edit::Swap { from, to } if opcodes::negated_jump(from) == Some(to) => self.negate_condition(from),
            Edit::Swap { from, to } if opcodes::jump_with_other_boundary(from) == Some(to) => self.move_boundary(from),
            Edit::Swap { from, to } if opcodes::on_ints(from).and(opcodes::on_ints(to)).is_some() => {
                self.swap_arithmetic(opcodes::symbol(from), opcodes::symbol(to))
            }
            Edit::Swap { .. } | Edit::SwapDefault | Edit::InlinedResult { .. } | Edit::EmptyBody(_) => None,
            Edit::FixJump { jump, is_taken } => self.fix_condition(jump, is_taken),
            Edit::NegateIncrement { .. } => self.negate_increment(),
            Edit::RemoveNegation => self.remove_negation(),
            Edit::RemoveCall { ref name, ref descriptor, .. } => self.remove_call(name, !descriptor.ends_with('V')),
            Edit::Return(value) => self.replace_result(value),
        }
    }

    /// The mutant's own among the candidates, if the line has as many as the bytecode.
    fn pick<T>(&self, mut candidates: Vec<T>) -> Option<T> {
        (candidates.len() == self.position.count).then(|| candidates.swap_remove(self.position.index))
    }

    fn replace(&self, tokens: Range<usize>, text: &str) -> Replacement {
        Replacement { span: self.statement.span(tokens), text: text.to_owned() }
    }

    fn negate_condition(&self, jump: u8) -> Option<Replacement> {
        let statement = self.statement;
        let Condition { tokens, form } = self.condition(jump)?;
        if let Form::Comparison { operator, relation } = form {
            let is_identity = statement.text(operator).len() == 3;
            let opposite = relation.negated().symbol().to_owned() + if is_identity { "=" } else { "" };
            return Some(self.replace(operator..operator + 1, &opposite));
        }
        let text = statement.source(statement.span(tokens.clone()));
        if statement.text(tokens.start.wrapping_sub(1)) == "!" {
            return Some(self.replace(tokens.start - 1..tokens.end, text));
        }
        let has_operator =
            tokens.clone().any(|at| ["instanceof", "is", "in", "&", "|", "^"].contains(&statement.text(at)));
        Some(self.replace(tokens, &if has_operator { format!("!({text})") } else { format!("!{text}") }))
    }

    fn fix_condition(&self, jump: u8, is_taken: bool) -> Option<Replacement> {
        let Condition { tokens, form } = self.condition(jump)?;
        let jumps_if_true = Relation::of_jump(jump)?.agrees_with(written_relation(&form)?)?;
        Some(self.replace(tokens, if jumps_if_true == is_taken { "true" } else { "false" }))
    }

    fn move_boundary(&self, jump: u8) -> Option<Replacement> {
        let Form::Comparison { operator, relation } = self.condition(jump)?.form else { return None };
        Some(self.replace(operator..operator + 1, partner(relation.symbol(), &[["<", "<="], [">", ">="]])?))
    }

    /// The mutant's own, if this jump can stand for it.
    fn condition(&self, jump: u8) -> Option<Condition> {
        let condition = self.pick(self.statement.conditions(self.statement.all()))?;
        Relation::of_jump(jump)?.agrees_with(written_relation(&condition.form)?).and(Some(condition))
    }

    fn swap_arithmetic(&self, from: &str, to: &str) -> Option<Replacement> {
        let statement = self.statement;
        let mut notations = vec![Notation::Binary, Notation::Assignment];
        if matches!(from, "+" | "-") {
            notations.push(Notation::Increment);
        }
        let notation_at =
            |at: usize| notations.iter().copied().find(|notation| notation.write(from) == statement.text(at));
        let mut candidates = statement.find(|at| match notation_at(at) {
            Some(Notation::Binary) => statement.follows_operand(at),
            other => other.is_some(),
        });
        if candidates.len() != self.position.count {
            // On a local int, the others are no arithmetic but increments.
            candidates.retain(|at| notation_at(*at) == Some(Notation::Binary));
        }
        // An operation is done once its right operand is there.
        let end_of = |at: usize| match notation_at(at) {
            Some(Notation::Increment) => at,
            Some(Notation::Assignment) => statement.end_after(at + 1, &[";"]),
            _ => statement.end_after(at + 1, &[";", from, ",", ":"]),
        };
        candidates.sort_by_key(|&at| (end_of(at), Reverse(at)));
        let at = self.pick(candidates)?;
        Some(self.replace(at..at + 1, &notation_at(at)?.write(to)))
    }

    fn negate_increment(&self) -> Option<Replacement> {
        let opposite = |at: usize| partner(self.statement.text(at), &[["++", "--"], ["+=", "-="]]);
        let at = self.pick(self.statement.find(|at| opposite(at).is_some()))?;
        Some(self.replace(at..at + 1, opposite(at)?))
    }

    fn remove_negation(&self) -> Option<Replacement> {
        let statement = self.statement;
        let is_sign = |at: usize| statement.text(at) == "-" && !statement.follows_operand(at);
        let is_number = |at: usize| statement.text(at).starts_with(|first: char| first.is_ascii_digit());
        let at = self.pick(statement.find(|at| is_sign(at) && !is_number(at + 1)))?;
        Some(self.replace(at..at + 1, ""))
    }

    fn remove_call(&self, name: &str, has_result: bool) -> Option<Replacement> {
        let statement = self.statement;
        let at = self.pick(statement.find(|at| statement.text(at) == name && statement.text(at + 1) == "("))?;
        let start = statement.start_before(at);
        let mut end = statement.end_after(at + 2, &[]) + 1;
        // In a chain such as `text.append(a).append(b)`, the calls before the last still have their effect.
        let ends_chain = at > 0 && statement.text(at - 1) == "." && (at == 1 || statement.text(at - 2) == ")");
        if has_result && ends_chain && statement.text(end - 1) == ")" {
            return Some(self.replace(at - 1..end, ""));
        }
        let is_all_on_line = start <= at && statement.text(start) != "." && statement.text(end - 1) == ")";
        if !is_all_on_line {
            return None;
        }
        if statement.text(end) == ";" {
            end += 1;
        }
        let is_alone = start == 0 && statement.text(end).is_empty();
        Some(self.replace(start..end, if is_alone { "" } else { "{}" }))
    }

    fn replace_result(&self, value: ReturnValue) -> Option<Replacement> {
        let statement = self.statement;
        // With a lambda, it cannot be told which of the line's methods this one is.
        if !statement.find(|at| statement.text(at) == "->").is_empty() {
            return None;
        }
        let start = self.pick(statement.find(|at| statement.text(at) == "return"))? + 1;
        let end = statement.end_after(start, &[";"]);
        (statement.text(end) == ";" && end > start).then(|| self.replace(start..end, &value.source()))
    }
}

fn written_relation(form: &Form) -> Option<Relation> {
    match *form {
        Form::Comparison { relation, .. } => Some(relation),
        // A boolean is compared with 0.
        Form::Boolean | Form::TypeTest { .. } => Some(Relation::NotEqual),
        Form::Nullable | Form::Iterable | Form::WhenValue => None,
    }
}

/// The other of the pair that has the token.
fn partner(token: &str, pairs: &[[&'static str; 2]]) -> Option<&'static str> {
    let &[first, second] = pairs.iter().find(|pair| pair.contains(&token))?;
    Some(if token == first { second } else { first })
}

#[cfg(test)]
mod tests {
    use firsthand_classfile::op;

    use super::*;

    const ONLY: PositionOnLine = PositionOnLine { index: 0, count: 1 };

    fn after(line: &str, edit: &Edit, position: PositionOnLine) -> Option<String> {
        let replacement = Finder { statement: &Tokens::new(line, Language::Java), position }.find(edit);
        Change { words: String::new(), line: Some(line), replacement }.after()
    }

    fn negated(line: &str, from: u8, position: PositionOnLine) -> Option<String> {
        after(line, &Edit::Swap { from, to: opcodes::negated_jump(from).unwrap() }, position)
    }

    fn with_other_boundary(line: &str, from: u8) -> String {
        after(line, &Edit::Swap { from, to: opcodes::jump_with_other_boundary(from).unwrap() }, ONLY).unwrap()
    }

    #[test]
    fn each_condition_of_a_line_is_told_apart() {
        let line = r#"if (a < f("x<y", b) && !done || map instanceof Map<?, ?>) { // a > b"#;
        let negate = |jump, index| negated(line, jump, PositionOnLine { index, count: 3 }).unwrap();
        assert_eq!(negate(op::IF_ICMPGE, 0), line.replacen("a <", "a >=", 1));
        assert_eq!(negate(op::IFEQ, 1), line.replace("!done", "done"));
        assert_eq!(negate(op::IFEQ, 2), line.replace("map instanceof Map<?, ?>", "!(map instanceof Map<?, ?>)"));
        assert_eq!(with_other_boundary("for (int i = 0; i<n; i++) {", op::IF_ICMPGE), "for (int i = 0; i<=n; i++) {");
        assert_eq!(with_other_boundary("return größe >= 0;", op::IFLT), "return größe > 0;");
    }

    #[test]
    fn a_fixed_condition_is_shown_as_the_value_that_it_always_has() {
        let line = "if (a < b || !done) {";
        let skipping =
            |jump, index| after(line, &Edit::FixJump { jump, is_taken: true }, PositionOnLine { index, count: 2 });
        assert_eq!(skipping(op::IF_ICMPLT, 0).unwrap(), "if (true || !done) {");
        assert_eq!(skipping(op::IFNE, 1).unwrap(), "if (a < b || !true) {");
    }

    #[test]
    fn only_the_last_call_of_a_chain_goes() {
        let descriptor = "(I)Ljava/lang/StringBuilder;".to_owned();
        let edit = Edit::RemoveCall {
            owner: "".into(),
            name: "append".into(),
            descriptor,
            is_static: false,
            gives_unit: false,
        };
        let last = PositionOnLine { index: 1, count: 2 };
        assert_eq!(after("text.append(a).append(b);", &edit, last).unwrap(), "text.append(a);");
        assert_eq!(after("text.append(a);", &edit, ONLY).unwrap(), "");
    }

    #[test]
    fn a_line_that_does_not_fit_the_bytecode_is_not_edited() {
        assert_eq!(negated("if (a < b) {", op::IF_ICMPGE, PositionOnLine { index: 0, count: 2 }), None);
        assert_eq!(negated("if (a < b) {", op::IFNULL, ONLY), None);
        assert_eq!(after(r#"say("n" + (a + 1));"#, &Edit::Swap { from: op::IADD, to: op::ISUB }, ONLY), None);
    }

    #[test]
    fn operations_count_in_the_order_in_which_they_are_done() {
        let edit = Edit::Swap { from: op::LADD, to: op::LSUB };
        let subtract = |index| after("x += a + f(b + -c);", &edit, PositionOnLine { index, count: 3 }).unwrap();
        assert_eq!([0, 1, 2].map(subtract), ["x += a + f(b - -c);", "x += a - f(b + -c);", "x -= a + f(b + -c);"]);
        assert_eq!(after("x = -1 - -y;", &Edit::RemoveNegation, ONLY).unwrap(), "x = -1 - y;");
    }

    #[test]
    fn a_call_goes_with_its_receiver_and_a_result_with_its_expression() {
        let edit = Edit::RemoveCall {
            owner: "".into(),
            name: "clear".into(),
            descriptor: "()V".into(),
            is_static: false,
            gives_unit: false,
        };
        assert_eq!(after("  items(1).clear(x);", &edit, ONLY).unwrap(), "  ");
        assert_eq!(after("if (full()) items.clear();", &edit, ONLY).unwrap(), "if (full()) {}");
        assert_eq!(after("    .clear();", &edit, ONLY), None);
        let result = after("{ return f(a, \";\"); }", &Edit::Return(ReturnValue::EmptyString), ONLY);
        assert_eq!(result.unwrap(), "{ return \"\"; }");
    }
}
