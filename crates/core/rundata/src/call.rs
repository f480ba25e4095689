//! A call from test code to application code, in its three forms.

use std::sync::Arc;

use firsthand_classfile::{InternalName, MethodRef};
use serde::{Deserialize, Serialize};

/// A call from test code to application code. In a scope that hit `probe`, each callee that the same scope entered was
/// called directly. (One that it did not enter was stubbed, or the call failed before it.)
///
/// A run has many calls and few names, so its calls share those.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call<Method = Arc<MethodRef>, Class = Arc<InternalName>> {
    pub probe: u32,
    pub caller: Method,
    pub line: Option<u16>,
    /// The type that the call site names; unknown for reflection and the like.
    pub declared_type: Option<Class>,
    /// The class of the receiver, where the call depended on it.
    pub receiver: Option<Class>,
    /// Any methods that only forward the call (bridges, `$default`), and last the implementation.
    pub callees: Vec<Method>,
    pub via: Via,
}

/// A call as the agent finds it.
pub type SpelledCall = Call<MethodRef, InternalName>;

/// A call as a file stores it: with the numbers of earlier records for its names.
pub type NumberedCall = Call<u32, u32>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Via {
    Invoke,
    MethodReference,
    Reflection,
    /// A proxy, a spy, a method handle or a dynamic language's call site.
    Dispatcher,
    /// A request or a message to a handler. The caller's names are empty if the sending was not seen.
    Request,
}

impl<Method, Class> Call<Method, Class> {
    pub(crate) fn methods(&self) -> impl Iterator<Item = &Method> {
        [&self.caller].into_iter().chain(&self.callees)
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = &Class> {
        self.declared_type.iter().chain(&self.receiver)
    }

    /// The same call with its names in another form.
    pub(crate) fn map<NewMethod, NewClass>(
        &self,
        method: impl Fn(&Method) -> NewMethod,
        class: impl Fn(&Class) -> NewClass,
    ) -> Call<NewMethod, NewClass> {
        Call {
            probe: self.probe,
            caller: method(&self.caller),
            line: self.line,
            declared_type: self.declared_type.as_ref().map(&class),
            receiver: self.receiver.as_ref().map(&class),
            callees: self.callees.iter().map(method).collect(),
            via: self.via,
        }
    }
}

impl Call {
    pub fn spelled(&self) -> SpelledCall {
        self.map(|method| MethodRef::clone(method), |class| InternalName::clone(class))
    }
}

impl SpelledCall {
    pub fn shared(&self) -> Call {
        self.map(|method| Arc::new(method.clone()), |class| Arc::new(class.clone()))
    }
}
