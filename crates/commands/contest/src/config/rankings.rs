//! People's rankings of how understandable each tool's tests are, from a spreadsheet. 1 is the best.

use std::path::Path;

use super::text::{self, Fault, normalized, parse_number};

/// Columns and rows with these headings sum up others.
const SUMMARY_HEADINGS: [&str; 3] = ["average", "mean", "total"];
/// Columns with these headings say who ranked what.
const LABEL_HEADINGS: [&str; 5] = ["participant", "person", "id", "class", "comment"];

/// The mean rank of each tool. The tools head either the columns, or the rows.
pub fn read_rankings(path: &Path, tools: &[&str]) -> firsthand_worker::Result<Vec<f64>> {
    mean_ranks(&text::read(path)?, tools).map_err(|fault| fault.in_file(path))
}

fn mean_ranks(text: &str, tools: &[&str]) -> Result<Vec<f64>, Fault> {
    let sheet = Sheet::parse(text, tools)?;
    let mut means = Vec::new();
    for tool in tools {
        let mut ranks = Vec::new();
        for row in &sheet.rows {
            for cell in sheet.rank_cells(row, tool).into_iter().filter(|cell| !cell.is_empty()) {
                ranks.push(parse_rank(cell, tool, tools.len()).map_err(|message| Fault::at(row.line, message))?);
            }
        }
        if ranks.is_empty() {
            return Err(Fault::of_file(format!("it has no rank for {tool}; head a column or a row with that name")));
        }
        // Not a running mean: tools with equal sums must tie.
        means.push(ranks.iter().sum::<f64>() / ranks.len() as f64);
    }
    Ok(means)
}

fn parse_rank(cell: &str, tool: &str, tool_count: usize) -> Result<f64, String> {
    match parse_number(cell) {
        Some(rank) if (1.0..=tool_count as f64).contains(&rank) => Ok(rank),
        _ => Err(format!(
            "{tool} has `{cell}`; give a rank from 1 to {tool_count}, among the generators of this contest"
        )),
    }
}

struct Sheet {
    headings: Row,
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Sheet {
    fn parse(text: &str, tools: &[&str]) -> Result<Self, Fault> {
        let mut rows = read_rows_with_best_delimiter(text, tools);
        if rows.is_empty() {
            return Err(Fault::of_file("it is empty; give a column to each generator"));
        }
        // A title can come before the headings, which are the first row with a tool, or the one above if that has ranks.
        let first_with_tool = rows.iter().position(|row| tools.iter().any(|tool| row.has(tool))).unwrap_or(0);
        let has_ranks = rows[first_with_tool].cells.iter().any(|cell| parse_number(cell).is_some());
        let title_rows = if has_ranks { first_with_tool.saturating_sub(1) } else { first_with_tool };
        rows.drain(..title_rows);
        let headings = rows.remove(0);

        for row in &rows {
            if row.cells.iter().skip(headings.cells.len()).any(|cell| !cell.is_empty()) {
                let message =
                    "this row has more cells than the first; put a decimal comma in quotes, or part the cells with `;`";
                return Err(Fault::at(row.line, message));
            }
        }
        Ok(Self { headings, rows })
    }

    /// The cells of this row that rank this tool.
    fn rank_cells<'r>(&self, row: &'r Row, tool: &str) -> Vec<&'r String> {
        let mut cells = Vec::new();
        if let Some(column) = self.headings.column_of(tool) {
            if !is_one_of(&row.cells[0], &SUMMARY_HEADINGS) {
                cells.extend(row.cells.get(column));
            }
        } else if let Some(name_column) = row.column_of(tool) {
            for (column, (heading, cell)) in self.headings.cells.iter().zip(&row.cells).enumerate() {
                // What stands before the name says who ranked it.
                if is_same(heading, "rank") || (column > name_column && self.may_hold_ranks(heading)) {
                    cells.push(cell);
                }
            }
        }
        cells
    }

    /// Of a column that is not headed "rank", in a sheet whose rows are the tools.
    fn may_hold_ranks(&self, heading: &str) -> bool {
        if self.headings.has("rank") || is_one_of(heading, &LABEL_HEADINGS) {
            return false;
        }
        let is_only_column = self.headings.cells.len() == 2;
        is_only_column || !is_one_of(heading, &SUMMARY_HEADINGS)
    }
}

impl Row {
    fn column_of(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| is_same(cell, name))
    }

    fn has(&self, name: &str) -> bool {
        self.column_of(name).is_some()
    }
}

fn is_same(cell: &str, name: &str) -> bool {
    normalized(cell) == normalized(name)
}

fn is_one_of(cell: &str, names: &[&str]) -> bool {
    names.iter().any(|name| is_same(cell, name))
}

/// The best delimiter gives most tools a cell of their own. The last of equal ones wins, since a decimal comma can pass
/// for a delimiter.
fn read_rows_with_best_delimiter(text: &str, tools: &[&str]) -> Vec<Row> {
    let tools_found = |rows: &Vec<Row>| tools.iter().filter(|tool| rows.iter().any(|row| row.has(tool))).count();
    let readings = [b',', b'\t', b';'].map(|delimiter| read_rows(text, delimiter));
    readings.into_iter().max_by_key(tools_found).unwrap_or_default()
}

/// Without blank rows, and without the `sep=` line that Excel knows.
fn read_rows(text: &str, delimiter: u8) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.into_records().flatten() {
        if record.iter().all(str::is_empty) || record[0].to_lowercase().starts_with("sep=") {
            continue;
        }
        let line = record.position().map_or(0, |position| position.line() as usize);
        rows.push(Row { line, cells: record.iter().map(str::to_owned).collect() });
    }
    rows
}

#[cfg(test)]
mod tests {
    fn read(text: &str) -> Result<Vec<f64>, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ranks.csv"), text).unwrap();
        super::read_rankings(&folder.path().join("ranks.csv"), &["EvoSuite", "Kex-concolic"])
            .map_err(|error| error.to_string())
    }

    #[test]
    fn rankings_read_alike_in_every_layout_and_locale() {
        for text in [
            "participant,EvoSuite,Kex-concolic\n7,1,2\n8,1.5,1.5\n",
            "\u{feff}Teilnehmer;KEX CONCOLIC;evosuite\r\n7;2;1\r\n8;1,5;1,5\r\n;;\r\nMean;1,75;1,25\r\n",
            "sep=;\r\nTool;LMap;Months;Average\r\nEvoSuite;1;1,5;1,25\r\nKex-concolic;2;1,5;1,75",
            "Teilnehmer;Tool;Rang\n1;EvoSuite;1\n1;Kex-concolic;2\n2;EvoSuite;1,5\n2;Kex-concolic;1,5\n",
            "Our analysed,,\n\nby,EvoSuite,Kex-concolic\nAl,1,2\nBo,1.5,1.5\n",
            "Our analysed\nTool\tAverage\nEvoSuite\t1,25\n Kex-concolic \t1,75\n",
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
