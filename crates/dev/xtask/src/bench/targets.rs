//! Figures held against their limits.

use anyhow::{Result, ensure};

use crate::table::Table;

#[derive(Debug)]
pub struct Targets {
    table: Table,
    missed: usize,
}

impl Targets {
    pub fn new() -> Targets {
        Targets { table: Table::new(&["figure", "subject", "measured", "must", "aim", "verdict"]), missed: 0 }
    }

    /// Both limits are upper bounds. A figure that is not a number misses them.
    pub fn add(&mut self, figure: &str, subject: &str, value: f64, must: f64, aim: Option<f64>) {
        let verdict = match aim {
            Some(aim) if value <= aim => "aim met",
            _ if value <= must => "met",
            _ => {
                self.missed += 1;
                "**missed**"
            }
        };
        let must = format!("≤ {must}");
        let aim = aim.map(|aim| format!("≤ {aim}")).unwrap_or_default();
        self.table.row([figure.into(), subject.into(), format!("{value:.2}"), must, aim, verdict.into()]);
    }

    /// Prints the table, and fails if a must was missed.
    pub fn finish(self) -> Result<()> {
        println!("{}", self.table);
        ensure!(self.missed == 0, "{} figures miss their limit", self.missed);
        Ok(())
    }
}

/// Not a number when the cost to compare with was lost in noise, rather than a negative that meets every limit.
pub fn ratio(ours: f64, theirs: f64) -> f64 {
    if theirs > 0.0 { ours / theirs } else { f64::NAN }
}
