//! The report of a build, and the files that it writes.

use std::fs;
use std::path::PathBuf;

use firsthand_project::paths::shown;
use firsthand_worker::Result;

use crate::build::Build;
use crate::exec_files::ExecFiles;
use crate::protocol::{Reply, Tool};
use crate::settings::{option, with_option};
use crate::suite::Suite;
use crate::{commands, parameters};

pub const REPORT_FILE: &str = "report.json";
pub const CHECK_FILE: &str = "check.json";

/// Prints the report if this build has recorded all of its tests, and some since the last report.
pub fn print_if_due(build: &Build<'_>, suite: &Suite, reply: &mut Reply) {
    if suite.is_report_due(reply) {
        print(build, suite, reply);
    }
}

/// A report never fails a build.
pub fn print(build: &Build<'_>, suite: &Suite, reply: &mut Reply) {
    reply.memory.reported_runs = Some(suite.recorded);
    if let Some(text) = write(build, suite, reply) {
        reply.print(&text);
    }
}

/// Writes the files, and returns the summary. Warns if it cannot.
pub fn write(build: &Build<'_>, suite: &Suite, reply: &mut Reply) -> Option<String> {
    let written = outputs(build, suite, "json", reply).and_then(|outputs| {
        commands::run_on_data(build, "report", &[outputs, build.options_of("extent")].concat(), None, reply)
    });
    match written {
        Ok(captured) => {
            captured.warnings.lines().for_each(|line| reply.relay_warning(line));
            Some(captured.parts.concat())
        }
        Err(error) => {
            reply.warn(&format!("no report: {error}"));
            None
        }
    }
}

/// The options that name the report's files, given the name of the one for its JSON.
pub fn outputs(build: &Build<'_>, suite: &Suite, json: &str, reply: &mut Reply) -> Result<Vec<String>> {
    refuse_outputs_of_members(build, reply);
    let mut words = option(json, build.folder().path().join(REPORT_FILE));
    words.extend(with_option("html", html_folder(build)));
    // Other tools would take the figures for those of the whole suite.
    if !files(build).is_empty() && suite.lacks_due_tests(build) {
        reply.note(&format!("tests are still due{}", unwritten(build)));
        return Ok(words);
    }
    for (name, file) in files(build) {
        if name == "jacocoExec" && !ExecFiles::of(build).claim(&file)? {
            let file = file.display();
            reply.warn(&format!("not writing {file}, which JaCoCo's agent writes; choose another jacocoExec"));
        } else if let Some(parameter) = parameters::named(name) {
            words.extend(option(parameter.option, file));
        }
    }
    Ok(words)
}

/// `None` if no HTML is wanted.
pub fn html_folder(build: &Build<'_>) -> Option<PathBuf> {
    let usual = match build.request.tool {
        Tool::Maven => build.folder().path().to_owned(),
        Tool::Gradle => build.home.build_directory.join("reports/firsthand"),
    };
    (!build.settings().is_on("skipHtml")).then(|| build.path("html").unwrap_or(usual))
}

/// The further files that the settings ask for, each with its parameter's name.
pub fn files(build: &Build<'_>) -> Vec<(&'static str, PathBuf)> {
    let names = parameters::of("output").map(|parameter| parameter.name).filter(|name| *name != "html");
    names.filter_map(|name| Some((name, build.path(name)?))).collect()
}

/// For the end of a line that says why there is no report.
pub fn unwritten(build: &Build<'_>) -> String {
    let files: Vec<_> = files(build).iter().map(|(_, file)| shown(file)).collect();
    if files.is_empty() { String::new() } else { format!("; not writing {}", files.join(", ")) }
}

/// If this build writes none, no script should take the last one's files for its own.
pub fn delete_files(build: &Build<'_>) -> Result<()> {
    let mut outdated = Vec::from([REPORT_FILE, CHECK_FILE].map(|name| build.folder().path().join(name)));
    for (name, file) in files(build) {
        let is_ours = match name {
            "jacocoExec" => ExecFiles::of(build).is_claimed(&file)?,
            // It may be a CI job's summary, which others write to as well.
            "markdown" => false,
            _ => true,
        };
        if is_ours && file.is_file() && !build.paths("jacocoFiles").contains(&file) {
            outdated.push(file);
        }
    }
    for file in outdated {
        let _ = fs::remove_file(file);
    }
    Ok(())
}

/// A whole build has one report, so a file that only one of its modules names is not written.
fn refuse_outputs_of_members(build: &Build<'_>, reply: &mut Reply) {
    if let Some(folder) = build.path("html").filter(|_| build.settings().is_on("skipHtml")) {
        reply.warn(&format!("not writing {}, as skipHtml is set", shown(&folder)));
    }
    for module in build.with_settings() {
        for parameter in parameters::of("output") {
            let Some(path) = module.settings.text(parameter.name) else { continue };
            let written = build.path(parameter.name);
            if written != Some(build.placed(module, path)) && written != Some(module.resolve(path)) {
                reply.warn(&format!(
                    "not writing {}, as a whole build has one report; set {} for all modules, or wholeBuild to false in {}",
                    shown(&module.resolve(path)),
                    parameter.name,
                    module.label
                ));
            }
        }
    }
}
