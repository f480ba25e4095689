//! Names for a test's variables. None has only one letter: those are left to the parameters of stubs.

use std::collections::BTreeSet;

use firsthand_testwriter::syntax::{OBJECT, is_primitive, simple_name, words};
use firsthand_testwriter::write::numbered;

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public return short static super switch synchronized this throw throws transient true try \
    void volatile while";

#[derive(Debug, Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// After the type, or where that says little, after the method that gives the value.
    pub fn fresh(&mut self, ty: &str, method: &str) -> String {
        let source =
            if is_primitive(ty) || (ty == OBJECT && !method.starts_with('<')) { method } else { simple_name(ty) };
        let word = words(source).pop().unwrap_or_default().to_lowercase().replace("[]", "s");
        let is_usable = word.len() > 1
            && word.starts_with(char::is_alphabetic)
            && word.chars().all(char::is_alphanumeric)
            && !KEYWORDS.split(' ').chain(["expected", "get"]).any(|keyword| keyword == word);
        let word = if is_usable { word } else { "value".to_owned() };
        numbered(&word, |name| self.0.insert(name.to_owned()))
    }
}
