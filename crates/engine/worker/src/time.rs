//! Times as people type them.

use std::time::Duration;

const ADVICE: &str = "write it as 30s or 2m, from 0.1s to 24h";

/// From a tenth of a second to a day: `30s`, `1.5 min`, or a number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let text = text.trim().to_ascii_lowercase().replace(',', ".");
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_seconds = match unit {
        "ms" => 0.001,
        "" | "s" | "sec" | "second" | "seconds" => 1.0,
        "m" | "min" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        _ => return Err(ADVICE),
    };
    let number: f64 = number.trim().parse().map_err(|_| ADVICE)?;
    let seconds = number * unit_seconds;
    if (0.1..=86_400.0).contains(&seconds) { Ok(Duration::from_secs_f64(seconds)) } else { Err(ADVICE) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_has_a_unit_or_is_in_seconds() {
        let millis = |text| super::parse_time(text).ok().map(|time| time.as_millis());
        assert_eq!(["30s", "30", " 1,5 Min", "500ms"].map(millis), [30_000, 30_000, 90_000, 500].map(Some));
        assert_eq!(["", "0", "-1s", "3 days", "nan", "25h"].map(millis), [None; 6]);
    }
}
