//! Native code, whose reads no hook sees.
//!
//! No probe shows a call of it either. So once a JVM has such code, every test from then on may be using it.

use std::path::Path;

use firsthand_rundata::{AccessKind, Dependency};
use jni::jni_str;

use super::readers::Reader;
use super::state::Footprint;
use crate::locks::lock;
use crate::slots::Slot;
use crate::vm::{Env, JObject};

const JDK: [&str; 7] = ["java/", "javax/", "jdk/", "sun/", "com/sun/", "apple/", "com/apple/"];

/// Libraries whose native code opens no file and no socket that a hook does not see. Each may be part of a longer
/// package, as in a copy that another library carries.
const SELF_CONTAINED: [&str; 16] = [
    // Compression.
    "com/aayushatharva/brotli4j/",
    "com/github/luben/zstd/",
    "net/jpountz/",
    "org/xerial/snappy/",
    // Cryptography.
    "com/amazon/corretto/crypto/",
    "org/conscrypt/",
    // Memory, and the terminal.
    "org/apache/lucene/",
    "fusesource/jansi/",
    "org/jline/",
    // Gradle and profilers.
    "net/rubygrapefruit/",
    "one/profiler/",
    // They have hooks of their own.
    "com/sun/jna/",
    "io/netty/",
    "/netty/util/",
    "/netty4/",
    "org/sqlite/",
];

/// With these SQLite opens further files.
const SQL_WITH_FILES: [&str; 2] = ["attach", "load_extension"];

impl Footprint {
    /// `class` has loaded a native library.
    pub(super) fn loaded_library(&self, env: &mut Env, class: &JObject) -> Option<Slot> {
        let class = env.call_string(class, jni_str!("getName"))?.replace('.', "/");
        let is_jdk = JDK.iter().any(|start| class.starts_with(start)) && !self.calls.index.contains(&class);
        if !is_jdk && Reader::current(env, &self.calls) != Reader::Tool {
            self.note_native_code(&class);
        }
        None
    }

    /// JNA or the JDK's linker is asked for a native function.
    pub(super) fn links_function(&self, env: &mut Env) -> Option<Slot> {
        match Reader::current(env, &self.calls) {
            Reader::Project => self.run_file.add_to_later_scopes(Dependency::Native("the project".to_owned())),
            Reader::Library { class, .. } if !JDK.iter().any(|start| class.starts_with(start)) => {
                self.note_native_code(&class);
            }
            Reader::Library { .. } => self.run_file.add_to_later_scopes(Dependency::Native("a library".to_owned())),
            Reader::Tool => {}
        }
        None
    }

    /// SQLite is about to open a database, which it makes if there is none.
    pub(super) fn opens_database(&self, env: &mut Env, name: &JObject) -> Option<Slot> {
        let name = env.string(name)?;
        let file = name.strip_prefix("file:").map_or(&*name, |uri| uri.split('?').next().unwrap_or_default());
        if file.is_empty() || file == ":memory:" || name.contains("mode=memory") {
            return None;
        }
        if file != name && (file.contains('%') || file.starts_with("//") && !file.starts_with("///")) {
            return self.uses_sqlite_unseen();
        }
        let path = Path::new(file);
        let mut files = lock(&self.files);
        files.note_created(path);
        let is_own = firsthand_project::paths::absolute(path).is_ok_and(|path| files.is_own(&path));
        drop(files);
        if is_own { self.wrote(env, path) } else { self.file(env, AccessKind::Read, path) }
    }

    pub(super) fn runs_sql(&self, env: &mut Env, sql: &JObject) -> Option<Slot> {
        let sql = env.string(sql)?;
        let mut words = sql.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let opens_files = words.any(|word| SQL_WITH_FILES.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)));
        if opens_files { self.uses_sqlite_unseen() } else { None }
    }

    fn uses_sqlite_unseen(&self) -> Option<Slot> {
        self.run_file.add_to_later_scopes(Dependency::Native("SQLite".to_owned()));
        None
    }

    fn note_native_code(&self, class: &str) {
        let is_self_contained = SELF_CONTAINED.iter().any(|package| class.contains(package));
        if !is_self_contained || self.calls.index.contains(class) {
            self.run_file.add_to_later_scopes(Dependency::Native(class.replace('/', ".")));
        }
    }
}
