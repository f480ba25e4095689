//! What frameworks make of a class's methods, by the application's class files and by what the agent saw of the libraries.

use firsthand_classfile::{ClassFile, ClassName, MethodSignature, Result};
use firsthand_handlers::{Role, TypeFile, Types, functional_routes};
use firsthand_rundata::{FrameworkFact, FrameworkMethod, Handler};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::catalog::Entry;
use crate::counts::Seen;
use crate::{Class, ClassBytes, Options, Recording, Traces};

pub(crate) struct Frameworks<'a> {
    types: Types<'a>,
    /// By the internal name of the class.
    recorded: FxHashMap<&'a str, Vec<&'a FrameworkMethod>>,
    custom: &'a [String],
}

#[derive(Debug, Clone, Default)]
pub(crate) struct FrameworkUse {
    pub role: Option<Role>,
    /// For a handler: whether the recordings tell who sent all that it got.
    pub knows_senders: bool,
}

impl FrameworkUse {
    pub fn handler(&self) -> Option<Handler> {
        if let Some(Role::Handler(handler)) = &self.role { Some(handler.clone()) } else { None }
    }
}

impl<'a> Frameworks<'a> {
    pub fn new(entries: &'a [Entry<'a>], recordings: &'a [Recording], options: &'a Options) -> Self {
        let read = move |name: &str| {
            let name = ClassName::from_internal(name);
            let at = entries.binary_search_by(|entry| entry.header.name.cmp(&name)).ok()?;
            Some(TypeFile { bytes: entries[at].file.bytes.clone(), is_library: false })
        };
        let mut recorded = FxHashMap::<_, Vec<_>>::default();
        for known in recordings.iter().flat_map(|recording| &recording.run.framework_methods) {
            recorded.entry(known.method.class.as_str()).or_default().push(known);
        }
        Self { types: Types::new(read), recorded, custom: &options.handlers }
    }

    /// For each method of the class file.
    pub fn uses(&self, class: &ClassFile<'_>) -> Result<Vec<FrameworkUse>> {
        let roles = firsthand_handlers::roles(class, &self.types, self.custom)?;
        let methods = class.methods.iter().zip(roles);
        Ok(methods.map(|(member, role)| self.with_recorded(class.name(), member.signature(), role)).collect())
    }

    /// The agent has also read the libraries, where a mapping or its prefix may be. So its word comes first.
    fn with_recorded(&self, class: &str, method: MethodSignature<'_>, mut role: Option<Role>) -> FrameworkUse {
        let mut is_watched = false;
        let mut has_unknown_sender = false;
        for known in self.recorded.get(class).into_iter().flatten().filter(|known| known.method.signature() == method) {
            match &known.fact {
                FrameworkFact::Handler(handler) => {
                    role = Some(Role::Handler(handler.clone()));
                    is_watched = true;
                }
                FrameworkFact::UnknownSender => has_unknown_sender = true,
                FrameworkFact::LibraryOverride => role = role.or(Some(Role::LibraryOverride)),
            }
        }
        FrameworkUse { role, knows_senders: is_watched && !has_unknown_sender }
    }
}

/// While tests overlap, a server's threads work for none of them. So nothing is known of who sent what they handled.
pub(crate) fn doubt_shared_senders(classes: &mut [Class], traces: &Traces<'_>) {
    let methods = classes.iter_mut().flat_map(|class| &mut class.methods);
    for handler in methods.filter(|method| method.knows_senders) {
        handler.knows_senders =
            handler.visits.iter().all(|visit| traces.all[visit.trace()].seen.contains(Seen::ATTRIBUTED));
    }
}

/// Gives functional handlers the routes that any class gives them.
pub(crate) fn add_functional_routes(classes: &mut [Class], files: &[ClassBytes]) {
    let mut methods = classes.iter().flat_map(|class| &class.methods);
    if !methods.any(|method| method.handler.is_some() && firsthand_handlers::takes_server_request(method.descriptor()))
    {
        return;
    }
    let routes_in = |class: &Class| functional_routes(&ClassFile::parse(&files[class.input].bytes).ok()?).ok();
    let found: Vec<_> = classes.par_iter().filter_map(routes_in).flatten_iter().collect();
    for given in found {
        let name = given.handler.class.to_binary();
        let Ok(class) = classes.binary_search_by(|class| class.name.cmp(&name)) else { continue };
        let method = classes[class].methods.iter_mut().find(|method| method.signature() == given.handler.signature());
        if let Some(handler) = method.and_then(|method| method.handler.as_mut()) {
            handler.routes.push(given.route);
        }
    }
}
