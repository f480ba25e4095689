//! The modules that share one report and one gate, and the options that make a command work on them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use clap::Parser;
use firsthand_project::{DataFolder, Modules, Project};
use walkdir::WalkDir;

use super::exec_files::ExecFiles;
use super::parameters::{self, Kind, Parameter};
use super::protocol::{Module, Reply, Request, Role, Tool};
use super::settings::{Settings, options};
use super::test_jvm::existing;
use crate::Command;
use crate::console::{self, Captured};
use firsthand_project::paths::absolute;
use firsthand_worker::{Error, Result};

#[derive(Debug)]
pub struct Subject<'r> {
    pub request: &'r Request,
    /// The module whose folders get the files.
    pub home: &'r Module,
    /// The module whose settings are the build's, as far as [`Subject::is_shared`] says so.
    pub leader: &'r Module,
    /// Those whose code and tests count.
    pub members: Vec<&'r Module>,
}

impl<'r> Subject<'r> {
    pub fn new(request: &'r Request) -> Result<Self> {
        let (Some(home), Some(leader)) = (request.modules.first(), request.modules.get(request.leader)) else {
            return Err(Error::Input("the plugin's request has no modules".to_owned()));
        };
        let mut members: Vec<_> = request.modules.iter().filter(|module| module.role == Role::Member).collect();
        let runs_tests = |module: &&Module| module.runs.iter().any(|run| run.is_scheduled());
        if request.tool == Tool::Gradle && leader.settings.is_on("recordPartial") && members.iter().any(runs_tests) {
            // The part of the build that runs is then all of it.
            members.retain(|module| module.is_compiled_now || runs_tests(module));
        }
        Ok(Self { request, home, leader, members })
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

    /// Whether there is a recording, or at least JaCoCo data.
    pub fn has_data(&self) -> Result<bool> {
        for module in &self.members {
            module.data().check_owner(&module.directory)?;
        }
        Ok(self.members.iter().any(|module| module.data().has_runs())
            || self.has_shards()
            || self.settings().has("jacocoFiles")
            || !ExecFiles::of(self).search()?.fresh.is_empty())
    }

    pub fn require_data(&self) -> Result<()> {
        if self.has_data()? {
            Ok(())
        } else {
            Err(Error::Input(format!("nothing is recorded; {}", self.how_to_record())))
        }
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

    /// Runs a command that takes the inputs of `report`. A broken `.exec` file that the user never named must not cost
    /// the result.
    pub fn analyse(
        &self,
        command: &str,
        more: &[String],
        alone: Option<&Module>,
        reply: &mut Reply,
    ) -> Result<Captured> {
        let named = self.paths("jacocoFiles");
        let search = ExecFiles::of(self).search()?;
        for file in search.outdated.iter().filter(|file| !named.contains(file)) {
            let file = file.display();
            reply.note(&format!("{file} has hits from before this recording; name it in jacocoFiles to merge it"));
        }
        let found: Vec<_> = search.fresh.into_iter().filter(|file| !named.contains(file)).collect();
        let inputs = [self.data_options()?, self.selection(alone), with_option("jacoco", &named)].concat();
        let attempt =
            |found: &[PathBuf]| self.run(command, &[&inputs[..], &with_option("jacoco", found), more].concat());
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
    pub fn run(&self, command: &str, words: &[String]) -> Result<Captured> {
        let line = ["firsthand", command].into_iter().chain(words.iter().map(String::as_str));
        let parsed =
            Command::try_parse_from(line).map_err(|error| Error::Input(first_paragraph(&error.to_string())))?;
        let in_maven = |parameter: &Parameter| (parameter.option, parameter.name);
        let parameters = parameters::of(command).filter(|_| self.request.tool == Tool::Maven);
        console::capture(
            firsthand_report::OptionSpelling { maven_parameters: parameters.map(in_maven).collect() },
            || parsed.run(),
        )
    }

    /// The options that name the data. In a whole build, the folder of the reports is made to stand for all modules.
    fn data_options(&self) -> Result<Vec<String>> {
        let own_runs = self.counts_own_runs();
        let mut words = with_option("root", [&self.request.root]);
        if self.request.is_whole_build || self.request.tool == Tool::Gradle {
            self.write_list(own_runs)?;
            words.extend(with_option("data", [self.folder().path()]));
        } else if own_runs && self.folder().has_runs() {
            words.extend(with_option("data", [self.folder().path()]));
        } else {
            words.extend(with_option("classes", &self.home.classes));
            words.extend(with_option("sources", existing(&self.home.sources)));
        }
        words.extend(with_option("data", self.paths("shards")));
        Ok(words)
    }

    fn write_list(&self, with_runs: bool) -> Result<()> {
        let mut list = Modules::default();
        for module in &self.members {
            let data = module.data();
            let sources = existing(&[module.sources.clone(), data.source_roots(&module.directory)?].concat());
            let classes = match self.request.tool {
                // A module that is not compiled is then named in the report.
                Tool::Maven => module.classes.clone(),
                Tool::Gradle => existing(&module.classes),
            };
            for classes in classes.into_iter().filter(|_| module.has_code()) {
                list.code.push(Project { classes: vec![classes], sources: sources.clone(), ..Project::default() });
            }
            if data != self.folder() {
                Modules::forget(data.path());
                list.data.extend((with_runs && data.has_runs()).then(|| data.path().to_owned()));
            }
        }
        Ok(list.write(self.folder().path(), &self.request.root)?)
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

/// Whether any folder holds a class file or a source file. One that cannot be read may.
pub fn holds_code(folders: &[PathBuf]) -> bool {
    let is_code = |file: &Path| {
        // `package-info` and `module-info` are none.
        let is_descriptor = file.file_name().is_some_and(|name| name.to_string_lossy().contains('-'));
        let extension = file.extension().unwrap_or_default();
        !is_descriptor && ["class", "java", "kt", "groovy", "scala"].iter().any(|known| extension == *known)
    };
    let folders = folders.iter().filter(|folder| folder.is_dir());
    let mut entries = folders.flat_map(|folder| WalkDir::new(folder).follow_links(true));
    entries.any(|entry| entry.map_or(true, |entry| is_code(entry.path())))
}

pub fn with_option(option: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<String> {
    paths.into_iter().map(|path| format!("--{option}={}", path.as_ref().display())).collect()
}

pub fn option(option: &str, path: impl AsRef<Path>) -> Vec<String> {
    with_option(option, iter::once(path))
}

/// Of a usage error, without the usage of a command that the user did not type.
fn first_paragraph(error: &str) -> String {
    let lines: Vec<_> =
        error.trim_start_matches("error: ").lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.join(" ")
}
