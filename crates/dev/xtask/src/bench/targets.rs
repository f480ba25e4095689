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
        let verdict = self.verdict(value <= must, aim.is_some_and(|aim| value <= aim));
        let must = format!("≤ {must}");
        let aim = aim.map(|aim| format!("≤ {aim}")).unwrap_or_default();
        self.table.row([figure.into(), subject.into(), format!("{value:.2}"), must, aim, verdict]);
    }

    /// Likewise for lower bounds.
    pub fn add_at_least(&mut self, figure: &str, subject: &str, value: f64, must: f64, aim: f64) {
        let verdict = self.verdict(value >= must, value >= aim);
        let limits = [must, aim].map(|limit| format!("≥ {limit}"));
        self.table
            .row([figure.into(), subject.into(), format!("{value:.2}")].into_iter().chain(limits).chain([verdict]));
    }

    /// It counts a miss.
    fn verdict(&mut self, meets_must: bool, meets_aim: bool) -> String {
        self.missed += usize::from(!meets_must);
        let words = match (meets_must, meets_aim) {
            (false, _) => "**missed**",
            (true, false) => "met",
            (true, true) => "aim met",
        };
        words.to_owned()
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
