//! The recordings that a build has, and the options that name them.

use firsthand_project::{Modules, Project};
use firsthand_worker::{Error, Result};

use crate::build::Build;
use crate::exec_files::ExecFiles;
use crate::folders::existing;
use crate::protocol::Tool;
use crate::settings::with_option;

/// Whether there is a recording, or at least JaCoCo data.
pub fn has_data(build: &Build<'_>) -> Result<bool> {
    for module in &build.members {
        module.data().check_owner(&module.directory)?;
    }
    Ok(build.members.iter().any(|module| module.data().has_runs())
        || build.has_shards()
        || build.settings().has("jacocoFiles")
        || !ExecFiles::of(build).search()?.fresh.is_empty())
}

pub fn require_data(build: &Build<'_>) -> Result<()> {
    if has_data(build)? { Ok(()) } else { Err(Error::Input(format!("nothing is recorded; {}", build.how_to_record()))) }
}

/// The options that name the data. In a whole build, the folder of the reports is made to stand for all modules.
pub fn options(build: &Build<'_>) -> Result<Vec<String>> {
    let own_runs = build.counts_own_runs();
    let mut words = with_option("root", [&build.request.root]);
    if build.request.is_whole_build || build.request.tool == Tool::Gradle {
        write_list(build, own_runs)?;
        words.extend(with_option("data", [build.folder().path()]));
    } else if own_runs && build.folder().has_runs() {
        words.extend(with_option("data", [build.folder().path()]));
    } else {
        words.extend(with_option("classes", &build.home.classes));
        words.extend(with_option("sources", existing(&build.home.sources)));
    }
    words.extend(with_option("data", build.paths("shards")));
    Ok(words)
}

fn write_list(build: &Build<'_>, with_runs: bool) -> Result<()> {
    let mut list = Modules::default();
    for module in &build.members {
        let data = module.data();
        let sources = existing(&[module.sources.clone(), data.source_roots(&module.directory)?].concat());
        let classes = match build.request.tool {
            // A module that is not compiled is then named in the report.
            Tool::Maven => module.classes.clone(),
            Tool::Gradle => existing(&module.classes),
        };
        for classes in classes.into_iter().filter(|_| module.has_code()) {
            list.folders.insert(classes.clone(), module.directory.clone());
            list.code.push(Project { classes: vec![classes], sources: sources.clone(), ..Project::default() });
        }
        if data != build.folder() {
            Modules::forget(data.path());
            list.data.extend((with_runs && data.has_runs()).then(|| data.path().to_owned()));
        }
    }
    Ok(list.write(build.folder().path(), &build.request.root)?)
}
