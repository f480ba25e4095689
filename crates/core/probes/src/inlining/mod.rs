//! Kotlin's inline functions, which run as copies inside their callers.
//!
//! A copy is not the same code as its original: lambdas stand where their calls were, and the compiler has since dropped
//! boxing, null checks and constant conditions. So copy and original are walked side by side. The result says which
//! places in the copy stand in for which probes of the original, and from there on the function is measured as if it
//! had been called.

mod arguments;
mod instances;
mod listing;
mod search;
mod token;
mod walk;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use firsthand_classfile::{ClassFile, Code, Constant, Member, access};

use self::listing::{FUNCTION_MARKER, Listing, SourceLines};
use crate::{ClassPlan, Position};

/// The methods of one class that Kotlin may have copied elsewhere.
#[derive(Debug)]
pub struct InlineFunctions {
    pub class: Arc<str>,
    /// The id of the class file.
    pub id: u64,
    /// An object or lambda that is written in an inline function is copied as a whole class.
    is_anonymous: bool,
    originals: Vec<Original>,
}

#[derive(Debug)]
struct Original {
    name: String,
    descriptor: String,
    listing: Listing,
    probes: HashMap<Position, usize>,
}

/// The copies in one method.
#[derive(Debug, Default)]
pub struct Copies {
    pub stand_ins: Vec<StandIn>,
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
        let mut matched = vec![false; copy.insns.len()];
        for instance in instances::find(class, member, copy, functions) {
            let is_in_default_variant = *instance.functions.class == *class
                && member.name().strip_suffix("$default") == Some(&instance.original.name);
            for (place, probes) in walk::side_by_side(copy, &instance, &mut matched) {
                let (functions, probes) = (Arc::clone(instance.functions), Vec::from_iter(probes));
                stand_ins.push(StandIn { place, functions, probes, call: instance.call, is_in_default_variant });
            }
        }
        Self { stand_ins, unmatched_lines: unmatched_lines(copy, &matched) }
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
