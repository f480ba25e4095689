//! The `--timeout` of the commands that run tests one by one.

use std::time::Duration;

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Timeout {
    /// The time that one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

impl Timeout {
    pub fn from_seconds(seconds: u64) -> Self {
        Self { timeout: seconds }
    }

    pub fn get(self) -> Duration {
        Duration::from_secs(self.timeout)
    }
}
