//! From class files and recordings to direct and indirect coverage, sibling candidates and ranked findings.
//!
//! No I/O: [`analyse`] takes bytes and recorded data, and returns values. Classes are measured one by one and in
//! parallel, and only their summaries are kept. `docs/definitions.md` defines every number.

mod call_sites;
mod callbacks;
mod callees;
mod calls;
mod camel_case;
mod catalog;
mod causes;
mod chains;
mod changes;
mod counts;
mod effects;
mod entry_points;
mod excuses;
mod exec;
mod findings;
mod globs;
mod handlers;
mod header;
mod hierarchy;
mod hits;
mod inlined;
mod input;
mod jacoco_report;
mod kotlin;
mod kotlin_names;
mod line_probes;
mod markers;
mod measure;
mod method_calls;
mod minor;
mod model;
mod names;
mod narrow;
mod nearest_test;
mod notice;
mod purpose;
mod reruns;
mod routes;
mod shape;
mod siblings;
mod source_names;
mod through;
mod totals;
mod trace;
mod traces;
mod unrun;
mod without_code;

pub use calls::{DirectCall, DirectCalls};
pub use camel_case::camel_case_words;
pub use changes::Change;
pub use counts::{Counts, Ratio, Reach};
pub use effects::Effects;
pub use findings::{SourceText, Survivor};
pub use firsthand_classfile::{ClassName, InternalName, MethodRef, MethodSignature, binary_name};
pub use firsthand_jacoco::Exec;
pub use firsthand_rundata::{Handler, Trigger};
pub use globs::Globs;
pub use input::{ClassBytes, Input, Options, Recording, ScopeRef};
pub use minor::Minor;
pub use model::{
    Analysis, CallSite, Callback, Cause, CauseKind, Class, Distribution, Excuse, Family, FileLine, Finding,
    FindingKind, FineCounts, Fold, Gap, JacocoProbes, Line, Method, MethodId, MissedBranches, Missing, Module, Package,
    Promise, Sibling, SourceFile, SurvivingChange, TestToAdapt, Through, Totals, TraceLine, Via, Visit,
};
pub use names::{demangled, is_lambda, outermost, parameters};
pub use notice::{Exclusion, ExclusionReason, Warning};
pub use reruns::Attempt;
pub use routes::{Route, Routes};
pub use shape::Shape;
pub use siblings::Grid;
pub use source_names::KotlinName;
pub use trace::Trace;
pub use traces::{TestCounts, Traces};
pub use without_code::{Caller, MethodWithoutCode, TestCaller, WithoutCode};

use crate::catalog::Catalog;
use crate::hierarchy::Hierarchy;

/// Never fails: what cannot be read or matched ends up in [`Analysis::warnings`].
pub fn analyse<'r>(input: &Input<'r>, options: &Options) -> Analysis<'r> {
    analyse_watched(input, options, &|| ())
}

/// Like [`analyse`], and calls `measured` after each class, from any thread.
pub fn analyse_watched<'r>(input: &Input<'r>, options: &Options, measured: &(dyn Fn() + Sync)) -> Analysis<'r> {
    let (catalog, (traces, hits)) = rayon::join(|| Catalog::new(input, options), || Traces::new(input.recordings));
    let Catalog { entries, excluded, mut warnings } = catalog;
    let mut classes = measure::classes(&entries, input, options, &traces, hits, measured, &mut warnings);

    source_names::assign(&mut classes);
    let hierarchy = Hierarchy::new(&classes);
    let call_graph = call_sites::call_graph(&mut classes, &hierarchy);
    handlers::add_functional_routes(&mut classes, input.classes);
    handlers::doubt_shared_senders(&mut classes, &traces);
    excuses::inherit_entry_points(&mut classes, &hierarchy);
    callbacks::assign(&mut classes, &call_graph);
    excuses::assign(&mut classes, options);
    causes::assign(&mut classes, &hierarchy, &call_graph, &traces);
    purpose::assign(&mut classes, |_| None);
    let sums = totals::add_up(&mut classes);
    let (families, siblings) = siblings::find(&classes, &hierarchy, &traces);

    let mut analysis = Analysis {
        classes,
        files: sums.files,
        packages: sums.packages,
        modules: Vec::new(),
        totals: sums.totals,
        families,
        siblings,
        findings: Vec::new(),
        traces,
        excluded,
        warnings,
        narrowed: false,
        call_graph,
        class_files: input.classes,
    };
    analysis.findings = findings::find(&analysis, &hierarchy, &[]);
    analysis
}
