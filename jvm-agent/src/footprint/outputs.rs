//! The files that tests write, and which of their contents other tests then use.

use std::path::Path;

use firsthand_project::paths::{absolute, real_path};
use firsthand_rundata::{AccessKind, Dependency, Output};

use super::places::Place;
use super::readers::Reader;
use super::state::Footprint;
use crate::locks::lock;
use crate::slots::Slot;
use crate::vm::Env;

/// They append to their files and ask for their sizes in whichever test has something to say.
const LOGGERS: [&str; 5] =
    ["ch/qos/logback/", "java/util/logging/", "org/apache/log4j/", "org/apache/logging/", "org/jboss/logmanager/"];

impl Footprint {
    /// The file has just been made, or opened for writing.
    pub(super) fn wrote(&self, env: &mut Env, path: &Path) -> Option<Slot> {
        let path = absolute(path).ok().filter(|path| self.places.of(path) != Place::Elsewhere)?;
        if !self.is_test_at_work(env) {
            return None;
        }
        let path = real_path(&path);
        let version = lock(&self.files).note_written(&path);
        self.output(AccessKind::Write, &path, version)
    }

    /// For an absolute path that is the JVM's own.
    pub(super) fn uses_output(&self, env: &mut Env, kind: AccessKind, path: &Path) -> Option<Slot> {
        let path = path.exists().then(|| real_path(path))?;
        let files = lock(&self.files);
        let (written, version) = if kind == AccessKind::List { (&*path, 0) } else { files.written_at(&path)? };
        drop(files);
        if self.is_test_at_work(env) { self.output(kind, written, version) } else { None }
    }

    fn is_test_at_work(&self, env: &mut Env) -> bool {
        match Reader::current(env, &self.calls) {
            Reader::Project => true,
            Reader::Library { class, .. } => !LOGGERS.iter().any(|logger| class.starts_with(logger)),
            Reader::Tool => false,
        }
    }

    fn output(&self, kind: AccessKind, path: &Path, version: u32) -> Option<Slot> {
        let target = self.inputs.target_of(path, false);
        self.run_file.dependency(Dependency::Output(Output { kind, target, version }))
    }
}
