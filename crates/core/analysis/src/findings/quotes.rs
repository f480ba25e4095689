//! Puts gaps into the words of their source. A gap that the source does not bear out keeps its plain counts.

use std::collections::hash_map::Entry;
use std::ops::Range;

use firsthand_classfile::ClassFile;
use firsthand_conditions::{Form, Language, NextCase, Outcome, Tokens, Vocabulary, outcomes_of};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::effects::says_unreachable;
use crate::model::Cost;
use crate::unrun::{CaseStart, PartEntry, UnrunPart};
use crate::{Analysis, ClassBytes, Finding, Gap, MethodId, Missing};

/// A comment speaks for a gap of up to this many lines.
const MAX_COMMENTED_LINES: usize = 2;

#[derive(Debug)]
pub struct SourceText {
    pub text: String,
    /// Whether it was written after its class file. It may be the same all the same, as after a checkout. Such a source
    /// is quoted only where the instructions have each word of the quote.
    pub is_newer: bool,
}

/// Gives the text of one of the analysis's files, given its position and one of its classes.
pub type ReadSource<'a> = &'a (dyn Fn(usize, &ClassBytes) -> Option<SourceText> + Sync);

pub(super) fn add(analysis: &Analysis<'_>, findings: &mut [Finding], read: ReadSource<'_>) {
    let file_of = |finding: &Finding| analysis.file_of(finding.methods[0]);
    let can_be_quoted = |gap: &Gap| gap.part.is_some() || matches!(gap.missing, Missing::Lambda { .. });
    findings.sort_by_key(file_of);
    findings.par_chunk_by_mut(|a, b| file_of(a) == file_of(b)).for_each(|of_file| {
        let class = &analysis.classes[of_file[0].methods[0].class];
        if of_file.iter().flat_map(|finding| &finding.gaps).any(can_be_quoted)
            && let Some(language) = Language::of_file(&analysis.files[class.file].name)
            && let Some(SourceText { text, is_newer }) = read(class.file, &analysis.class_files[class.input])
        {
            let mut quoter = Quoter {
                analysis,
                source: &Tokens::new(&text, language),
                language,
                is_newer,
                outcomes: FxHashMap::default(),
                classes: FxHashMap::default(),
                vocabularies: FxHashMap::default(),
            };
            for gap in of_file.iter_mut().flat_map(|finding| &mut finding.gaps) {
                quoter.heed_comments(gap);
                quoter.put_into_words(gap);
            }
        }
    });
}

/// Two branches of one line may have come out in the same words, and a line's count includes a branch that is quoted.
pub(super) fn merge_repeats(finding: &mut Finding) {
    let is_count = |gap: &Gap| matches!(gap.missing, Missing::Branches { .. });
    let is_branch = |gap: &Gap| gap.part.is_some() && !matches!(gap.missing, Missing::Catch { .. });
    let counts = |count: &Gap, other: &Gap| count.method == other.method && is_count(count) && is_branch(other);
    let mut merged: Vec<Gap> = Vec::new();
    for gap in std::mem::take(&mut finding.gaps) {
        let is_repeated = |first: &Gap| first.missing == gap.missing || counts(first, &gap) || counts(&gap, first);
        let Some(first) = merged.iter_mut().find(|first| first.line == gap.line && is_repeated(first)) else {
            merged.push(gap);
            continue;
        };
        if is_count(first) {
            first.missing = gap.missing;
            first.part = gap.part;
        }
        first.lines.extend(gap.lines);
        first.lines.sort_unstable();
        first.changed_lines.extend(gap.changed_lines);
    }
    finding.gaps = merged;
}

/// Serves the gaps of one file.
struct Quoter<'a> {
    analysis: &'a Analysis<'a>,
    source: &'a Tokens<'a>,
    language: Language,
    is_newer: bool,
    /// For each jump of the methods so far.
    outcomes: FxHashMap<MethodId, Vec<Option<Outcome>>>,
    classes: FxHashMap<usize, Option<ClassFile<'a>>>,
    vocabularies: FxHashMap<MethodId, Vocabulary>,
}

impl Quoter<'_> {
    /// Authors often say beside a branch that it cannot be taken.
    fn heed_comments(&self, gap: &mut Gap) {
        let is_short_part = gap.part.is_some() && (1..=MAX_COMMENTED_LINES).contains(&gap.lines.len());
        let mut comments = gap.line.iter().chain(&gap.lines).flat_map(|line| self.source.comments_of(*line));
        if is_short_part && comments.any(says_unreachable) {
            gap.cost = Cost::DEFENSIVE;
        }
    }

    /// `None` if it leaves the gap as it is.
    fn put_into_words(&mut self, gap: &mut Gap) -> Option<()> {
        let source = self.source;
        let analysis = self.analysis;
        let line = gap.line?;
        if let Missing::Lambda { .. } = gap.missing {
            let lambda = source.lambda_on(line)?;
            let body = source.end_after(lambda.start, &["->"]) + 1..lambda.end;
            self.quote(gap, body)?;
            gap.missing = Missing::Lambda { source: Some(source.quote(lambda)) };
            return Some(());
        }
        let code = analysis[gap.method].unrun.as_ref()?;
        let part = &code.parts[gap.part?];
        gap.missing = match &part.entry {
            PartEntry::Jump { jump, is_jump } => {
                let outcomes = self.outcomes.entry(gap.method).or_insert_with(|| outcomes_of(&code.jumps, source));
                match outcomes[*jump].clone() {
                    Some(outcome) => self.of_outcome(gap, &outcome, *is_jump)?,
                    None => self.of_block(gap, part)?,
                }
            }
            PartEntry::Case { case, cases } => self.of_case(gap, *case, cases)?,
            PartEntry::Catch { class } => {
                Missing::Catch { class: class.clone(), clause: Some(source.quote(source.catch_on(line, class)?)) }
            }
            PartEntry::Other => return None,
        };
        Some(())
    }

    /// `None` if the tokens may have been edited since the gap's method was compiled.
    fn quote(&mut self, gap: &Gap, tokens: Range<usize>) -> Option<String> {
        let is_current = !tokens.is_empty() && (!self.is_newer || self.is_compiled(gap, &tokens)?);
        is_current.then(|| self.source.quote(tokens))
    }

    /// Whether the instructions of the gap's method have each word of the tokens.
    fn is_compiled(&mut self, gap: &Gap, tokens: &Range<usize>) -> Option<bool> {
        let analysis = self.analysis;
        let id = gap.method;
        let vocabulary = match self.vocabularies.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => {
                let bytes = &analysis.class_files[analysis.classes[id.class].input].bytes;
                let class = self.classes.entry(id.class).or_insert_with(|| ClassFile::parse(bytes).ok()).as_ref()?;
                let member = class.methods.iter().find(|member| member.signature() == analysis[id].signature())?;
                free.insert(Vocabulary::of(class, &class.code(member).ok()??))
            }
        };
        Some(vocabulary.has_all(tokens, gap.line?, self.source))
    }

    /// `is_jump` says which of the two branches never ran.
    fn of_outcome(&mut self, gap: &mut Gap, outcome: &Outcome, is_jump: bool) -> Option<Missing> {
        let quote = self.quote(gap, outcome.tokens.clone())?;
        let holds = outcome.holds_on_jump == is_jump;
        let is_label = match outcome.form {
            Form::Nullable => return Some(Missing::Null { operand: quote, is_null: holds }),
            Form::Iterable => return Some(Missing::Element { iterable: quote, has_element: holds }),
            Form::WhenValue => true,
            Form::TypeTest { .. } => quote.starts_with("is ") || quote.starts_with("!is "),
            Form::Comparison { .. } | Form::Boolean => false,
        };
        match (is_label, holds) {
            (true, true) => Some(Missing::Case { labels: quote }),
            (true, false) => self.of_next_case(gap, &outcome.tokens),
            (false, _) => Some(Missing::Value { condition: quote, value: holds }),
        }
    }

    /// A label of `when` held whenever it was tried. What is missing is the case after it, so the gap moves there.
    fn of_next_case(&mut self, gap: &mut Gap, label: &Range<usize>) -> Option<Missing> {
        match self.source.case_after(label)? {
            NextCase::Labels(tokens) => {
                let labels = self.quote(gap, tokens.clone())?;
                gap.line = Some(self.source.line(tokens.start));
                Some(Missing::Case { labels })
            }
            NextCase::End(header) => Some(Missing::OtherValue { switch: self.quote(gap, header)? }),
        }
    }

    /// Whatever jumps its condition has, an `if` whose block never started was never true. No jump vouches for that,
    /// and a new `!` would not show, so it needs a source that is no newer than its class.
    fn of_block(&mut self, gap: &Gap, part: &UnrunPart) -> Option<Missing> {
        let block_line = part.first_line.filter(|line| !self.is_newer && gap.lines.contains(line))?;
        let condition = self.source.condition_of_block(gap.line?, block_line)?;
        // Kotlin's inline functions leave no name.
        let fits = self.language == Language::Kotlin || self.is_compiled(gap, &condition)?;
        fits.then(|| Missing::Value { condition: self.source.quote(condition), value: true })
    }

    /// The branch must lead into a case that no other one leads into. A case without code, such as a `break`, leads out.
    fn of_case(&mut self, gap: &Gap, missed: usize, starts: &[CaseStart]) -> Option<Missing> {
        let switch = self.source.switch_on(gap.line?).filter(|switch| starts.len() <= switch.cases.len() + 1)?;
        let case_of = |start: &CaseStart| switch.case_on(start.line?);
        let own = case_of(&starts[missed]);
        let case = match switch.cases.iter().find(|case| case.is_default) {
            Some(default) if starts[missed].is_default => default,
            None if starts[missed].is_default => {
                let header = self.quote(gap, switch.header.clone())?;
                return own.is_none().then_some(Missing::OtherValue { switch: header });
            }
            _ if starts.iter().filter(|start| case_of(start) == own).count() > 1 => return None,
            _ => switch.cases.get(own?).filter(|case| !case.is_default)?,
        };
        Some(Missing::Case { labels: self.quote(gap, case.labels.clone())? })
    }
}
