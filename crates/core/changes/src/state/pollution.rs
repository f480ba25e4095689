//! The shared state that new code may change, which no recording shows yet.

use firsthand_classfile::{MemberRef, access};

use super::build::is_static;
use super::call_tree::may_reach;
use crate::code::{Callee, Facts, Place, WriteKind};
use crate::compare::{Body, Comparison};
use crate::program::{ClassId, FieldId, MethodId};
use crate::{Cause, reachable};

/// Calls are followed this far into application code that has not changed. Beyond that nearly everything is reachable,
/// along paths that no test takes.
const MAX_DEPTH: usize = 3;

/// Fields are those of the old program.
#[derive(Debug)]
pub struct Pollution {
    pub place: Place,
    /// For a field of an object: the static fields through which the code may have got that object.
    pub through: Vec<FieldId>,
    /// Whether the test class has a field for that object, into which a context may put a bean.
    pub may_be_bean: bool,
    pub cause: Cause,
}

/// A method of the new program, and which of its instructions are new.
struct NewCode<'c> {
    method: MethodId,
    /// `None` if all are.
    old_of_new: Option<&'c [Option<usize>]>,
    cause: Cause,
}

/// `facts` are those of the new program.
pub fn find(comparison: &Comparison<'_>, facts: &Facts<'_>, has_run: impl Fn(MethodId) -> bool) -> Vec<Pollution> {
    new_code(comparison, has_run).iter().flat_map(|code| of_code(comparison, facts, code)).collect()
}

/// New methods of the application run only if other new code calls them.
fn new_code<'c>(comparison: &'c Comparison<'_>, has_run: impl Fn(MethodId) -> bool) -> Vec<NewCode<'c>> {
    let Comparison { old, new, .. } = comparison;
    let mut found = Vec::new();
    let mut added: Vec<_> = comparison.added.iter().flat_map(|class| new[*class].methods()).collect();
    for class in old.classes() {
        let Some(difference) = comparison.difference(class) else { continue };
        added.extend(&difference.added_methods);
        for (method, change) in old[class].methods().zip(&difference.methods) {
            let old_of_new = match &change.body {
                Body::Edited(alignment) => Some(&alignment.old_of_new[..]),
                Body::Replaced => None,
                Body::Same | Body::Irrelevant => continue,
            };
            if let Some(new_method) = change.new.filter(|_| old[class].is_test_code || has_run(method)) {
                found.push(NewCode { method: new_method, old_of_new, cause: Cause::Method(comparison.shown(method)) });
            }
        }
    }
    for method in added.into_iter().filter(|method| new.is_test_code(*method)) {
        found.push(NewCode { method, old_of_new: None, cause: Cause::MethodAdded(comparison.shown_new(method)) });
    }
    found
}

fn of_code(comparison: &Comparison<'_>, facts: &Facts<'_>, code: &NewCode<'_>) -> Vec<Pollution> {
    let new = comparison.new;
    let is_new = |at: usize| code.old_of_new.is_none_or(|old_of_new| old_of_new[at].is_none());
    let uses = facts.uses(code.method);
    let called = called_from(facts, uses.calls.iter().filter(|callee| is_new(callee.at)));
    // An edit can also let an old write of its method happen in other cases.
    let is_application = !new.is_test_code(code.method);
    let own = facts
        .writes(code.method)
        .iter()
        .filter(|write| is_new(write.at) || (is_application && is_static(facts, write.place)));
    let writes = own.chain(called.iter().flat_map(|method| facts.writes(*method)));
    let mut places: Vec<_> = writes.filter(|write| write.kind == WriteKind::Set).map(|write| write.place).collect();
    places.sort_unstable();
    places.dedup();
    if places.is_empty() {
        return Vec::new();
    }
    let restored = restored_around(facts, code.method);
    let reads = called.iter().chain([&code.method]).flat_map(|method| &facts.uses(*method).reads);
    let through: Vec<_> = reads
        .filter(|field| new[**field].is(access::STATIC))
        .filter_map(|field| old_field(comparison, *field))
        .collect();
    let pollution = |place: Place| {
        let Place::Field(field) = place else {
            return Some(Pollution { place, through: Vec::new(), may_be_bean: false, cause: code.cause.clone() });
        };
        Some(Pollution {
            place: Place::Field(old_field(comparison, field)?),
            through: through.clone(),
            may_be_bean: !is_application && has_field_for(facts, new.class_of(code.method), new.owner_of(field)),
            cause: code.cause.clone(),
        })
    };
    places
        .into_iter()
        .filter(|place| *place != Place::Context && !restored.contains(place))
        .filter_map(pollution)
        .collect()
}

/// The methods that these calls name, and those that they call in turn. What fills a cache is not followed.
fn called_from<'c>(facts: &Facts<'_>, calls: impl Iterator<Item = &'c Callee>) -> Vec<MethodId> {
    let program = facts.program;
    let targets = |callee: &Callee| -> Vec<MethodId> {
        let Some(owner) = callee.owner else { return Vec::new() };
        let below = program.subtypes(program[owner].name()).iter().filter(|_| callee.is_virtual);
        let methods = program[owner].supertypes.iter().chain(below).flat_map(|class| program[*class].methods());
        let is_named = |method: &MethodId| crate::code::signature_key(program[*method].signature()) == callee.signature;
        methods.filter(is_named).filter(|method| may_reach(facts, *callee, *method)).collect()
    };
    let start = calls.flat_map(targets).map(|method| (method, 1));
    let found = reachable(start, |(method, depth): (MethodId, usize)| {
        let fills_cache = facts.writes(method).iter().any(|write| write.kind == WriteKind::Cache);
        let deeper = depth + usize::from(!program.is_test_code(method));
        let calls = facts.uses(method).calls.iter().filter(|_| deeper <= MAX_DEPTH && !fills_cache);
        calls.flat_map(targets).map(|callee| (callee, deeper)).collect::<Vec<_>>()
    });
    reachable(found.into_iter().map(|(method, _)| method), |_| None)
}

/// The places that the method's own `finally`, or the tear-down of its class, writes.
fn restored_around(facts: &Facts<'_>, method: MethodId) -> Vec<Place> {
    let program = facts.program;
    let class = program.class_of(method);
    let of_class = program[class].supertypes.iter().flat_map(|class| program[*class].methods());
    let tear_downs = of_class.filter(|other| program[class].is_test_code && facts.uses(*other).cleans_up(0));
    let mut places = Vec::new();
    for cleaner in tear_downs.chain([method]) {
        let uses = facts.uses(cleaner);
        let called = called_from(facts, uses.calls.iter().filter(|callee| uses.cleans_up(callee.at)));
        let own = facts.writes(cleaner).iter().filter(|write| uses.cleans_up(write.at));
        places.extend(own.chain(called.iter().flat_map(|method| facts.writes(*method))).map(|write| write.place));
    }
    places
}

fn has_field_for(facts: &Facts<'_>, class: ClassId, object: ClassId) -> bool {
    let program = facts.program;
    let fields = program[class].supertypes.iter().flat_map(|class| program[*class].fields());
    let mut types = fields.flat_map(|field| program.classes_in(program[field].descriptor()));
    types.any(|declared| {
        program[object].supertypes.contains(&declared) || program[declared].supertypes.contains(&object)
    })
}

fn old_field(comparison: &Comparison<'_>, field: FieldId) -> Option<FieldId> {
    let new = comparison.new;
    let owner = new[new.owner_of(field)].name();
    comparison.old.resolve_field(MemberRef { owner, name: new[field].name(), descriptor: new[field].descriptor() })
}
