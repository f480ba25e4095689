//! The configuration file: lines of `key = value`, and a `[generator NAME]` before those of each generator.

mod rankings;
mod text;
mod time;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::rankings::read_rankings;
use self::text::{folded, words};
pub use self::time::time;
use crate::tool::PLACEHOLDERS;
use crate::{Error, Result};

const MAX_GENERATORS: usize = 50;

#[derive(Debug, Clone, PartialEq)]
pub struct Config {
    /// The folder of the file, which its paths start from.
    pub folder: PathBuf,
    pub classes: usize,
    pub budgets: Vec<Duration>,
    pub repetitions: u32,
    pub seed: u64,
    /// The sequences that our generator gets to show that a class is testable; with 0, every class is.
    pub trial: u64,
    pub samples_mutants: bool,
    pub understandability: Option<PathBuf>,
    pub entrants: Vec<Entrant>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entrant {
    pub name: String,
    pub way: Way,
    /// What its tests need beyond the project's class path.
    pub class_path: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Way {
    Guided,
    Random,
    /// The words of a command, with placeholders.
    Command(Vec<String>),
    Runtool(Vec<String>),
}

type Fault = String;

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let folder = std::path::absolute(path).ok().and_then(|it| it.parent().map(Path::to_owned)).unwrap_or_default();
        Self::parse(&text::read(path)?, folder).map_err(|(line, fault)| Error::in_file(path, line, &fault))
    }

    fn parse(text: &str, folder: PathBuf) -> std::result::Result<Self, (Option<usize>, Fault)> {
        let mut config = Self {
            folder,
            classes: 10,
            budgets: vec![Duration::from_secs(30)],
            repetitions: 3,
            seed: 1,
            trial: 2000,
            samples_mutants: false,
            understandability: None,
            entrants: Vec::new(),
        };
        // The keys of the present section, and for each generator its line until it has a way.
        let (mut keys, mut wayless) = (Vec::new(), Vec::new());
        for (number, line) in
            (1..).zip(text.lines().map(str::trim)).filter(|it| !it.1.is_empty() && !it.1.starts_with(['#', ';']))
        {
            let at = |fault: Fault| (Some(number), fault);
            if let Some(heading) = line.strip_prefix('[') {
                config.add_entrant(heading).map_err(at)?;
                keys.clear();
                wayless.push(Some(number));
                continue;
            }
            let (key, value) =
                line.split_once('=').ok_or_else(|| at("write `key = value`, or `[generator NAME]`".to_owned()))?;
            let is_way = ["builtin", "command", "runtool"].contains(&&*folded(key));
            let same = if is_way { "way".to_owned() } else { folded(key).trim_end_matches('s').to_owned() };
            if keys.contains(&same) {
                return Err(at(format!("`{}` says again what an earlier line has said; keep one", key.trim())));
            }
            keys.push(same);
            wayless.last_mut().filter(|_| is_way).map(Option::take);
            config.set(key.trim(), value.trim()).map_err(at)?;
        }
        match wayless.iter().flatten().next() {
            Some(line) => Err((Some(*line), "this generator needs `builtin`, `command` or `runtool`".to_owned())),
            None if wayless.is_empty() => {
                Err((None, "it names no generator; add `[generator guided]` and `builtin = guided`".to_owned()))
            }
            None => Ok(config),
        }
    }

    fn add_entrant(&mut self, heading: &str) -> std::result::Result<(), Fault> {
        let parts = heading.split_once(']').and_then(|it| it.0.trim().split_once(char::is_whitespace));
        let name = parts.filter(|it| folded(it.0) == "generator").map(|it| it.1.trim().trim_matches('"'));
        // It names a folder.
        let is_plain = |name: &&str| {
            name.len() <= 60
                && name.starts_with(char::is_alphanumeric)
                && name.chars().all(|it| it.is_alphanumeric() || " -_.+".contains(it))
        };
        let name = name
            .filter(is_plain)
            .ok_or("write `[generator NAME]`, with letters, digits, spaces and - _ . + in the name")?;
        if self.entrants.iter().any(|it| folded(&it.name) == folded(name)) || self.entrants.len() == MAX_GENERATORS {
            return Err(format!("give {name} a name of its own, and name at most {MAX_GENERATORS} generators"));
        }
        self.entrants.push(Entrant { name: name.to_owned(), way: Way::Guided, class_path: Vec::new() });
        Ok(())
    }

    fn set(&mut self, key: &str, whole: &str) -> std::result::Result<(), Fault> {
        // Only a command or a path can have a `#` of its own.
        let value = whole.split(" #").next().unwrap_or_default().trim().trim_matches('"');
        let count = |least: u64, most: u64| {
            let number = value.parse().ok().or_else(|| {
                text::number(value).filter(|it| it.fract() == 0.0 && *it >= 0.0 && value.len() < 5).map(|it| it as u64)
            });
            number
                .filter(|it| (least..=most).contains(it))
                .ok_or(format!("`{key}` is `{value}`; give a whole number from {least} to {most}"))
        };
        let command = || {
            let words = words(whole).ok_or(format!("`{key}` needs a command, with its quotes closed"))?;
            let names = words.iter().flat_map(|it| it.split('{').skip(1)).filter_map(|it| Some(it.split_once('}')?.0));
            let unknown = names
                .filter(|it| it.chars().all(char::is_alphabetic))
                .find(|it| !it.is_empty() && !PLACEHOLDERS.contains(&&*it.to_lowercase()));
            unknown.map_or(Ok(words.clone()), |it| {
                Err(format!("there is no {{{it}}}; use {{{}}}", PLACEHOLDERS.join("}, {")))
            })
        };
        match (&*folded(key), self.entrants.last_mut()) {
            ("classes", None) => self.classes = count(1, 10_000)? as usize,
            ("repetitions", None) => self.repetitions = count(1, 1000)? as u32,
            ("seed", None) => self.seed = count(0, u32::MAX.into())?,
            ("trial", None) => self.trial = count(0, 10_000_000)?,
            ("budget" | "budgets", None) => {
                self.budgets = budgets(value).map_err(|fault| format!("`{key}` is `{value}`; {fault}"))?
            }
            ("understandability", None) => self.understandability = Some(self.folder.join(whole.trim_matches('"'))),
            ("samplemutants", None) => {
                let truth = [["no", "false", "off", "0"], ["yes", "true", "on", "1"]]
                    .iter()
                    .position(|it| it.contains(&&*folded(value)));
                self.samples_mutants = truth.ok_or(format!("`{key}` is `{value}`; give yes or no"))? == 1;
            }
            ("builtin", Some(entrant)) if folded(value) == "guided" => entrant.way = Way::Guided,
            ("builtin", Some(entrant)) if folded(value) == "random" => entrant.way = Way::Random,
            ("builtin", Some(_)) => return Err(format!("`{key}` is `{value}`; give guided or random")),
            ("command", Some(entrant)) => entrant.way = Way::Command(command()?),
            ("runtool", Some(entrant)) => entrant.way = Way::Runtool(command()?),
            ("classpath", Some(entrant)) => {
                let entries = whole
                    .split(';')
                    .flat_map(|it| std::env::split_paths(it.trim().trim_matches('"')).collect::<Vec<_>>());
                entrant.class_path =
                    entries.filter(|it| !it.as_os_str().is_empty()).map(|it| self.folder.join(it)).collect();
            }
            (_, None) => {
                return Err(format!(
                    "there is no `{key}`; there are classes, budgets, repetitions, seed, trial, sample mutants and understandability"
                ));
            }
            (_, Some(_)) => {
                return Err(format!(
                    "a generator has no `{key}`, only builtin, command, runtool and classpath; the contest's own keys come before the first generator"
                ));
            }
        }
        Ok(())
    }
}

/// A comma between two digits is a decimal one, unless it could as well part two budgets.
fn budgets(list: &str) -> std::result::Result<Vec<Duration>, &'static str> {
    let mut items = vec![String::new()];
    for (at, letter) in list.char_indices() {
        let digits = list[at + letter.len_utf8()..].chars().take_while(char::is_ascii_digit).count();
        let is_decimal = letter == ',' && list[..at].ends_with(|it: char| it.is_ascii_digit()) && digits > 0;
        if is_decimal && digits > 1 && !list.contains(';') {
            return Err("part budgets with `; `, and write a fraction with a point");
        }
        match items.last_mut() {
            Some(item) if is_decimal || ![',', ';'].contains(&letter) => item.push(letter),
            _ => items.push(String::new()),
        }
    }
    let mut all: Vec<_> =
        items.iter().filter(|it| !it.trim().is_empty()).map(|it| time(it)).collect::<std::result::Result<_, _>>()?;
    all.sort();
    all.dedup();
    if all.is_empty() { Err("give at least one") } else { Ok(all) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "classes = 4\nbudgets = 1.5s, 2m\nsample mutants = yes\n\n[generator mine]\n\
        command = \"my tool\" C:\\a --class={class} '#'\n[generator base]\nbuiltin = random\n";

    fn read(bytes: &[u8]) -> std::result::Result<Config, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("contest.ini"), bytes).unwrap();
        let config = Config::read(&folder.path().join("contest.ini"));
        config.map(|it| Config { folder: PathBuf::new(), ..it }).map_err(|it| it.to_string())
    }

    #[test]
    fn the_file_reads_alike_however_it_was_saved() {
        let plain = read(PLAIN.as_bytes()).unwrap();
        assert_eq!((plain.classes, plain.samples_mutants), (4, true));
        assert_eq!(plain.budgets, [Duration::from_millis(1500), Duration::from_secs(120)]);
        assert_eq!(
            plain.entrants[0].way,
            Way::Command(["my tool", r"C:\a", "--class={class}", "#"].map(String::from).into())
        );
        assert_eq!(plain.entrants[1].way, Way::Random);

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
            ("generator base", "generator ../x", ":7: write `[generator NAME]`"),
        ] {
            let fault = read(PLAIN.replace(from, to).as_bytes()).unwrap_err();
            assert!(fault.contains(message), "{fault}");
        }
        assert!(read(b"").unwrap_err().contains("it names no generator"));
        assert!(read(b"PK\x03\x04\0").unwrap_err().contains("it is not plain text"));
    }
}
