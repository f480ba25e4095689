//! The `--shard` of the commands that can share their work among machines.

use std::str::FromStr;

/// One of several parts of the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    /// Whether a piece of work belongs to this part, by its position or its hash.
    pub fn contains(self, key: u64) -> bool {
        key % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HELP: &str = "write it as 2/4, with the first number from 1 to the second";
        let (number, count) = text.split_once('/').ok_or(HELP)?;
        let number = number.trim().parse().map_err(|_| HELP)?;
        let count = count.trim().parse().map_err(|_| HELP)?;
        if (1..=count).contains(&number) { Ok(Self { number, count }) } else { Err(HELP) }
    }
}
