//! Runs the commands of the command line for a goal.

use std::path::PathBuf;

use firsthand_report::OptionSpelling;
use firsthand_worker::{Error, Result};

use crate::build::Build;
use crate::command_line::Captured;
use crate::exec_files::ExecFiles;
use crate::protocol::{Module, Reply, Tool};
use crate::settings::with_option;
use crate::{data, parameters};

/// Runs a command that takes the inputs of `report`. A broken `.exec` file that the user never named must not cost
/// the result.
pub fn run_on_data(
    build: &Build<'_>,
    command: &str,
    more: &[String],
    alone: Option<&Module>,
    reply: &mut Reply,
) -> Result<Captured> {
    let named = build.paths("jacocoFiles");
    let search = ExecFiles::of(build).search()?;
    for file in search.outdated.iter().filter(|file| !named.contains(file)) {
        let file = file.display();
        reply.note(&format!("{file} has hits from before this recording; name it in jacocoFiles to merge it"));
    }
    let found: Vec<_> = search.fresh.into_iter().filter(|file| !named.contains(file)).collect();
    let inputs = [data::options(build)?, build.selection(alone), with_option("jacoco", &named)].concat();
    let attempt = |found: &[PathBuf]| run(build, command, &[&inputs[..], &with_option("jacoco", found), more].concat());
    match attempt(&found) {
        Err(error @ Error::Jacoco(_)) if !found.is_empty() => {
            let captured = attempt(&[])?;
            reply.warn(&format!("merging none of the .exec files that were found: {error}"));
            Ok(captured)
        }
        result => result,
    }
}

/// Runs a command with only these options.
pub fn run(build: &Build<'_>, command: &str, words: &[String]) -> Result<Captured> {
    let mut spelling = OptionSpelling::default();
    if build.request.tool == Tool::Maven {
        for parameter in parameters::of(command) {
            spelling.maven_parameters.insert(parameter.option, parameter.name);
        }
    }
    (build.command_line)(command, words, spelling)
}
