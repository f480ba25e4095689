//! Surefire's `argLine`: words split at white space, and kept together by either quote.

use std::collections::BTreeMap;

use firsthand_worker::{Error, Result};

/// The options that the JVM gets from a line, with each `@{property}` filled in.
pub fn split(line: &str, properties: &BTreeMap<String, String>) -> Vec<String> {
    let mut line = line.to_owned();
    for (name, value) in properties {
        line = line.replace(&format!("@{{{name}}}"), value);
    }
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    for letter in line.chars() {
        match open_quote {
            Some(quote) if letter == quote => open_quote = None,
            None if letter.is_whitespace() => words.extend(word.take()),
            None if letter == '"' || letter == '\'' => {
                open_quote = Some(letter);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

/// Writes an option so that it passes Maven and Surefire unchanged, as one word.
pub fn quote(option: &str) -> Result<String> {
    // Surefire turns other white space into spaces, and newer ones let a backslash hide a quote.
    let has_odd_space = option.chars().any(|letter| letter.is_ascii_whitespace() && letter != ' ');
    if has_odd_space || option.ends_with('\\') || ["\\\"", "\\$", "\\@"].iter().any(|pair| option.contains(pair)) {
        return Err(Error::Input(format!(
            "Surefire's argLine cannot carry {option}; move the project to a plainer path"
        )));
    }
    // An empty pair of quotes after $ and @ keeps them from starting $$, ${...} or @{...}.
    let plain = option.replace('"', "\"'\"'\"").replace('$', "$\"\"").replace('@', "@\"\"");
    Ok(format!("\"{plain}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_option_is_split_into_itself() {
        let properties = BTreeMap::from([("argLine".to_owned(), "-ea 'a b'".to_owned())]);
        let option = "-agentpath:/a \"b\"/'c' $$x @{argLine}";
        let line = format!("@{{argLine}}\n -Dx=\"1 2\"3 {}", quote(option).unwrap());
        assert_eq!(split(&line, &properties), ["-ea", "a b", "-Dx=1 23", option]);
        assert!(quote("a\tb").is_err() && quote("a\\").is_err());
    }
}
