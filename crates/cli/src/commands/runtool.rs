//! `firsthand runtool`: our generator, as an entrant of the SBFT contest or of `bench`.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use firsthand_generate::{Budget, Generator, Target, Wishes};
use firsthand_project::paths;
use firsthand_project::{Project, RunFolder};
use firsthand_worker::Context;

use crate::agent::Agent;
use crate::commands::generate::MAX_TESTS;
use crate::output;
use firsthand_analyze::context::ContextParts;
use firsthand_analyze::inputs::{self, Inputs};
use firsthand_worker::{Error, Result};

/// Of a budget, what is left for choosing and proving the tests: a share, but at least a time.
const RESERVE: (f64, f64) = (0.3, 8.0);
const MAX_COUNT: usize = 100_000;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Search at random, without feedback
    #[arg(long)]
    random: bool,
    /// [default: another one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A jar that the tests need and the benchmark does not name, such as JUnit's (repeatable)
    #[arg(long, value_name = "JAR")]
    classpath: Vec<PathBuf>,
    /// The `java` that runs the code
    #[arg(long, value_name = "PATH")]
    java: Option<PathBuf>,
    /// The Java release to write tests for
    #[arg(long, value_name = "N")]
    release: Option<u32>,
    #[command(flatten)]
    agent: Agent,
}

pub fn run(options: Options) -> Result<()> {
    let mut lines = Lines(io::stdin().lock());
    if lines.next("BENCHMARK")? != "BENCHMARK" {
        return Err(Error::Input("the first line must be BENCHMARK; docs/bench.md has the protocol".to_owned()));
    }
    let (_sources, classes) = (lines.path("the source folder")?, lines.path("the class folder")?);
    let entries = (0..lines.count("the number of class path entries")?).map(|_| lines.path("a class path entry"));
    let mut classpath = entries.collect::<Result<Vec<_>>>()?;
    let count = lines.count("the number of classes")?;
    let own = options.classpath.iter().map(|it| paths::absolute(it)).collect::<firsthand_project::Result<Vec<_>>>()?;
    classpath.extend(own.iter().cloned());

    let scratch = firsthand_worker::Scratch::new()?;
    let (root, data, java) = (scratch.path().join("empty"), scratch.path().join("data"), options.java.clone());
    std::fs::create_dir(&root).map_err(Error::io("create", &root))?;
    let project = Project {
        test_classes: vec![root.clone()],
        root,
        classes: vec![classes],
        classpath,
        java,
        release: options.release,
        ..Project::default()
    };
    RunFolder::prepare(&data, "test", &project)?;
    let inputs = Inputs::load(&inputs::Options::of(data), false)?;
    let (analysis, agent) =
        (&firsthand_analysis::analyse(&inputs.for_analysis(), &Default::default()), options.agent.find()?);
    let parts = ContextParts::new(&inputs, &agent.path)?;
    let context =
        Context { stages: &firsthand_worker::no_progress, ..parts.context(analysis, &crate::progress::stage) };
    let generator = Generator::new(context, None, &[])?;
    let compiler = generator.compiler()?;
    if !own.is_empty() {
        say(&format!(
            "CLASSPATH\n{}\n{}",
            own.len(),
            Vec::from_iter(own.iter().map(|it| it.to_string_lossy())).join("\n")
        ))?;
    }
    say("READY")?;

    for _ in 0..count {
        let (seconds, class) = (lines.count("the budget in seconds")? as f64, lines.next("the name of a class")?);
        let search = (seconds - (RESERVE.0 * seconds).max(RESERVE.1)).max(seconds / 5.0).max(0.1);
        let wishes = Wishes {
            budget: Budget::Time(Duration::from_secs_f64(search)),
            seed: options.seed.unwrap_or_else(|| fastrand::u64(..)),
            is_guided: !options.random,
            max_tests: MAX_TESTS,
            timeout: Duration::from_secs(5),
            threads: 1,
            shows_defects: false,
        };
        match generator.generate(&compiler, &Target::named(analysis, &class), &wishes, &|_| false) {
            Ok(all) => all.iter().flat_map(|it| &it.file).try_for_each(|file| {
                let path = Path::new("temp/testcases").join(file.class.replace('.', "/") + ".java");
                output::write(&path, |out| out.write_all(file.text.as_bytes()))
            })?,
            Err(error) if error.is_ours() => return Err(error),
            // The next class may fare better.
            Err(error) => eprintln!("firsthand: no tests for {class}: {error}"),
        }
        say("READY")?;
    }
    Ok(())
}

fn say(lines: &str) -> Result<()> {
    output::check_stdout(writeln!(io::stdout(), "{lines}").and_then(|()| io::stdout().flush()))
}

struct Lines<R>(R);

impl<R: BufRead> Lines<R> {
    fn next(&mut self, what: &str) -> Result<String> {
        let mut line = String::new();
        match self.0.read_line(&mut line) {
            Ok(1..) => Ok(line.trim_start_matches('\u{feff}').trim().to_owned()),
            _ => Err(Error::Input(format!("standard input has no line for {what}; docs/bench.md has the protocol"))),
        }
    }

    fn path(&mut self, what: &str) -> Result<PathBuf> {
        Ok(paths::absolute(Path::new(".").join(self.next(what)?).as_path())?)
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let line = self.next(what)?;
        line.parse()
            .ok()
            .filter(|it| *it <= MAX_COUNT)
            .ok_or_else(|| Error::Input(format!("{what} is `{line}`; give a whole number up to 100,000")))
    }
}
