//! Finds where the copies in a method start, and what each is a copy of.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use firsthand_classfile::{Member, access, op};

use super::functions::{InlineFunctions, Original};
use super::listing::Listing;
use super::variable::Variable;

/// One copy of one original.
pub(super) struct Instance<'a> {
    pub functions: &'a Arc<InlineFunctions>,
    pub original: &'a Original,
    /// The first instruction of the copy, and the one of the original that it stands for.
    pub start: usize,
    pub original_start: usize,
    /// Where the copied part of the original ends, if not at a `return`.
    pub original_end: Option<usize>,
    /// The instructions of the copy. Kotlin cuts the range into pieces where a coroutine may suspend.
    pub ranges: Vec<Range<usize>>,
    /// The variable that marks the copy, if one does.
    pub marker_slot: Option<u16>,
    /// The caller's last instruction before the copy.
    pub call: Option<usize>,
}

pub(super) fn find<'a>(
    class: &str,
    member: &Member<'_>,
    copy: &Listing,
    all: &'a [Arc<InlineFunctions>],
) -> Vec<Instance<'a>> {
    let mut instances = Vec::from_iter(whole_method(class, member, copy, all));
    for marker in copy.variables.iter().filter(|variable| variable.is_marker()) {
        let Some(mut body) = marked_body(marker, copy, all) else { continue };
        let is_the_original = *body.functions.class == *class
            && (&*body.original.name, &*body.original.descriptor) == (member.name(), member.descriptor());
        if is_the_original {
            continue;
        }
        let defaults = default_arguments(&body, copy);
        if let Some(defaults) = &defaults {
            body.call = defaults.call;
        }
        instances.extend(defaults);
        instances.push(body);
    }
    instances
}

fn functions_at<'a>(copy: &Listing, at: usize, all: &'a [Arc<InlineFunctions>]) -> Option<&'a Arc<InlineFunctions>> {
    let origin = copy.origin(at)?;
    all.iter().find(|functions| functions.class == origin.class)
}

/// The body of an inline function, or of a lambda that is the default of one of its parameters.
fn marked_body<'a>(marker: &Variable, copy: &Listing, all: &'a [Arc<InlineFunctions>]) -> Option<Instance<'a>> {
    // A lambda first takes its arguments, still under the line of its caller.
    let mut start = marker.range.start;
    if marker.marks_lambda() {
        let on_callers_line = |at: &usize| start > 0 && copy.origin(*at) == copy.origin(start - 1);
        start = marker.range.clone().find(|at| !on_callers_line(at))?;
    }
    let functions = functions_at(copy, start, all)?;
    let start_in = |original: &Original| match marker.function_name() {
        Some(name) if original.name == name => original.listing.body_start(name),
        None if original.name == "invoke" => original.listing.first_with_line(),
        _ => None,
    };
    // The line tells overloads apart, and a start from a place where a coroutine resumes.
    let (original, original_start) = functions.originals.iter().find_map(|original| {
        let original_start = start_in(original)?;
        (original.listing.origin(original_start) == copy.origin(start)).then_some((original, original_start))
    })?;
    let ranges = ranges_of(marker, copy);
    if !ranges.iter().any(|range| range.start == marker.range.start) || is_resumed(marker, copy) {
        return None;
    }
    Some(Instance {
        functions,
        original,
        start,
        original_start,
        original_end: None,
        ranges,
        marker_slot: Some(marker.slot),
        call: marker.range.start.checked_sub(1),
    })
}

/// Whether a coroutine has fetched the marker back from a field, to go on in the middle of the copy.
fn is_resumed(marker: &Variable, copy: &Listing) -> bool {
    let before = copy.insns.get(..marker.range.start).unwrap_or_default();
    let store = before.iter().rposition(|insn| insn.op == op::ISTORE && insn.local() == Some(marker.slot));
    store.is_some_and(|store| store > 0 && before[store - 1].op == op::GETFIELD)
}

/// The ranges of all markers like this one. Kotlin cuts a range where it puts a `finally` block before a `return` from
/// a lambda. Such pieces are joined again; they are known by the marker's not being set anew.
fn ranges_of(marker: &Variable, copy: &Listing) -> Vec<Range<usize>> {
    let alike = copy.variables.iter().filter(|piece| piece.slot == marker.slot && piece.name == marker.name);
    let mut ranges: Vec<_> = alike.map(|piece| piece.range.clone()).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let between = copy.insns.get(earlier.end..later.start).unwrap_or_default();
        let goes_on = !between.iter().any(|insn| insn.op == op::ISTORE && insn.local() == Some(marker.slot));
        if goes_on {
            earlier.end = earlier.end.max(later.end);
        }
        goes_on
    });
    ranges
}

/// The arguments that a call leaves out are copied from the function's `$default` variant, to just before the body.
fn default_arguments<'a>(body: &Instance<'a>, copy: &Listing) -> Option<Instance<'a>> {
    let function = &body.original.name;
    let variants =
        body.functions.originals.iter().filter(|other| other.name.strip_suffix("$default") == Some(function));
    let (variant, end) = variants
        .filter_map(|variant| Some((variant, variant.listing.body_start(function)?)))
        .find(|(variant, end)| variant.listing.origin(*end) == copy.origin(body.start))?;
    let lines: HashSet<_> = variant.listing.origins.get(..end)?.iter().flatten().collect();
    let is_default = |at: &usize| {
        let is_in_earlier_copy = body.ranges.iter().any(|range| range.contains(at));
        !is_in_earlier_copy && copy.origin(*at).is_some_and(|origin| lines.contains(origin))
    };
    let start = (0..body.start).rev().take_while(is_default).last()?;
    Some(Instance {
        functions: body.functions,
        original: variant,
        start,
        original_start: 0,
        original_end: Some(end),
        ranges: Vec::from_iter(Some(start..body.start)),
        marker_slot: body.marker_slot,
        call: start.checked_sub(1),
    })
}

/// For each call of an inline function, Kotlin makes a new class of an object or lambda that is written in it.
fn whole_method<'a>(
    class: &str,
    member: &Member<'_>,
    copy: &Listing,
    all: &'a [Arc<InlineFunctions>],
) -> Option<Instance<'a>> {
    let start = copy.first_with_line().filter(|_| class.contains("$inlined$") && !member.is(access::BRIDGE))?;
    // The first line tells nothing: a state machine has a made-up one.
    let mut sources = (start..copy.insns.len()).filter_map(|at| functions_at(copy, at, all));
    let functions = sources.find(|other| other.is_anonymous && *other.class != *class)?;
    let namesakes = || functions.originals.iter().filter(|original| original.name == member.name());
    let original =
        namesakes().find(|original| original.descriptor == member.descriptor()).or_else(|| namesakes().next())?;
    let original_start = original.listing.first_with_line()?;
    Some(Instance {
        functions,
        original,
        start,
        original_start,
        original_end: None,
        ranges: Vec::from_iter(Some(0..copy.insns.len())),
        marker_slot: None,
        call: None,
    })
}
