//! Rewrites the project's classes as they load: probes for the code of the application, and for the calls of tests.

mod after_jacoco;
mod after_other_tools;
mod application;
mod inlined;
mod planned;
mod probing;
mod references;
mod rewritten;
mod sites;
mod test_code;

use std::sync::{Arc, Mutex};

use firsthand_classfile::{ClassFile, Constant};
use firsthand_probes::class_id;
use firsthand_rundata::{Record, TestClass};
use rustc_hash::FxHashMap;

use self::probing::Refusal;
use self::rewritten::Rewritten;
use crate::calls::{Calls, Kind};
use crate::locks::lock;
use crate::requests::Requests;
use crate::run_file::RunFile;
use crate::runtime::{self, Runtime};
use crate::vm::{Env, LoadingClass};

#[derive(Debug)]
pub struct Rewriter {
    calls: Arc<Calls>,
    requests: Arc<Requests>,
    run_file: Arc<RunFile>,
    /// By a hash of the bytes received. A result is kept only once it is asked for again, by another class loader.
    seen: Mutex<FxHashMap<u128, Option<Arc<Rewritten>>>>,
}

impl Rewriter {
    pub fn new(calls: Arc<Calls>, requests: Arc<Requests>, run_file: Arc<RunFile>) -> Self {
        Self { calls, requests, run_file, seen: Mutex::default() }
    }

    /// `None` leaves the class as it is.
    pub fn rewrite(&self, env: &mut Env, runtime: &Runtime, name: &str, class: &LoadingClass<'_>) -> Option<Vec<u8>> {
        let files = self.calls.index.files(Kind::Application, name);
        let test_files = self.calls.index.files(Kind::Test, name);
        if files.is_empty() && test_files.is_empty() {
            return None;
        }
        // If another tool has changed the class, it is most likely the first on the class path.
        let test_file = test_files.iter().find(|file| *file == class.bytes).or(test_files.first());
        let test_id = test_file.map(|file| class_id(file));
        let rewrite = |with_companion| self.rewrite_anew(name, class.bytes, &files, test_id, with_companion);
        let mut rewritten = self.cached(class.bytes, || rewrite(true))?;
        if let Some(companion) = &rewritten.companion
            && !env.define_class(class.loader, companion)
        {
            rewritten = Arc::new(rewrite(false)?);
        }
        let last_chunk = self.run_file.slots().last_chunk();
        if runtime.define_chunks(env, last_chunk).is_none() {
            self.run_file.note_gap("the JVM had no memory left for probes".to_owned());
            self.run_file.write(&application::refusal(name, "the JVM had no memory left for its probes".to_owned()));
            return None;
        }
        Some(Arc::unwrap_or_clone(rewritten).bytes)
    }

    fn cached(&self, bytes: &[u8], rewrite: impl FnOnce() -> Option<Rewritten>) -> Option<Arc<Rewritten>> {
        let key = xxhash_rust::xxh3::xxh3_128(bytes);
        let seen = lock(&self.seen).get(&key).cloned();
        if let Some(Some(kept)) = seen {
            return Some(kept);
        }
        let rewritten = Arc::new(rewrite()?);
        let kept = if seen.is_some() { Some(Arc::clone(&rewritten)) } else { None };
        lock(&self.seen).insert(key, kept);
        Some(rewritten)
    }

    /// `files` are the application's class files of this name, and `test_id` is the id of any among the tests.
    fn rewrite_anew(
        &self,
        name: &str,
        bytes: &[u8],
        files: &[Vec<u8>],
        test_id: Option<u64>,
        with_companion: bool,
    ) -> Option<Rewritten> {
        let class = ClassFile::parse(bytes);
        if class.as_ref().is_ok_and(is_rewritten) {
            return None;
        }
        let origin = class.as_ref().ok().and_then(|class| application::origin(class, bytes, files));
        if let Some(id) = test_id.filter(|_| origin.is_none()) {
            self.run_file.write(&Record::TestClass(TestClass { name: name.into(), id }));
            let rewritten =
                class.and_then(|class| test_code::rewrite(class, &self.calls, &self.run_file, with_companion));
            return rewritten.unwrap_or_else(|cause| {
                let shown = name.replace('/', ".");
                self.run_file.warn(format!("the calls of {shown} are not recorded: {cause}"));
                self.run_file.note_gap(format!("the methods of {shown} are not recorded: {cause}"));
                None
            });
        }
        let class = class.map_err(Refusal::from);
        match class.and_then(|class| application::rewrite(class, origin, files, &self.requests, &self.run_file)) {
            Ok(bytes) => Some(Rewritten { bytes, companion: None }),
            Err(cause) => {
                self.run_file.write(&application::refusal(name, cause.to_string()));
                None
            }
        }
    }
}

/// Tools that redefine a class start from what the JVM has, which is our version.
fn is_rewritten(class: &ClassFile<'_>) -> bool {
    class.pool.constants().iter().any(|constant| match constant {
        Constant::Class(name) => class.pool.utf8(*name).is_ok_and(|name| name.starts_with(runtime::PREFIX)),
        _ => false,
    })
}
