//! A javac that stays warm, with the project's class path and language level.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use firsthand_project::lock;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::error::{Error, Result};
use crate::spec::{Code, WorkerSpec};
use crate::supervisor::Supervisor;
use crate::syntax::{ClassInfo, Parsed};
use crate::worker::{Ending, Worker};

/// For one request.
const TIMEOUT: Duration = Duration::from_secs(3600);

/// What `Compiler.java` is asked.
#[derive(Debug, Serialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Request<'r> {
    Describe { class: &'r str },
    Parse { files: &'r [PathBuf] },
    Compile { output: &'r Path, sources: BTreeMap<&'r str, &'r str> },
}

#[derive(Debug)]
pub struct Compiler<'w> {
    supervisor: &'w Supervisor,
    worker: Mutex<Worker>,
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
        let jdk = &self.jdk;
        let tools = jdk.home.join("../lib/tools.jar");
        let javac = jdk.home.join(format!("bin/javac{}", std::env::consts::EXE_SUFFIX));
        if !javac.exists() && !tools.exists() {
            return Err(Error::NoCompiler(jdk.home.clone()));
        }
        let encoding = self.project.encoding.as_deref().unwrap_or("UTF-8");
        let worker = self.worker(WorkerSpec {
            service: "dev.firsthand.worker.Compiler",
            setup: Arc::new(json!({ "encoding": encoding, "class_path": *self.class_path, "options": self.level() })),
            code: Code::Ours,
            ahead: Vec::from_iter(tools.exists().then_some(tools)),
            options: vec!["-Xss16m".to_owned(), "-XX:+UseSerialGC".to_owned()],
            ..WorkerSpec::default()
        });
        Ok(Compiler { supervisor: self, worker: Mutex::new(worker) })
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
        self.ask(&Request::Describe { class })
    }

    /// The syntax trees of source files, with resolved types. Errors in them leave some nodes without.
    pub fn parse(&self, files: &[PathBuf]) -> Result<Parsed> {
        self.ask(&Request::Parse { files })
    }

    /// Compiles sources, each given by its class's binary name and its text. One that needs a faulty one is faulty too.
    pub fn compile<'s>(&self, sources: impl IntoIterator<Item = (&'s str, &'s str)>) -> Result<Compiled> {
        let folder = self.supervisor.folder()?;
        let errors = self.ask(&Request::Compile { output: &folder, sources: sources.into_iter().collect() })?;
        Ok(Compiled { folder, errors })
    }

    fn ask<Output: DeserializeOwned>(&self, request: &Request<'_>) -> Result<Output> {
        let mut worker = lock(&self.worker);
        match worker.ask(request, TIMEOUT) {
            Ok(Ending::Done(output)) => Ok(output),
            Ok(_) => Err(Error::Compiler(worker.log_tail().to_owned())),
            // javac throws where it does not take the project's settings.
            Err(Error::Failed(trace)) => Err(Error::Compiler(trace.lines().next().unwrap_or_default().to_owned())),
            Err(error) => Err(error),
        }
    }
}
