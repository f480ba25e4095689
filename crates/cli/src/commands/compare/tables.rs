//! A comparison as readers see it.

use std::cmp::Reverse;
use std::io::{self, Write};

use firsthand_compare::{Alone, Figures, Health, Share};
use firsthand_report::{Block, Cell, Plot, Series, Table, count};

use super::{Column, Comparison, LIST, Options};
use crate::console;
use firsthand_project::paths::shown;
use firsthand_report::Sections;

type Measure = (&'static str, fn(&Figures) -> Share);

const MEASURES: [Measure; 4] = [
    ("lines", |it| it.lines),
    ("branches", |it| it.branches),
    ("direct", |it| it.direct),
    ("mutation score", |it| it.mutants),
];
const ALONE: [&str; 4] = ["lines alone", "branches alone", "direct alone", "kills alone"];

pub fn word(health: &Health) -> &'static str {
    match health {
        Health::Sound => "sound",
        Health::Fails(_) => "fails",
        Health::Flaky => "flaky",
        Health::Hangs => "hangs",
        Health::Skipped => "skipped",
        Health::Refused(_) => "refused",
    }
}

fn headings() -> impl Iterator<Item = &'static str> {
    ["tests", "seconds"].into_iter().chain(MEASURES.map(|it| it.0)).chain(["score per test"]).chain(ALONE)
}

/// In the order of [`headings`]. The score per test is in points of a hundred.
fn cells(figures: &Figures, alone: Alone) -> Vec<Cell> {
    let mut cells = vec![Cell::count(figures.tests), Cell::Number(Some(figures.seconds), 2)];
    cells.extend(MEASURES.map(|it| Cell::Ratio(it.1(figures).ratio())));
    cells.push(Cell::Number(figures.mutation_score_per_test().map(|it| 100.0 * it), 2));
    cells.extend([alone.lines, alone.branches, alone.direct, alone.mutants].map(Cell::count));
    cells
}

const FAULTS: [&str; 6] = ["fail", "flake", "hang", "skipped", "files that do not compile", "refused"];

fn faults(Column { measured, .. }: &Column) -> [Cell; 6] {
    let tests = |wanted: &str| measured.tests.iter().filter(|it| word(&it.1) == wanted).count();
    [tests("fails"), tests("flaky"), tests("hangs"), tests("skipped"), measured.suite.broken.len(), tests("refused")]
        .map(Cell::count)
}

fn totals(column: &Column) -> Vec<Cell> {
    [cells(&column.measured.total, Alone::sum(column.alone.values())), faults(column).into()].concat()
}

/// With a column for each suite.
fn overall(comparison: &Comparison) -> Table {
    let columns = Vec::from_iter(comparison.columns().map(totals));
    let row = |(at, heading): (usize, &str)| {
        [heading.into()].into_iter().chain(columns.iter().map(|it| it[at].clone())).collect()
    };
    let is_shown = |(at, _): &(usize, &str)| {
        *at < headings().count() || columns.iter().any(|it| !matches!(it[*at], Cell::Number(Some(0.0), _)))
    };
    Table::new(
        [""].into_iter().chain(comparison.columns().map(|it| &*it.name)),
        headings().chain(FAULTS).enumerate().filter(is_shown).map(row),
    )
}

/// The classes in which the suites differ most come first.
fn classes(comparison: &Comparison) -> Vec<&String> {
    let mut classes = Vec::from_iter(comparison.suites[0].measured.classes.keys());
    let alone = |class: &String| Alone::sum(comparison.suites.iter().filter_map(|it| it.alone.get(class)));
    classes.sort_by_cached_key(|class| Reverse(alone(class).mutants + alone(class).branches));
    classes
}

fn rows<'c>(comparison: &'c Comparison, class: &'c String) -> impl Iterator<Item = (&'c String, Vec<Cell>)> {
    let of = move |it: &'c Column| {
        Some((&it.name, cells(it.measured.classes.get(class)?, it.alone.get(class).copied().unwrap_or_default())))
    };
    comparison.columns().filter_map(of)
}

/// `with_totals`, a row without a class comes first for each suite, and alone has its faults.
pub fn by_class(comparison: &Comparison, with_totals: bool) -> Table {
    let faults = &FAULTS[..if with_totals { FAULTS.len() } else { 0 }];
    let totals = comparison
        .columns()
        .filter(|_| with_totals)
        .map(|it| [vec!["".into(), (&it.name).into()], totals(it)].concat());
    let of_class = |class| {
        let blank = vec![Cell::Number(None, 0); faults.len()];
        rows(comparison, class)
            .map(move |(suite, cells)| [vec![class.into(), suite.into()], cells, blank.clone()].concat())
    };
    Table::new(
        ["class", "suite"].into_iter().chain(headings()).chain(faults.iter().copied()),
        totals.chain(classes(comparison).into_iter().flat_map(of_class)),
    )
}

/// The suite, the file or test, and what is wrong with it.
fn left_out(comparison: &Comparison) -> Vec<[String; 3]> {
    let mut all = Vec::new();
    for Column { name, measured, .. } in comparison.columns() {
        all.extend(
            measured
                .suite
                .broken
                .iter()
                .map(|(file, error)| [name.clone(), file.clone(), format!("does not compile: {error}")]),
        );
        for (test, health) in measured.tests.iter().filter(|it| it.1.is_broken()) {
            let fault = match health {
                Health::Fails(failure) => format!("fails: {failure}"),
                Health::Refused(_) => continue,
                Health::Flaky => "passes only in some runs".to_owned(),
                _ => "hangs, or ends its JVM".to_owned(),
            };
            all.push([name.clone(), format!("{}.{}", test.class, test.method.as_deref().unwrap_or_default()), fault]);
        }
        let is_empty = measured.tests.is_empty()
            && measured.suite.broken.is_empty()
            && comparison.suites.iter().any(|it| it.name == *name);
        let empty = is_empty.then(|| "has no test of JUnit or TestNG".to_owned());
        all.extend(
            empty.iter().chain(&measured.notes).map(|note| [name.clone(), shown(&measured.suite.path), note.clone()]),
        );
    }
    all
}

/// The suite, the test or the mutants, and what they tried to do.
fn refusals(comparison: &Comparison) -> Vec<[String; 3]> {
    let mut all = Vec::new();
    for Column { name, measured, .. } in comparison.columns() {
        for (test, health) in &measured.tests {
            if let Health::Refused(what) = health {
                let test = format!("{}.{}", test.class, test.method.as_deref().unwrap_or_default());
                all.push([name.clone(), test, what.clone()]);
            }
        }
        for (what, mutants) in &measured.refused_mutants {
            all.push([name.clone(), count(*mutants, "mutant"), what.clone()]);
        }
    }
    all
}

fn kept_in_words(comparison: &Comparison) -> Option<String> {
    let subset = comparison.kept.as_ref()?;
    let (whole, lost) = (&comparison.suites[subset.of], comparison.lost(subset));
    let place = if whole.measured.suite.has_sources() { subset.folder.clone() } else { subset.folder.join(LIST) };
    let loss = match lost == Alone::default() {
        true => "They add all that the whole suite does.".to_owned(),
        false => format!(
            "Run without the rest, they lose {}, {}, {} and {}, so some tests depend on others.",
            count(lost.lines, "line"),
            count(lost.branches, "branch"),
            count(lost.direct, "direct line"),
            count(lost.mutants, "kill")
        ),
    };
    Some(format!(
        "Kept {} of {} of {}, in {}. {loss}",
        subset.column.measured.total.tests,
        count(whole.measured.total.tests, "test"),
        whole.name,
        shown(&place)
    ))
}

pub fn page(comparison: &Comparison) -> Vec<Block> {
    let plot = |(title, share): Measure| {
        let values = |it: &Column| it.measured.classes.values().filter_map(|it| share(it).ratio()).collect();
        Plot {
            title: format!("{title}, by class"),
            boxes: comparison
                .suites
                .iter()
                .enumerate()
                .map(|(at, it)| Series { label: it.name.clone(), colour: at, values: values(it) })
                .collect(),
        }
    };
    let legend = "Only sound tests count. Direct is the share of public methods' lines that a test covers by calling the method itself. \
        The score per test is in points of the mutation score. Alone means that no other suite has it.";
    let mut blocks = vec![Block::Table(overall(comparison)), Block::Text(legend.to_owned())];
    blocks.extend(kept_in_words(comparison).map(Block::Text));
    blocks.extend([
        Block::Plots(MEASURES.map(plot).into()),
        Block::Heading("By class".to_owned()),
        Block::Table(by_class(comparison, false)),
    ]);
    let left_out = Vec::from_iter(left_out(comparison).into_iter().map(|row| row.map(Cell::from).into()));
    if !left_out.is_empty() {
        blocks.extend([
            Block::Heading("Left out".to_owned()),
            Block::Table(Table::new(["suite", "test or file", "why"], left_out)),
        ]);
    }
    let refusals = Vec::from_iter(refusals(comparison).into_iter().map(|row| row.map(Cell::from).into()));
    if !refusals.is_empty() {
        blocks.extend([
            Block::Heading("Refused by the guard".to_owned()),
            Block::Table(Table::new(["suite", "test or mutants", "tried to"], refusals)),
        ]);
    }
    blocks
}

pub fn summary(comparison: &Comparison, options: &Options, out: &mut impl Write) -> io::Result<()> {
    let classes = classes(comparison);
    let heading =
        format!("Firsthand: {} on {}", count(comparison.suites.len(), "suite"), count(classes.len(), "class"));
    let mut text = Sections::new(heading, options.top, options.files.fullest());
    text.add_table("Overall", &overall(comparison));
    let of_class = |class: &&String| {
        let short = class.rsplit('.').next().unwrap_or_default().to_owned();
        let rows = rows(comparison, class).take(comparison.suites.len()).enumerate();
        // The terminal has no room for the last two of what each has alone but the kills.
        Vec::from_iter(rows.map(|(at, (suite, cells))| {
            [&[if at == 0 { &*short } else { "" }.into(), suite.into()], &cells[..8], &cells[10..]].concat()
        }))
    };
    let shown = headings()
        .enumerate()
        .filter(|it| !(8..10).contains(&it.0))
        .map(|it| it.1.replace("mutation score", "mutants").replace("score ", ""));
    let table = Table::new(
        ["".to_owned(), "".to_owned()].into_iter().chain(shown),
        classes.iter().take(options.top).flat_map(of_class),
    );
    text.add_table("By class, where they differ most", &table);
    text.add_more(classes.len());
    text.add(
        "Left out",
        left_out(comparison)
            .iter()
            .map(|[suite, test, why]| vec![format!("{suite}: {test}  {}", String::from_iter(why.chars().take(140)))])
            .collect(),
    );
    let refusal = |[suite, subject, what]: &[String; 3]| vec![format!("{suite}: {subject} tried to {what}")];
    text.add("Refused by the guard", refusals(comparison).iter().map(refusal).collect());
    let advice = (comparison.suites.len() > 1).then(|| {
        format!(
            "{} writes the few tests of one suite that add to the others.",
            console::spelling().option_with("keep", "NAME")
        )
    });
    text.end(Vec::from_iter(kept_in_words(comparison).or(advice)), out)
}
