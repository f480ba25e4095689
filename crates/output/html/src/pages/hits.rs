//! Which tests ran each line of a file.
//!
//! Thousands of tests take only a few ways through a method. So the tests are listed once for each way, not for each
//! line, and as ranges of their numbers.

use std::ops::Range;

use firsthand_analysis::MethodId;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::context::Context;

#[derive(Serialize)]
pub(super) struct Hits<'a> {
    /// The test classes that occur: the name, the number of the first test, and that after the last.
    suites: Vec<(&'a str, usize, usize)>,
    /// In the order of the file's methods.
    methods: Vec<Vec<Way>>,
}

#[derive(Serialize)]
struct Way {
    direct: bool,
    lines: Vec<u32>,
    /// How many numbers to skip and how many to take, in turn.
    tests: Vec<usize>,
}

pub(super) fn of_file<'a>(context: &Context<'a>, file: usize) -> Hits<'a> {
    let classes = &context.roster.classes;
    let mut occurs = vec![false; classes.len()];
    let mut note = |tests: &[Range<usize>]| {
        let mut class = 0;
        for tests in tests {
            class += classes[class..].partition_point(|(_, own)| own.end <= tests.start);
            let spanned = classes[class..].iter().take_while(|(_, own)| own.start < tests.end).count();
            occurs[class..class + spanned].fill(true);
        }
    };
    let methods = context.methods[file].iter().map(|id| ways(context, *id, &mut note)).collect();
    let suites = classes.iter().zip(occurs).filter(|(_, occurs)| *occurs);
    Hits { suites: suites.map(|((class, own), _)| (*class, own.start, own.end)).collect(), methods }
}

fn ways(context: &Context<'_>, id: MethodId, note: &mut impl FnMut(&[Range<usize>])) -> Vec<Way> {
    let (mut traces, mut key) = (FxHashMap::<_, Vec<_>>::default(), (false, Vec::new()));
    for (visit, lines) in context.analysis[id].passes() {
        key.0 = visit.is_direct();
        key.1.clear();
        key.1.extend(lines.iter().map(|(_, line)| *line));
        match traces.get_mut(&key) {
            Some(known) => known.push(visit.trace()),
            None => drop(traces.insert(key.clone(), vec![visit.trace()])),
        }
    }
    let ways = traces.into_iter().map(|((direct, lines), traces)| {
        let (ranges, mut end) = (context.roster.with_traces(traces), 0);
        note(&ranges);
        let steps = ranges.into_iter().flat_map(|it| [it.start - std::mem::replace(&mut end, it.end), it.len()]);
        Way { direct, lines, tests: steps.collect() }
    });
    ways.collect()
}
