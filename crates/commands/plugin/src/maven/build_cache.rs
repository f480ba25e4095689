//! Lets a module's recording travel through Maven's build cache.
//!
//! With no set-up, that extension stores only a module's artifacts and its generated sources. So after each execution
//! of tests, the runs and the classes that they are about are copied among the generated test sources. The plugin removes
//! that copy when the build ends, so one that is there when the tests are skipped has just been restored.

use std::path::{Path, PathBuf};
use std::{fs, io};

use firsthand_affected::Tally;
use firsthand_project::Modules;
use firsthand_worker::{Error, Result};
use walkdir::WalkDir;

use crate::build::Build;
use crate::folders::holds_code;
use crate::maven_selection::{self, TESTS_ARE_SKIPPED};
use crate::protocol::maven::Progress;
use crate::protocol::{Module, Reply};
use crate::{report, set_aside};

const PROGRESS_FILE: &str = "progress.json";
/// Of a data folder.
const KEPT_FILES: [&str; 3] = ["runs", "source-roots.txt", "known-exec-files.properties"];

fn folder(module: &Module) -> PathBuf {
    module.build_directory.join("generated-test-sources/firsthand")
}

pub fn keep(build: &Build<'_>, progress: &Progress) -> Result<()> {
    if !build.request.has_build_cache {
        return Ok(());
    }
    let module = build.current();
    let copy = folder(module);
    let write = || {
        if copy.exists() {
            fs::remove_dir_all(&copy)?;
        }
        fs::create_dir_all(&copy)?;
        if progress.partial.is_none() && progress.has_run_all_it_has() {
            copy_data(module.data().path(), &copy)?;
            module.classes.iter().try_for_each(|classes| copy_files(classes, &copy.join("classes"), is_class))?;
        }
        fs::write(copy.join(PROGRESS_FILE), serde_json::to_vec(progress)?)
    };
    write().map_err(Error::io("keep the recording for the build cache in", &copy))
}

pub fn restore(build: &Build<'_>, reply: &mut Reply) {
    let mut progress = Progress { has_seen_tests: true, ..Progress::default() };
    if let Some(why) = why_partial(build) {
        progress.partial = Some(why);
    } else {
        match unpack(build) {
            Ok(restored) => {
                progress = Progress { limit: maven_selection::why_limited(build), tally: Tally::default(), ..restored };
            }
            Err(error) => progress.give_up(&error, reply),
        }
    }
    reply.progress = Some(progress);
}

fn why_partial(build: &Build<'_>) -> Option<String> {
    if maven_selection::skip_property(build, false).is_some() {
        return Some(TESTS_ARE_SKIPPED.to_owned());
    }
    maven_selection::why_unrecorded(build)
}

impl Progress {
    fn has_run_all_it_has(&self) -> bool {
        !self.is_incomplete && !self.is_narrowed
    }
}

fn unpack(build: &Build<'_>) -> Result<Progress> {
    let module = build.current();
    let copy = folder(module);
    let data = module.data();
    data.claim(&module.directory)?;
    set_aside::all(&data)?;
    Modules::forget(build.folder().path());
    report::delete_files(build)?;
    if !holds_code(&module.sources) && !holds_code(&module.test_sources) && !copy.exists() {
        return Ok(Progress { has_seen_tests: true, has_seen_integration_tests: true, ..Progress::default() });
    }
    let stored =
        fs::read(copy.join(PROGRESS_FILE)).ok().and_then(|json| serde_json::from_slice::<Progress>(&json).ok());
    // An entry that lacks tests will do only for a build that skips some too.
    let skips_now =
        ["surefire", "failsafe"].iter().any(|plugin| maven_selection::is_switched_off(build, module, plugin));
    let is_whole = |progress: &Progress| {
        let lacks_tests = progress.partial.is_some() || progress.is_skipped_by_switch;
        progress.has_run_all_it_has() && (skips_now || !lacks_tests)
    };
    let Some(progress) = stored.filter(is_whole) else {
        let why = format!("the build cache has {} from a build that did not record all its tests", module.label);
        data.note_partial(&why)?;
        return Err(Error::Input(format!("{why}; build once with -Dmaven.build.cache.skipCache")));
    };
    let read = || {
        copy_data(&copy, data.path())?;
        module.classes.iter().try_for_each(|classes| replace_classes(&copy.join("classes"), classes))
    };
    read().map_err(Error::io("restore the recording from", &copy))?;
    Ok(progress)
}

fn copy_data(from: &Path, to: &Path) -> io::Result<()> {
    KEPT_FILES.iter().try_for_each(|name| copy_files(&from.join(name), &to.join(name), |_| true))
}

/// The folder may be gone, or be of other sources than those which the cache has found.
fn replace_classes(kept: &Path, classes: &Path) -> io::Result<()> {
    for inside in files_in(classes)?.iter().filter(|inside| is_class(inside) && !kept.join(inside).exists()) {
        fs::remove_file(classes.join(inside))?;
    }
    copy_files(kept, classes, is_class)
}

/// `from` is a file or a folder, if it exists. A file that is the same already is left alone.
fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    let below = |base: &Path, inside: &Path| if inside == "" { base.to_owned() } else { base.join(inside) };
    for inside in files_in(from)?.iter().filter(|inside| is_wanted(inside)) {
        let bytes = fs::read(below(from, inside))?;
        let target = below(to, inside);
        if fs::read(&target).ok().as_ref() != Some(&bytes) {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(target, bytes)?;
        }
    }
    Ok(())
}

/// Relative to `folder`.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter(|_| folder.exists()) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}

fn is_class(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "class")
}
