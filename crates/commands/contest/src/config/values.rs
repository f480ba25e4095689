//! Parses the values of the configuration's properties. An error is a message for the user.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ini::Property;
use super::text::{normalized, parse_number};

/// What a command may have in braces.
pub const PLACEHOLDERS: [&str; 8] = ["class", "budget", "seed", "out", "classes", "classpath", "sources", "here"];

pub fn whole_number(property: &Property, range: RangeInclusive<u64>) -> Result<u64, String> {
    match parse_whole_number(property.plain_value()) {
        Some(number) if range.contains(&number) => Ok(number),
        _ => Err(property.refusal(&format!("give a whole number from {} to {}", range.start(), range.end()))),
    }
}

/// `4,0` is 4, but `1.000` could be one or a thousand.
fn parse_whole_number(text: &str) -> Option<u64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let number = parse_number(text)?;
    let may_group_thousands = text.len() >= "1.000".len();
    (number.fract() == 0.0 && number >= 0.0 && !may_group_thousands).then_some(number as u64)
}

pub fn yes_or_no(property: &Property) -> Result<bool, String> {
    match normalized(property.plain_value()).as_str() {
        "yes" | "true" | "on" | "1" => Ok(true),
        "no" | "false" | "off" | "0" => Ok(false),
        _ => Err(property.refusal("give yes or no")),
    }
}

/// The shortest comes first.
pub fn budgets(property: &Property) -> Result<Vec<Duration>, String> {
    let mut budgets = Vec::new();
    for time in split_budgets(property.plain_value()).map_err(|advice| property.refusal(advice))? {
        if !time.trim().is_empty() {
            budgets.push(firsthand_worker::parse_time(time).map_err(|advice| property.refusal(advice))?);
        }
    }
    if budgets.is_empty() {
        return Err(property.refusal("give at least one"));
    }
    budgets.sort();
    budgets.dedup();
    Ok(budgets)
}

/// A comma between two digits is a decimal one, unless it could as well part two budgets.
fn split_budgets(list: &str) -> Result<Vec<&str>, &'static str> {
    let mut times = Vec::new();
    let mut start = 0;
    for (position, separator) in list.match_indices([',', ';']) {
        let follows_digit = list[..position].ends_with(|letter: char| letter.is_ascii_digit());
        let digits_after = list[position + 1..].chars().take_while(char::is_ascii_digit).count();
        let is_decimal_comma = separator == "," && follows_digit && digits_after > 0;
        if !is_decimal_comma {
            times.push(&list[start..position]);
            start = position + 1;
        } else if digits_after > 1 && !list.contains(';') {
            return Err("part budgets with `; `, and write a fraction with a point");
        }
    }
    times.push(&list[start..]);
    Ok(times)
}

/// Its words, with their placeholders.
pub fn command(property: &Property) -> Result<Vec<String>, String> {
    let Some(words) = split_words(&property.value) else {
        return Err(format!("`{}` needs a command, with its quotes closed", property.key));
    };
    for after_brace in words.iter().flat_map(|word| word.split('{').skip(1)) {
        let Some((name, _)) = after_brace.split_once('}') else { continue };
        let is_placeholder = !name.is_empty() && name.chars().all(char::is_alphabetic);
        if is_placeholder && !PLACEHOLDERS.contains(&name.to_lowercase().as_str()) {
            return Err(format!("there is no {{{name}}}; use {{{}}}", PLACEHOLDERS.join("}, {")));
        }
    }
    Ok(words)
}

/// Quotes keep spaces in a word. Unlike in a shell, a backslash is a character like any other, as Windows' paths need.
/// `None` if there is no word, or a quote stays open.
fn split_words(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    for letter in command.chars() {
        if open_quote == Some(letter) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(letter, '"' | '\'') {
            open_quote = Some(letter);
            // Two quotes alone are an empty word.
            word.get_or_insert_default();
        } else if open_quote.is_none() && letter.is_whitespace() {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(letter);
        }
    }
    words.extend(word);
    if open_quote.is_some() || words.is_empty() { None } else { Some(words) }
}

/// Its entries are parted by `;`, or by the system's own separator.
pub fn class_path(property: &Property, folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::new();
    for part in property.value.split(';') {
        for entry in std::env::split_paths(part.trim().trim_matches('"')) {
            if !entry.as_os_str().is_empty() {
                entries.push(folder.join(entry));
            }
        }
    }
    entries
}
