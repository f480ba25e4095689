//! People's rankings of how understandable each generator's tests are, from a spreadsheet. 1 is the best.

use std::path::Path;

use super::text::{self, folded, number};
use crate::{Error, Result};

/// Columns and rows with these headings hold no ranks of their own.
const NO_RANKS: [&str; 8] = ["average", "mean", "total", "participant", "person", "id", "class", "comment"];

type Row = (usize, Vec<String>);
type Fault = (Option<usize>, String);

/// The mean rank of each generator. They head either the columns, or the rows.
pub fn read_rankings(path: &Path, generators: &[&str]) -> Result<Vec<f64>> {
    parse(&text::read(path)?, generators).map_err(|(line, fault)| Error::in_file(path, line, &fault))
}

fn parse(text: &str, generators: &[&str]) -> std::result::Result<Vec<f64>, Fault> {
    let is = |cell: &String, name: &str| folded(cell) == folded(name);
    let named =
        |rows: &[Row]| generators.iter().filter(|name| rows.iter().flat_map(|it| &it.1).any(|it| is(it, name))).count();
    // A decimal comma can pass for a delimiter, so the comma is the last resort.
    let rows = [b',', b'\t', b';'].map(|it| rows(text, it)).into_iter().max_by_key(|it| named(it)).unwrap_or_default();
    // A title can come before the headings, which are the first row with a generator, or the one above if that has ranks.
    let first = rows.iter().position(|row| named(std::slice::from_ref(row)) > 0).unwrap_or(0);
    let has_ranks = rows.get(first).is_some_and(|it| it.1.iter().any(|it| number(it).is_some()));
    let Some(((_, head), body)) = rows[first.saturating_sub(has_ranks.into())..].split_first() else {
        return Err((None, "it is empty; give a column to each generator".to_owned()));
    };
    let is_summary = |cell: &String| NO_RANKS[..3].iter().any(|it| is(cell, it));
    let has_ranks = |heading: &String| match head.iter().any(|it| is(it, "rank")) {
        true => is(heading, "rank"),
        false => !NO_RANKS.iter().any(|it| is(heading, it)) || (is_summary(heading) && head.len() == 2),
    };
    if let Some((line, _)) = body.iter().find(|it| it.1.iter().skip(head.len()).any(|it| !it.is_empty())) {
        return Err((
            Some(*line),
            "this row has more cells than the first; put a decimal comma in quotes, or part the cells with `;`"
                .to_owned(),
        ));
    }
    let mean = |name: &&str| {
        let mut cells = Vec::new();
        for (line, row) in body {
            let (column, own) = (head.iter().position(|it| is(it, name)), row.iter().position(|it| is(it, name)));
            let is_rank = |at: &usize| match column {
                Some(column) => *at == column && !row.first().is_some_and(is_summary),
                // What stands before the name says who ranked it.
                None => own.is_some_and(|own| own < *at || is(&head[*at], "rank")) && has_ranks(&head[*at]),
            };
            cells.extend(
                (0..row.len().min(head.len()))
                    .filter(is_rank)
                    .map(|at| (*line, &row[at]))
                    .filter(|it| !it.1.is_empty()),
            );
        }
        let rank = |(line, cell): (usize, &String)| {
            let rank = number(cell).filter(|it| (1.0..=generators.len() as f64).contains(it));
            rank.ok_or((
                Some(line),
                format!(
                    "{name} has `{cell}`; give a rank from 1 to {}, among the generators of this contest",
                    generators.len()
                ),
            ))
        };
        let ranks: Vec<_> = cells.into_iter().map(rank).collect::<std::result::Result<_, _>>()?;
        let mean = (!ranks.is_empty()).then(|| ranks.iter().sum::<f64>() / ranks.len() as f64);
        mean.ok_or((None, format!("it has no rank for {name}; head a column or a row with that name")))
    };
    generators.iter().map(mean).collect()
}

/// Those that are not blank, with their lines.
fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let row = |it: csv::StringRecord| {
        (it.position().map_or(0, |it| it.line() as usize), Vec::from_iter(it.iter().map(str::to_owned)))
    };
    let is_filled =
        |(_, cells): &Row| cells.iter().any(|it| !it.is_empty()) && !cells[0].to_lowercase().starts_with("sep=");
    reader.into_records().flatten().map(row).filter(is_filled).collect()
}

#[cfg(test)]
mod tests {
    fn read(text: &str) -> Result<Vec<f64>, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ranks.csv"), text).unwrap();
        super::read_rankings(&folder.path().join("ranks.csv"), &["EvoSuite", "Kex-concolic"])
            .map_err(|it| it.to_string())
    }

    #[test]
    fn rankings_read_alike_in_every_layout_and_locale() {
        for text in [
            "participant,EvoSuite,Kex-concolic\n7,1,2\n8,1.5,1.5\n",
            "\u{feff}Teilnehmer;KEX CONCOLIC;evosuite\r\n7;2;1\r\n8;1,5;1,5\r\n;;\r\nMean;1,75;1,25\r\n",
            "sep=;\r\nTool;LMap;Months;Average\r\nEvoSuite;1;1,5;1,25\r\nKex-concolic;2;1,5;1,75",
            "Teilnehmer;Tool;Rang\n1;EvoSuite;1\n1;Kex-concolic;2\n2;EvoSuite;1,5\n2;Kex-concolic;1,5\n",
            "Our study,,\n\nby,EvoSuite,Kex-concolic\nAl,1,2\nBo,1.5,1.5\n",
            "Our study\nTool\tAverage\nEvoSuite\t1,25\n Kex-concolic \t1,75\n",
            "who,tool,rank\n7,EvoSuite,1\n7,Kex-concolic,2\n\n8,EvoSuite,\"1,5\"\n8,Kex-concolic,\"1,5\"\n",
        ] {
            assert_eq!(read(text), Ok(vec![1.25, 1.75]), "{text}");
        }
    }

    #[test]
    fn what_cannot_be_a_ranking_is_refused_with_its_line() {
        for (text, message) in [
            ("EvoSuite,Kex-concolic\n1,2\n1,3\n", ":3: Kex-concolic has `3`; give a rank from 1 to 2"),
            ("EvoSuite,Kex-concolic\n1,5,1,5\n", ":2: this row has more cells than the first"),
            ("EvoSuite;Kex\n1;2\n", "it has no rank for Kex-concolic"),
            ("\r\n", "it is empty"),
        ] {
            assert!(read(text).unwrap_err().contains(message), "{:?}", read(text));
        }
    }
}
