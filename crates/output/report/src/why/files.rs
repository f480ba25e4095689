//! Finds a source file, or one of its lines.

use firsthand_analysis::Analysis;

use super::near_matches::{Candidate, near_matches};
use super::subject::{Subject, ambiguous, ends_with, not_found};
use crate::report::Report;
use crate::text::printable;

/// `None` if the query does not look like a source file.
pub(super) fn find(report: &Report<'_>, query: &str) -> Option<Result<Subject, String>> {
    let (path, line) = split_line(query);
    if !has_source_extension(report.analysis, path) {
        return None;
    }
    Some(find_file(report, path).and_then(|file| match line {
        Some(number) => find_line(report, file, number),
        None => Ok(Subject::File(file)),
    }))
}

/// `Cart.java` and 18 for `Cart.java:18`.
pub(super) fn split_line(query: &str) -> (&str, Option<u32>) {
    let with_line = query.rsplit_once(':').and_then(|(path, line)| Some((path, Some(line.parse().ok()?))));
    with_line.unwrap_or((query, None))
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
