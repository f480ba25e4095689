//! The modules that share one report and one gate, and the options that make a command work on them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use firsthand_project::paths::absolute;
use firsthand_project::{DataFolder, Project, private_digest};
use firsthand_worker::{Error, Result};

use crate::command_line::CommandLine;
use crate::folders::holds_code;
use crate::parameters::{self, Kind, Parameter};
use crate::protocol::{Module, Request, Role, Tool};
use crate::settings::{Settings, options};

#[derive(Debug)]
pub struct Build<'r> {
    pub request: &'r Request,
    /// The module whose folders get the files.
    pub home: &'r Module,
    /// The module whose settings are the build's, as far as [`Build::is_shared`] says so.
    pub leader: &'r Module,
    /// Those whose code and tests count.
    pub members: Vec<&'r Module>,
    pub command_line: CommandLine,
    files_digest: OnceCell<u64>,
}

impl<'r> Build<'r> {
    pub fn new(request: &'r Request, command_line: CommandLine) -> Result<Self> {
        let (Some(home), Some(leader)) = (request.modules.first(), request.modules.get(request.leader)) else {
            return Err(Error::Input("the plugin's request has no modules".to_owned()));
        };
        let mut members: Vec<_> = request.modules.iter().filter(|module| module.role == Role::Member).collect();
        let runs_tests = |module: &&Module| module.runs.iter().any(|run| run.is_scheduled());
        if request.tool == Tool::Gradle && leader.settings.is_on("recordPartial") && members.iter().any(runs_tests) {
            // The part of the build that runs is then all of it.
            members.retain(|module| module.is_compiled_now || runs_tests(module));
        }
        Ok(Self { request, home, leader, members, command_line, files_digest: OnceCell::new() })
    }

    /// Of its POMs or scripts.
    pub fn files_digest(&self) -> u64 {
        *self.files_digest.get_or_init(|| firsthand_affected::digest_of_build_files(&self.request.root))
    }

    /// Whether the class path and the settings of an earlier run are still those that it would give.
    pub fn still_describes(&self, project: &Project) -> bool {
        project.build_files.is_some_and(|described| private_digest::is_same(described, self.files_digest()))
    }

    /// The module that a step for one module is about.
    pub fn current(&self) -> &'r Module {
        self.request.modules.last().unwrap_or(self.home)
    }

    pub fn settings(&self) -> &'r Settings {
        &self.leader.settings
    }

    /// The modules that have the plugin.
    pub fn with_settings(&self) -> impl Iterator<Item = &'r Module> {
        self.request.modules.iter().filter(|module| module.role != Role::Outsider)
    }

    /// Whether a setting of the leader is meant for all modules: it is a parent's, or each has the same.
    pub fn is_shared(&self, setting: impl Fn(&Settings) -> Vec<String>) -> bool {
        let own = setting(self.settings());
        self.leader.is_parent || self.members.iter().all(|module| setting(&module.settings) == own)
    }

    /// The data folder that gets the reports, and stands for all modules.
    pub fn folder(&self) -> DataFolder {
        self.home.data()
    }

    /// A path of a module's settings. A relative one starts at each module, but a whole build has one such file.
    pub fn placed(&self, module: &Module, path: &str) -> PathBuf {
        let path = module.resolve(path);
        path.strip_prefix(&module.directory).map_or_else(|_| path.clone(), |inside| self.home.directory.join(inside))
    }

    /// The leader's paths for a parameter.
    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        self.settings().list(name).iter().map(|path| self.placed(self.leader, path)).collect()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.paths(name).pop()
    }

    /// The options of the leader's parameters in a scope, or of a goal.
    pub fn options_of(&self, scope: &str) -> Vec<String> {
        parameters::of(scope).flat_map(|parameter| self.options_for(parameter)).collect()
    }

    pub fn options_for(&self, parameter: &Parameter) -> Vec<String> {
        // The paths of a task's options start where Gradle was started, as do ours.
        let is_task_option = self.request.tool == Tool::Gradle && parameter.goals().next().is_some();
        let place = |value: String| match (parameter.kind, value.split_once('=')) {
            _ if is_task_option => value,
            (Kind::Path | Kind::Paths, _) => self.placed(self.leader, &value).display().to_string(),
            (_, Some((name, path))) if parameter.name == "suites" => {
                format!("{name}={}", self.placed(self.leader, path.trim()).display())
            }
            _ => value,
        };
        options(parameter, self.settings().values(parameter).into_iter().map(place))
    }

    /// The options that say which classes and methods count. The globs of all modules add up, except for `includes`,
    /// which are those of the module that is judged `alone`, or else the build's.
    pub fn selection(&self, alone: Option<&Module>) -> Vec<String> {
        let mut words = Vec::new();
        for parameter in parameters::of("select") {
            let values = |settings: &Settings| settings.values(parameter);
            let chosen: BTreeSet<_> = match (parameter.name, parameter.kind, alone) {
                ("includes", _, Some(module)) => values(&module.settings).into_iter().collect(),
                ("includes", _, None) if !self.is_shared(values) => BTreeSet::new(),
                ("includes", ..) | (_, Kind::Flag, _) => values(self.settings()).into_iter().collect(),
                _ => self.with_settings().flat_map(|module| values(&module.settings)).collect(),
            };
            words.extend(options(parameter, chosen));
        }
        words
    }

    /// The folders that keep recordings. The first is written to.
    pub fn history(&self) -> Vec<PathBuf> {
        match self.request.tool {
            Tool::Maven => self.paths("history"),
            // It is an option of tasks too, and so starts where Gradle was started.
            Tool::Gradle => self.settings().list("history").iter().flat_map(|path| absolute(path.as_ref())).collect(),
        }
    }

    pub fn has_shards(&self) -> bool {
        self.settings().has("shards")
    }

    /// Beside shards, what an earlier build recorded here counts only if it is named as one.
    pub fn counts_own_runs(&self) -> bool {
        let shards: Vec<_> = self.paths("shards").iter().flat_map(fs::canonicalize).collect();
        let is_shard = |module: &Module| fs::canonicalize(module.data().path()).is_ok_and(|own| shards.contains(&own));
        let ran_now = |module: &&Module| match self.request.tool {
            Tool::Maven => module.progress.recorded > 0,
            Tool::Gradle => module.runs.iter().any(|run| run.is_scheduled()),
        };
        !self.has_shards() || self.members.iter().any(ran_now) || self.with_settings().any(is_shard)
    }

    pub fn how_to_record(&self) -> String {
        match self.request.tool {
            Tool::Maven => format!("run `mvn {}record test`", self.request.goal_prefix),
            Tool::Gradle => "run `gradle test`".to_owned(),
        }
    }

    /// What the user types to run a goal, given in lower case.
    pub fn command_for(&self, goal: &str) -> String {
        match self.request.tool {
            Tool::Maven => format!("`mvn {}{goal}`", self.request.goal_prefix),
            Tool::Gradle => format!("`gradle firsthand{}{}`", goal[..1].to_uppercase(), &goal[1..]),
        }
    }

    pub fn has_code(&self) -> bool {
        self.members.iter().any(|module| module.has_code())
    }

    /// The names of the modules that have code or tests but not the plugin, as the start of a sentence.
    pub fn outsiders(&self) -> Option<String> {
        let counts = |module: &&Module| {
            let has_sources = holds_code(&module.sources) || holds_code(&module.test_sources);
            module.role == Role::Outsider && !module.settings.is_on("skip") && has_sources
        };
        let outsiders: Vec<_> = self.request.modules.iter().filter(counts).collect();
        let more = if outsiders.len() > 1 { format!(" and {} more", outsiders.len() - 1) } else { String::new() };
        Some(format!("the plugin is missing in {}{more}", outsiders.first()?.label))
    }

    /// Why some code of the build is not counted, and what to do about it.
    pub fn uncounted_code(&self) -> Option<String> {
        if let Some(missing) = self.outsiders() {
            let remedy = match self.request.tool {
                Tool::Maven => {
                    "put its block in the modules' parent, or in the top POM with <extensions>true</extensions>"
                }
                Tool::Gradle => "apply it in the root project",
            };
            let alone = if self.members.len() == 1 { "; to judge one alone, set wholeBuild to false" } else { "" };
            return Some(format!(
                "{missing}; {remedy}. To leave a module out, give it the property firsthand.skip{alone}"
            ));
        }
        self.members.iter().find_map(|module| {
            let why = module.unmeasurable.as_ref()?;
            Some(format!("{} cannot be measured, as {why}; to leave it out, set skip in it", module.label))
        })
    }
}

impl Module {
    /// Its own data folder.
    pub fn data(&self) -> DataFolder {
        let named = self.settings.text("outputDirectory").map(|path| self.resolve(path));
        DataFolder::at(named.unwrap_or_else(|| self.build_directory.join("firsthand")))
    }

    pub fn resolve(&self, path: &str) -> PathBuf {
        let joined = self.directory.join(path);
        absolute(&joined).unwrap_or(joined)
    }

    /// Whether it has application classes, or sources that would give some.
    pub fn has_code(&self) -> bool {
        !self.settings.is_on("testFixtures") && (holds_code(&self.classes) || holds_code(&self.sources))
    }
}
