//! Works out which application method a call in test code reaches.
//!
//! A call site asks once for each class of receiver, and class files give the answer. Where they cannot, behind a
//! proxy, a mock or a dynamic call, the thread is *watched*: its next entries into application code look at the stack.

mod dispatch;
mod forwarders;
mod frames;
mod index;
mod reflection;
mod resolver;
mod site;
mod threads;
mod watch;

pub use dispatch::{Reached, Receiver};
pub use forwarders::{forward_of, is_kotlin};
pub use frames::{Frame, REFERENCES_MARK, Role, is_lambda};
pub use index::{ClassIndex, Kind};
pub use resolver::{Calls, Resolution};
pub use site::{Invocation, Site, Target, method_ref};
pub use threads::is_project;
