//! JaCoCo's counters for a method, without the code that compilers make. No I/O.
//!
//! A [`ClassModel`] runs the filters once. Its [`MethodModel`]s then turn any
//! [`Executed`](firsthand_probes::Executed) into a [`Coverage`] in one pass.
//!
//! JaCoCo credits Kotlin's inline functions by line: it gathers what ran of the copies in an [`Inlined`], then
//! [applies](Coverage::apply_inlined) that to the class they came from. We follow them by [`firsthand_probes::Copies`].
//!
//! ```
//! use firsthand_classfile::{ClassFile, Code, Insn, access, op};
//! use firsthand_coverage::{ClassModel, Counter};
//! use firsthand_probes::{ClassPlan, Reading};
//!
//! let mut class = ClassFile::new(52, access::PUBLIC, "a/B")?;
//! class.add_method(access::STATIC, "run", "()V", &Code::straight(0, 0, vec![Insn::simple(op::RETURN)]))?;
//! let plan = ClassPlan::new(&class)?;
//! let model = ClassModel::new(&class, &plan);
//! let coverage = model.methods[0].coverage(&plan.methods[0].executed(Reading::Started, |_| true));
//! assert_eq!(coverage.counters().methods, Counter { covered: 1, total: 1 });
//! # Ok::<(), firsthand_classfile::Error>(())
//! ```

mod counter;
mod coverage;
mod decision;
mod filters;
mod inlined;
mod model;
mod written;

pub use counter::{Counter, Counters};
pub use coverage::{Coverage, Line};
pub use decision::{Branch, Decision};
pub use filters::{EnumSizes, marks_generated};
pub use inlined::{Inlined, InlinedLines};
pub use model::{ClassModel, MethodModel};
pub use written::written_instructions;
