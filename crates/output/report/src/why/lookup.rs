//! Finds what a name stands for, however it is spelled.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, WithoutCode};

use super::near_matches::{Candidate, near_matches};
use super::spellings::{self, Name, normalized};
use super::subject::{Subject, ambiguous, ends_with, not_found};
use super::{files, handlers, printed_names};
use crate::report::Report;
use crate::test_index::TestIndex;
use crate::text::printable;

pub(super) struct Lookup<'l> {
    pub report: &'l Report<'l>,
    pub index: &'l TestIndex<'l>,
    pub without_code: &'l WithoutCode<'l>,
}

impl Lookup<'_> {
    /// Several subjects share the name, as overloads do. The error is a sentence that says what to ask instead.
    pub fn find(&self, query: &str) -> Result<Vec<Subject>, String> {
        let analysis = self.report.analysis;
        let query = query.trim();
        // The first thing that the query looks like gives the error.
        let mut error = match files::find(self.report, query) {
            Some(Ok(subject)) => return Ok(vec![subject]),
            other => other.and_then(Result::err),
        };
        let printed = printed_names::find_code(analysis, query)?;
        // Of two Kotlin files with one name, the user must still choose.
        let is_file = |subject: &Subject| matches!(subject, Subject::Class(class) if analysis.classes[*class].source_name == query);
        let is_ambiguous_file = error.is_some() && printed.iter().any(is_file);
        if !printed.is_empty() && !is_ambiguous_file {
            return Ok(printed);
        }
        match handlers::find(analysis, query) {
            Some(Ok(subjects)) => return Ok(subjects),
            other => error = error.or(other.and_then(Result::err)),
        }
        self.find_spelled(query).or_else(|not_named| {
            let site = printed_names::find_call_site(analysis, self.index, query);
            site.map(|tests| vec![tests]).ok_or(error.unwrap_or(not_named))
        })
    }

    /// A class, a method or tests.
    fn find_spelled(&self, query: &str) -> Result<Vec<Subject>, String> {
        let analysis = self.report.analysis;
        let wanted = normalized(query);
        let lower_case = wanted.to_lowercase();
        let mut names = spellings::all(analysis, self.index, query.contains('('));
        // Finding these takes all class files, so the query must name their interface.
        for (position, class) in analysis.classes.iter().enumerate().filter(|(_, class)| class.is_interface()) {
            let name = class.name.simple_name().to_lowercase();
            if lower_case.split('(').next().unwrap_or_default().rsplit('.').nth(1) == Some(&name) {
                names.extend(spellings::without_code(analysis, self.without_code.of(position), query.contains('(')));
            }
        }
        let strictest_first: [&dyn Fn(&Name) -> bool; 4] = [
            &|name| name.shown == query,
            &|name| name.spelling == wanted,
            &|name| ends_with(&name.spelling, &wanted, '.'),
            &|name| ends_with(&name.spelling.to_lowercase(), &lower_case, '.'),
        ];
        for matches in strictest_first {
            let mut found = BTreeMap::<_, BTreeSet<_>>::new();
            for name in names.iter().filter(|name| matches(name)) {
                found.entry(&*name.shown).or_default().insert(name.subject.clone());
            }
            if found.len() > 1 {
                return Err(ambiguous(query, found.into_keys()));
            }
            if let Some((_, subjects)) = found.pop_first() {
                return require_code(analysis, subjects);
            }
        }
        let candidates: Vec<_> =
            names.iter().map(|name| Candidate { spelling: &name.spelling, shown: &name.shown }).collect();
        let problem = format!("no class, method or test is named {}", printable(query));
        Err(not_found(&problem, &near_matches(&wanted, '.', &candidates)))
    }
}

/// An interface will do without code.
fn require_code(analysis: &Analysis<'_>, subjects: BTreeSet<Subject>) -> Result<Vec<Subject>, String> {
    let mut usable = Vec::new();
    let mut error = String::new();
    for subject in subjects {
        match subject {
            Subject::Class(position) if analysis.classes[position].excluded => {
                let name = analysis.qualified_name(position);
                error = format!("{} is left out of the report; check --include and --exclude", printable(&name));
            }
            Subject::Class(position)
                if !analysis.classes[position].is_reported() && !analysis.classes[position].is_interface() =>
            {
                error = format!("{} has no code that could run", printable(&analysis.qualified_name(position)));
            }
            subject => usable.push(subject),
        }
    }
    if usable.is_empty() { Err(error) } else { Ok(usable) }
}
