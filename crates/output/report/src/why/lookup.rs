//! Finds what a name stands for, however it is spelled.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::Analysis;

use super::names::{self, Subject, normalized};
use super::near_matches::{Candidate, near_matches};
use crate::phrase::some_of;
use crate::report::Report;
use crate::test_index::TestIndex;
use crate::text::printable;

const MEANINGS_SHOWN: usize = 10;

/// Several subjects are the overloads of one method. The error is a sentence that says what to ask instead.
pub(super) fn find(report: &Report<'_>, index: &TestIndex<'_>, query: &str) -> Result<Vec<Subject>, String> {
    let query = query.trim();
    let mut path = query;
    let mut line = None;
    if let Some((before, after)) = query.rsplit_once(':')
        && let Ok(number) = after.parse()
    {
        path = before;
        line = Some(number);
    }
    if !has_source_extension(report.analysis, path) {
        return find_named(report.analysis, index, query);
    }
    let file = find_file(report, path)?;
    match line {
        Some(number) => Ok(vec![find_line(report, file, number)?]),
        None => Ok(vec![Subject::File(file)]),
    }
}

/// A class, a method or tests.
fn find_named(analysis: &Analysis<'_>, index: &TestIndex<'_>, query: &str) -> Result<Vec<Subject>, String> {
    let names = names::all(analysis, index, query.contains('('));
    let wanted = normalized(query);
    let strictest_first: [&dyn Fn(&str) -> bool; 3] =
        [&|spelling| spelling == wanted, &|spelling| ends_with(spelling, &wanted, '.'), &|spelling| {
            ends_with(&spelling.to_lowercase(), &wanted.to_lowercase(), '.')
        }];
    for matches in strictest_first {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for name in names.iter().filter(|name| matches(&name.spelling)) {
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

fn require_code(analysis: &Analysis<'_>, subjects: BTreeSet<Subject>) -> Result<Vec<Subject>, String> {
    if let Some(Subject::Class(class)) = subjects.first()
        && !analysis.classes[*class].is_reported()
    {
        let class = &analysis.classes[*class];
        let cause = if class.excluded {
            "is left out of the report; check --include and --exclude"
        } else {
            "has no code that could run; ask about a class that implements it"
        };
        return Err(format!("{} {cause}", printable(&class.name)));
    }
    Ok(subjects.into_iter().collect())
}

/// Whether it ends as one of the application's source files does.
fn has_source_extension(analysis: &Analysis<'_>, path: &str) -> bool {
    let Some((_, extension)) = path.rsplit_once('.') else { return false };
    let ending = format!(".{}", extension.to_lowercase());
    analysis.files.iter().any(|file| file.name.to_lowercase().ends_with(&ending))
}

fn find_file(report: &Report<'_>, query: &str) -> Result<usize, String> {
    let paths = report.paths;
    let wanted = query.replace('\\', "/");
    let wanted = wanted.trim_start_matches("./");
    let strictest_first: [&dyn Fn(usize) -> bool; 4] = [
        &|file| paths[file] == wanted,
        &|file| ends_with(&paths[file], wanted, '/') || report.analysis.files[file].name == wanted,
        &|file| ends_with(wanted, &paths[file], '/'),
        &|file| ends_with(&paths[file].to_lowercase(), &wanted.to_lowercase(), '/'),
    ];
    for matches in strictest_first {
        let found: Vec<_> = (0..paths.len()).filter(|file| matches(*file)).collect();
        match found[..] {
            [] => {}
            [file] => return Ok(file),
            _ => return Err(ambiguous(query, found.iter().map(|file| &*paths[*file]))),
        }
    }
    let candidates: Vec<_> = paths.iter().map(|path| Candidate { spelling: path, shown: path }).collect();
    let problem = format!("no source file of the application is named {}", printable(query));
    Err(not_found(&problem, &near_matches(wanted, '/', &candidates)))
}

fn find_line(report: &Report<'_>, file: usize, number: u32) -> Result<Subject, String> {
    let with_code = report.analysis.files[file].lines.iter().map(|line| line.number);
    let advice = match with_code.min_by_key(|line| line.abs_diff(number)) {
        Some(nearest) if nearest == number => return Ok(Subject::Line { file, number }),
        Some(nearest) => format!("the nearest with code is {nearest}"),
        None => "it has no line numbers".to_owned(),
    };
    Err(format!("line {number} of {} has no code that counts; {advice}", printable(&report.paths[file])))
}

/// In whole parts.
fn ends_with(name: &str, end: &str, separator: char) -> bool {
    name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(separator))
}

fn ambiguous<'n>(query: &str, meanings: impl ExactSizeIterator<Item = &'n str>) -> String {
    let meanings = some_of(meanings.map(|name| printable(name).into_owned()), MEANINGS_SHOWN);
    format!("{} can mean {meanings}; give more of the name", printable(query))
}

fn not_found(problem: &str, near_matches: &[&str]) -> String {
    if near_matches.is_empty() {
        return format!("{problem}; give a.b.Class.method, a class, File.java:LINE or a test");
    }
    let list: String = near_matches.iter().map(|name| format!("\n  {}", printable(name))).collect();
    format!("{problem}; did you mean one of these?{list}")
}
