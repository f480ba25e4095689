//! What an analysis returns. The steps that fill it in are the other modules of this crate.

mod analysis;
pub(crate) mod call_graph;
mod class;
mod declaration;
mod finding;
mod method;
mod sibling;
mod totals;

pub use analysis::Analysis;
pub use class::{Class, JacocoProbes};
pub(crate) use class::{ConstantBody, FirstProbe, MAX_NESTING, Nesting, Outline};
pub(crate) use declaration::Declaration;
pub(crate) use finding::Cost;
pub use finding::{Finding, FindingKind, Fold, Gap, MissedBranches, Missing, SurvivingChange};
pub use method::{Callback, Cause, CauseKind, Excuse, FineCounts, Line, Method, MethodId, Through, TraceLine, Visit};
pub use sibling::{CallSite, Family, Promise, Sibling, TestToAdapt, Via};
pub use totals::{Distribution, FileLine, Module, Package, SourceFile, Totals};
