//! What javac and the Eclipse compiler (ECJ) add inside a method.

mod assertions;
mod finally;
pub(super) mod resources;
mod strings;
mod switches;
mod synchronized;

use firsthand_classfile::op;
pub(super) use strings::compares_with_case;
pub(super) use switches::drop_default_branch;

use super::{Method, Verdict};

const THROWABLE: &str = "java/lang/Throwable";

pub(super) fn filter(method: &Method<'_>, verdict: &mut Verdict) {
    for row in &method.code.handlers {
        match row.catch_type.map(|class| method.class.file.pool.class_name(class)) {
            None => {
                synchronized::unlock_on_exception(method, row, verdict);
                resources::ecj(method, row.handler, verdict);
            }
            Some(Ok(THROWABLE)) => {
                resources::javac_11(method, row.handler, verdict);
                resources::javac_7(method, row.handler, verdict);
                switches::failed_deconstruction(method, row.handler, verdict);
            }
            Some(_) => {}
        }
    }
    finally::merge_copies(method, verdict);
    for (at, insn) in method.insns.iter().enumerate() {
        match insn.op {
            op::GETSTATIC => assertions::check(method, at, verdict),
            op::PUTSTATIC => assertions::setup(method, at, verdict),
            op::ASTORE => strings::ecj(method, at, verdict),
            op::TABLESWITCH | op::LOOKUPSWITCH => {
                strings::javac(method, at, verdict);
                switches::unreachable_default(method, at, verdict)
            }
            _ => None,
        };
    }
}
