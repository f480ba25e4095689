//! What each frame on a stack is to us.

use std::sync::{Arc, Mutex};

use firsthand_classfile::access;
use firsthand_rundata::MethodRef;
use rustc_hash::FxHashMap;

use super::index::{ClassIndex, Kind};
use crate::vm::{Class, Env, MethodId};
use crate::{lock, runtime};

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
    /// Compiler-made housekeeping in an application class, which dispatchers call on their way.
    Housekeeping,
    Test,
    /// Reflection, a method handle, a dynamic call site, or a stub in test code.
    Dispatcher,
    /// A method of a proxy or mock.
    StandIn,
    Library,
}

#[derive(Debug, Default)]
pub struct Frames(Mutex<FxHashMap<MethodId, Arc<Frame>>>);

impl Frames {
    /// The frames of a stack, innermost first, without the runtime's.
    pub fn of(&self, env: &Env, index: &ClassIndex, stack: Vec<MethodId>) -> Vec<Arc<Frame>> {
        let mut known = lock(&self.0);
        let frames = stack.into_iter().filter_map(|id| match known.get(&id) {
            Some(frame) => Some(Arc::clone(frame)),
            None => {
                env.scoped(32, |env| describe(env, index, id)).inspect(|frame| drop(known.insert(id, frame.clone())))
            }
        });
        frames.filter(|frame| frame.role != Role::Runtime).collect()
    }
}

pub fn is_lambda(class: &str) -> bool {
    class.contains("$$Lambda")
}

/// Whether a class from outside the project is a proxy or mock, which may pass calls on to application code.
pub fn is_stand_in(env: &Env, index: &ClassIndex, class: Class<'_>, name: &str) -> bool {
    let is_telling = |supertype: Class<'_>| {
        env.class_name(supertype).is_some_and(|name| name == "java/lang/reflect/Proxy" || index.shape(&name).is_some())
    };
    !is_lambda(name)
        && (GENERATED.iter().any(|mark| name.contains(mark))
            || env.superclass(class).into_iter().chain(env.interfaces(class)).any(is_telling))
}

fn describe(env: &Env, index: &ClassIndex, id: MethodId) -> Option<Arc<Frame>> {
    let (class, name, descriptor, flags) = env.method_info(id)?;
    let method = MethodRef { class: env.class_name(class)?.into(), name, descriptor };
    let forwards_to = index.declared(&method).and_then(|declared| Some(declared.forward()?.to.name.clone()));
    let role = match index.shape(&method.class).map(|shape| shape.kind) {
        Some(Kind::Application) if forwards_to.is_some() => Role::Forwarder,
        Some(Kind::Application) if is_housekeeping(&method, flags) => Role::Housekeeping,
        Some(Kind::Application) => Role::Application,
        Some(Kind::Test) if forwards_to.is_some() => Role::Dispatcher,
        Some(Kind::Test) => Role::Test,
        None if method.class.starts_with(runtime::PREFIX) => Role::Runtime,
        None if method.class.contains(REFERENCES_MARK) => Role::Test,
        None if is_dispatcher(env, class, &method) => Role::Dispatcher,
        None if is_stand_in(env, index, class, &method.class) => Role::StandIn,
        None => Role::Library,
    };
    Some(Arc::new(Frame { method, role, forwards_to }))
}

fn is_housekeeping(method: &MethodRef, flags: u16) -> bool {
    (flags & access::SYNTHETIC != 0 && method.name.starts_with('$')) || method.descriptor == "()Lgroovy/lang/MetaClass;"
}

fn is_dispatcher(env: &Env, class: Class<'_>, method: &MethodRef) -> bool {
    match method.class.as_str() {
        "java/lang/Class" => method.name == "newInstance",
        "java/security/AccessController" => true,
        "org/codehaus/groovy/runtime/InvokerHelper" => {
            method.name.starts_with("invoke") || method.name.ends_with("Property")
        }
        name => {
            let superclass = || env.superclass(class).and_then(|superclass| env.class_name(superclass));
            DISPATCHERS.iter().any(|prefix| name.starts_with(prefix))
                || name.contains("$$InjectedInvoker")
                // Groovy generates a call site class for each method that it calls often.
                || superclass().is_some_and(|name| name.starts_with(GROOVY_CALL_SITES))
        }
    }
}
