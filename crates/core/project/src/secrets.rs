//! Keeps the values of variables, properties and JVM options out of what we write.
//!
//! A name says nothing about whether its value is secret, so every value counts. What differs is how a value is looked
//! for: the shorter it is, the likelier it is to occur by chance.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;

use crate::{FORK_NUMBER, Launch};

/// A value of this length does not occur by chance, even inside a longer word.
const DISTINCT: usize = 8;
/// A shorter value counts only if the build sets it or the code names it, and then only as a whole word.
const SHORT: usize = 4;
/// These tell nothing, and are in every other message. So is any single character.
const NO_SECRETS: [&str; 3] = ["true", "false", "null"];
/// Maven's script puts its arguments here. Only the values in them can be secret, and the rest is in many a file's name.
const MAVEN_COMMAND_LINE: &str = "MAVEN_CMD_LINE_ARGS";
/// Starts a concealed text. Unicode keeps this character for such uses.
const CONCEALED: char = '\u{FDD0}';
/// What `java.net.URLEncoder` escapes.
const URL_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'*');

/// The values that a test JVM is given, each with the name that stands in for it.
#[derive(Clone, Default)]
pub struct Secrets {
    settings: Vec<Setting>,
    /// The texts that the project's own code spells out.
    literals: BTreeSet<String>,
    /// The folder that workers see only a copy of.
    copied: Option<String>,
    patterns: Vec<Pattern>,
    /// Each run of [`DISTINCT`] bytes in a token, since messages cut long values short.
    fragments: FxHashMap<[u8; DISTINCT], Fragment>,
}

/// A variable, property or option.
#[derive(Clone)]
struct Setting {
    name: String,
    value: String,
    /// Else it is inherited, and most likely not meant for the tests.
    is_set_by_build: bool,
}

/// A value, a part of one, or an encoding of one.
#[derive(Clone)]
struct Pattern {
    /// No two have the same.
    name: String,
    text: String,
    is_whole_word: bool,
}

#[derive(Clone, Copy)]
struct Fragment {
    pattern: usize,
    /// Where it starts in the pattern's text.
    offset: usize,
}

/// A place in a text that shows a pattern, from this offset in it on.
struct Match {
    range: Range<usize>,
    pattern: usize,
    offset: usize,
}

impl Secrets {
    /// Those of the launch, and the variables that a worker inherits from this process.
    pub fn of(launch: &Launch) -> Self {
        let inherited = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        Self::with_inherited(launch, inherited.collect())
    }

    fn with_inherited(launch: &Launch, inherited: BTreeMap<String, String>) -> Self {
        let mut settings = Vec::new();
        let mut add = |name: &str, value: &str, is_set_by_build: bool| {
            settings.push(Setting { name: name.to_owned(), value: value.to_owned(), is_set_by_build });
        };
        for (option, value) in launch.jvm_options.iter().filter_map(|option| option.split_once('=')) {
            match option.strip_prefix("-D") {
                Some(property) => add(property, value, true),
                // What follows the colon may be the path of an agent.
                None => add(option.split(':').next().unwrap_or(option), value, false),
            }
        }
        // Maven hands our own options to the tests too.
        let properties = launch.properties.iter().filter(|(name, _)| !name.starts_with("firsthand."));
        for (name, value) in properties.chain(&launch.env) {
            add(name, value, true);
        }
        for (name, value) in &inherited {
            if name != MAVEN_COMMAND_LINE {
                add(name, value, false);
                continue;
            }
            for (_, assigned) in value.split_whitespace().filter_map(|argument| argument.split_once('=')) {
                add(name, assigned, false);
            }
        }
        Self { settings, ..Self::default() }.indexed()
    }

    /// Takes in the string literals of the project's own code.
    ///
    /// A value that is one of them is no secret: the sources have it anyway, and a mask would only tell which variable
    /// has it too. An inherited variable that one of them names is looked for as closely as one that the build sets.
    pub fn with_literals(self, literals: BTreeSet<String>) -> Self {
        Self { literals, ..self }.indexed()
    }

    /// For what workers say, who see `folder` as a copy inside `scratch`, and so other paths in the values.
    pub fn with_copies(mut self, folder: &Path, scratch: &Path) -> Self {
        let value = scratch.to_string_lossy().into_owned();
        self.settings.push(Setting { name: "scratch".to_owned(), value, is_set_by_build: false });
        Self { copied: Some(folder.to_string_lossy().into_owned()), ..self }.indexed()
    }

    /// Whether [`Self::mask`] would change the text.
    pub fn occur_in(&self, text: &str) -> bool {
        !self.matches(text).is_empty()
    }

    /// Whether a secret, read as a number, is this one.
    pub fn has_number(&self, number: f64) -> bool {
        number.abs() >= 10.0 && self.patterns.iter().any(|pattern| pattern.text.parse() == Ok(number))
    }

    /// The text with `${name}` for each value in it, and `${name[3..12]}` for those bytes of one.
    pub fn mask(&self, text: &str) -> String {
        let mut matches = self.matches(text);
        matches.sort_by_key(|found| (found.range.start, Reverse(found.range.end), found.pattern));
        let mut masked = String::new();
        let mut done = 0;
        for Match { range, pattern, offset } in matches {
            if range.end <= done {
                continue;
            }
            // Of two that overlap, the second is masked from where the first ends.
            let start = range.start.max(done);
            let shown = offset + (start - range.start)..offset + range.len();
            let Pattern { name, text: value, .. } = &self.patterns[pattern];
            masked += &text[done..start];
            masked +=
                &if shown.len() == value.len() { format!("${{{name}}}") } else { format!("${{{name}[{shown:?}]}}") };
            done = range.end;
        }
        masked + &text[done..]
    }

    /// Undoes [`Self::mask`], with today's values. A name that has none stays as it is.
    pub fn unmask(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.value_of(name)?, rest))) {
                Some((value, rest)) => plain.extend([value, rest]),
                None => plain.extend(["${", piece]),
            }
        }
        plain
    }

    /// A masked text that [`Self::reveal`] can tell from one that merely looks so. `None` if it has no secret.
    pub fn conceal(&self, text: &str) -> Option<String> {
        self.occur_in(text).then(|| format!("{CONCEALED}{}", self.mask(text)))
    }

    /// `None` if the text is not from [`Self::conceal`].
    pub fn reveal(&self, text: &str) -> Option<String> {
        text.strip_prefix(CONCEALED).map(|masked| self.unmask(masked))
    }

    /// `name` may end in a range of bytes.
    fn value_of(&self, name: &str) -> Option<&str> {
        let whole = |name: &str| self.patterns.iter().find(|pattern| pattern.name == name).map(|found| &*found.text);
        whole(name).or_else(|| {
            let (name, range) = name.strip_suffix(']')?.rsplit_once('[')?;
            let (start, end) = range.split_once("..")?;
            whole(name)?.get(start.parse().ok()?..end.parse().ok()?)
        })
    }

    fn matches(&self, text: &str) -> Vec<Match> {
        let mut matches = Vec::new();
        if self.literals.contains(text) {
            return matches;
        }
        for (position, pattern) in self.patterns.iter().enumerate() {
            if pattern.text.len() > text.len() || !text.contains(&pattern.text) {
                continue;
            }
            for (start, found) in text.match_indices(&pattern.text) {
                let range = start..start + found.len();
                if !pattern.is_whole_word || is_whole_word(text, &range) {
                    matches.push(Match { range, pattern: position, offset: 0 });
                }
            }
        }
        let mut start = 0;
        while let Some(window) = text.as_bytes()[start..].first_chunk() {
            let Some(&Fragment { pattern, offset }) = self.fragments.get(window) else {
                start += 1;
                continue;
            };
            // Tokens are ASCII, so the match ends between two characters.
            let rest = self.patterns[pattern].text[offset..].bytes();
            let length = text[start..].bytes().zip(rest).take_while(|(found, expected)| found == expected).count();
            matches.push(Match { range: start..start + length, pattern, offset });
            start += length + 1 - DISTINCT;
        }
        matches
    }

    /// Works out the patterns from the other fields.
    fn indexed(mut self) -> Self {
        self.patterns.clear();
        self.fragments.clear();
        let settings = std::mem::take(&mut self.settings);
        // Whole values come first, so that they get the plain names.
        for setting in &settings {
            self.add_pattern(setting, setting.value.trim(), self.is_meant_for_tests(setting));
        }
        for setting in &settings {
            if self.literals.contains(setting.value.trim()) {
                continue;
            }
            for text in parts(&setting.value, self.copied.as_deref()) {
                self.add_pattern(setting, &text, false);
            }
            for text in encodings(setting.value.trim()) {
                self.add_pattern(setting, &text, false);
            }
        }
        for (position, pattern) in self.patterns.iter().enumerate().filter(|(_, pattern)| is_token(&pattern.text)) {
            for (offset, window) in pattern.text.as_bytes().array_windows().enumerate() {
                self.fragments.entry(*window).or_insert(Fragment { pattern: position, offset });
            }
        }
        for window in self.literals.iter().flat_map(|literal| literal.as_bytes().array_windows()) {
            self.fragments.remove(window);
        }
        Self { settings, ..self }
    }

    fn is_meant_for_tests(&self, setting: &Setting) -> bool {
        setting.is_set_by_build || self.literals.contains(&setting.name)
    }

    fn add_pattern(&mut self, setting: &Setting, text: &str, is_meant_for_tests: bool) {
        let length = text.chars().count();
        let shortest = if is_meant_for_tests { 2 } else { SHORT };
        let is_known = self.literals.contains(text) || self.patterns.iter().any(|pattern| pattern.text == text);
        if length < shortest || is_known || NO_SECRETS.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return;
        }
        let is_whole_word = length < if is_meant_for_tests { SHORT } else { DISTINCT };
        let mut name = setting.name.clone();
        let mut number = 1;
        while self.patterns.iter().any(|pattern| pattern.name == name) {
            number += 1;
            name = format!("{}#{number}", setting.name);
        }
        self.patterns.push(Pattern { name, text: text.to_owned(), is_whole_word });
    }
}

/// It never shows a value.
impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.settings.iter().map(|setting| &setting.name)).finish()
    }
}

fn is_whole_word(text: &str, range: &Range<usize>) -> bool {
    let is_letter = char::is_alphanumeric;
    let word = &text[range.clone()];
    let goes_on_before = word.starts_with(is_letter) && text[..range.start].ends_with(is_letter);
    let goes_on_after = word.ends_with(is_letter) && text[range.end..].starts_with(is_letter);
    !goes_on_before && !goes_on_after
}

/// Whether it looks like a key or a password, rather than like a path, an address, a class name or a sentence.
fn is_token(text: &str) -> bool {
    let is_path = text.starts_with(['/', '.']) || text.contains('\\') || text.contains(":/") || text.contains("=/");
    let has_digit = text.contains(|letter: char| letter.is_ascii_digit());
    let is_long_word = text.len() >= 2 * DISTINCT && !text.contains('.');
    text.bytes().all(|byte| byte.is_ascii_graphic()) && !is_path && (has_digit || is_long_word)
}

/// What code may take out of a value, and what stays the same of it from worker to worker.
fn parts(value: &str, copied: Option<&str>) -> Vec<String> {
    let mut parts: Vec<&str> = value.lines().collect();
    parts.extend(value.split(FORK_NUMBER));
    if let Some(folder) = copied {
        parts.extend(value.split(folder));
    }
    // As in `-Dtoken=abc -Xmx1g`, or in `jdbc:h2:mem:db;password=abc`.
    for assignment in value.split([' ', '\n', ';', ',', '&', '?']) {
        parts.extend(assignment.split_once('=').map(|(_, value)| value.trim_matches(['"', '\''])));
    }
    // As in `https://user:abc@host`, or in `user:abc`.
    let credentials = match value.split_once("://") {
        Some((_, address)) => address.rsplit_once('@').map(|(credentials, _)| credentials),
        None => Some(value).filter(|value| value.matches(':').count() == 1),
    };
    parts.extend(credentials.map(|both| both.split_once(':').map_or(both, |(_, password)| password)));
    // As in `Bearer abc123def`.
    parts.extend(value.split_whitespace().filter(|word| word.len() >= DISTINCT && is_token(word)));
    parts.into_iter().map(|part| part.trim().to_owned()).collect()
}

/// The forms that a value takes in a header or an address.
fn encodings(value: &str) -> Vec<String> {
    let mut forms = Vec::new();
    if value.len() <= SHORT || value.starts_with('/') {
        return forms;
    }
    forms.extend([value.to_uppercase(), value.to_lowercase()].into_iter().filter(|form| form.len() >= DISTINCT));
    forms.push(utf8_percent_encode(value, URL_ESCAPED).to_string().replace("%20", "+"));
    // Base64 takes three bytes at a time, so its letters depend on where the value starts. Those at both ends also
    // depend on the bytes around it, and are left out.
    for bytes_before in 0..3 {
        let bytes = [&[0, 0][..bytes_before], value.as_bytes()].concat();
        let letters = (8 * bytes_before).div_ceil(6)..8 * bytes.len() / 6;
        forms.extend(Some(STANDARD_NO_PAD.encode(bytes)[letters].to_owned()).filter(|form| form.len() >= DISTINCT));
    }
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets() -> Secrets {
        let pairs =
            |all: &[(&str, &str)]| all.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let launch = Launch {
            jvm_options: vec!["-Dapi.key=k3y-9f8e7d6c5b4a".into(), "-javaagent:/opt/a.jar=licence=L1CENCE".into()],
            properties: pairs(&[
                ("pin", "731"),
                ("mode", "strict"),
                ("verbose", "true"),
                ("forks", "2"),
                ("db", "postgres://app:hunter2@db.example/shop"),
                ("store", "/home/me/shop/private/keys.p12"),
                ("schema", "tenant_${surefire.forkNumber}"),
            ]),
            env: pairs(&[("WORD", "opensesame"), ("PEM", "first line\nsecond line")]),
            ..Launch::default()
        };
        let inherited = pairs(&[("USER", "root"), ("CVV", "987"), ("LINES", "654"), ("WORD", "overridden")]);
        Secrets::with_inherited(&launch, inherited)
            .with_literals(["strict", "CVV", "the root of it"].map(str::to_owned).into())
            .with_copies("/home/me/shop".as_ref(), "/tmp/firsthand-1".as_ref())
    }

    #[test]
    fn values_are_masked_in_every_form_and_unmasked_again() {
        let secrets = secrets();
        for (text, masked) in [
            ("Bearer k3y-9f8e7d6c5b4a!", "Bearer ${api.key}!"),
            ("xopensesamex, overridden", "x${WORD}x, ${WORD#2}"),
            ("pin 731, code 987, by root", "pin ${pin}, code ${CVV}, by ${USER}"),
            ("expected:<k3y-9f8e7[d]...> é", "expected:<${api.key[0..9]}[d]...> é"),
            ("no access with hunter2", "no access with ${db#2}"),
            ("bad L1CENCE", "bad ${-javaagent#2}"),
            ("at second line", "at ${PEM#3}"),
            ("in tenant_3", "in ${schema#2}3"),
            ("OPENSESAME", "${WORD#3}"),
            ("/tmp/firsthand-1/4/shop/private/keys.p12", "${scratch}/4/shop${store#2}"),
        ] {
            assert_eq!(secrets.mask(text), masked);
            assert_eq!(secrets.unmask(masked), text);
        }
        for user in ["a", "ab", "abc"] {
            let header = STANDARD_NO_PAD.encode(format!("{user}:opensesame."));
            assert!(secrets.occur_in(&header), "{header}");
        }
        assert!(secrets.has_number(731.0) && !secrets.has_number(2.0) && !secrets.has_number(654.0));
        assert!(!format!("{secrets:?}").contains("opensesame"));
    }

    #[test]
    fn of_mavens_command_line_only_the_values_are_secret() {
        let line = "test -Dsurefire.rerunFailingTestsCount=2 -Dtoken=k3y-9f8e7d6c5b4a";
        let secrets = Secrets::with_inherited(&Launch::default(), [(MAVEN_COMMAND_LINE.into(), line.into())].into());
        assert!(!secrets.occur_in("target/surefire.reports") && !secrets.mask(line).contains("9f8e"));
    }

    #[test]
    fn what_occurs_by_chance_or_stands_in_the_code_is_left_alone() {
        let secrets = secrets();
        for text in ["true", "2 of 654", "17310", "uprooted", "be strict", "the root of it", "${unknown} ${", ""] {
            assert_eq!((secrets.mask(text), secrets.unmask(text)), (text.to_owned(), text.to_owned()));
        }
    }
}
