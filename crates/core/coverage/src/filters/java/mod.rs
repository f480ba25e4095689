//! What javac and the Eclipse compiler (ECJ) add.

mod assertions;
mod finally;
mod generated;
pub(super) mod resources;
mod strings;
mod switches;
mod synchronized;

use firsthand_classfile::op;
pub(super) use strings::compares_with_case;
pub(super) use switches::drop_default_branch;

use super::filter::{Filter, SWITCHES};

/// Other compilers borrow Java's shapes, so these apply to every class.
pub(super) const FILTERS: &[Filter] = &[
    Filter::whole_method(generated::is_generated),
    Filter::each_handler(synchronized::unlock_on_exception),
    Filter::each_handler(resources::ecj),
    Filter::each_handler(resources::javac_11),
    Filter::each_handler(resources::javac_7),
    Filter::each_handler(switches::failed_deconstruction),
    Filter::once(finally::merge_copies),
    Filter::each(&[op::GETSTATIC], assertions::check),
    Filter::each(&[op::PUTSTATIC], assertions::setup),
    Filter::each(&[op::ASTORE], strings::ecj),
    Filter::each(SWITCHES, strings::javac),
    Filter::each(SWITCHES, switches::unreachable_default),
];
