//! Keeps the code in a worker from harming the machine, and notes its [`Footprint`]. `docs/workers.md` has the rules.
//!
//! The JDK's own classes are rewritten, at the few places that all files, sockets and processes go through. So it does
//! not matter whether a call comes from the project, from a library or by reflection. This crate starts no process.

mod footprint;
mod hooks;
mod rewrite;

use std::collections::{BTreeMap, BTreeSet};

use firsthand_classfile::{ClassFile, Insn, Pool};
pub use firsthand_rundata::AccessKind;

pub use crate::footprint::{Access, Footprint, Refusal};
pub use crate::hooks::CLOCK;
use crate::hooks::HOOKS;

/// What the rewritten classes call. It belongs on the boot class path.
pub const RUNTIME: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));

/// Of the Java agent that installs the guard. Its argument is a folder with the [`rewritten`] classes.
pub const MANIFEST: &str = "Premain-Class: dev.firsthand.guard.Installer\nCan-Redefine-Classes: true\n";

#[derive(Debug, thiserror::Error)]
#[error(
    "cannot guard {0} on this JDK, so none of your code is run; give `firsthand prepare` an OpenJDK build with --java"
)]
pub struct Unguarded(String);

/// The internal names of the classes to rewrite. No JDK has all of them.
pub fn hooked_classes() -> Vec<&'static str> {
    let names = HOOKS.into_iter().flatten().flat_map(|hook| hook.classes).copied();
    BTreeSet::from_iter(names).into_iter().collect()
}

/// Takes a JDK's class files by their internal names, and gives them guarded, by their binary names.
pub fn rewritten(originals: &BTreeMap<String, Vec<u8>>) -> Result<BTreeMap<String, Vec<u8>>, Unguarded> {
    let unguarded = |name: &str| Unguarded(name.replace('/', "."));
    let mut classes = BTreeMap::new();
    for (name, bytes) in originals {
        classes.insert(name.as_str(), ClassFile::parse(bytes).map_err(|_| unguarded(name))?);
    }
    for hook in HOOKS.into_iter().flatten() {
        let mut is_hooked = false;
        for name in hook.classes {
            if let Some(class) = classes.get_mut(name) {
                is_hooked |= rewrite::put_into(hook, class).map_err(|_| unguarded(name))?;
            }
        }
        if hook.is_essential && !is_hooked {
            return Err(unguarded(hook.classes[0]));
        }
    }
    let mut files = BTreeMap::new();
    for (name, class) in classes {
        files.insert(name.replace('/', "."), class.to_bytes().map_err(|_| unguarded(name))?);
    }
    Ok(files)
}

/// The code that makes the guard notice that something is done.
pub fn notice(pool: &mut Pool<'_>, what: &str) -> firsthand_classfile::Result<Vec<Insn>> {
    rewrite::noticing(pool, "notice", what)
}
