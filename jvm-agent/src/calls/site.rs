//! A call site in test code, as its class file describes it.

use std::sync::Arc;

use firsthand_classfile::MemberRef;
use firsthand_rundata::{MethodRef, Via};

#[derive(Debug, Clone)]
pub struct Site {
    pub caller: Arc<MethodRef>,
    pub line: Option<u16>,
    pub via: Via,
    pub target: Target,
}

#[derive(Debug, Clone)]
pub enum Target {
    Method(Invocation),
    /// Named only at run time.
    Dynamic,
}

#[derive(Debug, Clone)]
pub struct Invocation {
    pub method: Arc<MethodRef>,
    /// Whether the receiver's class chooses the implementation.
    pub is_virtual: bool,
}

pub fn method_ref(member: MemberRef<'_>) -> MethodRef {
    MethodRef { class: member.owner.into(), name: member.name.to_owned(), descriptor: member.descriptor.to_owned() }
}
