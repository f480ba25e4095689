//! The originals that Kotlin copies from.

use std::collections::HashMap;
use std::sync::Arc;

use firsthand_classfile::{ClassFile, access};

use super::listing::{Listing, SourceLines};
use super::variable::FUNCTION_MARKER;
use crate::{ClassPlan, Position};

/// The methods of one class that Kotlin may have copied elsewhere.
#[derive(Debug)]
pub struct InlineFunctions {
    pub class: Arc<str>,
    /// The id of the class file.
    pub id: u64,
    /// An object or lambda that is written in an inline function is copied as a whole class.
    pub(super) is_anonymous: bool,
    pub(super) originals: Vec<Original>,
}

#[derive(Debug)]
pub(super) struct Original {
    /// The position among the class file's methods.
    pub method: usize,
    pub name: String,
    pub descriptor: String,
    pub listing: Listing,
    pub probes: HashMap<Position, usize>,
}

impl InlineFunctions {
    /// `None` if the class has nothing that Kotlin copies.
    pub fn of(class: &ClassFile<'_>, id: u64) -> Option<Self> {
        let plan = ClassPlan::new(class).ok()?;
        let lines = SourceLines::of(class);
        let is_anonymous = class.enclosing_method().is_some();
        let mut originals = Vec::new();
        for method in &plan.methods {
            let member = &class.methods[method.method];
            let marker = format!("{FUNCTION_MARKER}{}", member.name().trim_end_matches("$default"));
            let is_inline = method.code.local_variables().any(|variable| class.pool.utf8(variable.name) == Ok(&marker));
            if (is_inline || is_anonymous) && !member.is(access::BRIDGE) {
                originals.push(Original {
                    method: method.method,
                    name: member.name().to_owned(),
                    descriptor: member.descriptor().to_owned(),
                    listing: Listing::new(class, member, &method.code, &lines),
                    probes: method.probes().map(|(probe, position)| (position, probe)).collect(),
                });
            }
        }
        (!originals.is_empty()).then(|| Self { class: class.name().into(), id, is_anonymous, originals })
    }
}
