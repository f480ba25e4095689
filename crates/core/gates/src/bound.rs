//! The number in a rule. It is kept as a decimal fraction, so that 4 of 5 meets `0.8` exactly.

use std::cmp::Ordering;
use std::fmt;

use crate::RuleError;

const MAX_DIGITS: usize = 12;

/// `units` ÷ 10 to the power of `scale`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bound {
    units: u64,
    scale: u32,
    ratio: bool,
}

impl Bound {
    pub(crate) fn ratio(text: &str) -> Result<Self, RuleError> {
        let percentage = text.trim().strip_suffix('%');
        let Some(Self { units, scale, .. }) = decimal(percentage.unwrap_or(text)) else {
            return Err(RuleError(format!("`{text}` is not a ratio; write it as 80% or 0.8")));
        };
        let shift = if percentage.is_some() { 2 } else { 0 };
        let mut bound = Self { units, scale: scale + shift, ratio: true };
        // So that `80%` equals `0.8`.
        while bound.scale > 0 && bound.units.is_multiple_of(10) {
            bound.units /= 10;
            bound.scale -= 1;
        }
        match bound.compare(1, 1) {
            Ordering::Less if shift == 0 && units <= 100 * 10u64.pow(scale) => {
                Err(RuleError(format!("a ratio is at most 1; for a percentage, write {}%", text.trim())))
            }
            Ordering::Less => Err(RuleError(format!("`{text}` is more than 100%"))),
            _ => Ok(bound),
        }
    }

    pub(crate) fn count(text: &str) -> Result<Self, RuleError> {
        match decimal(text) {
            Some(count) if count.scale == 0 => Ok(count),
            _ => Err(RuleError(format!("`{text}` is not a count; write a whole number"))),
        }
    }

    /// How `part` ÷ `whole` compares with the bound.
    pub(crate) fn compare(self, part: u32, whole: u32) -> Ordering {
        (u128::from(part) * 10u128.pow(self.scale)).cmp(&(u128::from(self.units) * u128::from(whole)))
    }

    /// The bound times `whole`, rounded up or down.
    pub(crate) fn of(self, whole: u32, up: bool) -> u64 {
        divide(u128::from(self.units) * u128::from(whole), 10u128.pow(self.scale), up)
    }

    /// A value in the form of the bound. A percentage has a decimal more than it, and is rounded up or down.
    pub(crate) fn alike(self, part: u32, whole: u32, up: bool) -> Self {
        let scale = if self.ratio { self.scale.max(2) + 1 } else { 0 };
        Self { units: divide(u128::from(part) * 10u128.pow(scale), whole.into(), up), scale, ..self }
    }

    pub fn as_f64(self) -> f64 {
        self.units as f64 / 10f64.powi(self.scale as i32)
    }
}

fn divide(dividend: u128, divisor: u128, up: bool) -> u64 {
    (if up { dividend.div_ceil(divisor) } else { dividend / divisor }) as u64
}

/// A plain number, without the trailing zeros of its decimals.
fn decimal(text: &str) -> Option<Bound> {
    let text = text.trim();
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    let plain = text.contains(|c: char| c.is_ascii_digit()) && !text.contains('+');
    let decimals = decimals.trim_end_matches('0');
    let units = format!("0{whole}{decimals}").parse().ok()?;
    (plain && whole.len() + decimals.len() <= MAX_DIGITS).then_some(Bound {
        units,
        scale: decimals.len() as u32,
        ratio: false,
    })
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.ratio {
            return self.units.fmt(f);
        }
        let units = self.units * 10u64.pow(2u32.saturating_sub(self.scale));
        let decimals = self.scale.saturating_sub(2);
        let one = 10u64.pow(decimals);
        let width = decimals as usize;
        let text = format!("{}.{:0width$}", units / one, units % one);
        write!(f, "{}%", text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_a_fraction_or_a_percentage() {
        for text in ["0.8", "0.80", ".8", "80%", " 80.0 % "] {
            let bound = Bound::ratio(text).unwrap();
            assert_eq!((bound.to_string(), bound.compare(4, 5)), ("80%".to_owned(), Ordering::Equal), "{text}");
        }
        let shown = ["0", "1", "1.00", "100%", "0.5%", "0.12345"].map(|text| Bound::ratio(text).unwrap().to_string());
        assert_eq!(shown, ["0%", "100%", "100%", "100%", "0.5%", "12.345%"]);
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", ".", "%", "0,8", "-0.1", "+1", "1e-1", "NaN", "0.8.1", "1.01", "101%", "0.1234567890123"] {
            assert!(Bound::ratio(text).is_err(), "{text}");
        }
        assert!(Bound::ratio("80").unwrap_err().to_string().contains("write 80%"));
        for text in ["1.5", "5%", "-1", "", "99999999999999999999"] {
            assert!(Bound::count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_value_is_never_rounded_onto_the_bound() {
        let bound = Bound::ratio("80%").unwrap();
        assert_eq!(bound.alike(79_999, 100_000, false).to_string(), "79.9%");
        assert_eq!(bound.alike(80_001, 100_000, true).to_string(), "80.1%");
    }
}
