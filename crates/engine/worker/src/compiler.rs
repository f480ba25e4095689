//! A javac that stays warm, with the project's class path and language level.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::ChildStdout;
use std::sync::Mutex;

use serde::de::DeserializeOwned;

use crate::process::Process;
use crate::{ClassInfo, Error, Parsed, Result, Supervisor, jdk, lock};

#[derive(Debug)]
pub struct Compiler<'w> {
    supervisor: &'w Supervisor,
    process: Mutex<(Process, BufReader<ChildStdout>)>,
}

#[derive(Debug)]
pub struct Compiled {
    /// Holds the classes of the sources without errors.
    pub folder: PathBuf,
    /// The first error of each other source, by its name.
    pub errors: BTreeMap<String, String>,
}

impl Supervisor {
    pub fn compiler(&self) -> Result<Compiler<'_>> {
        let (jdk, folder) = (&self.jdk, self.folder()?);
        let tools = jdk.home.join("../lib/tools.jar");
        let javac = jdk.home.join(format!("bin/javac{}", std::env::consts::EXE_SUFFIX));
        if !javac.exists() && !tools.exists() {
            return Err(Error::NoCompiler(jdk.home.clone()));
        }
        let own: Vec<_> = self.class_path.last().cloned().into_iter().chain(tools.exists().then_some(tools)).collect();
        let mut java = jdk.command(&own, &folder)?;
        java.current_dir(&folder).args(["-Xss16m", "-XX:+UseSerialGC", "dev.firsthand.worker.Compiler"]);
        let mut process = Process::start(&mut java, &folder.join("log"))?;
        let mut settings =
            vec![self.project.encoding.clone().unwrap_or("UTF-8".into()), jdk::joined(&self.class_path)?];
        settings.extend(self.level());
        let answers = process.send(settings.iter().map(String::as_str)).ok().and_then(|()| process.answers());
        let answers = answers.ok_or_else(|| Error::Compiler(process.last_words()))?;
        Ok(Compiler { supervisor: self, process: Mutex::new((process, BufReader::new(answers))) })
    }

    /// The project's language level, as near as this javac comes to it.
    fn level(&self) -> Vec<String> {
        let oldest = match self.jdk.feature {
            ..=11 => 6,
            12..=19 => 7,
            _ => 8,
        };
        let release = self.project.release.map(|release| release.clamp(oldest, self.jdk.feature).to_string());
        let mut options = match release {
            Some(release) if self.jdk.feature > 8 => vec!["--release".to_owned(), release],
            Some(release) => vec!["-source".to_owned(), release],
            None => return Vec::new(),
        };
        options.extend(self.project.launch.jvm_options.iter().find(|option| *option == "--enable-preview").cloned());
        options
    }
}

impl Compiler<'_> {
    /// `None` for a class that is missing, anonymous or local.
    pub fn describe(&self, class: &str) -> Result<Option<ClassInfo>> {
        self.ask(["describe", class])
    }

    /// The syntax trees of source files, with resolved types. Errors in them leave some nodes without.
    pub fn parse(&self, files: &[PathBuf]) -> Result<Parsed> {
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        self.ask(["parse"].into_iter().chain(files.iter().map(|file| &**file)))
    }

    /// Compiles sources, each given by its class's binary name and its text. One that needs a faulty one is faulty too.
    pub fn compile<'s>(&self, sources: impl IntoIterator<Item = (&'s str, &'s str)>) -> Result<Compiled> {
        let folder = self.supervisor.folder()?;
        let output = folder.to_string_lossy().into_owned();
        let sources: Vec<&str> = sources.into_iter().flat_map(|(name, text)| [name, text]).collect();
        let errors = self.ask(["compile", &output].into_iter().chain(sources.iter().copied()))?;
        Ok(Compiled { folder, errors })
    }

    fn ask<'t, T: DeserializeOwned>(&self, request: impl IntoIterator<Item = &'t str>) -> Result<T> {
        let (process, answers) = &mut *lock(&self.process);
        let mut line = String::new();
        match process.send(request).and_then(|()| answers.read_line(&mut line)) {
            Ok(1..) => serde_json::from_str(&line).map_err(|cause| Error::Compiler(cause.to_string())),
            _ => Err(Error::Compiler(process.last_words())),
        }
    }
}
