//! What an execution of Surefire or Failsafe does to its module's data folder.
//!
//! Surefire's tests start the recording over, since the runs of an earlier build may be out of date. A build that runs
//! only Failsafe adds to it. Nothing here fails a build: a fault is noted, and only a gate holds it against the build.

use firsthand_project::Modules;
use firsthand_worker::{Error, Result};

use super::{arg_line, build_cache, exclusion};
use crate::build::Build;
use crate::folders::class_files;
use crate::maven_selection::{self, STOPPED_EARLY, TESTS_ARE_SKIPPED};
use crate::protocol::maven::Progress;
use crate::protocol::{Module, Outcome, Reply, TestRun};
use crate::recording::Recording;
use crate::{exec_files, report, set_aside};

pub fn start(build: &Build<'_>, run: &TestRun, reply: &mut Reply) {
    let module = build.current();
    let mut execution = Execution { build, module, run, progress: module.progress.clone() };
    execution.progress.has_seen_tests = true;
    execution.progress.has_seen_integration_tests |= run.is_integration;
    match execution.start(reply) {
        Ok(option) => reply.jvm_option = option,
        Err(error) => execution.progress.give_up(&error, reply),
    }
    reply.progress = Some(execution.progress);
}

pub fn finish(build: &Build<'_>, run: &TestRun, reply: &mut Reply) {
    let module = build.current();
    let mut execution = Execution { build, module, run, progress: module.progress.clone() };
    let kept = execution.finish(reply).and_then(|()| build_cache::keep(build, &execution.progress));
    if let Err(error) = kept {
        execution.progress.give_up(&error, reply);
    }
    reply.progress = Some(execution.progress);
}

impl Progress {
    pub(super) fn give_up(&mut self, error: &Error, reply: &mut Reply) {
        self.is_incomplete = true;
        self.fault = Some(error.to_string());
        reply.warn(&format!("not recording: {error}"));
    }
}

struct Execution<'e> {
    build: &'e Build<'e>,
    module: &'e Module,
    run: &'e TestRun,
    progress: Progress,
}

impl Execution<'_> {
    /// Returns the JVM option if the tests are recorded.
    fn start(&mut self, reply: &mut Reply) -> Result<Option<String>> {
        let build = self.build;
        let module = self.module;
        let run = self.run;
        let is_skipped = run.outcome == Outcome::Skipped;
        if is_skipped && maven_selection::skip_property(build, !run.is_unit).is_some() {
            self.progress.partial = Some(TESTS_ARE_SKIPPED.to_owned());
            return Ok(None);
        }
        let has_tests = run.jvm.as_ref().is_none_or(|jvm| jvm.has_tests()) && !is_skipped;
        let can_record = has_tests && run.jvm.as_ref().is_none_or(|jvm| jvm.has_application());
        // A module that runs no tests is whole by itself.
        let is_part_of_more = build.request.is_whole_build || can_record;
        if let Some(why) = maven_selection::why_unrecorded(build).filter(|_| is_part_of_more) {
            self.progress.is_incomplete = true;
            self.progress.partial = Some(why.clone());
            if has_tests {
                module.data().claim(&module.directory)?;
                module.data().note_partial(&why)?;
                exec_files::note_run(module, run)?;
            }
            return Ok(None);
        }
        self.progress.limit = maven_selection::why_limited(build).filter(|_| is_part_of_more);
        if build.request.is_whole_build {
            module.data().claim(&module.directory)?;
            module.data().note_source_roots(&module.sources, &module.directory)?;
        }
        if is_skipped {
            self.skip()?;
        } else if can_record {
            return self.record(reply);
        } else {
            self.progress.emptiness =
                Some(format!("the module has no {}", if has_tests { "classes" } else { "tests" }));
            if run.is_unit && !self.progress.has_cleared {
                module.data().check_owner(&module.directory)?;
                set_aside::all(&module.data())?;
            }
        }
        Ok(None)
    }

    /// The hits of tests that no build runs any more must not count.
    fn skip(&mut self) -> Result<()> {
        let data = self.module.data();
        let name = &self.run.name;
        self.progress.emptiness = Some(TESTS_ARE_SKIPPED.to_owned());
        if maven_selection::is_switched_off(self.build, self.module, &self.run.label) {
            self.progress.is_skipped_by_switch = true;
            return Ok(());
        }
        self.progress.is_skipped_for_good = true;
        if data.run_names().contains(name) || set_aside::names(&data).contains(name) {
            data.check_owner(&self.module.directory)?;
            set_aside::forget(&data, name)?;
            data.forget(name)?;
            self.forget_reports()?;
        }
        Ok(())
    }

    /// First removes what these tests make out of date, whether or not they can be recorded.
    fn record(&mut self, reply: &mut Reply) -> Result<Option<String>> {
        let module = self.module;
        let run = self.run;
        let data = self.module.data();
        data.claim(&module.directory)?;
        if !self.progress.has_cleared && (run.is_unit || !data.has_runs()) {
            self.progress.has_started_over |= run.is_unit;
            set_aside::all(&data)?;
            exec_files::note_start(module, self.build.request.started_unix_millis)?;
        }
        self.progress.has_cleared = true;
        set_aside::expect(&data, &run.name)?;
        exec_files::note_run(module, run)?;
        self.forget_reports()?;
        if self.progress.is_incomplete {
            return Ok(None);
        }
        let limit = maven_selection::of_plugin(self.build, &run.label);
        let recording = Recording { build: self.build, module, run, limit: limit.as_ref() };
        let started = recording.start(reply)?;
        let option = arg_line::quote(&started.jvm_option)?;
        let tests = run.jvm.as_ref().and_then(|jvm| jvm.test_classes.first());
        if let Some(folder) = tests.filter(|_| !started.unaffected.is_empty()) {
            reply.excludes.extend(run.default_exclude.clone());
            reply.excludes.push(exclusion::pattern(&started.unaffected, &class_files(folder)));
        }
        reply.is_part_of_suite = recording.limit_of_suite().is_some() || !reply.excludes.is_empty();
        self.progress.is_narrowed |= reply.is_part_of_suite;
        self.progress.running = Some(run.name.clone());
        Ok(Some(option))
    }

    fn forget_reports(&self) -> Result<()> {
        Modules::forget(self.build.folder().path());
        report::delete_files(self.build)
    }

    fn finish(&mut self, reply: &mut Reply) -> Result<()> {
        let run = self.run;
        let data = self.module.data();
        if self.progress.running.take().is_none() {
            return Ok(());
        }
        let limit = maven_selection::of_plugin(self.build, &run.label);
        let tally = Recording { build: self.build, module: self.module, run, limit: limit.as_ref() }.finish(reply)?;
        let has_due_tests = tally.still_due > 0;
        self.progress.tally.add(tally);
        if !data.has_recorded(&run.name) && !run.has_written_results() {
            self.progress
                .emptiness
                .get_or_insert_with(|| format!("{} ran no tests", if run.is_unit { "Surefire" } else { "Failsafe" }));
            return if has_due_tests { Ok(()) } else { set_aside::one(&data, &run.name) };
        }
        self.progress.recorded += 1;
        if run.outcome != Outcome::Failed && run.has_stopped_early() {
            self.progress.is_incomplete = true;
            self.progress.partial = Some(STOPPED_EARLY.to_owned());
            data.note_partial(STOPPED_EARLY)?;
        }
        Ok(())
    }
}
