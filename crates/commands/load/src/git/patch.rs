//! The changed lines in a patch that Git prints.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use firsthand_analysis::Change;

/// Reads a patch without context and prefixes.
pub fn parse(patch: &str) -> HashMap<PathBuf, Change> {
    let mut files = HashMap::<_, Vec<_>>::new();
    // An added line can look like a file's header, but only after the first hunk.
    let mut file = PathBuf::new();
    let mut in_header = false;
    for line in patch.split('\n') {
        if line.starts_with("diff --git ") {
            in_header = true;
        } else if let Some(name) = line.strip_prefix("+++ ").filter(|_| in_header) {
            file = unquote(name.trim_end_matches('\t')).into();
        } else if let Some(range) = new_lines(line) {
            in_header = false;
            files.entry(file.clone()).or_default().push(range);
        }
    }
    files.into_iter().map(|(file, ranges)| (file, Change::Lines(ranges))).collect()
}

/// Of `@@ -7,2 +8,3 @@`.
fn new_lines(header: &str) -> Option<Range<u32>> {
    let range = header.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, length) = range.split_once(',').unwrap_or((range, "1"));
    let start = start.parse::<u32>().ok()?;
    let length = length.parse::<u32>().ok()?;
    // Git names the line before a removal.
    let start = start.checked_add((length == 0).into())?;
    Some(start..start.checked_add(length)?)
}

/// Git writes a name with a quote, a backslash or a control character as a C string.
fn unquote(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return name.to_owned() };
    let mut plain = String::new();
    let mut rest = quoted.chars();
    while let Some(letter) = rest.next() {
        if letter == '\\' {
            plain.extend(unescape(&mut rest));
        } else {
            plain.push(letter);
        }
    }
    plain
}

/// Takes what follows a backslash.
fn unescape(rest: &mut std::str::Chars<'_>) -> Option<char> {
    let letter = match rest.next()? {
        'a' => '\x07',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        first @ '0'..='3' => {
            let octal: String = [first].into_iter().chain(rest.take(2)).collect();
            char::from(u8::from_str_radix(&octal, 8).ok()?)
        }
        other => other,
    };
    Some(letter)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn hunks_go_to_their_file_whatever_its_name_and_content() {
        let patch = "diff --git a b.java a b.java\n--- a b.java\t\n+++ a b.java\t\n@@ -3 +3 @@ x\n-a\n+++ i;\n\
                     @@ -9,2 +8,0 @@\n-a\n-b\ndiff --git x x\n+++ \"ä\\\"\\t\\001.java\"\n@@ -0,0 +1,2 @@\n+a\n+b";
        let files = parse(patch);
        assert_eq!(files[Path::new("a b.java")], Change::Lines(vec![3..4, 9..9]));
        assert_eq!(files[Path::new("ä\"\t\u{1}.java")], Change::Lines(Vec::from_iter(Some(1..3))));
        assert_eq!(files.len(), 2);
    }
}
