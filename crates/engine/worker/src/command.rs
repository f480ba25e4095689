//! Starts a worker's JVM as the build starts its test JVM, but in a scratch copy and under the guard.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use firsthand_project::{ClassRoots, FORK_NUMBER, io_error};

use crate::confinement::Confinement;
use crate::copy::ScratchCopy;
use crate::error::Result;
use crate::folders::write_files;
use crate::jdk::{self, Jdk};
use crate::jvm::Jvm;
use crate::protocol::{Places, Start};
use crate::spec::{Code, WorkerSpec};
use crate::supervisor::Supervisor;

/// Recording twice, or waiting for a debugger, would only be in the way.
const UNWANTED_AGENTS: [&str; 3] = ["firsthand_agent", "jacoco", "jdwp"];
/// What a JVM and its libraries read to learn about the machine.
const SYSTEM_FOLDERS: [&str; 8] = ["/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share", "/usr/bin", "/bin"];
const PATCH: &str = "--patch-module=";

pub struct StartedJvm<'s> {
    pub jvm: Jvm,
    /// The request of its first job.
    pub start: Start<'s>,
}

/// The build's settings as one JVM gets them.
struct JvmSettings<'s> {
    supervisor: &'s Supervisor,
    spec: &'s WorkerSpec,
    jdk: &'s Jdk,
    copy: &'s ScratchCopy,
    /// The JVM's own.
    folder: &'s Path,
}

impl Supervisor {
    pub(crate) fn start_jvm<'s>(&self, spec: &'s WorkerSpec, confinement: &Confinement) -> Result<StartedJvm<'s>> {
        let jdk = self.jdk_of(spec.jdk.as_deref())?;
        let folder = self.folder()?;
        let mut start = Start::of(spec.service, &spec.setup);
        if spec.code == Code::Ours {
            let class_path = Vec::from_iter(spec.ahead.iter().chain([&self.runtime.worker]).cloned());
            let mut java = jdk.command(&class_path, &self.runtime, &folder)?;
            java.current_dir(&folder).args(&spec.options);
            return Ok(StartedJvm { jvm: Jvm::start(&mut java, confinement, folder, None)?, start });
        }
        let copy = self.copies.borrow(|| self.folder())?;
        let settings = JvmSettings { supervisor: self, spec, jdk: &jdk, copy: &copy, folder: &folder };
        let mut java = settings.command()?;
        start.properties = settings.values(&self.project.launch.properties);
        start.properties.extend(spec.properties.clone());
        start.framework = settings.values(&self.project.launch.framework);
        start.places = Some(settings.places());
        Ok(StartedJvm { jvm: Jvm::start(&mut java, confinement, folder, Some(copy))?, start })
    }

    /// Whether any of the settings that a JVM gets has its fork number in it.
    pub fn uses_fork_number(&self) -> bool {
        let is_in_folder = self.project.working_dir.iter().any(|folder| folder.to_string_lossy().contains(FORK_NUMBER));
        is_in_folder || self.project.launch.values().any(|value| value.contains(FORK_NUMBER))
    }

    /// From 1. Lanes share a number where the build has fewer forks, since a schema or a port may exist for those only.
    pub fn fork_number(&self, lane: usize) -> usize {
        let forks = self.project.launch.forks.map_or(usize::MAX, |forks| forks.max(1) as usize);
        lane % forks + 1
    }
}

impl JvmSettings<'_> {
    fn command(&self) -> Result<Command> {
        let Self { supervisor, spec, jdk, copy, folder } = *self;
        let project = &supervisor.project;
        let has_modules =
            spec.code == Code::ProjectTests && !spec.is_without_modules && !project.module_path.is_empty();
        let own = if has_modules { &supervisor.class_path_beside_modules() } else { &*supervisor.class_path };
        let class_path = Vec::from_iter(spec.ahead.iter().chain(own).map(|entry| copy.moved(entry)));
        let mut java = jdk.command(&class_path, &supervisor.runtime, folder)?;

        let temporary = copy.mirrored(&supervisor.copies.plan().temporary);
        java.arg(format!("-javaagent:{}={}", supervisor.runtime.agent.display(), jdk.guarded_classes.display()));
        java.args(self.mocking_agent());
        // JDK 8 would tell the guard where a link led half a minute ago.
        java.args(["-Dsun.io.useCanonCaches=false".to_owned(), format!("-Djava.io.tmpdir={}", temporary.display())]);
        java.args(&spec.defaults);
        let wanted = project.launch.jvm_options.iter().filter(|option| !is_unwanted_agent(option));
        let options = Vec::from_iter(wanted.map(|option| self.value(option)));
        if has_modules {
            java.args(self.with_modules(options)?);
        } else {
            java.args(options.iter().filter(|option| project.module_path.is_empty() || !self.is_about_modules(option)));
        }
        if spec.code == Code::MadeUp {
            java.arg(format!("-Djava.io.tmpdir={}", temporary.display())).arg("-Djava.awt.headless=true");
            // There is no such class. On Windows and macOS the real one changes the system's settings by native calls.
            java.arg("-Djava.util.prefs.PreferencesFactory=refused.by.FirsthandGuard");
        }
        java.args(&spec.options);

        for name in project.launch.unset_env.iter().chain(&spec.unset_env) {
            java.env_remove(name);
        }
        let here = self.working_folder()?;
        java.env("TMPDIR", temporary).envs(self.values(&project.launch.env)).envs(spec.env.iter().cloned());
        java.env("PWD", &here).current_dir(here);
        Ok(java)
    }

    fn working_folder(&self) -> Result<PathBuf> {
        let project = &self.supervisor.project;
        let here = PathBuf::from(self.value(&project.working_dir.as_ref().unwrap_or(&project.root).to_string_lossy()));
        fs::create_dir_all(&here).map_err(io_error("create", &here))?;
        Ok(here)
    }

    /// Mockito and MockK would else attach it from another process, which a mutant or a new test may not start.
    fn mocking_agent(&self) -> Option<String> {
        let is_agent = |text: &str| text.starts_with("byte-buddy-agent-") && text.ends_with(".jar");
        let jar = self
            .supervisor
            .class_path
            .iter()
            .find(|entry| entry.file_name().is_some_and(|name| is_agent(&name.to_string_lossy())))?;
        Some(format!("-javaagent:{}", jar.display())).filter(|option| !option.contains('='))
    }

    fn value(&self, text: &str) -> String {
        self.copy.redirect(&text.replace(FORK_NUMBER, &self.supervisor.fork_number(self.spec.lane).to_string()))
    }

    fn values(&self, table: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        table.iter().map(|(name, text)| (name.clone(), self.value(text))).collect()
    }

    /// Whether the option names a module that a JVM without the module path lacks.
    fn is_about_modules(&self, option: &str) -> bool {
        let Some((name, value)) = option.split_once('=') else { return false };
        if !name.starts_with("--add-") && !option.starts_with(PATCH) {
            return false;
        }
        let is_jdks = |module: &str| module.starts_with("java.") || module.starts_with("jdk.");
        match name {
            "--add-modules" => !value.split(',').all(is_jdks),
            _ => !is_jdks(value),
        }
    }

    /// A class that is to come ahead of one in a module has to be patched into that module.
    fn with_modules(&self, mut options: Vec<String>) -> Result<Vec<String>> {
        let mut patched = BTreeSet::new();
        let roots = ClassRoots::open(&self.spec.ahead)?;
        for class in roots.list()?.iter().rev() {
            let package = class.file.rsplit_once('/').map_or("", |(package, _)| package).replace('/', ".");
            if let Some(module) = self.jdk.modules.get(&package) {
                write_files(&self.folder.join(module), [(&class.file, class.read()?)])?;
                patched.insert(module);
            }
        }
        for module in patched {
            let start = format!("{PATCH}{module}=");
            let own = options.extract_if(.., |option| option.starts_with(&start)).last();
            let mut patches = vec![self.folder.join(module)];
            patches.extend(own.iter().flat_map(|option| std::env::split_paths(&option[start.len()..])));
            options.extend([start + &jdk::joined(&patches)?, format!("--add-reads={module}=ALL-UNNAMED")]);
        }
        let module_path =
            Vec::from_iter(self.supervisor.project.module_path.iter().map(|entry| self.copy.moved(entry)));
        options.push(format!("--module-path={}", jdk::joined(&module_path)?));
        if !options.iter().any(|option| option.starts_with("--add-modules")) {
            options.push("--add-modules=ALL-MODULE-PATH".to_owned());
        }
        Ok(options)
    }

    fn places(&self) -> Places {
        let Self { supervisor, spec, jdk, copy, .. } = *self;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        // What is on the class path is part of the history's key anyway.
        let entries = spec.ahead.iter().chain(supervisor.class_path.iter()).filter(|entry| entry.is_dir());
        let mut not_data = Vec::from_iter(entries.map(|entry| text(&copy.moved(entry))));
        not_data.extend(SYSTEM_FOLDERS.map(str::to_owned));
        not_data.extend([text(&jdk.home), text(self.folder), text(&supervisor.runtime.guard)]);
        Places {
            scratch: [copy.mirror()].into_iter().chain(spec.writable.iter().map(PathBuf::as_path)).map(text).collect(),
            checkout: supervisor.copies.plan().checkout.iter().map(|folder| text(folder)).collect(),
            not_data,
            copies: copy.redirections(),
        }
    }
}

fn is_unwanted_agent(option: &str) -> bool {
    let is_agent = ["-agent", "-javaagent", "-Xrun"].iter().any(|start| option.starts_with(start));
    is_agent && UNWANTED_AGENTS.iter().any(|name| option.contains(name))
}
