//! The options and files of the formats that [`FORMATS`] lists.

use std::env;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use firsthand_load::Analysed;
use firsthand_report::{Check, FORMATS, Format, FormatInput, Report};
use firsthand_worker::Result;

use crate::output;
use crate::progress::Progress;

/// Those that the user asked for.
#[derive(Debug, Default)]
pub struct ListedFormats {
    requests: Vec<Request>,
}

#[derive(Debug)]
struct Request {
    format: &'static Format,
    file: PathBuf,
    per_test: bool,
}

impl ListedFormats {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.requests.iter().map(|request| &request.file)
    }

    pub fn needs_per_test(&self) -> bool {
        self.requests.iter().any(|request| request.per_test)
    }

    pub fn write(&self, project_root: &Path, analysed: &Analysed<'_>, check: Option<&Check<'_>>) -> Result<()> {
        let paths = analysed.paths_from(repository_of(project_root));
        let report = Report { analysis: &analysed.analysis, paths: &paths, notices: &analysed.notices };
        let link_base = github_link_base().or_else(gitlab_link_base);
        for Request { format, file, per_test } in &self.requests {
            let _progress = (!output::is_stdout(file)).then(|| Progress::waiting("Writing"));
            let input = FormatInput { report, check, link_base: link_base.as_deref(), per_test: *per_test };
            output::write(file, |out| (format.write)(&input, out))?;
        }
        Ok(())
    }
}

impl clap::Args for ListedFormats {
    fn augment_args(mut command: Command) -> Command {
        let option = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
        for format in FORMATS {
            let file = option(format.option, format.help).value_name("FILE").value_parser(value_parser!(PathBuf));
            command = command.arg(file);
            if let Some(flag) = format.per_test_flag {
                command =
                    command.arg(option(flag.option, flag.help).action(ArgAction::SetTrue).requires(format.option));
            }
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for ListedFormats {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut requests = Vec::new();
        for format in FORMATS {
            if let Some(file) = matches.get_one::<PathBuf>(format.option) {
                let per_test = format.per_test_flag.is_some_and(|flag| matches.get_flag(flag.option));
                requests.push(Request { format, file: file.clone(), per_test });
            }
        }
        Ok(Self { requests })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// The top of the checkout. In a worktree `.git` is a file.
fn repository_of(project: &Path) -> &Path {
    project.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(project)
}

fn github_link_base() -> Option<String> {
    let server = variable("GITHUB_SERVER_URL")?;
    Some(format!("{server}/{}/blob/{}/", variable("GITHUB_REPOSITORY")?, variable("GITHUB_SHA")?))
}

fn gitlab_link_base() -> Option<String> {
    Some(format!("{}/-/blob/{}/", variable("CI_PROJECT_URL")?, variable("CI_COMMIT_SHA")?))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
