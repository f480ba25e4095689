//! Numbers and users' names in running text.

use std::borrow::Cow;

use firsthand_analysis::Ratio;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use quick_xml::escape::partial_escape;

/// `3,100`.
pub fn number(value: impl TryInto<u64>) -> String {
    let mut text = value.try_into().unwrap_or(u64::MAX).to_string();
    let mut ungrouped = text.len();
    while ungrouped > 3 {
        ungrouped -= 3;
        text.insert(ungrouped, ',');
    }
    text
}

/// `1 line`, `2 branches`.
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let number = number(value);
    if number == "1" { format!("1 {noun}") } else { format!("{number} {}", plural(noun)) }
}

pub(crate) fn plural(noun: &str) -> String {
    format!("{noun}{}", if noun.ends_with(['s', 'h']) { "es" } else { "s" })
}

/// Rounded down, so that only everything is 100%.
pub fn percent(ratio: Ratio) -> Option<String> {
    (u64::from(ratio.part) * 100).checked_div(ratio.whole.into()).map(|share| format!("{share}%"))
}

pub(crate) fn capitalized(sentence: &str) -> String {
    let mut letters = sentence.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// A path with `/`, as part of a URI.
pub(crate) fn uri_path(path: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// Names come from class files and test frameworks. They must neither break a line nor steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut printable = String::new();
    for character in text.chars() {
        if is_control(character) {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable.into()
}

/// Unicode's line separators and its overrides of the writing direction count too.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// As text or an attribute of HTML or SVG.
pub fn escaped(text: &str) -> String {
    partial_escape(xml_characters(text)).replace('"', "&quot;")
}

/// [`printable`], and without the two further characters that XML forbids.
pub(crate) fn xml_characters(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_shares_round_down() {
        assert_eq!([0, 999, 1000, 123_456, 1_234_567].map(number), ["0", "999", "1,000", "123,456", "1,234,567"]);
        assert_eq!([count(1, "branch"), count(2, "branch"), count(0, "line")], ["1 branch", "2 branches", "0 lines"]);
        assert_eq!(percent(Ratio { part: 999, whole: 1000 }).unwrap(), "99%");
        assert_eq!(percent(Ratio { part: 0, whole: 0 }), None);
    }

    #[test]
    fn names_cannot_steer_the_terminal() {
        assert_eq!(printable("größe\u{1b}[2J\n"), r"größe\u{1b}[2J\n");
    }
}
