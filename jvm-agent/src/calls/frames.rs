//! What each frame on a stack is to us.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use firsthand_classfile::access;
use firsthand_rundata::MethodRef;
use rustc_hash::FxHashMap;

use super::index::{ClassIndex, Kind};
use crate::locks::lock;
use crate::runtime;
use crate::vm::{Env, JClass, MethodId};

/// Part of the name of the class that holds a test class's method references.
pub const REFERENCES_MARK: &str = "$$FirsthandReferences";

/// Code that calls whatever it is told to.
const DISPATCHERS: [&str; 19] = [
    "java/lang/invoke/",
    "java/lang/reflect/",
    "jdk/internal/reflect/",
    "sun/reflect/",
    "groovy/lang/Closure",
    "groovy/lang/DelegatingMetaClass",
    "groovy/lang/ExpandoMetaClass",
    "groovy/lang/GroovyObject",
    "groovy/lang/Meta",
    "org/codehaus/groovy/reflection/",
    "org/codehaus/groovy/runtime/HandleMetaClass",
    "org/codehaus/groovy/runtime/MethodClosure",
    "org/codehaus/groovy/runtime/ScriptBytecodeAdapter",
    GROOVY_CALL_SITES,
    "org/codehaus/groovy/runtime/metaclass/",
    "org/codehaus/groovy/vmplugin/v7/Indy",
    "org/codehaus/groovy/vmplugin/v8/Indy",
    "org/spockframework/runtime/GroovyRuntimeUtil",
    "org/spockframework/runtime/SpockRuntime",
];
const GROOVY_CALL_SITES: &str = "org/codehaus/groovy/runtime/callsite/";

/// In the names of the subclasses that proxy and mock libraries generate.
const GENERATED: [&str; 5] = ["$$", "$MockitoMock$", "$ByteBuddy$", "$SpockMock$", "$Subclass"];

#[derive(Debug)]
pub struct Frame {
    pub method: MethodRef,
    pub role: Role,
    /// For a forwarder, the name of the method that it passes calls on to.
    pub forwards_to: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Our own runtime.
    Runtime,
    Application,
    /// An application method that only passes a call on.
    Forwarder,
    /// A compiler-made method of an application class, which dispatchers call on their way.
    Synthetic,
    Test,
    /// Reflection, a method handle, a dynamic call site, or a stub in test code.
    Dispatcher,
    /// A method of a proxy or mock.
    Proxy,
    Library,
}

/// Describes each method only once.
#[derive(Debug, Default)]
pub struct FrameCache {
    by_method: Mutex<FxHashMap<MethodId, Arc<Frame>>>,
}

impl FrameCache {
    /// The frames of a stack, innermost first, without the runtime's.
    pub fn describe(&self, env: &mut Env, index: &ClassIndex, stack: Vec<MethodId>) -> Vec<Arc<Frame>> {
        let mut by_method = lock(&self.by_method);
        let mut frames = Vec::new();
        for id in stack {
            let frame = match by_method.entry(id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => match env.with_local_frame(32, |env| describe(env, index, id)).flatten() {
                    Some(frame) => unknown.insert(frame),
                    None => continue,
                },
            };
            if frame.role != Role::Runtime {
                frames.push(Arc::clone(frame));
            }
        }
        frames
    }
}

pub fn is_lambda(class: &str) -> bool {
    class.contains("$$Lambda")
}

/// Whether a class from outside the project is a proxy or mock, which may pass calls on to application code.
pub fn is_proxy(env: &mut Env, index: &ClassIndex, class: &JClass, name: &str) -> bool {
    if is_lambda(name) {
        return false;
    }
    if GENERATED.iter().any(|mark| name.contains(mark)) {
        return true;
    }
    let mut supertypes = env.interfaces(class);
    if let Some(superclass) = env.superclass(class) {
        supertypes.push(superclass);
    }
    let mut names = supertypes.iter().filter_map(|supertype| env.class_name(supertype));
    names.any(|name| name == "java/lang/reflect/Proxy" || index.contains(&name))
}

fn describe(env: &mut Env, index: &ClassIndex, id: MethodId) -> Option<Arc<Frame>> {
    let info = env.method_info(id)?;
    let method = MethodRef { class: env.class_name(&info.class)?.into(), name: info.name, descriptor: info.descriptor };
    let forwards_to = index.declared(&method).and_then(|declared| Some(declared.forward()?.to.name.clone()));
    let role = match index.class(&method.class).map(|class| class.kind) {
        Some(Kind::Application) if forwards_to.is_some() => Role::Forwarder,
        Some(Kind::Application) if is_synthetic_support(&method, info.access) => Role::Synthetic,
        Some(Kind::Application) => Role::Application,
        Some(Kind::Test) if forwards_to.is_some() => Role::Dispatcher,
        Some(Kind::Test) => Role::Test,
        None if method.class.starts_with(runtime::PREFIX) => Role::Runtime,
        None if method.class.contains(REFERENCES_MARK) => Role::Test,
        None if is_dispatcher(env, &info.class, &method) => Role::Dispatcher,
        None if is_proxy(env, index, &info.class, &method.class) => Role::Proxy,
        None => Role::Library,
    };
    Some(Arc::new(Frame { method, role, forwards_to }))
}

fn is_synthetic_support(method: &MethodRef, flags: u16) -> bool {
    (flags & access::SYNTHETIC != 0 && method.name.starts_with('$')) || method.descriptor == "()Lgroovy/lang/MetaClass;"
}

fn is_dispatcher(env: &mut Env, class: &JClass, method: &MethodRef) -> bool {
    match method.class.as_str() {
        "java/lang/Class" => method.name == "newInstance",
        "java/security/AccessController" => true,
        "org/codehaus/groovy/runtime/InvokerHelper" => {
            method.name.starts_with("invoke") || method.name.ends_with("Property")
        }
        name => {
            DISPATCHERS.iter().any(|prefix| name.starts_with(prefix))
                || name.contains("$$InjectedInvoker")
                || is_generated_call_site(env, class)
        }
    }
}

/// Groovy generates a call site class for each method that it calls often.
fn is_generated_call_site(env: &mut Env, class: &JClass) -> bool {
    let Some(superclass) = env.superclass(class) else { return false };
    env.class_name(&superclass).is_some_and(|name| name.starts_with(GROOVY_CALL_SITES))
}
