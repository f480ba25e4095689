//! `firsthand prepare --keep-recording`: tells runs that are already recorded how their tests start on this machine.

use std::path::{Path, PathBuf};

use firsthand_load::inputs;
use firsthand_project::{Project, RunFolder};
use firsthand_worker::{Error, Result};

#[derive(Debug, clap::Args)]
#[group(id = "hand_over")]
pub struct Options {
    /// Keep what the run has recorded, and only say anew how its tests start, as another machine must
    #[arg(long)]
    pub keep_recording: bool,
    /// With --keep-recording: leave the run alone if this machine knows how its tests start, or if there is none
    #[arg(long, requires = "keep_recording")]
    pub if_missing: bool,
    /// With --keep-recording: another machine's data folder, in which the same run is treated alike (repeatable)
    #[arg(long, value_name = "DIR", requires = "keep_recording")]
    pub shard: Vec<PathBuf>,
}

/// `here` describes the run as this machine would start it.
pub fn run(options: &Options, data: &Path, run_name: &str, here: &Project) -> Result<()> {
    let mut folders = RunFolder::all_in(&firsthand_project::paths::absolute(data)?)?;
    folders.extend(inputs::runs::folders(&options.shard, Some(&here.root))?.runs);
    folders.retain(|folder| folder.is_described() && folder.path().ends_with(run_name));

    let mut has_found_run = false;
    for folder in folders {
        let recorded = folder.project(Some(&here.root))?;
        // The shard of a whole build has a run of this name for each module.
        if !recorded.test_classes.first().is_some_and(|tests| here.test_classes.contains(tests)) {
            continue;
        }
        has_found_run = true;
        if recorded.launch_is_missing || !options.if_missing {
            folder.describe(&started_as(recorded, here))?;
            folder.save_launch_in_state_folder(&here.launch)?;
        }
    }
    // A shard may hold none of a module's tests, so finding no run there is no error.
    if has_found_run || options.if_missing || !options.shard.is_empty() {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{} has no run `{run_name}` of these --test-classes; give the --data, --run and --root that it was recorded \
         with, or leave out --keep-recording and run the tests",
        data.display()
    )))
}

/// What was recorded stays as it is described.
fn started_as(recorded: Project, here: &Project) -> Project {
    // The machines of one pipeline must keep one digest, or their verdicts could not be merged. But a setting that has
    // changed on this machine makes the verdicts of mutants out of date.
    let has_changed = !recorded.launch_is_missing && recorded.launch.digest() != here.launch.digest();
    let settings = if has_changed { here.launch.digest() } else { recorded.settings_digest() };
    Project {
        classpath: here.classpath.clone(),
        module_path: here.module_path.clone(),
        working_dir: here.working_dir.clone(),
        java: here.java.clone(),
        launch: here.launch.clone(),
        launch_is_missing: false,
        recorded_settings: Some(settings),
        ..recorded
    }
}
