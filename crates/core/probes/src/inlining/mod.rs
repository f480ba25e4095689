//! Kotlin's inline functions, which run as copies inside their callers.
//!
//! A copy is not the same code as its original: lambdas stand where their calls were, and the compiler has since dropped
//! boxing, null checks and constant conditions. So copy and original are walked side by side. The result says which
//! places in the copy stand in for which probes of the original, and from there on the function is measured as if it
//! had been called.

mod arguments;
mod counterparts;
mod functions;
mod instances;
mod listing;
mod search;
mod token;
mod variable;
mod walk;

use std::collections::BTreeSet;
use std::sync::Arc;

use firsthand_classfile::{ClassFile, Code, Constant, Member};

pub use self::counterparts::{Counterpart, InCopy};
pub use self::functions::InlineFunctions;
use self::listing::{Listing, SourceLines};
use self::variable::FUNCTION_MARKER;
use crate::Position;

/// The copies in one method.
#[derive(Debug, Default)]
pub struct Copies {
    pub stand_ins: Vec<StandIn>,
    pub counterparts: Vec<Counterpart>,
    /// The first instruction of each stretch of a line that calls or decides something, but matches no original.
    pub unmatched_lines: Vec<usize>,
}

/// A place in a copy. Passing it amounts to hitting some probes of the original.
#[derive(Debug)]
pub struct StandIn {
    pub place: Position,
    pub functions: Arc<InlineFunctions>,
    /// Numbers in the plan of the original's class.
    pub probes: Vec<usize>,
    /// The caller's last instruction before the copy. `None` if the whole method is a copy.
    pub call: Option<usize>,
    /// Whether the copy is the body of the function's own `$default` variant.
    pub is_in_default_variant: bool,
}

/// Whether a class declares inline functions or holds copies of any.
pub fn has_inline_code(class: &ClassFile<'_>) -> bool {
    let is_marker =
        |constant: &Constant<'_>| matches!(constant, Constant::Utf8(text) if text.starts_with(FUNCTION_MARKER));
    class.attribute("SourceDebugExtension").is_some() || class.pool.constants().iter().any(is_marker)
}

/// The classes that a class may hold copies from. It is among them itself, for its `$default` variants.
pub fn inlined_classes(class: &ClassFile<'_>) -> BTreeSet<Arc<str>> {
    let mappings = class.source_map().map(|map| map.mappings).unwrap_or_default();
    let mut classes: BTreeSet<_> = mappings.into_iter().map(|mapping| mapping.class).collect();
    classes.insert(class.name().into());
    classes
}

impl Copies {
    /// Finds the copies of `functions` in each of the given methods of a class.
    pub fn finder<'c>(
        class: &'c ClassFile<'c>,
        functions: &'c [Arc<InlineFunctions>],
    ) -> impl Fn(&Member<'_>, &Code) -> Self + 'c {
        let lines = SourceLines::of(class);
        move |member, code| {
            if functions.is_empty() {
                return Self::default();
            }
            Self::in_method(class.name(), member, &Listing::new(class, member, code, &lines), functions)
        }
    }

    fn in_method(class: &str, member: &Member<'_>, copy: &Listing, functions: &[Arc<InlineFunctions>]) -> Self {
        let mut stand_ins = Vec::new();
        let mut counterparts = Vec::new();
        let mut matched = vec![false; copy.insns.len()];
        for instance in instances::find(class, member, copy, functions) {
            let is_in_default_variant = *instance.functions.class == *class
                && member.name().strip_suffix("$default") == Some(&instance.original.name);
            let walked = walk::side_by_side(copy, &instance, &mut matched);
            counterparts.extend(walked.pairs.into_counterparts(&instance));
            for (place, probes) in walked.probes {
                let functions = Arc::clone(instance.functions);
                let probes = Vec::from_iter(probes);
                stand_ins.push(StandIn { place, functions, probes, call: instance.call, is_in_default_variant });
            }
        }
        Self { stand_ins, counterparts, unmatched_lines: unmatched_lines(copy, &matched) }
    }
}

fn unmatched_lines(copy: &Listing, matched: &[bool]) -> Vec<usize> {
    let mut unmatched = Vec::new();
    let mut start = 0;
    for stretch in copy.origins.chunk_by(PartialEq::eq) {
        let range = start..start + stretch.len();
        let does_something = copy.tokens[range.clone()].iter().any(token::Token::calls_or_decides);
        if does_something && !matched[range.clone()].contains(&true) {
            unmatched.push(start);
        }
        start = range.end;
    }
    unmatched
}
