//! Default arguments. A synthetic variant of the function takes a bit mask of the arguments that were left out. The
//! default expressions in it count, and the tests of the mask do not.

use firsthand_classfile::{MethodDescriptor, op};

use crate::filters::pattern::Step::{Any, Op};
use crate::filters::pattern::throw_with_message;
use crate::filters::{FilterOutput, Method};

pub(super) const CONSTRUCTOR_MARKER: &str = "Lkotlin/jvm/internal/DefaultConstructorMarker;";

pub(super) fn mask_tests(method: &Method<'_>, output: &mut FilterOutput) -> Option<()> {
    let first_mask = first_mask(method)?;
    let refusal = throw_with_message(
        "java/lang/UnsupportedOperationException",
        "Super calls with default arguments not supported in this target",
    );
    let mut at = method.fit(0, &[Any, Op(op::IFNULL)]).and_then(|at| method.fit(at, &refusal)).unwrap_or(0);
    output.ignore(0..at);
    let mut tests = Vec::new();
    while method.slot(at, op::ILOAD).is_some_and(|slot| usize::from(slot) >= first_mask) {
        let test = method.fit(at + 1, &[Any, Op(op::IAND)])?;
        tests.push(test);
        at = method.target(test, op::IFEQ)?;
    }
    for test in tests {
        output.ignore_one(test);
    }
    Some(())
}

/// The variable of the first mask. The parameters are the function's own, a mask for every 32 of them, and a marker.
fn first_mask(method: &Method<'_>) -> Option<usize> {
    let descriptor = Some(method.member.descriptor()).filter(|_| method.is_synthetic())?;
    let parameters = MethodDescriptor::parse(descriptor).ok()?.parameters;
    let is_constructor = method.name() == "<init>" && matches!(parameters[..], [_, .., CONSTRUCTOR_MARKER]);
    let with_masks = parameters.len().saturating_sub(1);
    let own = &parameters[..with_masks - with_masks.div_ceil(33)];
    (is_constructor || method.name().ends_with("$default"))
        .then(|| usize::from(is_constructor) + own.iter().map(|own| MethodDescriptor::slots(own)).sum::<usize>())
}
