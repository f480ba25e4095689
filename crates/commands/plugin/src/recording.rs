//! The start and the end of one recorded run of tests, for Maven and Gradle alike.

use std::collections::HashSet;
use std::path::PathBuf;

use firsthand_affected::{Filter, Mode, Plan, Ran, Request, Tally};
use firsthand_worker::{Error, Result};

use crate::build::Build;
use crate::protocol::{Limit, Module, Reply, TestJvm, TestRun};
use crate::{choices, narrowing, set_aside};

#[derive(Debug)]
pub struct Recording<'r> {
    pub build: &'r Build<'r>,
    pub module: &'r Module,
    pub run: &'r TestRun,
    /// How the user leaves tests out of this very run.
    pub limit: Option<&'r Limit>,
}

#[derive(Debug)]
pub struct Started {
    pub jvm_option: String,
    /// The class files whose tests need not run. Empty if all run.
    pub unaffected: Vec<String>,
}

impl Recording<'_> {
    /// Takes over what still holds of the last recording. If that fails, the run counts as missing.
    pub fn start(&self, reply: &mut Reply) -> Result<Started> {
        let jvm = self.jvm()?;
        let mode = self.mode(jvm, reply);
        let plan = self.replace_last_recording(jvm, mode)?;
        plan.notes().iter().for_each(|note| reply.note(note));
        let unaffected = match mode {
            Mode::Affected => narrowing::unaffected_files(&plan, self.run, jvm),
            _ => Vec::new(),
        };
        Ok(Started { jvm_option: prepare(&plan, jvm, reply)?, unaffected })
    }

    /// Describes a run whose files come from a cache.
    pub fn start_restored(&self, reply: &mut Reply) -> Result<()> {
        let jvm = self.jvm()?;
        prepare(&self.replace_last_recording(jvm, Mode::All)?, jvm, reply).map(drop)
    }

    /// Settles what is still due, and copies the recording to the history.
    pub fn finish(&self, reply: &mut Reply) -> Result<Tally> {
        let data = self.module.data();
        let folder = data.run(&self.run.name);
        let is_unrecorded = self.run.has_written_results() && !folder.has_fresh_run_files();
        let ran = match self.limit_of_suite() {
            _ if is_unrecorded || self.run.has_stopped_early() || self.run.has_broken_down() => Ran::Some,
            Some(limit) if limit.takes_whole_classes() => Ran::WholeClasses,
            Some(_) => Ran::Some,
            None => Ran::Everything,
        };
        let finished = firsthand_affected::finish(&folder, ran, &self.history())?;
        finished.notes.iter().for_each(|note| reply.warn(note));
        if finished.is_fragment {
            set_aside::reserve(&data, &self.run.name)?;
        } else if data.has_recorded(&self.run.name) {
            set_aside::forget(&data, &self.run.name)?;
        }
        Ok(finished.tally)
    }

    /// With `recordPartial` there is none: the part is then the whole suite.
    pub fn limit_of_suite(&self) -> Option<&Limit> {
        self.limit.filter(|_| !self.module.settings.is_on("recordPartial"))
    }

    /// A shard must not take the place of the whole suite there.
    fn history(&self) -> Vec<PathBuf> {
        let is_shard = self.limit.is_some() && self.limit_of_suite().is_none();
        if is_shard { Vec::new() } else { self.build.history() }
    }

    fn jvm(&self) -> Result<&TestJvm> {
        let jvm = self.run.jvm.as_ref().filter(|_| self.run.fault.is_none());
        jvm.ok_or_else(|| Error::Input(self.run.fault.clone().unwrap_or_default()))
    }

    fn mode(&self, jvm: &TestJvm, reply: &mut Reply) -> Mode {
        if self.limit_of_suite().is_some() {
            return Mode::Limited;
        } else if !self.module.settings.is_on("affected") || self.limit.is_some() {
            return Mode::All;
        }
        let Some(why) = narrowing::obstacle(self.run, jvm) else { return Mode::Affected };
        reply.note(&format!("all test classes of {} run, as {why}", self.name_for_user()));
        Mode::All
    }

    fn name_for_user(&self) -> &str {
        if self.run.label.starts_with(':') { &self.run.label } else { &self.module.label }
    }

    fn replace_last_recording(&self, jvm: &TestJvm, mode: Mode) -> Result<Plan> {
        let data = self.module.data();
        let name = &self.run.name;
        set_aside::expect(&data, name)?;

        let mut project = jvm.project(&self.build.request.root);
        project.handlers = self.module.settings.list("handlers");
        project.build_files = Some(self.build.files_digest());
        project.build_choices = Some(choices::digest(self.build));
        let limiting = self.limit_of_suite().map_or(&[][..], |limit| &limit.properties);
        // The commands that run tests again must be able to run any.
        for settings in [&mut project.launch.properties, &mut project.launch.framework] {
            settings.retain(|setting, _| !limiting.contains(setting));
        }
        let are_patterns_known = self.limit.is_none_or(|limit| !limit.replaces_patterns);
        let candidates = self.run.filter.candidates.as_ref().filter(|_| are_patterns_known);
        let taken: Option<HashSet<String>> =
            candidates.map(|files| files.iter().flat_map(|file| narrowing::owners(file)).collect());
        let takes = |class: &str| taken.as_ref().is_none_or(|taken| taken.contains(class));
        let description = match self.limit {
            Some(_) if mode == Mode::Limited => None,
            Some(shard) => Some(format!("{} {:?}", self.run.filter.description, shard.patterns)),
            None => Some(self.run.filter.description.clone()),
        };
        let is_of_tags = |setting: &&String| !["test", "it.test"].contains(&setting.as_str());
        let limiting_settings = limiting.iter().filter(is_of_tags).cloned().collect();
        firsthand_affected::plan(&Request {
            data: data.path(),
            run: name,
            project: &project,
            mode,
            history: &self.history(),
            set_aside: &set_aside::folders(&data, name),
            filter: Filter { description, takes: Some(&takes), limiting_settings },
        })
    }
}

/// Returns the JVM option that records.
fn prepare(plan: &Plan, jvm: &TestJvm, reply: &mut Reply) -> Result<String> {
    let prepared = firsthand_prepare::start(plan, jvm.agent.as_deref())?;
    if let Some(warning) = prepared.warning {
        reply.warn(&warning);
    }
    Ok(prepared.jvm_option.to_string_lossy().into_owned())
}
