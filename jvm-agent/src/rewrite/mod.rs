//! Rewrites the project's classes as they load: probes for application code, notes of calls for test code.

mod application;
mod changed;
mod inlined;
mod probing;
mod references;
mod sites;
mod test_code;
mod twins;

use std::sync::{Arc, Mutex};

use firsthand_classfile::{ClassFile, Constant};
use rustc_hash::FxHashMap;

use crate::agent::Loading;
use crate::calls::{Calls, Kind};
use crate::lock;
use crate::recording::Log;
use crate::runtime::{self, Runtime};
use crate::vm::Env;

#[derive(Debug)]
pub struct Rewriter {
    calls: Arc<Calls>,
    log: Arc<Log>,
    /// By a hash of the bytes received. A result is kept only once it is asked for again, by another class loader.
    seen: Mutex<FxHashMap<u128, Option<Arc<Rewritten>>>>,
}

#[derive(Debug, Clone)]
struct Rewritten {
    bytes: Vec<u8>,
    /// A class that `bytes` needs beside it.
    companion: Option<Vec<u8>>,
}

impl Rewriter {
    pub fn new(calls: Arc<Calls>, log: Arc<Log>) -> Self {
        Self { calls, log, seen: Mutex::default() }
    }

    /// `None` leaves the class as it is.
    pub fn rewrite(&self, env: &Env, runtime: &Runtime, name: &str, loading: &Loading<'_>) -> Option<Vec<u8>> {
        let [application, tests] = [Kind::Application, Kind::Test].map(|kind| self.calls.index.files(kind, name));
        if application.is_empty() && tests.is_empty() {
            return None;
        }
        let key = xxhash_rust::xxh3::xxh3_128(loading.bytes);
        let seen = lock(&self.seen).get(&key).cloned();
        let rewrite =
            |with_companion| self.rewrite_anew(name, loading.bytes, &application, !tests.is_empty(), with_companion);
        let mut rewritten = seen.clone().flatten().or_else(|| rewrite(true).map(Arc::new))?;
        lock(&self.seen).insert(key, seen.map(|_| Arc::clone(&rewritten)));
        if rewritten
            .companion
            .as_ref()
            .is_some_and(|bytes| !env.scoped(4, |env| env.define_class(loading.loader, bytes)))
        {
            rewritten = Arc::new(rewrite(false)?);
        }
        let last_chunk = self.log.slots().last_chunk();
        if runtime.define_chunks(env, last_chunk).is_none() {
            self.log.write(&application::refusal(name, "the JVM had no memory left for its probes".to_owned()));
            return None;
        }
        Some(Arc::unwrap_or_clone(rewritten).bytes)
    }

    fn rewrite_anew(
        &self,
        name: &str,
        bytes: &[u8],
        files: &[Vec<u8>],
        is_test: bool,
        with_companion: bool,
    ) -> Option<Rewritten> {
        let class = ClassFile::parse(bytes);
        if class.as_ref().is_ok_and(is_rewritten) {
            return None;
        }
        let origin = class.as_ref().ok().and_then(|class| application::origin(class, bytes, files));
        if is_test && origin.is_none() {
            let rewritten = class.and_then(|class| test_code::rewrite(class, &self.calls, &self.log, with_companion));
            let shown = name.replace('/', ".");
            return rewritten
                .inspect_err(|cause| self.log.warn(format!("the calls of {shown} are not recorded: {cause}")))
                .ok()?;
        }
        let bytes = class
            .map_err(probing::Refusal::from)
            .and_then(|class| application::rewrite(class, origin, files, &self.log));
        let bytes = bytes.inspect_err(|cause| self.log.write(&application::refusal(name, cause.to_string()))).ok()?;
        Some(Rewritten { bytes, companion: None })
    }
}

/// Tools that redefine a class start from what the JVM has, which is our version.
fn is_rewritten(class: &ClassFile<'_>) -> bool {
    class.pool.constants().iter().any(|constant| {
        matches!(constant, Constant::Class(name) if class.pool.utf8(*name).is_ok_and(|name| name.starts_with(runtime::PREFIX)))
    })
}
