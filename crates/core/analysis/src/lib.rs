//! From class files and recordings to direct and indirect coverage, sibling candidates and ranked findings.
//!
//! No I/O: [`analyse`] takes bytes and recorded data, and returns values. Classes are measured one by one and in
//! parallel, and only their summaries are kept. `docs/definitions.md` defines every number.

mod calls;
mod camel_case;
mod catalog;
mod causes;
mod changes;
mod counts;
mod excuses;
mod exec;
mod findings;
mod hierarchy;
mod inlined;
mod input;
mod jacoco_report;
mod kotlin;
mod measure;
mod model;
mod names;
mod notice;
mod reruns;
mod routes;
mod shape;
mod siblings;
mod totals;
mod traces;

use rayon::prelude::*;

pub use calls::{DirectCall, DirectCalls};
pub use camel_case::camel_case_words;
pub use causes::{Cause, CauseKind};
pub use changes::Change;
pub use counts::{Counts, Ratio, Reach};
pub use excuses::Excuse;
pub use findings::{Finding, FindingKind, Fold};
pub use firsthand_classfile::{ClassName, InternalName, MethodRef, MethodSignature};
pub use firsthand_jacoco::Exec;
pub use input::{ClassBytes, Globs, Input, Options, Recording};
pub use model::{Analysis, Class, FineCounts, JacocoProbes, Line, Method, MethodId, Visit};
pub use names::{binary_name, parameters};
pub use notice::{Exclusion, ExclusionReason, Warning};
pub use reruns::Attempt;
pub use routes::{Route, Routes};
pub use shape::Shape;
pub use siblings::{Family, Grid, Promise, Sibling, TestToAdapt, Via};
pub use totals::{Distribution, FileLine, Package, SourceFile, Totals};
pub use traces::{ScopeRef, TestCounts, Trace, Traces};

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
    let xml = measure::XmlIndex::new(input.xml);
    let enums = entries.iter().map(|entry| &entry.header).filter(|header| header.constants > 0);
    let enum_sizes = enums.map(|header| (header.name.replace('.', "/"), header.constants)).collect();
    let context = measure::Context {
        enum_sizes: &enum_sizes,
        traces: &traces,
        hits: &hits,
        exec: input.exec,
        xml: &xml,
        options,
    };
    let copy_hits = measure::copies_in_application(&entries, &context);
    let measured: Vec<_> =
        entries.par_iter().map(|entry| measure::class(entry, &context, &copy_hits)).inspect(|_| measured()).collect();
    drop(hits);

    let (mut classes, mut copies) = (Vec::with_capacity(measured.len()), Vec::new());
    for (result, entry) in measured.into_iter().zip(&entries) {
        match result {
            Ok(measured) => {
                classes.push(measured.class);
                copies.extend(measured.copies);
                warnings.extend(measured.warnings);
            }
            Err(_) if entry.excluded => {}
            Err(warning) => warnings.push(warning),
        }
    }
    warnings.extend(inlined::credit(&mut classes, copies));
    names::name_classes(&mut classes);
    let hierarchy = Hierarchy::new(&classes);
    excuses::assign(&mut classes, &hierarchy, options);
    causes::assign(&mut classes, &hierarchy);
    let (files, packages, totals) = totals::add_up(&mut classes);
    let (families, siblings) = siblings::find(&classes, &hierarchy, &traces);

    let (findings, narrowed) = (Vec::new(), false);
    let mut analysis = Analysis {
        classes,
        files,
        packages,
        totals,
        families,
        siblings,
        findings,
        traces,
        excluded,
        warnings,
        narrowed,
    };
    analysis.findings = findings::find(&analysis, &hierarchy);
    analysis
}
