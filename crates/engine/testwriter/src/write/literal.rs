//! Values that were seen in a run, as Java source.

use firsthand_worker::Value;

use crate::syntax::{Node, is_primitive, make};

/// Nobody checks a longer text by reading it.
const MAX_TEXT: usize = 160;

/// Of `null`, a text or a primitive value, as the `declared` type wants it.
pub fn literal(seen: &Value, declared: &str) -> Option<Node> {
    let Some(class) = &seen.class else { return Some(make::literal(declared, "null")) };
    let text = seen.text.as_deref()?;
    let name = class.strip_prefix("java.lang.")?;
    if name == "String" {
        return (text.len() <= MAX_TEXT).then(|| make::string(text));
    }
    let primitive = primitive_literal(name, text)?;
    let source = if is_primitive(declared) { primitive } else { format!("{name}.valueOf({primitive})") };
    Some(make::literal(declared, &source))
}

/// `wrapper` is a simple name such as `Integer`, and `text` what its `toString` gives.
fn primitive_literal(wrapper: &str, text: &str) -> Option<String> {
    Some(match (wrapper, text) {
        ("Double" | "Float", "NaN") => format!("{wrapper}.NaN"),
        ("Double" | "Float", "Infinity") => format!("{wrapper}.POSITIVE_INFINITY"),
        ("Double" | "Float", "-Infinity") => format!("{wrapper}.NEGATIVE_INFINITY"),
        ("Integer", "2147483647") | ("Long", "9223372036854775807") => format!("{wrapper}.MAX_VALUE"),
        ("Integer", "-2147483648") | ("Long", "-9223372036854775808") => format!("{wrapper}.MIN_VALUE"),
        ("Integer" | "Boolean" | "Double", _) => text.to_owned(),
        ("Long", _) => format!("{text}L"),
        ("Float", _) => format!("{text}f"),
        ("Short" | "Byte", _) => format!("({}) {text}", wrapper.to_lowercase()),
        ("Character", _) => make::quoted(text, '\''),
        _ => return None,
    })
}

/// Whether a text is short, and has neither an object's address nor a character that was lost on its way here.
pub fn is_readable(text: &str) -> bool {
    let has_address = text.split('@').skip(1).any(starts_with_address);
    text.len() <= MAX_TEXT && !has_address && !text.contains(char::REPLACEMENT_CHARACTER)
}

/// A few hexadecimal digits may also start a word, or the host of a mail address.
fn starts_with_address(text: &str) -> bool {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_hexdigit());
    let digits = text.len() - rest.len();
    digits > 4 || (digits > 0 && !rest.starts_with(|letter: char| letter.is_alphanumeric() || letter == '.'))
}

#[cfg(test)]
mod tests {
    use super::{is_readable, primitive_literal};

    #[test]
    fn special_numbers_go_by_their_names() {
        for (wrapper, text, source) in [
            ("Double", "-Infinity", "Double.NEGATIVE_INFINITY"),
            ("Float", "NaN", "Float.NaN"),
            ("Integer", "-2147483648", "Integer.MIN_VALUE"),
            ("Integer", "-2147483647", "-2147483647"),
            ("Long", "2147483647", "2147483647L"),
            ("Byte", "-1", "(byte) -1"),
        ] {
            assert_eq!(primitive_literal(wrapper, text).as_deref(), Some(source));
        }
    }

    #[test]
    fn an_objects_address_is_not_readable_but_a_mail_address_is() {
        assert!(!is_readable("[shop.Cart@1b6d3586]") && !is_readable("Cart@1f"));
        assert!(is_readable("me@abc.org") && is_readable("me@example.org"));
    }
}
