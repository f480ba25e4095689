//! Which tests ran each line of a file.
//!
//! Thousands of tests take only a few paths through a method. So the tests are listed once for each path, not for each
//! line, and as ranges of their numbers.

use std::ops::Range;

use firsthand_analysis::Method;
use firsthand_report::TestClass;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::arrays::serialize_as_array;
use crate::context::Context;

#[derive(Serialize)]
pub(super) struct Hits<'a> {
    /// The test classes that occur.
    suites: Vec<Suite<'a>>,
    /// In the order of the file's methods.
    methods: Vec<Vec<PathTests>>,
}

struct Suite<'a> {
    name: &'a str,
    /// The number of its first test.
    first: usize,
    /// The number after its last test.
    end: usize,
}
serialize_as_array!(Suite<'_>: name, first, end);

/// How a test went through a method.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
struct Path {
    direct: bool,
    lines: Vec<u32>,
}

#[derive(Serialize)]
struct PathTests {
    #[serde(flatten)]
    path: Path,
    /// How many numbers to skip and how many to take, in turn.
    tests: Vec<usize>,
}

pub(super) fn of_file<'a>(context: &Context<'a>, file: usize) -> Hits<'a> {
    let classes = &context.index.classes;
    let mut occurs = vec![false; classes.len()];
    let mut methods = Vec::new();
    for id in &context.methods[file] {
        let mut paths = Vec::new();
        for (path, traces) in traces_by_path(&context.analysis[*id]) {
            let tests = context.index.with_traces(traces);
            mark_classes(classes, &tests, &mut occurs);
            paths.push(PathTests { path, tests: run_lengths(&tests) });
        }
        methods.push(paths);
    }
    let occurring = classes.iter().zip(occurs).filter(|(_, occurs)| *occurs);
    let suites = occurring.map(|(class, _)| Suite { name: class.name, first: class.tests.start, end: class.tests.end });
    Hits { suites: suites.collect(), methods }
}

fn traces_by_path(method: &Method) -> FxHashMap<Path, Vec<usize>> {
    let mut traces = FxHashMap::<_, Vec<_>>::default();
    // Filled anew for each visit, so that only a new path costs an allocation.
    let mut path = Path::default();
    for (visit, lines) in method.passes() {
        path.direct = visit.is_direct();
        path.lines.clear();
        path.lines.extend(lines.iter().map(|ran| ran.line));
        if let Some(known) = traces.get_mut(&path) {
            known.push(visit.trace());
        } else {
            traces.insert(path.clone(), vec![visit.trace()]);
        }
    }
    traces
}

/// Sets `occurs` for each class that has a test in the ascending `ranges`.
fn mark_classes(classes: &[TestClass<'_>], ranges: &[Range<usize>], occurs: &mut [bool]) {
    let mut first = 0;
    for range in ranges {
        first += classes[first..].partition_point(|class| class.tests.end <= range.start);
        let spanned = classes[first..].iter().take_while(|class| class.tests.start < range.end).count();
        occurs[first..first + spanned].fill(true);
    }
}

fn run_lengths(ranges: &[Range<usize>]) -> Vec<usize> {
    let mut lengths = Vec::with_capacity(2 * ranges.len());
    let mut end = 0;
    for range in ranges {
        lengths.extend([range.start - end, range.len()]);
        end = range.end;
    }
    lengths
}
