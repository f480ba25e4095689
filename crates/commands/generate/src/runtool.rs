//! `firsthand runtool`: our generator, as an entrant of the SBFT contest or of `bench`. `docs/bench.md` has the protocol.

use std::io::BufRead;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use firsthand_load::context::ContextParts;
use firsthand_load::inputs::{self, Inputs};
use firsthand_project::{Project, RunFolder, paths};
use firsthand_worker::{Error, Result, Scratch, Timeout, no_progress};

use crate::generator::Generator;
use crate::target::Target;

/// Of a budget, what is left for choosing and proving the tests: a share, but at least a time.
const RESERVED_SHARE: f64 = 0.3;
const RESERVED_SECONDS: f64 = 8.0;
const TEST_TIMEOUT_SECONDS: u64 = 5;
const MAX_COUNT: usize = 100_000;

#[derive(Debug, clap::Args)]
#[group(id = "runtool")]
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
}

/// What the caller is to put out, at once.
#[derive(Debug)]
pub enum Output<'o> {
    /// A line for the contest.
    Reply(&'o str),
    TestFile {
        path: &'o Path,
        text: &'o str,
    },
    /// A line for the user.
    Warning(&'o str),
}

/// Serves one benchmark, whose requests are the lines of `input`.
pub fn run(
    options: &Options,
    agent: &Path,
    input: &mut dyn BufRead,
    emit: &dyn Fn(Output<'_>) -> Result<()>,
) -> Result<()> {
    let mut requests = Requests { input };
    let benchmark = requests.benchmark()?;
    let own_jars = paths::all_absolute(&options.classpath)?;
    let scratch = Scratch::new()?;
    let inputs = load(options, &benchmark, &own_jars, scratch.path())?;
    let analysis = firsthand_analysis::analyse(&inputs.for_analysis(), &Default::default());
    let context_parts = ContextParts::new(&inputs, agent)?;
    let generator = Generator::new(context_parts.context(&analysis, &no_progress), None, &[])?;
    let compiler = generator.compiler()?;
    if !own_jars.is_empty() {
        emit(Output::Reply("CLASSPATH"))?;
        emit(Output::Reply(&own_jars.len().to_string()))?;
        for jar in &own_jars {
            emit(Output::Reply(&jar.to_string_lossy()))?;
        }
    }
    emit(Output::Reply("READY"))?;

    for _ in 0..benchmark.class_count {
        let seconds = requests.count("the budget in seconds")?;
        let class = requests.line("the name of a class")?;
        let targets = Target::named(&analysis, &class);
        match generator.generate(&compiler, &targets, &options.for_one_class(seconds), &|_| false) {
            Ok(results) => {
                for file in results.iter().filter_map(|result| result.file.as_ref()) {
                    let path = Path::new("temp/testcases").join(format!("{}.java", file.class.to_internal()));
                    emit(Output::TestFile { path: &path, text: &file.text })?;
                }
            }
            Err(error) if error.is_ours() => return Err(error),
            // The next class may fare better.
            Err(error) => emit(Output::Warning(&format!("no tests for {class}: {error}")))?,
        }
        emit(Output::Reply("READY"))?;
    }
    Ok(())
}

/// Describes the benchmark as a project without tests, as `firsthand prepare` would, and reads that.
fn load(options: &Options, benchmark: &Benchmark, own_jars: &[PathBuf], scratch: &Path) -> Result<Inputs> {
    let root = scratch.join("empty");
    std::fs::create_dir(&root).map_err(Error::io("create", &root))?;
    let project = Project {
        test_classes: vec![root.clone()],
        root,
        classes: vec![benchmark.class_folder.clone()],
        classpath: [&benchmark.class_path[..], own_jars].concat(),
        java: options.java.clone(),
        release: options.release,
        ..Project::default()
    };
    let data = scratch.join("data");
    RunFolder::prepare(&data, "test", &project)?;
    Inputs::load(&inputs::Options::of(data), false)
}

impl Options {
    fn for_one_class(&self, seconds: usize) -> crate::Options {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        crate::Options {
            budget: search_time(seconds as f64),
            random: self.random,
            threads: Some(NonZero::<usize>::MIN),
            ..crate::Options::for_contest(seed, Timeout::from_seconds(TEST_TIMEOUT_SECONDS))
        }
    }
}

fn search_time(budget_seconds: f64) -> Duration {
    let reserved = (RESERVED_SHARE * budget_seconds).max(RESERVED_SECONDS);
    let at_least = (budget_seconds / 5.0).max(0.1);
    Duration::from_secs_f64((budget_seconds - reserved).max(at_least))
}

/// What the contest says first.
#[derive(Debug)]
struct Benchmark {
    class_folder: PathBuf,
    class_path: Vec<PathBuf>,
    class_count: usize,
}

/// Each method is told what its line is for, to say so if the line is wrong.
struct Requests<'r> {
    input: &'r mut dyn BufRead,
}

impl Requests<'_> {
    fn benchmark(&mut self) -> Result<Benchmark> {
        if self.line("BENCHMARK")? != "BENCHMARK" {
            return Err(Error::Input("the first line must be BENCHMARK; docs/bench.md has the protocol".to_owned()));
        }
        self.path("the source folder")?;
        let class_folder = self.path("the class folder")?;
        let mut class_path = Vec::new();
        for _ in 0..self.count("the number of class path entries")? {
            class_path.push(self.path("a class path entry")?);
        }
        Ok(Benchmark { class_folder, class_path, class_count: self.count("the number of classes")? })
    }

    fn line(&mut self, what: &str) -> Result<String> {
        let mut line = String::new();
        match self.input.read_line(&mut line) {
            Ok(1..) => Ok(line.trim_start_matches('\u{feff}').trim().to_owned()),
            _ => Err(Error::Input(format!("standard input has no line for {what}; docs/bench.md has the protocol"))),
        }
    }

    fn path(&mut self, what: &str) -> Result<PathBuf> {
        Ok(paths::absolute(&Path::new(".").join(self.line(what)?))?)
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let line = self.line(what)?;
        match line.parse() {
            Ok(count) if count <= MAX_COUNT => Ok(count),
            _ => Err(Error::Input(format!("{what} is `{line}`; give a whole number up to 100,000"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Benchmark> {
        Requests { input: &mut text.as_bytes() }.benchmark()
    }

    #[test]
    fn a_benchmark_is_read_whatever_its_line_ends() {
        let benchmark = read("\u{feff}BENCHMARK\r\nsrc\r\nbin\r\n2\r\na.jar\r\nb.jar\r\n3\r\n").unwrap();
        assert!(benchmark.class_folder.is_absolute() && benchmark.class_folder.ends_with("bin"));
        assert_eq!(benchmark.class_path.len(), 2);
        assert_eq!(benchmark.class_count, 3);
    }

    #[test]
    fn a_wrong_or_missing_line_is_named() {
        let error = |text| read(text).unwrap_err().to_string();
        assert!(error("BENCHMARK\nsrc\nbin\nmany\n").starts_with("the number of class path entries is `many`"));
        assert!(error("BENCHMARK\nsrc\n").starts_with("standard input has no line for the class folder"));
    }

    #[test]
    fn time_is_left_for_the_proof() {
        assert_eq!([100.0, 20.0, 5.0].map(|seconds| search_time(seconds).as_secs_f64().round()), [70.0, 12.0, 1.0]);
    }
}
