//! The configuration of a contest: an INI file with the contest's keys, and a `[generator NAME]` section for each tool.

mod ini;
mod rankings;
mod text;
mod values;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::ini::{Entry, Property};
pub use self::rankings::read_rankings;
use self::text::{Fault, normalized};
#[cfg(test)]
pub use self::values::PLACEHOLDERS;

const MAX_TOOLS: usize = 50;
const MAX_NAME_LENGTH: usize = 60;
/// A tool has exactly one of these keys.
const KIND_KEYS: [&str; 3] = ["builtin", "command", "runtool"];

#[derive(Debug, Clone, PartialEq)]
pub struct Config {
    /// The folder of the file, which its paths start from.
    pub(crate) folder: PathBuf,
    pub(crate) subject_count: usize,
    pub(crate) budgets: Vec<Duration>,
    pub(crate) repetitions: u32,
    pub(crate) seed: u64,
    /// The sequences that our generator gets to show that a class is testable; with 0, every class is.
    pub(crate) trial: u64,
    pub(crate) samples_mutants: bool,
    /// The file of people's rankings.
    pub understandability: Option<PathBuf>,
    pub(crate) tools: Vec<Tool>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tool {
    pub name: String,
    pub kind: ToolKind,
    /// What its tests need beyond the project's class path.
    pub class_path: Vec<PathBuf>,
}

/// The names of the variants are part of each stored run's fingerprint.
#[derive(Debug, Clone, PartialEq)]
pub enum ToolKind {
    Guided,
    Random,
    /// The words of a command, with placeholders.
    Command(Vec<String>),
    Runtool(Vec<String>),
}

impl Config {
    pub fn read(path: &Path) -> firsthand_worker::Result<Self> {
        let mut folder = std::path::absolute(path).unwrap_or_default();
        folder.pop();
        Self::parse(&text::read(path)?, folder).map_err(|fault| fault.in_file(path))
    }

    fn parse(text: &str, folder: PathBuf) -> Result<Self, Fault> {
        let mut config = Self::with_defaults(folder);
        let mut keys_of_section = Vec::new();
        // The lines of the headings of the tools that have none of the `KIND_KEYS` so far.
        let mut incomplete_tools = Vec::new();
        for (line, entry) in ini::entries(text) {
            let applied = match entry {
                Entry::Section(heading) => {
                    keys_of_section.clear();
                    incomplete_tools.push(line);
                    config.add_tool(&heading)
                }
                Entry::Property(property) => {
                    note_key(&property, &mut keys_of_section).map_err(|message| Fault::at(line, message))?;
                    if is_kind(&property) {
                        incomplete_tools.pop();
                    }
                    config.set(&property)
                }
                Entry::Malformed => Err("write `key = value`, or `[generator NAME]`".to_owned()),
            };
            applied.map_err(|message| Fault::at(line, message))?;
        }
        if let Some(line) = incomplete_tools.first() {
            return Err(Fault::at(*line, "this generator needs `builtin`, `command` or `runtool`"));
        }
        if config.tools.is_empty() {
            return Err(Fault::of_file("it names no generator; add `[generator guided]` and `builtin = guided`"));
        }
        Ok(config)
    }

    fn with_defaults(folder: PathBuf) -> Self {
        Self {
            folder,
            subject_count: 10,
            budgets: vec![Duration::from_secs(30)],
            repetitions: 3,
            seed: 1,
            trial: 2000,
            samples_mutants: false,
            understandability: None,
            tools: Vec::new(),
        }
    }

    fn add_tool(&mut self, heading: &str) -> Result<(), String> {
        let name = tool_name(heading)
            .ok_or("write `[generator NAME]`, with letters, digits, spaces and - _ . + in the name")?;
        let is_taken = self.tools.iter().any(|tool| normalized(&tool.name) == normalized(name));
        if is_taken || self.tools.len() == MAX_TOOLS {
            return Err(format!("give {name} a name of its own, and name at most {MAX_TOOLS} generators"));
        }
        self.tools.push(Tool { name: name.to_owned(), kind: ToolKind::Guided, class_path: Vec::new() });
        Ok(())
    }

    /// After the first section, a property is the last tool's.
    fn set(&mut self, property: &Property) -> Result<(), String> {
        if let Some(tool) = self.tools.last_mut() {
            return tool.set(property, &self.folder);
        }
        match normalized(&property.key).as_str() {
            "classes" => self.subject_count = values::whole_number(property, 1..=10_000)? as usize,
            "repetitions" => self.repetitions = values::whole_number(property, 1..=1000)? as u32,
            "seed" => self.seed = values::whole_number(property, 0..=u32::MAX.into())?,
            "trial" => self.trial = values::whole_number(property, 0..=10_000_000)?,
            "budget" | "budgets" => self.budgets = values::budgets(property)?,
            "understandability" => self.understandability = Some(self.folder.join(property.value.trim_matches('"'))),
            "samplemutants" => self.samples_mutants = values::yes_or_no(property)?,
            _ => {
                return Err(format!(
                    "there is no `{}`; there are classes, budgets, repetitions, seed, trial, sample mutants and \
                     understandability",
                    property.key
                ));
            }
        }
        Ok(())
    }
}

impl Tool {
    fn set(&mut self, property: &Property, folder: &Path) -> Result<(), String> {
        match normalized(&property.key).as_str() {
            "builtin" => match normalized(property.plain_value()).as_str() {
                "guided" => self.kind = ToolKind::Guided,
                "random" => self.kind = ToolKind::Random,
                _ => return Err(property.refusal("give guided or random")),
            },
            "command" => self.kind = ToolKind::Command(values::command(property)?),
            "runtool" => self.kind = ToolKind::Runtool(values::command(property)?),
            "classpath" => self.class_path = values::class_path(property, folder),
            _ => {
                return Err(format!(
                    "a generator has no `{}`, only builtin, command, runtool and classpath; the contest's own keys \
                     come before the first generator",
                    property.key
                ));
            }
        }
        Ok(())
    }
}

fn is_kind(property: &Property) -> bool {
    KIND_KEYS.contains(&normalized(&property.key).as_str())
}

/// Refuses a key that means the same as an earlier one, as `budgets` does after `budget`.
fn note_key(property: &Property, earlier: &mut Vec<String>) -> Result<(), String> {
    let key = normalized(&property.key);
    let meaning = if is_kind(property) { KIND_KEYS[0] } else { key.trim_end_matches('s') };
    if earlier.iter().any(|other| other == meaning) {
        return Err(format!("`{}` says again what an earlier line has said; keep one", property.key));
    }
    earlier.push(meaning.to_owned());
    Ok(())
}

/// `None` unless the heading is `generator NAME`, with a name that a folder can have.
fn tool_name(heading: &str) -> Option<&str> {
    let (word, name) = heading.trim().split_once(char::is_whitespace)?;
    let name = name.trim().trim_matches('"');
    let is_plain = name.len() <= MAX_NAME_LENGTH
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || " -_.+".contains(letter));
    (normalized(word) == "generator" && is_plain).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "classes = 4\nbudgets = 1.5s, 2m\nsample mutants = yes\n\n[generator mine]\n\
        command = \"my tool\" C:\\a --class={class} '#'\n[generator base]\nbuiltin = random\n";

    fn read(bytes: &[u8]) -> Result<Config, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("contest.ini"), bytes).unwrap();
        let config = Config::read(&folder.path().join("contest.ini"));
        config.map(|config| Config { folder: PathBuf::new(), ..config }).map_err(|error| error.to_string())
    }

    #[test]
    fn the_file_reads_alike_however_it_was_saved() {
        let plain = read(PLAIN.as_bytes()).unwrap();
        assert_eq!((plain.subject_count, plain.samples_mutants), (4, true));
        assert_eq!(plain.budgets, [Duration::from_millis(1500), Duration::from_secs(120)]);
        assert_eq!(
            plain.tools[0].kind,
            ToolKind::Command(["my tool", r"C:\a", "--class={class}", "#"].map(String::from).into())
        );
        assert_eq!(plain.tools[1].kind, ToolKind::Random);

        let german = PLAIN.replace("1.5s, 2m", "1,5 S; 120;").replace("classes = 4", "; Größe\n  CLASSES=4,0 # few");
        let german =
            german.replace("sample mutants = yes", "Sample_Mutants = TRUE").replace("[generator", "[ Generator");
        let german = german.replace("= random", "= Random").replace('\n', "\r\n");
        let utf16 = [0xfeff].into_iter().chain(german.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let western = encoding_rs::WINDOWS_1252.encode(&german).0.into_owned();
        for bytes in [format!("\u{feff}{german}").into_bytes(), utf16, western, PLAIN.replace('\n', "\r").into_bytes()]
        {
            assert_eq!(read(&bytes).as_ref(), Ok(&plain));
        }
    }

    #[test]
    fn windows_paths_indentation_and_comments_are_taken_as_they_are() {
        let text = "  # The contest.\n\t[generator mine] ; the new one [2]\n  command = C:\\new\\tool.exe C:\\temp\\\n\n\
            \t; Its jars.\nclasspath = a.jar; \"b c.jar\"\n";
        let config = Config::parse(text, "here".into()).unwrap();
        let tool = Tool {
            name: "mine".to_owned(),
            kind: ToolKind::Command(vec![r"C:\new\tool.exe".to_owned(), r"C:\temp\".to_owned()]),
            class_path: vec![Path::new("here").join("a.jar"), Path::new("here").join("b c.jar")],
        };
        assert_eq!(config.tools, [tool]);
    }

    #[test]
    fn a_fault_is_named_with_its_line_and_the_next_step() {
        for (from, to, message) in [
            ("classes = 4", "clases = 4", ":1: there is no `clases`; there are classes,"),
            ("classes = 4", "classes = 1.000", ":1: `classes` is `1.000`; give a whole number from 1"),
            ("1.5s, 2m", "30,120", ":2: `budgets` is `30,120`; part budgets with `; `"),
            ("{class}", "{klass}", ":6: there is no {klass}; use {class}, "),
            ("builtin = random\n", "", ":7: this generator needs `builtin`"),
            ("builtin = random", "builtin = random\ncommand = x", ":9: `command` says again"),
            ("builtin = random", "builtin = random\nseed = 2", ":9: a generator has no `seed`"),
            ("generator base", "generator MINE", ":7: give MINE a name of its own"),
            ("[generator base]", "[generator base", ":7: write `[generator NAME]`"),
            ("builtin = random", "builtin: random", ":8: write `key = value`"),
            ("generator base", "generator ../x", ":7: write `[generator NAME]`"),
        ] {
            let fault = read(PLAIN.replace(from, to).as_bytes()).unwrap_err();
            assert!(fault.contains(message), "{fault}");
        }
        assert!(read(b"").unwrap_err().contains("it names no generator"));
        assert!(read(b"PK\x03\x04\0").unwrap_err().contains("it is not plain text"));
    }
}
