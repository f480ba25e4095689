//! Measures one class: Algorithm 1 of Huo and Clause, for lines and branches.
//!
//! The algorithm goes test by test, but what a set of probes proves is the union of what each of them proves. So it is
//! enough to know of each probe whether anyone hit it, and whether someone did who also called its method directly.

mod copies;
mod declare;
mod evidence;
mod imported;
mod layers;
mod marks;

use firsthand_classfile::ClassFile;
use firsthand_coverage::{ClassModel, EnumSizes};
use firsthand_jacoco::Exec;
use firsthand_probes::ClassPlan;

use self::copies::CopyHits;
pub(crate) use self::copies::in_application as copies_in_application;
use self::evidence::Evidence;
pub(crate) use self::imported::XmlIndex;
use crate::catalog::{self, Entry};
use crate::inlined::CopiedLine;
use crate::traces::Hits;
use crate::{Class, Options, Totals, Traces, Warning};

/// The method that JaCoCo adds to a class when it rewrites it.
const JACOCO_INIT: &str = "$jacocoInit";

pub(crate) struct Context<'a> {
    pub enum_sizes: &'a EnumSizes,
    pub traces: &'a Traces<'a>,
    pub hits: &'a Hits<'a>,
    pub exec: &'a Exec,
    pub xml: &'a XmlIndex<'a>,
    pub options: &'a Options,
}

pub(crate) struct Measured {
    pub class: Class,
    pub copies: Vec<CopiedLine>,
    pub warnings: Vec<Warning>,
}

/// A class file, with what has been derived from it alone.
struct Subject<'a> {
    entry: &'a Entry<'a>,
    class: &'a ClassFile<'a>,
    plan: &'a ClassPlan,
    model: &'a ClassModel,
}

pub(crate) fn class(entry: &Entry<'_>, context: &Context<'_>, copy_hits: &CopyHits) -> Result<Measured, Warning> {
    let unreadable = |cause| catalog::unreadable(entry.file, &cause);
    let class = ClassFile::parse(&entry.file.bytes).map_err(unreadable)?;
    let plan = ClassPlan::new(&class).map_err(unreadable)?;
    let model = ClassModel::knowing(&class, &plan, context.enum_sizes);
    let subject = Subject { entry, class: &class, plan: &plan, model: &model };

    let (outline, mut methods) = declare::class(&subject, context.options).map_err(unreadable)?;
    let mut evidence = Evidence::gather(&subject, context);
    imported::merge_exec(&subject, context, &mut evidence);
    // JaCoCo credits no probe from a copy, so its data is taken first.
    let jacoco_probes = evidence.jacoco_probes(&plan);
    evidence.add_copies(&subject, context, copy_hits.get(&entry.header.id).map_or(&[], Vec::as_slice));
    let mut copies = Vec::new();
    for (at, method) in methods.iter_mut().enumerate() {
        layers::classify(&subject, at, &mut evidence, method.as_mut(), &mut copies);
    }
    evidence.warnings.extend(marks::apply(&subject, context, &mut methods));
    let mut methods: Vec<_> = methods.into_iter().flatten().collect();
    evidence.warnings.extend(imported::doubt_unlisted(&subject, context, &mut methods));
    evidence.warnings.extend(imported::merge_xml(&subject, context, &mut methods));
    for method in &mut methods {
        // A trace that entered both ways is listed once, as direct.
        method.visits.sort_unstable_by_key(|visit| (visit.trace(), !visit.is_direct()));
        method.visits.dedup_by_key(|visit| visit.trace());
        method.visits.shrink_to_fit();
        method.order_lines_by_trace();
    }

    let name = entry.header.name.clone();
    let mut warnings = evidence.warnings;
    if methods.is_empty() || entry.excluded {
        warnings.clear();
    } else if class.methods.iter().any(|method| method.name() == JACOCO_INIT) {
        // The other warnings follow from this one, and their advice would not help.
        warnings = vec![Warning::Instrumented { class: name.clone(), file: entry.file.location.clone() }];
    } else if methods.iter().all(|method| method.lines.is_empty()) {
        warnings.push(Warning::NoLineNumbers { class: name.clone(), file: entry.file.location.clone() });
    }
    let (id, input, excluded) = (entry.header.id, entry.header.input, entry.excluded);
    let (source_name, totals) = (String::new(), Totals::default());
    let class = Class { name, source_name, id, input, excluded, file: 0, methods, totals, jacoco_probes, outline };
    Ok(Measured { class, copies, warnings })
}

impl Subject<'_> {
    /// The name and descriptor of the method at a position in the plan.
    fn signature(&self, at: usize) -> (&str, &str) {
        let member = &self.class.methods[self.plan.methods[at].method];
        (member.name(), member.descriptor())
    }

    /// Whether the method's code has this line, counted or not.
    fn has_line(&self, method: &crate::Method, line: u32) -> bool {
        let position =
            (0..self.plan.methods.len()).find(|at| self.signature(*at) == (method.name(), method.descriptor()));
        position.is_some_and(|at| self.plan.methods[at].code.line_entries().any(|entry| u32::from(entry.line) == line))
    }

    /// For each method of the plan, its number as a callee of test code.
    fn callees(&self, traces: &Traces<'_>) -> Vec<Option<u32>> {
        let signatures = (0..self.plan.methods.len()).map(|at| self.signature(at));
        let called = traces.callees_in(self.class.name());
        signatures.map(|signature| called?.get(&signature).copied().filter(|_| signature.0 != "<clinit>")).collect()
    }
}
