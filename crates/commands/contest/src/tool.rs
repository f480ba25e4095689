//! Runs one generator on one class: as a plain command, or through the contest's `runtool` protocol.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use firsthand_project::Project;
use firsthand_project::io_error;
use firsthand_worker::{Program, Silence};

use crate::{Entrant, Error, Result, Way};

pub const PLACEHOLDERS: [&str; 8] = ["class", "budget", "seed", "out", "classes", "classpath", "sources", "here"];
/// For a generator to answer `BENCHMARK`, which is not counted against it.
const SETTING_UP: Duration = Duration::from_secs(300);
const MAX_ENTRIES: usize = 10_000;

#[derive(Debug, Clone, Copy)]
pub struct Assignment<'a> {
    pub project: &'a Project,
    pub class: &'a str,
    /// The folder or jar that holds it.
    pub classes: &'a Path,
    pub budget: Duration,
    pub seed: u64,
    /// The generator runs in it. It is emptied first.
    pub folder: &'a Path,
    /// The folder of the configuration.
    pub here: &'a Path,
    /// Our own program, and what `runtool` needs after its name.
    pub firsthand: &'a [String],
}

#[derive(Debug)]
pub struct Played {
    pub tests: PathBuf,
    pub time: Duration,
    pub is_stopped: bool,
    /// Whether it has ended with an error, and without any file.
    pub has_failed: bool,
    /// What the tests need beyond the project's class path.
    pub class_path: Vec<PathBuf>,
}

/// A generator that fails on a class has just written no tests. One that cannot even start is an error.
pub fn play(entrant: &Entrant, assignment: &Assignment<'_>) -> Result<Played> {
    let (folder, tests) = (assignment.folder, assignment.folder.join("temp").join("testcases"));
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(io_error("remove", folder))?;
    }
    fs::create_dir_all(&tests).map_err(io_error("create", &tests))?;
    let own = |more: &[&str]| {
        let seed = [format!("--seed={}", assignment.seed)];
        Vec::from_iter(assignment.firsthand.iter().cloned().chain(seed).chain(more.iter().map(|it| (*it).to_owned())))
    };
    let words = match &entrant.way {
        Way::Guided => own(&[]),
        Way::Random => own(&["--random"]),
        Way::Command(words) | Way::Runtool(words) => words.iter().map(|it| assignment.filled(it, &tests)).collect(),
    };
    let is_path = Path::new(&words[0]).components().count() > 1;
    let mut command = Command::new(if is_path { assignment.here.join(&words[0]) } else { words[0].clone().into() });
    let failed = |fault: &str, said: String| {
        Error::Input(format!(
            "the generator {} {fault}; mend its entry, and run again to resume. It said:\n{said}",
            entrant.name
        ))
    };
    let started = Program::start(command.args(&words[1..]).current_dir(folder), &folder.join("log"));
    let mut program = started.map_err(|cause| failed("cannot start", cause.to_string()))?;

    let (mut class_path, is_plain) = (entrant.class_path.clone(), matches!(entrant.way, Way::Command(_)));
    if is_plain {
        program.say_no_more();
    } else {
        let more = assignment
            .greet(&mut program)
            .ok_or_else(|| failed("did not answer BENCHMARK with READY", program.last_words()))?;
        class_path.extend(more);
        program.say(&assignment.seconds());
        program.say(assignment.class);
    }
    let start = Instant::now();
    let is_stopped = loop {
        match program.line(start + 2 * assignment.budget) {
            Ok(line) if is_plain || line != "READY" => {}
            ending => break ending == Err(Silence::Late),
        }
    };
    let (time, is_empty) = (start.elapsed(), fs::read_dir(&tests).is_ok_and(|mut it| it.next().is_none()));
    Ok(Played { tests, time, is_stopped, has_failed: is_empty && program.has_failed(), class_path })
}

impl Assignment<'_> {
    /// The protocol knows no fractions.
    fn seconds(&self) -> String {
        self.budget.as_secs().max(1).to_string()
    }

    fn sources(&self) -> &Path {
        self.project.sources.first().unwrap_or(&self.project.root)
    }

    /// Without the project's own tests, which a generator is not to see.
    fn class_path(&self) -> Vec<&PathBuf> {
        let Project { classes, classpath, module_path, test_classes, .. } = self.project;
        let mut all = Vec::new();
        for entry in [classes, classpath, module_path].into_iter().flatten() {
            all.extend((entry.exists() && !test_classes.contains(entry) && !all.contains(&entry)).then_some(entry));
        }
        all
    }

    /// In one pass, so that no value is taken for a placeholder.
    fn filled(&self, word: &str, tests: &Path) -> String {
        let path = |path: &Path| path.to_string_lossy().into_owned();
        let class_path = std::env::join_paths(self.class_path()).unwrap_or_default();
        let values = [
            self.class.to_owned(),
            self.seconds(),
            self.seed.to_string(),
            path(tests),
            path(self.classes),
            path(class_path.as_ref()),
            path(self.sources()),
            path(self.here),
        ];
        let mut pieces = word.split('{');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let known = piece.split_once('}').and_then(|(name, rest)| {
                Some((PLACEHOLDERS.iter().position(|it| it.eq_ignore_ascii_case(name))?, rest))
            });
            known.map_or_else(|| format!("{text}{{{piece}"), |(at, rest)| format!("{text}{}{rest}", values[at]))
        })
    }

    /// The class path that the tool answers with.
    fn greet(&self, program: &mut Program) -> Option<Vec<PathBuf>> {
        let (entries, deadline) = (self.class_path(), Instant::now() + SETTING_UP);
        program.say("BENCHMARK");
        [self.sources(), self.classes].iter().for_each(|it| program.say(&it.to_string_lossy()));
        program.say(&entries.len().to_string());
        entries.iter().for_each(|it| program.say(&it.to_string_lossy()));
        program.say("1");
        let mut more = Vec::new();
        loop {
            match &*program.line(deadline).ok()? {
                "READY" => return Some(more),
                "CLASSPATH" => {
                    for _ in 0..program.line(deadline).ok()?.parse::<usize>().ok().filter(|it| *it <= MAX_ENTRIES)? {
                        let entry = program.line(deadline).ok()?;
                        more.push(
                            Some(self.folder.join(&entry))
                                .filter(|it| it.exists())
                                .unwrap_or_else(|| self.here.join(entry)),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}
