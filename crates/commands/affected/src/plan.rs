//! Decides which tests of a run are due, and what is carried forward.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use firsthand_changes::{Changes, Everything, Selection, select};
use firsthand_classfile::ClassName;
use firsthand_load::carried::retire_tests;
use firsthand_project::suite::{Mode, Reason, Suite, SuiteClass, test_key, top_level};
use firsthand_project::{Inputs, Project, RunFolder, private_digest};
use firsthand_rundata::{Run, ScopeKind};
use firsthand_worker::{Error, Result};

use crate::earlier::{self, Earlier, Found};
use crate::libraries::OwnJars;
use crate::request::Request;
use crate::snapshot::Snapshot;
use crate::today::Today;
use crate::{build_files, class_list, reasons, settings};

/// A run that is about to start.
#[derive(Debug)]
pub struct Plan {
    data: PathBuf,
    run: String,
    project: Project,
    /// `None` if the class files cannot be read.
    snapshot: Option<Snapshot>,
    choice: Choice,
    due: Vec<DueClass>,
    unaffected: Vec<ClassName>,
    notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DueClass {
    pub class: ClassName,
    /// Such as `Cart.add changed`.
    pub reason: String,
    /// A stable name for that kind of reason.
    pub kind: String,
}

/// What comes of one earlier recording.
#[derive(Debug, Default)]
struct Choice {
    suite: Suite,
    carried: Vec<Run>,
}

/// It only reads. A recording that cannot be used makes all tests due, and is no error.
pub fn plan(request: &Request<'_>) -> Result<Plan> {
    let today = Today::read(request.project, settings::given(request.project, &request.filter), OwnJars::AreCurrent);
    match request.mode {
        // The report will name a class file that cannot be read.
        Mode::All => Ok(Plan::new(request, today.ok().map(|today| today.snapshot), Choice::default(), Vec::new())),
        Mode::Affected | Mode::Limited => Ok(against(earlier::find(request), request, today?, None)),
    }
}

/// For a run that does not start now. It is taken to have the class path and the settings of its recording, as long as
/// the build files that gave those are the same.
pub(crate) fn plan_as_recorded(found: Found, request: &Request<'_>) -> Result<Plan> {
    let settings = found.recordings.first().map(|newest| newest.snapshot.environment.settings.clone());
    let today = Today::read(request.project, settings.unwrap_or_default(), OwnJars::MayBeStale)?;
    let is_outdated = |described: u64| !private_digest::is_same(described, build_files::digest(&request.project.root));
    let outdated = request.project.build_files.is_some_and(is_outdated).then(reasons::build_files);
    Ok(against(found, request, today, outdated))
}

/// Takes the newest recording that was made in today's environment, unless that is `unknown` for some reason.
fn against(found: Found, request: &Request<'_>, mut today: Today, unknown: Option<Reason>) -> Plan {
    let Found { recordings, mut notes } = found;
    if request.project.classpath.is_empty() && request.project.module_path.is_empty() {
        notes.push("a changed library cannot be noticed; give `firsthand prepare` the --classpath".to_owned());
    }
    let newest = recordings.first().map(|newest| newest.snapshot.environment.settings.clone());
    settings::keep_standing(&mut today.snapshot.environment.settings, &newest.unwrap_or_default(), &request.filter);

    let reason_of_all = |earlier: &Earlier| {
        if earlier.files.is_empty() && earlier.suite.classes.is_empty() {
            return Some(reasons::no_recording());
        }
        unknown.clone().or_else(|| today.change_for_all_since(&earlier.snapshot))
    };
    let position = recordings.iter().position(|earlier| reason_of_all(earlier).is_none()).unwrap_or(0);
    let mut earlier = recordings.into_iter().nth(position).unwrap_or_default();
    let reason_of_all = reason_of_all(&earlier);
    drop_foreign_tests(&mut earlier, request);
    let choice = choose(request, &today, earlier, reason_of_all);
    Plan::new(request, Some(today.snapshot), choice, notes)
}

fn choose(request: &Request<'_>, today: &Today, earlier: Earlier, reason_of_all: Option<Reason>) -> Choice {
    let has_same_build = today.snapshot.environment.has_build_files_of(&earlier.snapshot.environment);
    let mut classes = class_list::list(request, today, &earlier, reason_of_all.is_none() && has_same_build);
    let carried = if let Some(reason) = reason_of_all {
        for class in classes.iter_mut().filter(|class| !class.tests.is_empty()) {
            class.reason = Some(reason.clone());
        }
        Vec::new()
    } else {
        let selection = selection(request, today, earlier, &classes);
        add_reasons(&mut classes, &selection, request);
        selection.carried
    };
    for class in &mut classes {
        let is_limited_by_tags = request.mode == Mode::Limited && !request.filter.limiting_settings.is_empty();
        class.has_other_filter |= is_limited_by_tags && class.reason.is_some();
    }
    Choice { suite: Suite { mode: request.mode, classes, ..Suite::default() }, carried }
}

/// A limited run may have recorded a class that the build does not start.
fn drop_foreign_tests(earlier: &mut Earlier, request: &Request<'_>) {
    for file in &mut earlier.files {
        let mut foreign = HashSet::new();
        for ((scope, _), outermost) in file.run.scopes.iter().zip(file.outermost(Some(&earlier.suite))) {
            if scope.kind == ScopeKind::Test && outermost.is_some_and(|class| !request.filter.takes(&class)) {
                foreign.insert(scope.id);
            }
        }
        retire_tests(&mut file.run, &foreign);
    }
}

fn selection(request: &Request<'_>, today: &Today, earlier: Earlier, classes: &[SuiteClass]) -> Selection {
    let runs: Vec<Run> = earlier.files.into_iter().map(|file| file.run).collect();
    // A limited run keeps what it has of a class that is due, so that the user can run the rest.
    let is_dropped = |class: &&SuiteClass| class.reason.is_some() && request.mode == Mode::Affected;
    let dropped: HashSet<&str> = classes.iter().filter(is_dropped).map(|class| class.name.as_str()).collect();
    let names = today.snapshot.classes.tests.iter().map(|class| ClassName::from_internal(class.internal_name()));
    let due: Vec<ClassName> = names.filter(|name| dropped.contains(top_level(name))).collect();
    let inputs = Inputs::of(request.project);
    select(&Changes {
        old: earlier.snapshot.classes.for_changes(),
        new: today.snapshot.classes.for_changes(),
        runs: &runs,
        has_changed: &|input| !inputs.is_unchanged(input),
        has_changed_apart_from_classes: &|input| !inputs.is_unchanged_but_for_classes(input),
        everything: None::<Everything>,
        due: &due,
    })
}

fn add_reasons(classes: &mut Vec<SuiteClass>, selection: &Selection, request: &Request<'_>) {
    for selected in &selection.classes {
        let name = top_level(&selected.name);
        let reason = selected.reason.as_ref().and_then(reasons::of);
        let Some(reason) = reason.filter(|_| request.filter.takes(name)) else { continue };
        match classes.binary_search_by(|class| class.name.as_str().cmp(name)) {
            Ok(position) if selected.tests == 0 && classes[position].reason.is_some() => {}
            Ok(position) => classes[position].reason = Some(reason),
            // It runs as part of a suite.
            Err(_) if selected.tests == 0 => {}
            Err(position) => {
                let name = name.to_owned();
                let tests = [(test_key(&name, ""), 1)].into();
                classes.insert(position, SuiteClass { name, reason: Some(reason), tests, ..SuiteClass::default() });
            }
        }
    }
    if selection.classless_tests > 0 {
        classes.retain(|class| !class.name.is_empty());
        let tests = [(test_key("", ""), 1)].into();
        classes.insert(0, SuiteClass { reason: Some(reasons::classless()), tests, ..SuiteClass::default() });
    }
}

impl Plan {
    fn new(request: &Request<'_>, snapshot: Option<Snapshot>, choice: Choice, notes: Vec<String>) -> Self {
        let mut due = Vec::new();
        let mut unaffected = Vec::new();
        for class in choice.suite.classes.iter().filter(|class| !class.name.is_empty()) {
            let name = ClassName::from(class.name.as_str());
            match class.reason.clone() {
                Some(reason) => due.push(DueClass { class: name, reason: reason.text, kind: reason.kind }),
                None if class.tests.is_empty() => {}
                None => unaffected.push(name),
            }
        }
        let Request { data, run, project, .. } = *request;
        Self {
            data: data.to_owned(),
            run: run.to_owned(),
            project: project.clone(),
            snapshot,
            choice,
            due,
            unaffected,
            notes,
        }
    }

    /// Sorted by name.
    pub fn due(&self) -> &[DueClass] {
        &self.due
    }

    /// The classes that need not run, sorted.
    pub fn unaffected(&self) -> &[ClassName] {
        &self.unaffected
    }

    /// Whether the recording is whole without any JVM.
    pub fn is_nothing_due(&self) -> bool {
        !self.choice.carried.is_empty() && self.choice.suite.classes.iter().all(|class| class.reason.is_none())
    }

    /// For the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn data(&self) -> &Path {
        &self.data
    }

    pub fn run(&self) -> &str {
        &self.run
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Fills a folder that has just been cleared. The list of tests comes first and the snapshot last, so that what an
    /// interruption leaves is neither reported as whole nor carried.
    pub fn write(&self, folder: &RunFolder) -> Result<()> {
        let Some(snapshot) = &self.snapshot else { return Ok(()) };
        if self.choice.suite.mode != Mode::All {
            folder.write(RunFolder::SUITE, &self.choice.suite.to_bytes())?;
            let carried: io::Result<Vec<_>> = self.choice.carried.iter().map(Run::to_bytes).collect();
            let carried = carried.map_err(Error::io("write to", folder.path()))?;
            folder.add_carried(&carried, snapshot.unix_millis)?;
        }
        Ok(folder.write(RunFolder::SNAPSHOT, &snapshot.to_bytes())?)
    }
}
