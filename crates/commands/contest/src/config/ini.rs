//! The entries of an INI file, each with its line.

use ini_roundtrip::{Item, Parser};

/// Without blank lines and comments. Lines count from 1.
pub fn entries(text: &str) -> Vec<(usize, Entry)> {
    // The parser knows a heading or a comment only at the very start of a line.
    let unindented = text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    // Each of the other items is one line.
    let items = Parser::new(&unindented).filter(|item| *item != Item::SectionEnd);
    let mut entries = Vec::new();
    for (line, item) in (1..).zip(items) {
        let entry = match item {
            // To the parser, a heading with a comment after it is an error.
            Item::Section { raw, .. } | Item::Error(raw) => Entry::Section(between_brackets(raw).to_owned()),
            Item::Property { key, val: Some(value), .. } => {
                Entry::Property(Property { key: key.to_owned(), value: value.to_owned() })
            }
            Item::Property { val: None, .. } => Entry::Malformed,
            Item::Comment { .. } | Item::Blank { .. } | Item::SectionEnd => continue,
        };
        entries.push((line, entry));
    }
    entries
}

#[derive(Debug)]
pub enum Entry {
    /// Its heading, which is empty if the bracket is not closed.
    Section(String),
    Property(Property),
    Malformed,
}

#[derive(Debug)]
pub struct Property {
    pub key: String,
    /// With any comment after it, since a command or a path can have a `#` of its own.
    pub value: String,
}

impl Property {
    /// Without a comment and without quotes.
    pub fn plain_value(&self) -> &str {
        let before_comment = self.value.split(" #").next().unwrap_or_default();
        before_comment.trim().trim_matches('"')
    }

    /// The message for a value that will not do.
    pub fn refusal(&self, advice: &str) -> String {
        format!("`{}` is `{}`; {advice}", self.key, self.plain_value())
    }
}

fn between_brackets(line: &str) -> &str {
    let rest = line.strip_prefix('[').unwrap_or(line);
    rest.split_once(']').map_or("", |(heading, _comment)| heading)
}
