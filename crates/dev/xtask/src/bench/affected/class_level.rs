//! The baseline: the test classes that a selection by whole classes picks, as Ekstazi's does.
//!
//! A test class runs if it is new or has failed, or if a class or a file that it used has changed. It uses the classes
//! whose code it runs, whose static fields or literals that code names, and that it loads or reflects on, with their
//! supertypes. What its application context used counts for it too. This shares no code with the selection that it measures.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use firsthand_changes::{outermost_classes, reachable};
use firsthand_classfile::ClassName;
use firsthand_project::{ClassRoots, Inputs, Project, RunFolder};
use firsthand_rundata::{Dependency, Meaning, Meanings, Outcome, Run, ScopeId, ScopeKind};

use super::checkout::QUICK_START;
use super::class_summary::ClassSummary;

/// The runs of a full build.
pub struct Recorded {
    /// By internal name.
    classes: HashMap<String, ClassSummary>,
    runs: Vec<RecordedRun>,
}

struct RecordedRun {
    project: Project,
    run: Run,
    /// For each scope, the class that the build started for it.
    started: Vec<Option<ClassName>>,
}

impl Recorded {
    pub fn in_folders(folders: &[RunFolder]) -> Result<Self> {
        let mut recorded = Self { classes: HashMap::new(), runs: Vec::new() };
        for folder in folders {
            let mut project = folder.project(None)?;
            // Or a test that reads the variables would seem to find other ones now.
            project.launch.env.entry(QUICK_START.name.to_owned()).or_insert_with(|| QUICK_START.value.to_owned());
            recorded.add_classes(&project.classes)?;
            recorded.add_classes(&project.test_classes)?;
            for file in folder.run_files()? {
                let run = Run::read(&fs::read(file)?)?;
                let started = outermost_classes(&run, |name| recorded.classes.contains_key(&name.replace('.', "/")));
                recorded.runs.push(RecordedRun { project: project.clone(), run, started });
            }
        }
        Ok(recorded)
    }

    /// How many of the test classes of a `later` build in the same folder are picked.
    pub fn count_selected(&self, later: &Self) -> usize {
        let changed = self.changed_classes(later);
        let mut is_affected = BTreeMap::<&ClassName, bool>::new();
        for run in &self.runs {
            let affected = self.affected_scopes(run, &changed);
            for ((scope, _), class) in run.run.scopes.iter().zip(&run.started) {
                let Some(class) = class else { continue };
                *is_affected.entry(class).or_default() |= affected.contains(&scope.id);
            }
        }
        let present: BTreeSet<_> = later.runs.iter().flat_map(|run| run.started.iter().flatten()).collect();
        present.into_iter().filter(|class| is_affected.get(class) != Some(&false)).count()
    }

    /// The classes that the build started to run a test of this class: itself, the one around it, or suites.
    pub fn started_for(&self, test_class: &str) -> BTreeSet<&str> {
        let scopes = self.runs.iter().flat_map(|run| run.run.scopes.iter().zip(&run.started));
        let tests =
            scopes.filter(|((scope, _), _)| scope.kind == ScopeKind::Test && scope.class.as_str() == test_class);
        tests.filter_map(|(_, started)| started.as_deref()).collect()
    }

    fn add_classes(&mut self, paths: &[PathBuf]) -> Result<()> {
        let roots = ClassRoots::open(paths)?;
        for entry in roots.list()? {
            let summary = ClassSummary::of(&entry.read()?)?;
            self.classes.entry(summary.name.clone()).or_insert(summary);
        }
        Ok(())
    }

    /// With their subtypes.
    fn changed_classes(&self, later: &Self) -> HashSet<&str> {
        let checksum = |recorded: &Self, name: &str| recorded.classes.get(name).map(|class| class.checksum);
        let has_changed = |name: &&str| {
            reachable([*name], |class| self.parents_of(class))
                .into_iter()
                .any(|class| checksum(self, class) != checksum(later, class))
        };
        self.classes.keys().map(String::as_str).filter(has_changed).collect()
    }

    fn parents_of(&self, class: &str) -> Vec<&str> {
        self.classes.get(class).into_iter().flat_map(|class| &class.parents).map(String::as_str).collect()
    }

    fn affected_scopes(&self, recorded: &RecordedRun, changed: &HashSet<&str>) -> HashSet<ScopeId> {
        let RecordedRun { project, run, .. } = recorded;
        let Some(footprints) = &run.footprints else { return run.scopes.iter().map(|(scope, _)| scope.id).collect() };
        let meanings = run.meanings();
        let inputs = Inputs::of(project);
        let has_changed = |dependency: &Dependency| match dependency {
            Dependency::TestMethod(method) => self
                .classes
                .get(method.class.as_str())
                .is_some_and(|class| class.used_by(method.signature()).any(|used| changed.contains(used))),
            Dependency::Class(name) | Dependency::Reflected(name) => changed.contains(name.as_str()),
            Dependency::Input(input) => !inputs.is_unchanged(input),
            _ => false,
        };
        let changed_dependencies: Vec<_> = footprints.dependencies.iter().map(has_changed).collect();
        let mut known_probes = HashMap::new();
        let mut affected = HashSet::new();
        for (scope, set) in &run.scopes {
            let mut probes = set.iter().flat_map(|set| &run.hit_sets[*set]);
            let mut dependencies = footprints.of_scopes.get(&scope.id).into_iter().flatten();
            let uses_changed = |probe: &u32| {
                *known_probes.entry(*probe).or_insert_with(|| self.uses_any(run, &meanings, *probe, changed))
            };
            if matches!(scope.outcome, Outcome::Failed | Outcome::Unfinished)
                || changed.contains(scope.class.replace('.', "/").as_str())
                || dependencies.any(|position| changed_dependencies[*position as usize])
                || probes.any(uses_changed)
            {
                affected.insert(scope.id);
            }
        }
        let is_affected_context =
            |dependency: &Dependency| matches!(dependency, Dependency::Context(start) if affected.contains(start));
        let all = run.scopes.iter().map(|(scope, _)| scope.id);
        all.filter(|scope| affected.contains(scope) || footprints.of(*scope).any(is_affected_context)).collect()
    }

    /// Whether the method of a probe uses one of these classes.
    fn uses_any(&self, run: &Run, meanings: &Meanings<'_>, probe: u32, classes: &HashSet<&str>) -> bool {
        match meanings.of(probe) {
            Some(Meaning::Planned { class, probe }) => {
                let summary = self.classes.get(run.classes[class].name.as_str());
                summary.is_some_and(|summary| summary.used_at(probe).any(|used| classes.contains(used)))
            }
            Some(Meaning::Mark { class, .. }) => classes.contains(run.classes[class].name.as_str()),
            _ => false,
        }
    }
}
