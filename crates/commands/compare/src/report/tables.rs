//! The figures of a comparison, as tables and as a sentence on the kept tests.

use std::cmp::Reverse;

use firsthand_project::paths::shown;
use firsthand_report::{Cell, Table, count};

use crate::comparison::{ComparedSuite, Comparison};
use crate::health::Health;
use crate::measure::SuiteResult;
use crate::metrics::Metrics;
use crate::unique::Unique;

/// A row for each suite, with its totals and its problems, and then one for each class and suite.
pub fn csv_table(comparison: &Comparison) -> Table {
    let mut rows = Vec::new();
    for suite in comparison.suites_and_subset() {
        let mut row = vec![Cell::from(""), Cell::from(&suite.name)];
        row.extend(FIGURES.iter().map(|figure| figure.total_of(suite)));
        row.extend(PROBLEMS.iter().map(|problem| Cell::count((problem.count)(&suite.result))));
        rows.push(row);
    }
    for mut row in class_rows(comparison) {
        row.extend(PROBLEMS.iter().map(|_| Cell::Number(None, 0)));
        rows.push(row);
    }
    Table::new(class_headings().chain(PROBLEMS.iter().map(|problem| problem.heading)), rows)
}

struct Figure {
    heading: &'static str,
    /// `None` where the terminal's table of classes has no room for it.
    short_heading: Option<&'static str>,
    cell: fn(&Metrics, Unique) -> Cell,
}

const FIGURES: [Figure; 11] = [
    Figure { heading: "tests", short_heading: Some("tests"), cell: |metrics, _| Cell::count(metrics.tests) },
    Figure {
        heading: "seconds",
        short_heading: Some("seconds"),
        cell: |metrics, _| Cell::Number(Some(metrics.seconds), 2),
    },
    Figure { heading: "lines", short_heading: Some("lines"), cell: |metrics, _| Cell::Ratio(metrics.lines.ratio()) },
    Figure {
        heading: "branches",
        short_heading: Some("branches"),
        cell: |metrics, _| Cell::Ratio(metrics.branches.ratio()),
    },
    Figure { heading: "direct", short_heading: Some("direct"), cell: |metrics, _| Cell::Ratio(metrics.direct.ratio()) },
    Figure {
        heading: "mutation score",
        short_heading: Some("mutants"),
        cell: |metrics, _| Cell::Ratio(metrics.mutants.ratio()),
    },
    Figure {
        heading: "score per test",
        short_heading: Some("per test"),
        // In points of a hundred.
        cell: |metrics, _| Cell::Number(metrics.mutation_score_per_test().map(|score| 100.0 * score), 2),
    },
    Figure { heading: "lines alone", short_heading: Some("lines alone"), cell: |_, unique| Cell::count(unique.lines) },
    Figure { heading: "branches alone", short_heading: None, cell: |_, unique| Cell::count(unique.branches) },
    Figure { heading: "direct alone", short_heading: None, cell: |_, unique| Cell::count(unique.direct) },
    Figure {
        heading: "kills alone",
        short_heading: Some("kills alone"),
        cell: |_, unique| Cell::count(unique.mutants),
    },
];

impl Figure {
    fn total_of(&self, suite: &ComparedSuite) -> Cell {
        (self.cell)(&suite.result.total, suite.total_unique())
    }
}

/// A kind of test or file that does not count.
struct ProblemKind {
    heading: &'static str,
    count: fn(&SuiteResult) -> usize,
}

const PROBLEMS: [ProblemKind; 6] = [
    ProblemKind { heading: "fail", count: |result| result.count_tests(|health| matches!(health, Health::Fails(_))) },
    ProblemKind { heading: "flake", count: |result| result.count_tests(|health| *health == Health::Flaky) },
    ProblemKind { heading: "hang", count: |result| result.count_tests(|health| *health == Health::Hangs) },
    ProblemKind { heading: "skipped", count: |result| result.count_tests(|health| *health == Health::Skipped) },
    ProblemKind { heading: "files that do not compile", count: |result| result.suite.broken.len() },
    ProblemKind {
        heading: "refused",
        count: |result| result.count_tests(|health| matches!(health, Health::Refused(_))),
    },
];

/// With a column for each suite. A problem that no suite has gets no row.
pub fn overall(comparison: &Comparison) -> Table {
    let suites = comparison.suites_and_subset();
    let mut rows = Vec::new();
    for figure in &FIGURES {
        let mut row = vec![Cell::from(figure.heading)];
        row.extend(suites.iter().map(|suite| figure.total_of(suite)));
        rows.push(row);
    }
    for problem in &PROBLEMS {
        let counts: Vec<usize> = suites.iter().map(|suite| (problem.count)(&suite.result)).collect();
        if counts.iter().any(|count| *count > 0) {
            let mut row = vec![Cell::from(problem.heading)];
            row.extend(counts.into_iter().map(Cell::count));
            rows.push(row);
        }
    }
    let mut headings = vec![""];
    headings.extend(suites.iter().map(|suite| suite.name.as_str()));
    Table::new(headings, rows)
}

/// The classes in which the suites differ most come first.
pub fn classes(comparison: &Comparison) -> Vec<&String> {
    let mut classes: Vec<&String> = comparison.suites[0].result.classes.keys().collect();
    classes.sort_by_cached_key(|class| {
        let unique: Unique = comparison.suites.iter().map(|suite| suite.unique_in(class)).sum();
        Reverse(unique.mutants + unique.branches)
    });
    classes
}

pub fn by_class(comparison: &Comparison) -> Table {
    Table::new(class_headings(), class_rows(comparison))
}

fn class_headings() -> impl Iterator<Item = &'static str> {
    ["class", "suite"].into_iter().chain(FIGURES.iter().map(|figure| figure.heading))
}

fn class_rows(comparison: &Comparison) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    for class in classes(comparison) {
        for suite in comparison.suites_and_subset() {
            let Some(metrics) = suite.result.classes.get(class) else { continue };
            let mut row = vec![Cell::from(class), Cell::from(&suite.name)];
            row.extend(FIGURES.iter().map(|figure| (figure.cell)(metrics, suite.unique_in(class))));
            rows.push(row);
        }
    }
    rows
}

/// For the terminal: the first `top` classes, by their simple names, and without the subset.
pub fn narrow_by_class(comparison: &Comparison, top: usize) -> Table {
    let figures: Vec<&Figure> = FIGURES.iter().filter(|figure| figure.short_heading.is_some()).collect();
    let mut rows = Vec::new();
    for class in classes(comparison).into_iter().take(top) {
        let mut label = class.rsplit('.').next().unwrap_or_default();
        for suite in &comparison.suites {
            let Some(metrics) = suite.result.classes.get(class) else { continue };
            let mut row = vec![Cell::from(label), Cell::from(&suite.name)];
            row.extend(figures.iter().map(|figure| (figure.cell)(metrics, suite.unique_in(class))));
            rows.push(row);
            label = "";
        }
    }
    Table::new(["", ""].into_iter().chain(figures.iter().filter_map(|figure| figure.short_heading)), rows)
}

/// `None` without `--keep`.
pub fn kept_in_words(comparison: &Comparison) -> Option<String> {
    let subset = comparison.kept.as_ref()?;
    let whole = &comparison.suites[subset.of];
    let lost = comparison.lost_by(subset);
    let loss = if lost == Unique::default() {
        "They add all that the whole suite does.".to_owned()
    } else {
        format!(
            "Run without the rest, they lose {}, {}, {} and {}, so some tests depend on others.",
            count(lost.lines, "line"),
            count(lost.branches, "branch"),
            count(lost.direct, "direct line"),
            count(lost.mutants, "kill")
        )
    };
    Some(format!(
        "Kept {} of {} of {}, in {}. {loss}",
        subset.suite.result.total.tests,
        count(whole.result.total.tests, "test"),
        whole.name,
        shown(&subset.location())
    ))
}
