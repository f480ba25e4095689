//! The baseline as text. `docs/formats.md` describes it.

use std::collections::HashSet;
use std::{fmt, iter, mem};

use super::entries::Baseline;
use super::gap::Gap;
use super::lasting_name::{LastingName, evenly_spaced};

const FIRST_VERSION: u32 = 1;
/// It adds Kotlin's names. A file without any is written as the first version, which earlier releases read too.
const VERSION: u32 = 2;
const HEADER: &str = "firsthand baseline";
const PREAMBLE: &str = "# The gaps that Firsthand's rules let pass. A line that is added here accepts untested code.";
const NEVER_RAN: &str = "never ran";
const UNCALLED: &str = "not called directly";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BaselineError {
    #[error("it is not a Firsthand baseline, which starts with `{HEADER}` and its version")]
    Foreign,
    #[error("it is of version {0}, and this release reads only up to version {VERSION}; upgrade Firsthand")]
    Newer(u32),
    #[error("line {0} marks a merge conflict; keep the lines of both sides, and prune the baseline")]
    Conflict(usize),
    #[error("line {0} is not like `shop.Cart#add(Item): {NEVER_RAN}, 3 lines missed`; correct or delete it")]
    BadLine(usize),
}

impl Baseline {
    /// Takes UTF-8, or UTF-16 with a byte order mark, with any line ends and in any order.
    pub fn parse(bytes: &[u8]) -> Result<Self, BaselineError> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let is_marker =
            |line: &str| ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| line.starts_with(marker));
        if let Some((number, _)) = lines.clone().find(|(_, line)| is_marker(line) && text.contains(HEADER)) {
            return Err(BaselineError::Conflict(number));
        }
        // After a merge, there may be two headers.
        let has_kotlin_names = match lines.clone().filter_map(|(_, line)| header(line)).max() {
            Some(FIRST_VERSION) => false,
            Some(VERSION) => true,
            Some(version) if version > VERSION => return Err(BaselineError::Newer(version)),
            _ => return Err(BaselineError::Foreign),
        };
        let mut baseline = Self { has_kotlin_names, ..Self::default() };
        for (number, line) in lines.filter(|(_, line)| header(line).is_none()) {
            let (key, gap) = entry(line).ok_or(BaselineError::BadLine(number))?;
            // Bytes of another encoding would make an entry that matches nothing.
            if line.contains('\u{fffd}') || !(has_kotlin_names || key.method.ends_with(')')) {
                return Err(BaselineError::BadLine(number));
            }
            // After a merge, a method may be there twice.
            let known = baseline.gaps.entry(key).or_default();
            *known = known.zip(gap, u32::max);
        }
        Ok(baseline)
    }

    /// The text that replaces an earlier file, and keeps its comments, empty lines, order and line ends.
    pub fn replacing(&self, earlier: &[u8]) -> String {
        let earlier = encoding_rs::UTF_8.decode(earlier).0;
        let line_end = if earlier.contains("\r\n") { "\r\n" } else { "\n" };
        let earlier = earlier.replace("\r\n", "\n");
        let is_remark = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
        let key = |line: &str| entry(line.trim()).filter(|_| !is_remark(line)).map(|(key, _)| self.current_name(key));
        let lines: Vec<_> = earlier.split_terminator(['\n', '\r']).map(|line| (line, key(line))).collect();
        if !lines.iter().any(|(line, _)| header(line).is_some()) {
            return self.to_string();
        }
        let mut unwritten: HashSet<_> = lines.iter().filter_map(|(_, key)| key.as_ref()).collect();
        let mut added =
            Vec::from_iter(self.gaps.iter().filter(|(key, _)| !unwritten.contains(key))).into_iter().peekable();

        // A comment belongs to the entry below it, so new entries go above both.
        let mut written = Vec::new();
        let mut remarks = Vec::new();
        let mut has_header = false;
        for (line, key) in &lines {
            if let Some(key) = key {
                written.extend(iter::from_fn(|| added.next_if(|(new, _)| *new < key)).map(line_of));
                written.append(&mut remarks);
                written.extend(self.gaps.get_key_value(key).filter(|_| unwritten.remove(key)).map(line_of));
            } else if *line == PREAMBLE {
                written.append(&mut remarks);
                written.push(PREAMBLE.to_owned());
            } else if header(line).is_some() && !mem::replace(&mut has_header, true) {
                written.append(&mut remarks);
                written.push(self.header());
            } else if is_remark(line) {
                remarks.push((*line).to_owned());
            }
        }
        written.into_iter().chain(added.map(line_of)).chain(remarks).map(|line| line + line_end).collect()
    }

    /// An entry that is renamed keeps its place, and so its comments.
    fn current_name(&self, earlier: LastingName) -> LastingName {
        self.renamed.get(&earlier).filter(|_| !self.gaps.contains_key(&earlier)).cloned().unwrap_or(earlier)
    }

    fn header(&self) -> String {
        format!("{HEADER} {}", if self.has_kotlin_names { VERSION } else { FIRST_VERSION })
    }
}

fn header(line: &str) -> Option<u32> {
    plain(line).strip_prefix(HEADER)?.trim().parse().ok()
}

/// In lower case, and with single spaces.
fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn entry(line: &str) -> Option<(LastingName, Gap)> {
    let (name, facts) = line.rsplit_once(':')?;
    let (class, method) = name.trim_end().split_once('#')?;
    let mut gap = Gap::default();
    for fact in facts.split(',') {
        gap = gap.zip(gap_of_fact(&plain(fact))?, u32::saturating_add);
    }
    Some((LastingName { class: class.trim().to_owned(), method: evenly_spaced(method) }, gap))
}

/// Reads `3 lines missed` or `never ran`.
fn gap_of_fact(fact: &str) -> Option<Gap> {
    let counted = fact.split_once(' ').and_then(|(count, what)| Some((count.parse::<u32>().ok()?, what)));
    let (count, what) = counted.unwrap_or((1, fact));
    let none = Gap::default();
    match what {
        NEVER_RAN => Some(Gap { never_ran: count, uncalled: count, ..none }),
        UNCALLED => Some(Gap { uncalled: count, ..none }),
        "line missed" | "lines missed" => Some(Gap { missed_lines: count, open_lines: count, ..none }),
        "line indirect" | "lines indirect" => Some(Gap { open_lines: count, ..none }),
        "branch missed" | "branches missed" => Some(Gap { missed_branches: count, ..none }),
        _ => None,
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{PREAMBLE}", self.header())?;
        self.gaps.iter().try_for_each(|entry| writeln!(f, "{}", line_of(entry)))
    }
}

fn line_of((LastingName { class, method }, gap): (&LastingName, &Gap)) -> String {
    let mut facts = Vec::new();
    for (count, what) in [(gap.never_ran, NEVER_RAN), (gap.uncalled - gap.never_ran, UNCALLED)] {
        match count {
            0 => {}
            1 => facts.push(what.to_owned()),
            _ => facts.push(format!("{count} {what}")),
        }
    }
    let mut add = |count: u32, singular: &str, plural: &str| {
        if count > 0 {
            facts.push(format!("{count} {}", if count == 1 { singular } else { plural }));
        }
    };
    add(gap.missed_lines, "line missed", "lines missed");
    add(gap.missed_branches, "branch missed", "branches missed");
    add(gap.open_lines - gap.missed_lines, "line indirect", "lines indirect");
    format!("{class}#{method}: {}", facts.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> String {
        include_str!("../../tests/fixtures/baseline-1.txt").replace('\r', "")
    }

    #[test]
    fn version_1_is_read_and_written_back() {
        let baseline = Baseline::parse(sample().as_bytes()).unwrap();
        assert_eq!(baseline.to_string(), sample());
        let gap = Gap { never_ran: 0, uncalled: 1, missed_lines: 2, open_lines: 7, missed_branches: 2 };
        assert_eq!(
            baseline.gaps[&LastingName { class: "shop.Cart".to_owned(), method: "add(Item, int)".to_owned() }],
            gap
        );
    }

    #[test]
    fn version_2_is_read_and_written_back() {
        let sample = include_str!("../../tests/fixtures/baseline-2.txt").replace('\r', "");
        for text in [sample.clone(), sample.replace(", ", ","), format!("firsthand baseline 1\n{sample}")] {
            assert_eq!(Baseline::parse(text.as_bytes()).unwrap().to_string(), sample);
        }
    }

    #[test]
    fn editors_and_merges_do_not_change_its_meaning() {
        let sample = sample();
        let utf16 = format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            format!("\u{feff}{}", sample.replace('\n', "\r\n")),
            sample.replace('\n', "\r"),
            sample.replace('\n', " \n\n\t"),
            sample.replace(", ", ",").replace("never ran", "Never  Ran"),
            sample.lines().rev().collect::<Vec<_>>().join("\n"),
            format!("{sample}{}", sample.replace("5 lines", "4 lines")),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(Baseline::parse(&bytes).unwrap().to_string(), sample);
        }
    }

    #[test]
    fn a_new_file_keeps_the_comments_order_and_line_ends_of_the_old() {
        let old = "# Ours.\nfirsthand baseline 1\n\n# Legacy: see a.Z#z(): never ran\na.Z#z(): 3 lines missed\n\
                   a.B#b(): never ran\n  # Soon tested\na.C#c(): never ran\na.Z#z(): 2 lines missed\n# The end\n";
        let new =
            "firsthand baseline 1\na.A#a(): never ran\na.B#b(): never ran\na.Z#z(): 1 line missed\nb.B#b(): never ran";
        let expected = "# Ours.\nfirsthand baseline 1\na.A#a(): never ran\n\n# Legacy: see a.Z#z(): never ran\n\
                        a.Z#z(): 1 line missed\na.B#b(): never ran\n  # Soon tested\nb.B#b(): never ran\n# The end\n";
        let new = Baseline::parse(new.as_bytes()).unwrap();
        for end in ["\n", "\r\n"] {
            assert_eq!(new.replacing(old.replace('\n', end).as_bytes()), expected.replace('\n', end));
        }
        assert_eq!(new.replacing(b""), new.to_string());
    }

    #[test]
    fn anything_else_is_refused_with_its_line() {
        let after_header = |line: &str| Baseline::parse(format!("firsthand baseline 1\r\n\r\n{line}").as_bytes());
        for line in ["a.B#c()", "a.B#c():", "a.B.c(): never ran", "a.B#c: never ran", "a.B#c(): -1 lines missed"] {
            assert_eq!(after_header(line), Err(BaselineError::BadLine(3)), "{line}");
        }
        assert_eq!(after_header("<<<<<<< HEAD"), Err(BaselineError::Conflict(3)));
        assert_eq!(
            Baseline::parse(b"firsthand baseline 1\na.B#gr\xf6\xdfe(): never ran"),
            Err(BaselineError::BadLine(2))
        );
        assert_eq!(Baseline::parse(b"firsthand baseline 3\nanything"), Err(BaselineError::Newer(3)));
        assert_eq!([&b""[..], b"<project/>"].map(Baseline::parse), [const { Err(BaselineError::Foreign) }; 2]);
    }
}
