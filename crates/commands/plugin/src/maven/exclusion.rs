//! The pattern that makes Surefire or Failsafe leave class files out.
//!
//! It is a regular expression, since a plain `shop/CartTest.class` also matches `old/shop/CartTest.class`. Surefire
//! compiles it anew for each class, so it names no more of a file than it takes to tell it from those that stay.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// Matches the files of `excluded`, and no other of `all`.
pub fn pattern(excluded: &[String], all: &[String]) -> String {
    let excluded: BTreeSet<&str> = excluded.iter().map(String::as_str).collect();
    let kept: BTreeSet<&str> = all.iter().map(String::as_str).filter(|file| !excluded.contains(file)).collect();
    let mut by_folder: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for file in excluded {
        let stem = file.trim_end_matches(".class");
        let start = distinct_start(stem, &kept);
        let (folder, name) =
            start.unwrap_or(stem).split_at(start.unwrap_or(stem).rfind('/').map_or(0, |slash| slash + 1));
        let rest = if start.is_some() { ".*" } else { "" };
        by_folder.entry(folder).or_default().insert(literal(name) + rest);
    }
    let in_folder = |(folder, names): (&str, BTreeSet<String>)| {
        format!("{}(?:{})", literal(folder), Vec::from_iter(names).join("|"))
    };
    let choices: Vec<_> = by_folder.into_iter().map(in_folder).collect();
    format!("%regex[(?:{}){}]", choices.join("|"), literal(".class"))
}

/// The shortest start of a name that no kept file has.
fn distinct_start<'s>(stem: &'s str, kept: &BTreeSet<&str>) -> Option<&'s str> {
    let starts = stem.char_indices().map(|(end, _)| &stem[..end]).chain([stem]);
    starts.into_iter().find(|start| !kept.range(*start..).next().is_some_and(|file| file.starts_with(start)))
}

/// Maven and Surefire give `$`, `,`, `#`, `!` and slashes meanings of their own, so those are written as numbers.
fn literal(text: &str) -> String {
    let mut written = String::new();
    for letter in text.chars() {
        match letter {
            '/' => written.push_str(r"[\x2f\x5c]"),
            _ if letter.is_ascii_alphanumeric() => written.push(letter),
            _ => drop(write!(written, r"\x{{{:x}}}", u32::from(letter))),
        }
    }
    written
}

#[cfg(test)]
mod tests {
    use super::pattern;

    fn files(names: &[&str]) -> Vec<String> {
        names.iter().map(|name| format!("{name}.class")).collect()
    }

    #[test]
    fn a_file_is_named_as_far_as_it_differs_from_those_that_stay() {
        let all = files(&["a/Cart", "a/Cart$1", "a/CartIT", "a/Till", "b/Cart"]);
        let excluded = files(&["a/Cart", "a/Cart$1", "a/Till", "b/Cart"]);
        assert_eq!(pattern(&excluded, &all), r"%regex[(?:(?:b.*)|a[\x2f\x5c](?:Cart|Cart\x{24}.*|T.*))\x{2e}class]");
        assert_eq!(pattern(&all, &all), r"%regex[(?:(?:.*))\x{2e}class]");
    }

    #[test]
    fn thousands_of_classes_need_no_long_pattern() {
        let all: Vec<_> = (0..5000).map(|number| format!("shop/p{}/Case{number}Test.class", number % 50)).collect();
        assert!(pattern(&all[10..], &all).len() < 2000);
    }
}
