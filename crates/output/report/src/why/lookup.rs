//! Finds what a name stands for, however it is spelled.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{Analysis, MethodId, parameters};
use rayon::prelude::*;

use crate::text::{printable, some_of};
use crate::{Report, Roster};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Method(MethodId),
    Class(usize),
    File(usize),
    Line(usize, u32),
    /// Numbers in the roster: one test, the invocations of one method, or a whole class.
    Tests(String, Vec<usize>),
}

const NEAR_MATCHES: usize = 5;
const MIN_LIKENESS: f64 = 0.6;
/// Nothing is near a longer name, and comparing it would be slow.
const MAX_NEAR_LENGTH: usize = 300;

/// Several subjects are the overloads of one method. The error is a sentence that says what to ask instead.
pub(super) fn find(report: &Report<'_>, roster: &Roster<'_>, query: &str) -> Result<Vec<Subject>, String> {
    let query = query.trim();
    if let Some(found) = in_file(report, query) {
        return found.map(|subject| vec![subject]);
    }
    let names = names(report.analysis, roster, query.contains('('));
    let wanted = plain(query);
    let exact = |name: &str| name == wanted;
    let ending = |name: &str| ends_with(name, &wanted, '.');
    let any_case = |name: &str| ends_with(&name.to_lowercase(), &wanted.to_lowercase(), '.');
    for matches in [&exact as &dyn Fn(&str) -> bool, &ending, &any_case] {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for name in names.iter().filter(|name| matches(&name.spelling)) {
            found.entry(&*name.shown).or_default().insert(name.subject.clone());
        }
        if found.len() > 1 {
            return Err(ambiguous(query, found.into_keys()));
        }
        if let Some((_, subjects)) = found.pop_first() {
            return with_code(report.analysis, subjects);
        }
    }
    let problem = format!("no class, method or test is named {}", printable(query));
    Err(unknown(problem, &wanted, '.', names.iter().map(|name| (&*name.spelling, &*name.shown)).collect()))
}

fn with_code(analysis: &Analysis<'_>, subjects: BTreeSet<Subject>) -> Result<Vec<Subject>, String> {
    match subjects.first() {
        Some(Subject::Class(class)) if !analysis.classes[*class].is_reported() => {
            let class = &analysis.classes[*class];
            let cause = match class.excluded {
                true => "is left out of the report; check --include and --exclude",
                false => "has no code that could run; ask about a class that implements it",
            };
            Err(format!("{} {cause}", printable(&class.name)))
        }
        _ => Ok(subjects.into_iter().collect()),
    }
}

/// `None` if the query does not look like a file.
fn in_file(report: &Report<'_>, query: &str) -> Option<Result<Subject, String>> {
    let numbered = query.rsplit_once(':').and_then(|(path, line)| Some((path, Some(line.parse::<u32>().ok()?))));
    let (path, line) = numbered.unwrap_or((query, None));
    let files = &report.analysis.files;
    let extension = format!(".{}", path.rsplit_once('.')?.1.to_lowercase());
    files.iter().find(|file| file.name.to_lowercase().ends_with(&extension))?;

    let wanted = path.replace('\\', "/");
    let wanted = wanted.trim_start_matches("./");
    let matching = |matches: &dyn Fn(&str, &str) -> bool| {
        Vec::from_iter((0..files.len()).filter(|at| matches(&report.paths[*at], &files[*at].name)))
    };
    let candidates = [
        matching(&|path, _| path == wanted),
        matching(&|path, name| ends_with(path, wanted, '/') || name == wanted),
        matching(&|path, _| ends_with(wanted, path, '/')),
        matching(&|path, _| ends_with(&path.to_lowercase(), &wanted.to_lowercase(), '/')),
    ];
    Some(match (candidates.iter().find(|found| !found.is_empty()).map(Vec::as_slice), line) {
        (Some(&[file]), None) => Ok(Subject::File(file)),
        (Some(&[file]), Some(line)) if files[file].lines.iter().any(|it| it.number == line) => {
            Ok(Subject::Line(file, line))
        }
        (Some(&[file]), Some(line)) => {
            let nearest = files[file].lines.iter().map(|it| it.number).min_by_key(|it| it.abs_diff(line));
            let advice =
                nearest.map_or("it has no line numbers".to_owned(), |it| format!("the nearest with code is {it}"));
            Err(format!("line {line} of {} has no code that counts; {advice}", printable(&report.paths[file])))
        }
        (Some(several), _) => Err(ambiguous(path, several.iter().map(|file| &*report.paths[*file]))),
        (None, _) => {
            let problem = format!("no source file of the application is named {}", printable(path));
            Err(unknown(problem, wanted, '/', report.paths.iter().map(|path| (&**path, &**path)).collect()))
        }
    })
}

struct Name {
    /// As [`plain`] has it.
    spelling: String,
    /// What to type for this subject, and for those that it is asked about with.
    shown: String,
    subject: Subject,
}

fn names(analysis: &Analysis<'_>, roster: &Roster<'_>, with_parameters: bool) -> Vec<Name> {
    let mut names = Vec::new();
    let mut add = |spelling: &str, shown: &str, subject: Subject| {
        names.push(Name { spelling: plain(spelling), shown: shown.to_owned(), subject });
    };
    for (at, class) in analysis.classes.iter().enumerate() {
        let in_source = format!("{}.{}", class.package(), class.source_name);
        let spellings = BTreeSet::from([&*class.name, in_source.trim_start_matches('.')]);
        spellings.iter().for_each(|spelling| add(spelling, &class.name, Subject::Class(at)));
        for (position, method) in class.methods.iter().enumerate().filter(|_| class.is_reported()) {
            let (id, descriptor) = (MethodId { class: at, method: position }, method.descriptor());
            let lists = match with_parameters {
                true => [false, true]
                    .map(|it| format!("({})", parameters(descriptor, it)))
                    .into_iter()
                    .chain([descriptor.to_owned()])
                    .collect(),
                false => vec![String::new()],
            };
            let shown = format!("{}.{}{}", class.name, method.name(), lists[0]);
            // Kotlin appends `$module` to internal members, and `-hash` to those that take value classes.
            let stem = method.name().split(['$', '-']).next().filter(|it| !it.is_empty() && !method.is_lambda());
            for member in BTreeSet::from([method.name(), stem.unwrap_or(method.name())]) {
                for (owner, list) in spellings.iter().flat_map(|owner| lists.iter().map(move |list| (owner, list))) {
                    add(&format!("{owner}.{member}{list}"), &shown, Subject::Method(id));
                }
            }
        }
    }
    for (class, numbers) in roster.classes.iter().filter(|(class, _)| !class.is_empty()) {
        let mut groups = BTreeMap::<_, Vec<_>>::from([(class.to_string(), numbers.clone().collect())]);
        for (number, test) in numbers.clone().map(|number| (number, &roster.tests[number])) {
            let by_method = Some(&test.scope.method).filter(|it| !it.is_empty()).map(|it| format!("{class}.{it}"));
            for name in BTreeSet::from_iter(by_method.into_iter().chain([test.full_name()])) {
                groups.entry(name).or_default().push(number);
            }
        }
        for (name, numbers) in groups {
            add(&name, &name, Subject::Tests(name.clone(), numbers));
        }
    }
    names
}

/// One spelling for `Cart#add(Item, int)`, `Cart::add(Item,int)`, `a/Cart$Line` and `new Cart()`.
fn plain(name: &str) -> String {
    let constructor = name.strip_prefix("new ").map(|rest| {
        let (class, list) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
        format!("{class}.<init>{list}")
    });
    let name = constructor.as_deref().unwrap_or(name).replace("::", ".").replace("...", "[]");
    name.chars().filter(|c| !c.is_whitespace()).map(|c| if "#$/".contains(c) { '.' } else { c }).collect()
}

/// In whole parts.
fn ends_with(name: &str, end: &str, separator: char) -> bool {
    name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(separator))
}

fn ambiguous<'n>(query: &str, names: impl ExactSizeIterator<Item = &'n str>) -> String {
    let names = some_of(names.map(|name| printable(name).into_owned()), 2 * NEAR_MATCHES);
    format!("{} can mean {names}; give more of the name", printable(query))
}

/// `names` are pairs of a spelling and what to show for it.
fn unknown(problem: String, wanted: &str, separator: char, names: Vec<(&str, &str)>) -> String {
    let wanted = wanted.to_lowercase();
    let head = |name: &str| name.find('(').unwrap_or(name.len());
    let parts = wanted[..head(&wanted)].matches(separator).count();
    // The last `parts + 1` parts of a name, with its parameters.
    let tail = |name: &str, parts: usize| {
        let start = name[..head(name)].rmatch_indices(separator).nth(parts).map_or(0, |(at, _)| at + 1);
        name[start..].to_lowercase()
    };
    let likeness = |name: &str| {
        let like = |parts| {
            let (ours, theirs) = (tail(&wanted, parts), tail(name, parts));
            let starts = ours.len() > 2 && theirs.starts_with(&ours[..head(&ours)]);
            strsim::normalized_damerau_levenshtein(&ours, &theirs).max(if starts { MIN_LIKENESS } else { 0.0 })
        };
        // A long package that both share must not make them alike, and a method may be in another class than asked.
        let (last, two) = (like(0), like(parts.min(1)));
        (two.max(last * 0.7) >= MIN_LIKENESS).then(|| last + two + like(parts))
    };
    let compared = names.par_iter().filter(|(spelling, _)| wanted.len().max(spelling.len()) <= MAX_NEAR_LENGTH);
    let mut near: Vec<_> = compared.filter_map(|(spelling, shown)| Some((likeness(spelling)?, *shown))).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    let mut seen = BTreeSet::new();
    let near = near.into_iter().filter(|(_, shown)| seen.insert(*shown)).take(NEAR_MATCHES);
    match near.map(|(_, shown)| format!("\n  {}", printable(shown))).collect::<String>() {
        none if none.is_empty() => format!("{problem}; give a.b.Class.method, a class, File.java:LINE or a test"),
        list => format!("{problem}; did you mean one of these?{list}"),
    }
}
