//! `firsthand report`.

mod export;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, mem};

use anstream::AutoStream;
use firsthand_analysis::{Globs, analyse};
use firsthand_report::{Notice, Report, Severity, Terminal, notices_of, write_json, write_warnings};

use crate::failure::{Failure, Result};
use crate::inputs::{self, Inputs};
use crate::output::{self, shown};
use crate::sources;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: inputs::Options,
    /// Also write the whole report as JSON; with `-`, print that instead of the summary
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Add each test's lines and direct calls to the JSON
    #[arg(long, requires = "json")]
    per_test: bool,
    /// Also write the .exec file that JaCoCo's agent would have written
    #[arg(long, value_name = "FILE")]
    jacoco_exec: Option<PathBuf>,
    /// Also write the XML report that JaCoCo would have written
    #[arg(long, value_name = "FILE")]
    jacoco_xml: Option<PathBuf>,
    /// Report only these classes, by binary name with * and ? (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave these classes out (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Count these classes, or Class#method, but never list them (repeatable)
    #[arg(long, value_name = "GLOB")]
    excuse: Vec<String>,
    /// An annotation that makes a framework call a method (repeatable)
    #[arg(long, value_name = "ANNOTATION")]
    entry_point: Vec<String>,
    /// How many findings to print
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

pub fn run(options: Options) -> Result<()> {
    let outputs = [&options.json, &options.jacoco_exec, &options.jacoco_xml];
    output::check_distinct(outputs.into_iter().flatten(), &options.inputs.jacoco)?;
    let inputs = Inputs::load(&options.inputs)?;
    let settings = firsthand_analysis::Options {
        include: Globs::new(&options.include),
        exclude: Globs::new(&options.exclude),
        excuse: Globs::new(&options.excuse),
        entry_points: options.entry_point.clone(),
        per_test: options.per_test,
    };
    let analysis = analyse(&inputs.for_analysis(), &settings);
    let mut notices = [&inputs.notices[..], &notices_of(&analysis)].concat();
    if analysis.files.is_empty() {
        print_warnings(&notices, options.color);
        return Err(Failure::Input(match analysis.excluded.len() {
            0 => format!("there is no code to report in {}; compile the application", inputs.class_roots()),
            _ => "every class with code is left out; check --include and --exclude".to_owned(),
        }));
    }
    if !inputs.xml.is_empty() {
        let message = "branches are a lower bound, because JaCoCo's XML does not say which ones ran";
        notices.push(Notice::new(Severity::Note, "branches_lower_bound", message.to_owned()));
    }
    notices.extend(export::write(&analysis, &inputs, options.jacoco_exec.as_deref(), options.jacoco_xml.as_deref())?);
    let found = sources::locate(&analysis.files, &inputs);
    notices.extend(sources::missing_roots(&analysis.files, &found, &inputs));
    print_warnings(&notices, options.color);

    let paths_from = |base: &Path| {
        let path = |(found, file): (&Option<PathBuf>, &firsthand_analysis::SourceFile)| {
            found.as_ref().map_or_else(|| file.name.clone(), |path| output::relative(path, base))
        };
        found.iter().zip(&analysis.files).map(path).collect::<Vec<_>>()
    };
    if let Some(file) = &options.json {
        let report = Report { analysis: &analysis, paths: &paths_from(&inputs.root), notices: &notices };
        output::write(file, |mut out| write_json(&report, options.per_test, &mut out))?;
    }
    if !outputs.into_iter().flatten().any(|file| output::is_stdout(file)) {
        let here = env::current_dir().unwrap_or_default();
        print_summary(&Report { analysis: &analysis, paths: &paths_from(&here), notices: &notices }, &options)?;
    }
    // The process ends next, and freeing millions of small allocations would take a tenth of its time.
    mem::forget(analysis);
    mem::forget(inputs);
    Ok(())
}

fn print_summary(report: &Report<'_>, options: &Options) -> Result<()> {
    let all_in = options.json.as_deref().map(shown);
    let terminal = Terminal { top: options.top, unicode: takes_unicode(), all_in: all_in.as_deref() };
    let mut out = AutoStream::new(io::stdout().lock(), choice(options.color));
    output::check_stdout(terminal.write(report, &mut out).and_then(|()| out.flush()))
}

fn print_warnings(notices: &[Notice], color: clap::ColorChoice) {
    // There is nowhere to report a standard error that cannot be written.
    let _ = write_warnings(notices, &mut AutoStream::new(io::stderr().lock(), choice(color)));
}

fn choice(color: clap::ColorChoice) -> anstream::ColorChoice {
    match color {
        clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
        clap::ColorChoice::Always => anstream::ColorChoice::Always,
        clap::ColorChoice::Never => anstream::ColorChoice::Never,
    }
}

/// A pipe may lead to a log in any encoding, so only a terminal gets more than ASCII from us.
fn takes_unicode() -> bool {
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| env::var(name).ok().filter(|it| !it.is_empty()));
    let utf8 = cfg!(windows) || locale.is_some_and(|it| it.to_ascii_lowercase().replace('-', "").contains("utf8"));
    utf8 && io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}
