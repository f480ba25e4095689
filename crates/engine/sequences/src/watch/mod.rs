//! Records the outermost calls on the instances of one class while tests run.
//!
//! Changed copies of a few classes go into a scratch folder that comes first on the class path.

mod journal;
pub(crate) mod purity;
pub(crate) mod rewrite;
mod run;

use std::collections::BTreeSet;
use std::path::PathBuf;

use firsthand_analysis::binary_name;
use firsthand_classfile::{ClassFile, access};
use firsthand_testwriter::read::Bytecode;
use firsthand_worker::Supervisor;

pub use self::journal::{CallLog, RecordedState, RecordedStep};
pub use self::purity::is_pure;
use crate::classes::{self};
use crate::{Error, Member, MemberInfo, Result, class_chain};

#[derive(Debug, Clone, Copy)]
pub struct RecorderOptions<'a> {
    /// Only instances of exactly this class are watched.
    pub class: &'a str,
    /// The methods that count as calls.
    pub methods: &'a [MemberInfo],
    /// The names of public methods without parameters that are called in each new state. They must be [pure](is_pure).
    pub observers: &'a [String],
    /// Classes whose constructors and static methods are noted, so that what they make can be made again.
    pub suppliers: &'a BTreeSet<String>,
    /// Fields that are no part of any state, each by its name or as `Class.name`.
    pub ignored_fields: &'a [String],
}

#[derive(Debug)]
pub struct CallRecorder<'w> {
    supervisor: &'w Supervisor,
    /// The changed classes, and our own.
    ahead: [PathBuf; 2],
    options: Vec<String>,
    journals: PathBuf,
}

impl<'w> CallRecorder<'w> {
    pub fn new(supervisor: &'w Supervisor, bytecode: &Bytecode<'_>, watched: &RecorderOptions<'_>) -> Result<Self> {
        let (mut files, journals) = (Vec::new(), supervisor.folder()?);
        let own = class_chain(bytecode, watched.class).map(|class| binary_name(class.name()));
        let needed: BTreeSet<_> = own.chain(watched.methods.iter().map(|it| it.member.owner.clone())).collect();
        for (name, class) in needed.union(watched.suppliers).filter_map(|name| Some((name, bytecode.get(name)?))) {
            match classes::rewrite(class, |class| change(class, name, watched, bytecode)) {
                // Its objects merely cannot be made again.
                Err(Error::Rewrite { .. }) if !needed.contains(name) => {}
                done => files.push(done?),
            }
        }
        let mut options = vec![
            format!("-Dfirsthand.journals={}", journals.display()),
            format!("-Dfirsthand.pure={}", watched.observers.join(",")),
        ];
        options.extend(classes::reading(watched.class, watched.ignored_fields));
        Ok(Self {
            supervisor,
            ahead: [supervisor.folder_with(files)?, classes::runtime(supervisor)?],
            options,
            journals,
        })
    }

    /// What has been recorded in the tests whose numbers are kept, and outside any test.
    pub fn call_log(&self, keep: &dyn Fn(usize) -> bool) -> CallLog {
        CallLog::read(&self.journals, keep)
    }
}

fn change(
    class: &mut ClassFile<'_>,
    name: &str,
    watched: &RecorderOptions<'_>,
    bytecode: &Bytecode<'_>,
) -> firsthand_classfile::Result<()> {
    let supplies = name == watched.class || watched.suppliers.contains(name);
    // Of another class, a test in the watched one's package can call only what is public.
    let package = |class| firsthand_testwriter::syntax::package_of(class);
    let is_near = package(name) == package(watched.class);
    for at in 0..class.methods.len() {
        let method = &class.methods[at];
        let is_reachable =
            if is_near { !method.is(access::PRIVATE) } else { method.is(access::PUBLIC) && class.is(access::PUBLIC) };
        let is_callable = supplies && is_reachable && !method.is(access::SYNTHETIC) && !class.is(access::ENUM);
        let is_it =
            |it: &Member| (&*it.owner, &*it.name, &*it.descriptor) == (name, method.name(), method.descriptor());
        // Kotlin fills in default arguments in a synthetic constructor, and then calls the real one.
        if method.name() == "<init>" && !method.is(access::SYNTHETIC) {
            rewrite::watch_maker(class, at, is_callable)?;
        } else if method.is(access::STATIC) && is_callable && makes_object(method.descriptor()) {
            rewrite::watch_maker(class, at, true)?;
        } else if watched.methods.iter().any(|it| is_it(&it.member)) {
            rewrite::watch_method(class, at, watched.class)?;
        }
    }
    if name == watched.class {
        for inherited in
            watched.methods.iter().filter(|it| it.can_be_overridden && bytecode.get(&it.member.owner).is_none())
        {
            let Member { name, descriptor, .. } = &inherited.member;
            // A bridge may be there already, which makes a method public.
            let bridge = class.methods.iter().position(|it| (it.name(), it.descriptor()) == (name, descriptor));
            let at = bridge.map_or_else(|| rewrite::add_passing(class, &inherited.member), Ok)?;
            rewrite::watch_method(class, at, watched.class)?;
        }
    }
    Ok(())
}

/// Texts and boxes are written as literals anyway.
fn makes_object(descriptor: &str) -> bool {
    descriptor.rsplit_once(')').is_some_and(|(_, result)| result.starts_with('L') && !result.starts_with("Ljava/lang/"))
}
