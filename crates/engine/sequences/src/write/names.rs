//! Names for a test's variables. None has only one letter: those are left to the parameters of stubs.

use std::collections::BTreeSet;

use firsthand_testwriter::syntax::{OBJECT, is_primitive, simple_name, words};
use firsthand_testwriter::write::numbered;

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public return short static super switch synchronized this throw throws transient true try \
    void volatile while";

#[derive(Debug, Default)]
pub struct VariableNames {
    taken: BTreeSet<String>,
}

impl VariableNames {
    /// After the type, or where that says little, after the method that gives the value.
    pub fn fresh(&mut self, ty: &str, method: &str) -> String {
        let type_says_little = is_primitive(ty) || (ty == OBJECT && !method.starts_with('<'));
        let source = if type_says_little { method } else { simple_name(ty) };
        let word = words(source).pop().unwrap_or_default().to_lowercase().replace("[]", "s");
        let stem = if is_usable(&word) { &word } else { "value" };
        numbered(stem, |name| self.taken.insert(name.to_owned()))
    }

    pub fn count(&self) -> usize {
        self.taken.len()
    }
}

fn is_usable(word: &str) -> bool {
    let is_identifier = word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric);
    let is_reserved = KEYWORDS.split(' ').chain(["expected", "get"]).any(|reserved| reserved == word);
    word.len() > 1 && is_identifier && !is_reserved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_named_for_its_type_or_its_method_and_never_like_a_keyword_or_another() {
        let mut names = VariableNames::default();
        assert_eq!(names.fresh("shop.GiftCard", "<init>"), "card");
        assert_eq!(names.fresh("int", "getTotal"), "total");
        assert_eq!(names.fresh("shop.SpecialCase", "<init>"), "value");
        assert_ne!(names.fresh("shop.CreditCard", "<init>"), "card");
    }
}
