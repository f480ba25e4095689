//! Measures each class: Algorithm 1 of Huo and Clause, for lines and branches.
//!
//! The algorithm goes test by test, but what a set of probes proves is the union of what each of them proves. So it is
//! enough to know of each probe whether anyone hit it, and whether someone did who also called its method directly.

mod context;
mod copies;
mod declare;
mod evidence;
mod jacoco_data;
mod layers;
mod marks;
mod xml_index;

use firsthand_classfile::ClassFile;
use firsthand_coverage::{ClassModel, EnumSizes};
use firsthand_probes::ClassPlan;
use rayon::prelude::*;

use self::context::{Context, ParsedClass};
use self::copies::CopyHits;
use self::evidence::Evidence;
use self::xml_index::XmlIndex;
use crate::catalog::{self, Entry};
use crate::handlers::Frameworks;
use crate::hits::Hits;
use crate::inlined::{self, CopiedLine};
use crate::{Class, Input, Method, Options, Totals, Traces, Warning, method_calls};

/// The method that JaCoCo adds to a class when it rewrites it.
const JACOCO_INIT: &str = "$jacocoInit";

/// Measures the classes in parallel, and calls `on_measured` after each.
pub(crate) fn classes(
    entries: &[Entry<'_>],
    input: &Input<'_>,
    options: &Options,
    traces: &Traces<'_>,
    hits: Hits<'_>,
    on_measured: &(dyn Fn() + Sync),
    warnings: &mut Vec<Warning>,
) -> Vec<Class> {
    let xml = XmlIndex::new(input.xml);
    let frameworks = Frameworks::new(entries, input.recordings, options);
    let enum_sizes = enum_sizes(entries);
    let context = Context { enum_sizes, traces, hits, exec: input.exec, xml, frameworks: &frameworks, options };
    let copy_hits = copies::in_application(entries, &context);
    let results: Vec<_> =
        entries.par_iter().map(|entry| class(entry, &context, &copy_hits)).inspect(|_| on_measured()).collect();
    drop(context);

    let mut classes = Vec::with_capacity(results.len());
    let mut copied_lines = Vec::new();
    for (result, entry) in results.into_iter().zip(entries) {
        match result {
            Ok(measured) => {
                classes.push(measured.class);
                copied_lines.extend(measured.copied_lines);
                warnings.extend(measured.warnings);
            }
            Err(_) if entry.excluded => {}
            Err(cause) => warnings.push(catalog::unreadable(entry.file, &cause)),
        }
    }
    warnings.extend(inlined::credit(&mut classes, copied_lines));
    classes
}

fn enum_sizes(entries: &[Entry<'_>]) -> EnumSizes {
    let enums = entries.iter().map(|entry| &entry.header).filter(|header| header.constants > 0);
    enums.map(|header| (header.name.to_internal(), header.constants)).collect()
}

struct Measured {
    class: Class,
    copied_lines: Vec<CopiedLine>,
    warnings: Vec<Warning>,
}

fn class(entry: &Entry<'_>, context: &Context<'_>, copy_hits: &CopyHits) -> firsthand_classfile::Result<Measured> {
    let file = ClassFile::parse(&entry.file.bytes)?;
    let plan = ClassPlan::new(&file)?;
    let model = ClassModel::knowing(&file, &plan, &context.enum_sizes);
    let parsed = ParsedClass { entry, class: &file, plan: &plan, model: &model };

    let (outline, mut methods) = declare::class(&parsed, context.frameworks, context.options)?;
    let mut evidence = Evidence::gather(&parsed, context, context.options.per_test);
    jacoco_data::merge_exec(&parsed, context, &mut evidence);
    // JaCoCo credits no probe from a copy, so its data is taken first.
    let jacoco_probes = evidence.jacoco_probes(&plan);
    evidence.add_copies(&parsed, context, copy_hits.get(&entry.header.id).map_or(&[], Vec::as_slice));
    let mut copied_lines = Vec::new();
    for (at, method) in methods.iter_mut().enumerate() {
        layers::classify(&parsed, at, &mut evidence, method.as_mut(), &mut copied_lines);
    }
    let mut warnings = evidence.warnings;
    warnings.extend(marks::apply(&parsed, context, &mut methods));
    let calls = method_calls::read(&file, &plan, methods.iter().map(Option::is_some))?;
    let mut methods: Vec<_> = methods.into_iter().flatten().collect();
    warnings.extend(jacoco_data::doubt_unlisted(&parsed, context, &mut methods));
    warnings.extend(jacoco_data::merge_xml(&parsed, context, &mut methods));
    methods.iter_mut().for_each(order_traces);

    let warnings = warnings_to_show(&parsed, &methods, warnings);
    let class = Class {
        name: parsed.name(),
        source_name: String::new(),
        id: entry.header.id,
        input: entry.header.input,
        excluded: entry.excluded,
        file: 0,
        methods,
        totals: Totals::default(),
        jacoco_probes,
        calls,
        first_probes: evidence.first_probes,
        outline,
    };
    Ok(Measured { class, copied_lines, warnings })
}

fn order_traces(method: &mut Method) {
    // A trace that entered both ways is listed once, as direct.
    method.visits.sort_unstable_by_key(|visit| (visit.trace(), !visit.is_direct()));
    method.visits.dedup_by_key(|visit| visit.trace());
    method.visits.shrink_to_fit();
    method.order_lines_by_trace();
}

fn warnings_to_show(parsed: &ParsedClass<'_>, methods: &[Method], mut warnings: Vec<Warning>) -> Vec<Warning> {
    if methods.is_empty() || parsed.entry.excluded {
        return Vec::new();
    }
    if parsed.class.methods.iter().any(|method| method.name() == JACOCO_INIT) {
        // The other warnings follow from this one, and their advice would not help.
        return vec![Warning::Instrumented { class: parsed.name(), file: parsed.location() }];
    }
    if methods.iter().all(|method| method.lines.is_empty()) {
        warnings.push(Warning::NoLineNumbers { class: parsed.name(), file: parsed.location() });
    }
    warnings
}
