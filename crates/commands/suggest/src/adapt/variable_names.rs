//! Names for the variables that we add to a draft.

use firsthand_analysis::camel_case_words;
use firsthand_testwriter::syntax::simple_name;

/// `giftCard` for `shop.GiftCard`.
pub fn variable_name(class: &str) -> String {
    let name = simple_name(class).trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_lone_capital = |word: &&str| word.chars().all(char::is_uppercase);
    let acronym = camel_case_words(name).into_iter().take_while(is_lone_capital).count();
    let lowered = acronym.max(usize::from(name.starts_with(char::is_uppercase)));
    let name: String =
        name.chars().take(lowered).flat_map(char::to_lowercase).chain(name.chars().skip(lowered)).collect();
    if lowered == 0 || KEYWORDS.split(' ').any(|word| word == name) { "subject".to_owned() } else { name }
}

/// `card` for `shop.GiftCard`.
pub fn noun(class: &str) -> String {
    let name = variable_name(class);
    let last_word = camel_case_words(&name).pop().filter(|word| word.starts_with(char::is_uppercase));
    let last = last_word.map_or(name.clone(), variable_name);
    if last.is_ascii() { last } else { "subject".to_owned() }
}

/// Those that a class's name may end in.
const KEYWORDS: &str = "assert boolean break byte case catch char class const continue default double enum final float \
    for import int interface long native new null package private public return short static super switch this throw try void";

#[cfg(test)]
mod tests {
    #[test]
    fn a_variable_is_named_for_its_class() {
        let classes = ["a.GiftCard", "a.UTCDateTimeZone", "a.B$URL", "a.B$1", "a.UseCase"];
        assert_eq!(classes.map(super::variable_name), ["giftCard", "utcDateTimeZone", "url", "subject", "useCase"]);
        assert_eq!(classes.map(super::noun), ["card", "zone", "url", "subject", "subject"]);
    }
}
