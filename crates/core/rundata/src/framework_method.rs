//! What the agent knows of the methods that frameworks call. It sees the libraries, which a reader may not have.

use firsthand_classfile::MethodRef;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameworkMethod {
    pub method: MethodRef,
    pub fact: FrameworkFact,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrameworkFact {
    /// Whatever a test sends to it is recorded as a call.
    Handler(Handler),
    /// The handler got a message by a way that does not tell who sent it.
    UnknownSender,
    /// It overrides a method of a library, the JDK and the languages' runtimes aside.
    LibraryOverride,
}

/// A method that a framework calls for a request or a message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handler {
    pub trigger: Trigger,
    /// Such as `POST /owners/{id}`, `event OrderPlaced` or `queue orders`. Empty if class files do not say.
    pub routes: Vec<String>,
}

/// What a handler is called for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    Request,
    Event,
    Message,
    /// Whatever an annotation of the user's stands for.
    Custom,
}
