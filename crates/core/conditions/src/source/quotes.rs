//! Turns tokens back into text that fits a sentence.

use std::ops::Range;

use super::tokens::Tokens;

/// In characters.
const MAX_QUOTE: usize = 72;

impl Tokens<'_> {
    /// The tokens as one short line, without comments. A long one loses the arguments of its last call, or else its end.
    pub fn quote(&self, tokens: Range<usize>) -> String {
        let mut quote = self.on_one_line(tokens.clone());
        if quote.chars().count() > MAX_QUOTE && self.text(tokens.end - 1) == ")" {
            let open = Some(self.opening(tokens.end - 1)).filter(|open| (tokens.start + 1..tokens.end).contains(open));
            quote = open.map_or(quote, |open| self.on_one_line(tokens.start..open) + "(…)");
        }
        if let Some((end, _)) = quote.char_indices().nth(MAX_QUOTE) {
            quote.replace_range(end.., "…");
        }
        quote
    }

    fn on_one_line(&self, tokens: Range<usize>) -> String {
        let mut text = String::new();
        for at in tokens.clone() {
            let is_wrapped = self.line(at) != self.line(at.wrapping_sub(1));
            let is_attached = [".", "?.", ")"].contains(&self.text(at)) || ["(", "."].contains(&self.text_before(at));
            if at > tokens.start && self.is_spaced(at) && !(is_wrapped && is_attached) {
                text.push(' ');
            }
            text += self.text(at);
        }
        text.replace('\n', " ")
    }
}

#[cfg(test)]
mod tests {
    use crate::{Language, Tokens};

    #[test]
    fn a_quote_is_one_line_without_comments() {
        let tokens = Tokens::new("a // why\n  .b(\n  c)\n  && d", Language::Java);
        assert_eq!(tokens.quote(tokens.all()), "a.b(c) && d");
    }
}
