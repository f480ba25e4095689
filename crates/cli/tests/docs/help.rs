//! What `firsthand COMMAND --help` prints, taken apart.

use std::process::Command;

use firsthand_testkit::{cli, run};

#[derive(Debug)]
pub struct Help {
    pub about: String,
    pub usage: String,
    pub sections: Vec<Section>,
}

/// A heading such as `Options:`, with what stands below it.
#[derive(Debug)]
pub struct Section {
    pub heading: String,
    pub entries: Vec<Entry>,
}

/// A command, an option or an example.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Such as `--top <N>`.
    pub term: String,
    pub description: String,
}

/// Where the options of a section are long, clap puts each description on a line of its own, indented so far.
const DESCRIPTION_INDENT: &str = "          ";

impl Help {
    /// That of the program itself if there is no command.
    pub fn of(command: Option<&str>) -> Help {
        let outcome = run(Command::new(cli()).args(command).arg("--help").env_remove("CLICOLOR_FORCE")).success();
        let mut lines = outcome.stdout.lines().filter(|line| !line.trim().is_empty());
        let about = lines.next().expect("the help starts with a sentence").to_owned();
        let usage = lines.next().and_then(|line| line.strip_prefix("Usage: ")).expect("the usage follows it");
        let usage = usage.replace("firsthand.exe", "firsthand");

        let mut sections: Vec<Section> = Vec::new();
        for line in lines {
            if line.starts_with(' ') {
                sections.last_mut().expect("an indented line has a heading").add_line(line);
            } else {
                sections.push(Section { heading: line.trim_end_matches(':').to_owned(), entries: Vec::new() });
            }
        }
        Help { about, usage, sections }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.sections.iter().flat_map(|section| &section.entries)
    }

    /// What the help shows as the default of an option, which is named without its dashes.
    pub fn default_of(&self, option: &str) -> Option<&str> {
        let start = format!("--{option} ");
        let entry = self.entries().find(|entry| entry.term.starts_with(&start))?;
        let (_, rest) = entry.description.split_once("[default: ")?;
        let (default, _) = rest.split_once(']')?;
        Some(default)
    }
}

impl Section {
    fn add_line(&mut self, line: &str) {
        if line.starts_with(DESCRIPTION_INDENT) {
            let entry = self.entries.last_mut().expect("a description follows its option");
            entry.description = format!("{} {}", entry.description, line.trim()).trim().to_owned();
        } else {
            let (term, description) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
            self.entries.push(Entry { term: term.to_owned(), description: description.trim().to_owned() });
        }
    }
}
