//! Running text that knows which of its parts are the user's names, so that a format can link or quote them.

use std::fmt;
use std::ops::Add;

use firsthand_analysis::{MethodId, ScopeRef};

use crate::text::number;

#[derive(Debug, Clone, Default)]
pub struct Phrase {
    parts: Vec<PhrasePart>,
}

#[derive(Debug, Clone)]
pub struct PhrasePart {
    pub text: String,
    /// `None` if the text is in our own words.
    pub named: Option<Named>,
}

/// What a name in a [`Phrase`] stands for.
#[derive(Debug, Clone, Copy)]
pub enum Named {
    Method(MethodId),
    Test(ScopeRef),
    /// The class of this test.
    TestClass(ScopeRef),
    /// It is a quote of the source. Plain text has it in backticks.
    Source,
}

impl Phrase {
    pub(crate) fn name(text: impl Into<String>, named: Named) -> Self {
        Self { parts: vec![PhrasePart { text: text.into(), named: Some(named) }] }
    }

    pub(crate) fn source(quote: &str) -> Self {
        Self::name(quote, Named::Source)
    }

    /// `a, b and 3 more`.
    pub(crate) fn some_of(items: impl ExactSizeIterator<Item = Self>, at_most: usize) -> Self {
        let more = items.len().saturating_sub(at_most);
        let mut shown: Vec<_> = items.take(at_most).collect();
        if more > 0 {
            shown.push(format!("{} more", number(more)).into());
        }
        let last = shown.pop().unwrap_or_default();
        match shown.into_iter().reduce(|list, next| list + ", " + next) {
            Some(list) => list + " and " + last,
            None => last,
        }
    }

    pub fn parts(&self) -> &[PhrasePart] {
        &self.parts
    }
}

/// [`Phrase::some_of`] for plain text.
pub(crate) fn some_of(items: impl ExactSizeIterator<Item = String>, at_most: usize) -> String {
    Phrase::some_of(items.map(Phrase::from), at_most).to_string()
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self { parts: vec![PhrasePart { text, named: None }] }
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Into<Phrase>> Add<T> for Phrase {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.parts.extend(more.into().parts);
        self
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part.named {
            Some(Named::Source) => write!(f, "`{}`", part.text),
            _ => f.write_str(&part.text),
        })
    }
}
