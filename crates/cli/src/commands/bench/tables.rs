//! The results of a contest, in tables and plots like those of the contest's own report.

use std::io::{self, Write};

use firsthand_contest::{Record, Standing, median};
use firsthand_report::{Block, Cell, Plot, Series, Table, count};
use serde_json::{Value, json};

use super::Results;
use firsthand_report::Sections;

const MEASURES: [&str; 3] = ["lines", "branches", "mutants"];

/// The runs of one generator with one budget.
struct Group<'g> {
    generator: &'g str,
    /// Its position in the configuration.
    number: usize,
    seconds: f64,
    records: Vec<&'g Record>,
}

impl Group<'_> {
    /// For each class, the median of its repetitions.
    fn by_class(&self, value: impl Fn(&Record) -> f64) -> Vec<f64> {
        let classes = self.records.chunk_by(|one, other| one.round.class == other.round.class);
        classes.filter_map(|runs| median(runs.iter().map(|it| value(it)))).collect()
    }

    fn sum(&self, part: impl Fn(&Record) -> u32) -> u32 {
        self.records.iter().map(|it| part(it)).sum()
    }
}

fn groups<'r>(results: &'r Results<'_>) -> Vec<Group<'r>> {
    let mut groups = Vec::new();
    for Standing { name, .. } in results.standings.ranked() {
        for budget in &results.config.budgets {
            let is_own =
                |it: &&Record| it.round.generator == *name && u128::from(it.round.budget_millis) == budget.as_millis();
            let number = results.config.entrants.iter().position(|it| it.name == *name).unwrap_or(0);
            groups.push(Group {
                generator: name,
                number,
                seconds: budget.as_secs_f64(),
                records: results.records.iter().filter(is_own).collect(),
            });
        }
    }
    groups
}

fn ranking(results: &Results<'_>) -> Table {
    let has_people = results.config.understandability.is_some();
    let row = |it: &Standing| {
        let ranks = [Some(it.coverage_rank), it.understandability_rank, has_people.then(|| it.overall_rank())];
        let ranks = ranks.into_iter().flatten().map(|rank| Cell::Number(Some(rank), 2));
        [(&it.name).into(), Cell::Number(Some(it.score), 2)].into_iter().chain(ranks).collect()
    };
    let ranks: &[&str] =
        if has_people { &["coverage rank", "understandability rank", "overall rank"] } else { &["mean rank"] };
    Table::new(["generator", "score"].iter().chain(ranks).copied(), results.standings.ranked().into_iter().map(row))
}

fn coverage(results: &Results<'_>) -> Table {
    let row = |group: Group<'_>| {
        let ratios = (0..MEASURES.len()).map(|at| Cell::Ratio(median(group.by_class(|it| it.ratios()[at]))));
        let rest = [
            Cell::Number(median(group.records.iter().map(|it| it.seconds)), 1),
            Cell::count(group.sum(|it| it.stopped.into())),
        ];
        [group.generator.into(), format!("{}s", group.seconds).into()].into_iter().chain(ratios).chain(rest).collect()
    };
    Table::new(
        ["generator", "budget"].into_iter().chain(MEASURES).chain(["seconds", "stopped"]),
        groups(results).into_iter().map(row),
    )
}

fn sizes(results: &Results<'_>) -> Table {
    let row = |group: Group<'_>| {
        let with_tests = group.records.iter().filter(|it| it.tests > 0);
        vec![
            group.generator.into(),
            format!("{}s", group.seconds).into(),
            Cell::count(group.sum(|it| it.tests)),
            Cell::Number(median(group.records.iter().map(|it| it.tests.into())), 1),
            Cell::Number(median(with_tests.map(|it| f64::from(it.lines_of_code) / f64::from(it.tests))), 1),
            Cell::count(group.sum(|it| it.broken_tests)),
            Cell::count(group.sum(|it| it.uncompilable_files)),
            Cell::count(group.sum(|it| (it.tests == 0).into())),
        ]
    };
    let headings = [
        "generator",
        "budget",
        "tests",
        "median",
        "lines a test",
        "broken",
        "uncompilable files",
        "runs without tests",
    ];
    Table::new(headings, groups(results).into_iter().map(row))
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") }
}

fn friedman(results: &Results<'_>) -> String {
    let blocks = count(results.standings.blocks, "pair");
    match results.standings.friedman {
        Some(it) => format!(
            "Friedman's test over {blocks} of class and budget: chi-squared {:.2}, p {}",
            it.statistic,
            p_value(it.p)
        ),
        None => "No test of significance: it needs two generators, two classes or budgets, and a difference".to_owned(),
    }
}

fn pairs(results: &Results<'_>) -> Option<Table> {
    let name = |at: usize| Cell::from(&results.standings.generators[at].name);
    let rows = results
        .standings
        .pairs
        .iter()
        .map(|it| vec![name(it.one), name(it.other), p_value(it.p).into(), p_value(it.p_holm).into()]);
    results.standings.friedman.map(|_| Table::new(["Conover's test of", "against", "p", "p by Holm"], rows))
}

fn extent(Results { config, classes, .. }: &Results<'_>) -> String {
    let (generators, repetitions) =
        (count(config.entrants.len(), "generator"), count(config.repetitions, "repetition"));
    format!(
        "{generators} on {}, with {} and {repetitions}",
        count(classes.len(), "class"),
        count(config.budgets.len(), "budget")
    )
}

pub fn summary(results: &Results<'_>, folder: &str, out: &mut impl Write) -> io::Result<()> {
    let mut text = Sections::new(format!("Firsthand: {}", extent(results)), 0, None);
    text.add_table("Ranking", &ranking(results));
    text.add_table("Coverage, the median of the classes", &coverage(results));
    text.add_table("Size of the tests", &sizes(results));
    pairs(results).iter().for_each(|pairs| text.add_table(&friedman(results), pairs));
    let untested = results.standings.friedman.is_none().then(|| friedman(results) + ".");
    text.end(untested.into_iter().chain([format!("The tests and the log of each run are in {folder}.")]).collect(), out)
}

pub fn page(results: &Results<'_>) -> Vec<Block> {
    let groups = groups(results);
    let plot = |(at, title): (usize, &&str)| {
        let boxed = |it: &Group<'_>| Series {
            label: format!("{} {}s", it.generator, it.seconds),
            colour: it.number,
            values: it.by_class(|it| it.ratios()[at]),
        };
        Plot { title: (*title).to_owned(), boxes: groups.iter().map(boxed).collect() }
    };
    let mean = |class: &String, group: &Group<'_>| {
        let scores = Vec::from_iter(group.records.iter().filter(|it| it.round.class == *class).map(|it| it.score()));
        Cell::Number(Some(scores.iter().sum::<f64>() / scores.len() as f64), 2)
    };
    let rows = results
        .classes
        .iter()
        .map(|class| [class.into()].into_iter().chain(groups.iter().map(|it| mean(class, it))).collect());
    let by_class = Table::new(
        ["class".to_owned()].into_iter().chain(groups.iter().map(|it| format!("{} {}s", it.generator, it.seconds))),
        rows,
    );
    let heading = |text: &str| Block::Heading(text.to_owned());
    let mut blocks =
        vec![Block::Text(extent(results) + "."), Block::Table(ranking(results)), Block::Text(friedman(results) + ".")];
    blocks.extend(pairs(results).map(Block::Table));
    blocks.extend([
        heading("Coverage"),
        Block::Text("Each class counts with the median of its repetitions.".to_owned()),
        Block::Plots(MEASURES.iter().enumerate().map(plot).collect()),
        Block::Table(coverage(results)),
        heading("Size of the tests"),
        Block::Table(sizes(results)),
        heading("Mean score by class, of 7"),
        Block::Table(by_class),
    ]);
    blocks
}

/// One row for each run.
pub fn runs(results: &Results<'_>) -> Table {
    let row = |it: &Record| {
        let number = |value: f64| Cell::Number(Some(value), 3);
        let mut row = vec![
            (&it.round.generator).into(),
            (&it.round.class).into(),
            number(it.round.budget_millis as f64 / 1000.0),
            Cell::count(it.round.repetition),
        ];
        row.extend([number(it.score()), number(it.seconds), it.stopped.to_string().into()]);
        row.extend(it.ratios().map(|it| Cell::Ratio(Some(it))));
        row.extend([it.tests, it.broken_tests, it.files, it.uncompilable_files, it.lines_of_code].map(Cell::count));
        row
    };
    let counts = ["tests", "broken tests", "files", "uncompilable files", "lines of code"];
    let headings = ["generator", "class", "budget", "repetition", "score", "seconds", "stopped"]
        .into_iter()
        .chain(MEASURES)
        .chain(counts);
    Table::new(headings, results.records.iter().map(row))
}

/// `schema/bench.schema.json` in the report crate lists the keys.
pub fn json(Results { classes, records, standings, .. }: &Results<'_>) -> Value {
    let generators = standings.ranked().into_iter().map(|it| {
        json!({ "name": it.name, "score": it.score, "coverage_rank": it.coverage_rank, "understandability_rank": it.understandability_rank, "overall_rank": it.overall_rank() })
    });
    let name = |at: usize| &standings.generators[at].name;
    let pairs = standings
        .pairs
        .iter()
        .map(|it| json!({ "one": name(it.one), "other": name(it.other), "p": it.p, "p_holm": it.p_holm }));
    let runs = records.iter().map(|it| {
        let mut run = json!(it);
        (run["penalty"], run["score"]) = (json!(it.penalty()), json!(it.score()));
        run
    });
    json!({
        "schema": 1,
        "generators": Vec::from_iter(generators),
        "friedman": standings.friedman,
        "conover": Vec::from_iter(pairs),
        "classes": classes,
        "runs": Vec::from_iter(runs),
    })
}
