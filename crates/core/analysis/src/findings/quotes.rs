//! Puts gaps into the words of their source. A gap that the source does not bear out keeps its plain counts.

use firsthand_conditions::{Form, Language, Outcome, Tokens, outcomes_of};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::unrun::{CaseStart, PartEntry, UnrunPart};
use crate::{Analysis, Finding, Gap, MethodId, Missing};

/// `read` gives the text of one of the analysis's files.
pub(super) fn add(analysis: &Analysis<'_>, findings: &mut [Finding], read: &(dyn Fn(usize) -> Option<String> + Sync)) {
    let file_of = |finding: &Finding| analysis.file_of(finding.methods[0]);
    let can_be_quoted = |gap: &Gap| gap.part.is_some() || matches!(gap.missing, Missing::Lambda { .. });
    findings.sort_by_key(file_of);
    findings.par_chunk_by_mut(|a, b| file_of(a) == file_of(b)).for_each(|of_file| {
        let file = file_of(&of_file[0]);
        if of_file.iter().flat_map(|finding| &finding.gaps).any(can_be_quoted)
            && let Some(language) = Language::of_file(&analysis.files[file].name)
            && let Some(text) = read(file)
        {
            let mut quoter = Quoter { analysis, source: &Tokens::new(&text, language), outcomes: FxHashMap::default() };
            for gap in of_file.iter_mut().flat_map(|finding| &mut finding.gaps) {
                if let Some(quoted) = quoter.quoted(gap) {
                    gap.missing = quoted;
                }
            }
        }
    });
}

/// Two branches of one line may have come out in the same words.
pub(super) fn merge_same_words(finding: &mut Finding) {
    let mut merged: Vec<Gap> = Vec::new();
    for gap in std::mem::take(&mut finding.gaps) {
        let Some(first) = merged.iter_mut().find(|first| first.line == gap.line && first.missing == gap.missing) else {
            merged.push(gap);
            continue;
        };
        first.lines.extend(gap.lines);
        first.lines.sort_unstable();
        first.changed_lines.extend(gap.changed_lines);
    }
    finding.gaps = merged;
}

struct Quoter<'a> {
    analysis: &'a Analysis<'a>,
    source: &'a Tokens<'a>,
    /// For each jump of the methods so far.
    outcomes: FxHashMap<MethodId, Vec<Option<Outcome>>>,
}

impl Quoter<'_> {
    fn quoted(&mut self, gap: &Gap) -> Option<Missing> {
        let source = self.source;
        let line = gap.line?;
        if let Missing::Lambda { .. } = gap.missing {
            return Some(Missing::Lambda { source: Some(source.quote(source.lambda_on(line)?)) });
        }
        let code = self.analysis[gap.method].unrun.as_ref()?;
        let part = &code.parts[gap.part?];
        match &part.entry {
            PartEntry::Jump { jump, is_jump } => {
                let outcomes = self.outcomes.entry(gap.method).or_insert_with(|| outcomes_of(&code.jumps, source));
                let of_condition = outcomes[*jump].as_ref().map(|outcome| of_outcome(outcome, *is_jump, source));
                of_condition.or_else(|| of_block(gap, part, source))
            }
            PartEntry::Case { case, cases } => of_case(*case, cases, line, source),
            PartEntry::Catch { class } => {
                Some(Missing::Catch { class: class.clone(), clause: Some(source.quote(source.catch_on(line, class)?)) })
            }
            PartEntry::Other => None,
        }
    }
}

/// `is_jump` says which of the two branches never ran.
fn of_outcome(outcome: &Outcome, is_jump: bool, source: &Tokens<'_>) -> Missing {
    let quote = source.quote(outcome.tokens.clone());
    let holds = outcome.holds_on_jump == is_jump;
    match outcome.form {
        Form::Nullable => Missing::Null { operand: quote, is_null: holds },
        Form::Iterable => Missing::Element { iterable: quote, has_element: holds },
        Form::WhenValue => Missing::Case { labels: quote, is_chosen: holds },
        Form::TypeTest { .. } if quote.starts_with("is ") || quote.starts_with("!is ") => {
            Missing::Case { labels: quote, is_chosen: holds }
        }
        Form::Comparison { .. } | Form::TypeTest { .. } | Form::Boolean => {
            Missing::Value { condition: quote, value: holds }
        }
    }
}

/// Whatever jumps its condition has, an `if` whose block never started was never true.
fn of_block(gap: &Gap, part: &UnrunPart, source: &Tokens<'_>) -> Option<Missing> {
    let block_line = part.first_line.filter(|line| gap.lines.contains(line))?;
    Some(Missing::Value { condition: source.quote(source.condition_of_block(gap.line?, block_line)?), value: true })
}

/// The branch must lead into a case that no other one leads into. A case without code, such as a `break`, leads out.
fn of_case(missed: usize, starts: &[CaseStart], line: u32, source: &Tokens<'_>) -> Option<Missing> {
    let switch = source.switch_on(line).filter(|switch| starts.len() <= switch.cases.len() + 1)?;
    let case_of = |start: &CaseStart| switch.case_on(start.line?);
    let own = case_of(&starts[missed]);
    let case = match switch.cases.iter().find(|case| case.is_default) {
        Some(default) if starts[missed].is_default => default,
        None if starts[missed].is_default => {
            return own.is_none().then(|| Missing::OtherValue { switch: source.quote(switch.header) });
        }
        _ if starts.iter().filter(|start| case_of(start) == own).count() > 1 => return None,
        _ => switch.cases.get(own?).filter(|case| !case.is_default)?,
    };
    Some(Missing::Case { labels: source.quote(case.labels.clone()), is_chosen: true })
}
