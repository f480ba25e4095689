//! Follows a call through the project's class files as the JVM would (JVMS 5.4.3.3 and 5.4.6).

use std::sync::Arc;

use firsthand_classfile::access;
use firsthand_rundata::MethodRef;

use super::index::{ClassIndex, ClassInfo, DeclaredMethod, Kind};
use super::site::Invocation;

/// Class files may be corrupt or stale, and form a cycle.
const MAX_STEPS: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub enum Reached {
    /// A library's method, or test code, which has call sites of its own.
    Nothing,
    /// Any forwarders, and last the implementation.
    Application(Vec<MethodRef>),
    /// It depends on the class of the receiver, which was not given.
    ByReceiver,
    /// Class files cannot tell; the stack can.
    Unclear,
}

/// The supertypes of a receiver, for dispatch.
#[derive(Debug, Clone, Copy)]
pub enum Receiver<'a> {
    Unknown,
    Class(&'a str),
    /// A lambda, which inherits only default methods.
    Implementing(&'a [String]),
}

enum Found {
    Method(DeclaredMethod),
    Library,
    Unclear,
}

impl ClassIndex {
    /// What an invocation reaches.
    pub fn follow(&self, invocation: &Invocation, receiver: Receiver<'_>) -> Reached {
        let mut callees = Vec::new();
        let mut found = self.select(&invocation.method, invocation.is_virtual, receiver);
        for _ in 0..MAX_STEPS {
            let declared = match found {
                Some(Found::Method(declared)) => declared,
                Some(Found::Library) => return Reached::Nothing,
                Some(Found::Unclear) => return Reached::Unclear,
                None => return Reached::ByReceiver,
            };
            if declared.class.kind == Kind::Application {
                callees.push(declared.name());
            }
            match declared.forward() {
                Some(forward) => found = self.select(&forward.to, forward.is_virtual, receiver),
                None if declared.class.kind == Kind::Test || declared.is(access::ABSTRACT | access::NATIVE) => break,
                None => return Reached::Application(callees),
            }
        }
        Reached::Nothing
    }

    /// The method that one invocation runs; `None` if that takes the receiver.
    fn select(&self, method: &MethodRef, is_virtual: bool, receiver: Receiver<'_>) -> Option<Found> {
        let named = self.look_up(&method.class, method, 0);
        let is_final_class = self.class(&method.class).is_some_and(|class| class.access & access::FINAL != 0);
        let is_settled = matches!(&named, Found::Method(declared) if !may_be_overridden_by_application(declared));
        if !is_virtual || is_final_class || is_settled {
            return Some(named);
        }
        let selected = match receiver {
            Receiver::Unknown => return None,
            Receiver::Class(class) => self.look_up(class, method, access::PRIVATE | access::STATIC),
            Receiver::Implementing(interfaces) => self.default_method(interfaces.to_vec(), method),
        };
        let package =
            |declared: &DeclaredMethod| declared.class.name.rsplit_once('/').map(|(package, _)| package.to_owned());
        Some(match (&named, &selected) {
            // Across packages, whether a package-private method is overridden depends on each class in between.
            (Found::Method(named), Found::Method(selected))
                if !named.is(access::PUBLIC | access::PROTECTED) && package(named) != package(selected) =>
            {
                Found::Unclear
            }
            _ => selected,
        })
    }

    /// Looks in a class, its superclasses and then their interfaces, passing over methods with an `ignored` flag.
    fn look_up(&self, class: &str, method: &MethodRef, ignored: u16) -> Found {
        let mut interfaces = Vec::new();
        let mut extends_library = false;
        let parent = |class: &Arc<ClassInfo>| self.class(class.superclass.as_ref()?);
        for class in std::iter::successors(self.class(class), parent).take(MAX_STEPS) {
            if let Some(declared) = class.declared(&method.name, &method.descriptor).filter(|found| !found.is(ignored))
            {
                return Found::Method(declared);
            }
            interfaces.extend_from_slice(&class.interfaces);
            extends_library = class.superclass.as_deref() != Some("java/lang/Object");
        }
        match self.default_method(interfaces, method) {
            // The library's superclass wins if it has the method.
            Found::Method(_) if extends_library => Found::Unclear,
            found => found,
        }
    }

    /// The most specific of the project's interface methods, if it has a body.
    fn default_method(&self, interfaces: Vec<String>, method: &MethodRef) -> Found {
        let declared = self.with_superinterfaces(interfaces);
        let declared = declared.iter().filter_map(|interface| interface.declared(&method.name, &method.descriptor));
        let candidates: Vec<_> = declared.filter(|found| !found.is(access::PRIVATE | access::STATIC)).collect();
        let overridden = self
            .with_superinterfaces(candidates.iter().flat_map(|candidate| candidate.class.interfaces.clone()).collect());
        let is_overridden = |found: &DeclaredMethod| overridden.iter().any(|other| Arc::ptr_eq(other, &found.class));
        let chosen = candidates.into_iter().find(|found| !found.is(access::ABSTRACT) && !is_overridden(found));
        chosen.map_or(Found::Library, Found::Method)
    }

    fn with_superinterfaces(&self, mut waiting: Vec<String>) -> Vec<Arc<ClassInfo>> {
        let mut all: Vec<Arc<ClassInfo>> = Vec::new();
        while let Some(name) = waiting.pop() {
            let is_new = all.iter().all(|seen| seen.name != name);
            if is_new && let Some(interface) = self.class(&name) {
                waiting.extend_from_slice(&interface.interfaces);
                all.push(interface);
            }
        }
        all
    }
}

fn may_be_overridden_by_application(method: &DeclaredMethod) -> bool {
    // Only test code can override what a test's class declares.
    let is_plain_test_code =
        method.class.kind == Kind::Test && method.class.access & access::INTERFACE == 0 && method.forward().is_none();
    !method.is(access::PRIVATE | access::FINAL) && !is_plain_test_code
}
