//! Running text that knows which of its parts are the user's names, so that a format can link or quote them.

use std::fmt;
use std::ops::Add;

use firsthand_analysis::{MethodId, ScopeRef};

use crate::text::number;

#[derive(Debug, Clone, Default)]
pub struct Phrase(Vec<(String, Option<Named>)>);

/// What a name in a [`Phrase`] stands for.
#[derive(Debug, Clone, Copy)]
pub enum Named {
    Method(MethodId),
    Test(ScopeRef),
    /// The class of this test.
    TestClass(ScopeRef),
}

impl Phrase {
    pub(crate) fn name(text: impl Into<String>, named: Named) -> Self {
        Self(vec![(text.into(), Some(named))])
    }

    /// `a, b and 3 more`.
    pub(crate) fn some_of(items: impl ExactSizeIterator<Item = Self>, at_most: usize) -> Self {
        let more = items.len().saturating_sub(at_most);
        let mut shown: Vec<_> = items.take(at_most).collect();
        shown.extend((more > 0).then(|| format!("{} more", number(more)).into()));
        let last = shown.pop().unwrap_or_default();
        match shown.into_iter().reduce(|list, item| list + ", " + item) {
            Some(rest) => rest + " and " + last,
            None => last,
        }
    }

    /// A part without a [`Named`] is in our own words.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Option<Named>)> {
        self.0.iter().map(|(text, named)| (&**text, *named))
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Self(vec![(words, None)])
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl<T: Into<Phrase>> Add<T> for Phrase {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(text, _)| f.write_str(text))
    }
}
