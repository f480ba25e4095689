//! A rule, and its text: `element=CLASS, excludes=*Dto, counter=LINE, value=COVEREDRATIO, minimum=80%`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use firsthand_analysis::Ratio;

use crate::{Bound, Counter, Element, RuleError, Tally};

/// One of JaCoCo's rules with one of its limits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub element: Element,
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    pub counter: Counter,
    pub value: Value,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    CoveredRatio,
    MissedRatio,
    CoveredCount,
    MissedCount,
    TotalCount,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Minimum,
    Maximum,
}

/// One `KEY=VALUE` of a rule's text.
struct Setting<'t> {
    key: &'t str,
    value: &'t str,
}

const KEYS: [&str; 7] = ["element", "includes", "excludes", "counter", "value", "minimum", "maximum"];

impl Rule {
    /// The one-line rule on a counter, for the whole project: its least ratio, or its greatest count.
    pub fn on(counter: Counter, bound: &str) -> Result<Self, RuleError> {
        let side = if counter.is_count() { "maximum" } else { "minimum" };
        Self::of(&[Setting { key: "counter", value: counter.name() }, Setting { key: side, value: bound }])
    }

    /// The rules of a baseline that comes without any: every line runs, and those of the API run directly.
    pub fn against_any_gap() -> Vec<Self> {
        [Counter::Line, Counter::DirectApiCoverage].into_iter().flat_map(|counter| Self::on(counter, "1")).collect()
    }

    fn of(settings: &[Setting<'_>]) -> Result<Self, RuleError> {
        let element = chosen(settings, "element", Element::ALL, Element::name)?.unwrap_or(Element::Bundle);
        let counter = chosen(settings, "counter", Counter::ALL, Counter::name)?.unwrap_or(Counter::Instruction);
        let value = match chosen(settings, "value", Value::ALL, Value::name)? {
            None | Some(Value::TotalCount | Value::MissedCount) if counter.is_count() => Value::MissedCount,
            Some(_) if counter.is_count() => {
                return Err(RuleError(format!("{} is a count; leave out `value`", counter.name())));
            }
            value => value.unwrap_or(Value::CoveredRatio),
        };
        let parse = if value.is_ratio() { Bound::ratio } else { Bound::count };
        let minimum = single_value(settings, "minimum")?.map(parse).transpose()?;
        let maximum = single_value(settings, "maximum")?.map(parse).transpose()?;
        match (minimum, maximum) {
            (None, None) => Err(RuleError("the rule has neither `minimum` nor `maximum`".to_owned())),
            (Some(least), Some(most)) if least.as_f64() > most.as_f64() => {
                Err(RuleError(format!("the minimum of {least} is above the maximum of {most}")))
            }
            _ => {
                let includes = values(settings, "includes").map(str::to_owned).collect();
                let excludes = values(settings, "excludes").map(str::to_owned).collect();
                Ok(Self { element, includes, excludes, counter, value, minimum, maximum })
            }
        }
    }

    /// The bound that a tally breaks. A ratio of 0 in 0 breaks none.
    pub(crate) fn broken_by(&self, tally: Tally) -> Option<(Side, Bound)> {
        let Ratio { part, whole } = self.value.of(tally);
        let beyond = |bound: Option<Bound>, order| bound.filter(|bound| bound.compare(part, whole) == order);
        let low = beyond(self.minimum, Ordering::Less).map(|bound| (Side::Minimum, bound));
        low.or(beyond(self.maximum, Ordering::Greater).map(|bound| (Side::Maximum, bound)))
    }

    /// How many more items tests must cover to keep a bound that the tally breaks; `None` if tests do not help.
    pub(crate) fn shortfall(&self, tally: Tally, side: Side, bound: Bound) -> Option<u32> {
        let Ratio { part, whole } = self.value.of(tally);
        let helps = match self.value {
            Value::CoveredRatio | Value::CoveredCount => side == Side::Minimum,
            Value::MissedRatio | Value::MissedCount => side == Side::Maximum,
            Value::TotalCount => false,
        };
        let distance = bound.of(whole, side == Side::Minimum).abs_diff(part.into());
        distance.try_into().ok().filter(|distance| helps && *distance <= tally.missed)
    }

    /// The tally's value, to show. It is rounded away from the bound that it breaks.
    pub fn shown(&self, tally: Tally) -> Option<Bound> {
        let Ratio { part, whole } = self.value.of(tally);
        let nearest =
            (self.minimum.map(|bound| (Side::Minimum, bound))).or(self.maximum.map(|bound| (Side::Maximum, bound)));
        let (side, bound) = self.broken_by(tally).or(nearest)?;
        (whole > 0).then(|| bound.alike(part, whole, side == Side::Maximum))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        // The parameters in a method's name have commas too.
        let mut in_parentheses = false;
        let parts = text.split(|c| {
            in_parentheses = (in_parentheses || c == '(') && c != ')';
            matches!(c, ',' | ';') && !in_parentheses
        });
        let settings = parts.map(str::trim).filter(|part| !part.is_empty()).map(|part| match part.split_once('=') {
            Some((_, value)) if value.contains('=') => Err(RuleError(format!("`{part}` lacks a comma or a `)`"))),
            Some((key, value)) if !value.trim().is_empty() => {
                Ok(Setting { key: choose("key", key, KEYS, |key| key)?, value: value.trim() })
            }
            _ => Err(RuleError(format!("`{part}` is not KEY=VALUE, as in counter=LINE,minimum=80%"))),
        });
        Self::of(&settings.collect::<Result<Vec<_>, _>>()?)
    }
}

/// Its one-line form if it has one, and else its full text.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(name), Some(bound)) = (self.counter.shorthand(), self.minimum.or(self.maximum))
            && Self::on(self.counter, &bound.to_string()).as_ref() == Ok(self)
        {
            return write!(f, "{name} {bound}");
        }
        write!(f, "element={}", self.element.name())?;
        self.includes.iter().try_for_each(|glob| write!(f, ",includes={glob}"))?;
        self.excludes.iter().try_for_each(|glob| write!(f, ",excludes={glob}"))?;
        write!(f, ",counter={}", self.counter.name())?;
        if !self.counter.is_count() && self.value != Value::CoveredRatio {
            write!(f, ",value={}", self.value.name())?;
        }
        if let Some(bound) = self.minimum {
            write!(f, ",minimum={bound}")?;
        }
        if let Some(bound) = self.maximum {
            write!(f, ",maximum={bound}")?;
        }
        Ok(())
    }
}

fn values<'t>(settings: &[Setting<'t>], key: &str) -> impl Iterator<Item = &'t str> {
    settings.iter().filter(move |setting| setting.key == key).map(|setting| setting.value)
}

fn single_value<'t>(settings: &[Setting<'t>], key: &str) -> Result<Option<&'t str>, RuleError> {
    if values(settings, key).count() > 1 {
        return Err(RuleError(format!("`{key}` is given twice; write one rule for each limit")));
    }
    Ok(values(settings, key).next())
}

/// The one of `all` that the value of a key names.
fn chosen<T: Copy, const N: usize>(
    settings: &[Setting<'_>],
    key: &str,
    all: [T; N],
    name: fn(T) -> &'static str,
) -> Result<Option<T>, RuleError> {
    let Some(word) = single_value(settings, key)? else { return Ok(None) };
    choose(key, word, all, name).map(Some)
}

/// Takes any letter case, with or without `_` and `-`.
fn choose<T: Copy, const N: usize>(
    what: &str,
    word: &str,
    all: [T; N],
    name: fn(T) -> &'static str,
) -> Result<T, RuleError> {
    let plain = |text: &str| text.trim().to_ascii_lowercase().replace(['_', '-'], "");
    if let Some(found) = all.into_iter().find(|choice| plain(name(*choice)) == plain(word)) {
        return Ok(found);
    }
    let names = all.map(name);
    let likeness = |name: &str| strsim::jaro_winkler(&plain(name), &plain(word));
    let closest =
        names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.8);
    let guess = closest.map(|name| format!("did you mean {name}? ")).unwrap_or_default();
    Err(RuleError(format!("there is no {what} `{}`; {guess}({})", word.trim(), names.join(", "))))
}

impl Value {
    pub const ALL: [Self; 5] =
        [Self::CoveredRatio, Self::MissedRatio, Self::CoveredCount, Self::MissedCount, Self::TotalCount];

    pub fn name(self) -> &'static str {
        ["COVEREDRATIO", "MISSEDRATIO", "COVEREDCOUNT", "MISSEDCOUNT", "TOTALCOUNT"][self as usize]
    }

    pub fn is_ratio(self) -> bool {
        matches!(self, Self::CoveredRatio | Self::MissedRatio)
    }

    /// As a fraction.
    pub fn of(self, tally: Tally) -> Ratio {
        match self {
            Self::CoveredRatio => Ratio { part: tally.covered, whole: tally.total() },
            Self::MissedRatio => Ratio { part: tally.missed, whole: tally.total() },
            Self::CoveredCount => Ratio { part: tally.covered, whole: 1 },
            Self::MissedCount => Ratio { part: tally.missed, whole: 1 },
            Self::TotalCount => Ratio { part: tally.total(), whole: 1 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule {
        text.parse().unwrap()
    }

    #[test]
    fn defaults_are_jacocos_and_spelling_is_free() {
        assert_eq!(rule("minimum=0.5"), rule("element=BUNDLE,counter=INSTRUCTION,value=COVEREDRATIO,minimum=50%"));
        assert_eq!(rule(" Counter = direct-ratio ; minimum = 1 ,"), Rule::on(Counter::DirectRatio, "1").unwrap());
        let methods = rule("element=method,excludes=a.B.c(int, long),excludes=*.main(*),minimum=1");
        assert_eq!(methods.excludes, ["a.B.c(int, long)", "*.main(*)"]);
        assert_eq!(rule(&methods.to_string()), methods);
        assert_eq!(rule("counter=LINE,minimum=0.8").to_string(), "min-line-coverage 80%");
    }

    #[test]
    fn each_mistake_is_named() {
        for (text, expected) in [
            ("counter=LINES,minimum=1", "did you mean LINE?"),
            ("element=KLASS,minimum=1", "did you mean CLASS?"),
            ("value=RATIO,minimum=1", "no value `RATIO`"),
            ("minimun=1", "did you mean minimum?"),
            ("counter=LINE", "neither"),
            ("", "neither"),
            ("counter=LINE minimum=1", "lacks a comma"),
            ("excludes=a(,minimum=1", "lacks a comma"),
            ("minimum=0,8", "`8` is not KEY=VALUE"),
            ("minimum=", "not KEY=VALUE"),
            ("minimum=1,minimum=0", "twice"),
            ("minimum=0.9,maximum=0.1", "above the maximum"),
            ("value=MISSEDCOUNT,maximum=5%", "not a count"),
            ("counter=SIBLING_CANDIDATES,value=COVEREDRATIO,minimum=1", "is a count"),
        ] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    #[test]
    fn covering_the_shortfall_keeps_a_rule_and_one_less_does_not() {
        let rules = ["minimum=0.8", "minimum=33.3%", "value=MISSEDRATIO,maximum=0.07", "value=MISSEDCOUNT,maximum=3"];
        for rule in rules.map(rule) {
            assert_eq!(rule.broken_by(Tally::default()), None);
            for tally in (0..40).flat_map(|covered| (0..40).map(move |missed| Tally { covered, missed })) {
                let Some((side, bound)) = rule.broken_by(tally) else { continue };
                let shortfall = rule.shortfall(tally, side, bound).unwrap();
                let after = |more| rule.broken_by(Tally { covered: tally.covered + more, missed: tally.missed - more });
                assert!(after(shortfall).is_none() && after(shortfall - 1).is_some(), "{rule:?} {tally:?}");
            }
        }
    }
}
