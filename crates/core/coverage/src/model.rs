//! What counts in a method, and which instructions and branches vouch for it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use firsthand_classfile::ClassFile;
use firsthand_probes::{ClassPlan, Executed, MethodPlan, Position};

use crate::filters::{self, Class, Edge, Method};
use crate::inlined::Origins;
use crate::{Counter, Coverage, Inlined, Line};

/// How many constants each enum has, by internal name.
pub type EnumSizes = HashMap<String, usize>;

#[derive(Debug)]
pub struct ClassModel {
    /// One for each of [`ClassPlan::methods`], in that order.
    pub methods: Vec<MethodModel>,
}

#[derive(Debug, Default)]
pub struct MethodModel {
    /// The lines that count, ascending.
    lines: Vec<u16>,
    /// Stretches of ordinary instructions on one line.
    stretches: Vec<(Option<u16>, Range<usize>)>,
    compounds: Vec<Compound>,
    /// Stretches that Kotlin copied from a line of an inline function.
    copies: Vec<(Arc<str>, u32, Range<usize>)>,
}

/// An instruction that branches, or that stands for several.
#[derive(Debug)]
struct Compound {
    line: Option<u16>,
    /// It ran if one of these instructions did, or if one of its branches was taken.
    instructions: Vec<usize>,
    /// Each branch was taken if one of its edges was.
    branches: Vec<Vec<Edge>>,
}

impl ClassModel {
    pub fn new(class: &ClassFile<'_>, plan: &ClassPlan) -> Self {
        Self::knowing(class, plan, &EnumSizes::new())
    }

    /// Like [`ClassModel::new`], and also recognises the switches that name every constant of one of these enums.
    pub fn knowing(class: &ClassFile<'_>, plan: &ClassPlan, enum_sizes: &EnumSizes) -> Self {
        Self::build(class, plan, enum_sizes, false)
    }

    /// With only JaCoCo's filters, and overlooking the branches that it overlooks, for comparisons with its report.
    pub fn as_in_jacoco(class: &ClassFile<'_>, plan: &ClassPlan) -> Self {
        Self::build(class, plan, &EnumSizes::new(), true)
    }

    fn build(class: &ClassFile<'_>, plan: &ClassPlan, enum_sizes: &EnumSizes, as_in_jacoco: bool) -> Self {
        let class = Class::new(class, plan, enum_sizes);
        Self { methods: plan.methods.iter().map(|method| MethodModel::new(&class, method, as_in_jacoco)).collect() }
    }
}

impl MethodModel {
    fn new(class: &Class<'_>, plan: &MethodPlan, as_in_jacoco: bool) -> Self {
        let method = Method::new(class, plan);
        let mut model = Self { copies: copies(&method.lines, &class.origins), ..Self::default() };
        let verdict = if as_in_jacoco { filters::run_as_in_jacoco(&method) } else { filters::run(&method) };
        let Some(verdict) = verdict else { return model };
        let overlooked = if as_in_jacoco { overlooked_by_jacoco(plan) } else { BTreeSet::new() };
        for at in verdict.counted() {
            let line = method.lines[at];
            if let Some(line) = line.filter(|line| model.lines.last() != Some(line)) {
                model.lines.push(line);
            }
            let ways = plan.branches(at);
            let in_all_copies = |edges: &[Edge]| -> Vec<Edge> {
                let edges = edges.iter().flat_map(|&(at, branch)| verdict.copies(at).map(move |at| (at, branch)));
                edges.take_while(|_| method.spend(1).is_some()).collect()
            };
            if let Some(branches) = verdict.replacement(at) {
                let mut branches: Vec<_> = branches.iter().map(|edges| in_all_copies(edges)).collect();
                branches.iter_mut().for_each(|edges| edges.retain(|edge| !overlooked.contains(edge)));
                model.compounds.push(Compound { line, instructions: Vec::new(), branches });
            } else if ways > 1 || verdict.copies(at).nth(1).is_some() {
                let branches = (0..ways).map(|branch| in_all_copies(&[(at, branch)])).collect();
                model.compounds.push(Compound { line, instructions: verdict.copies(at).collect(), branches });
            } else {
                match model.stretches.last_mut() {
                    Some((last, stretch)) if (*last, stretch.end) == (line, at) => stretch.end += 1,
                    _ => model.stretches.push((line, at..at + 1)),
                }
            }
        }
        model.lines.sort_unstable();
        model.lines.dedup();
        model
    }

    /// Whether nothing of the method counts, so that no report shows it.
    pub fn is_filtered(&self) -> bool {
        self.stretches.is_empty() && self.compounds.is_empty()
    }

    /// The counters for one execution of this method's plan. All are empty for a filtered method.
    pub fn coverage(&self, executed: &Executed) -> Coverage {
        let mut coverage = Coverage::default();
        if self.is_filtered() {
            return coverage;
        }
        coverage.lines = self.lines.iter().map(|&line| Line { number: line.into(), ..Line::default() }).collect();
        let (mut complexity, mut entered) = (Counter::default(), false);
        let mut count = |line: Option<u16>, instructions: Counter, branches: Counter| {
            entered |= instructions.any_covered();
            match line.and_then(|line| self.lines.binary_search(&line).ok()) {
                Some(slot) => {
                    coverage.lines[slot].instructions += instructions;
                    coverage.lines[slot].branches += branches;
                }
                None => {
                    coverage.unlined_instructions += instructions;
                    coverage.unlined_branches += branches;
                }
            }
        };
        for (line, stretch) in &self.stretches {
            let covered = stretch.clone().filter(|at| executed.ran(*at)).count();
            count(*line, Counter { covered: covered as u32, total: stretch.len() as u32 }, Counter::default());
        }
        for Compound { line, instructions, branches } in &self.compounds {
            let taken = branches.iter().filter(|edges| edges.iter().any(|&(at, branch)| executed.took(at, branch)));
            let (covered, total) = (taken.count() as u32, branches.len() as u32);
            let ran = covered > 0 || instructions.iter().any(|at| executed.ran(*at));
            count(*line, Counter::one(ran), if total > 1 { Counter { covered, total } } else { Counter::default() });
            // A decision adds one path fewer than it has branches.
            complexity += Counter { covered: covered.saturating_sub(1), total: total.saturating_sub(1) };
        }
        coverage.methods = Counter::one(entered);
        complexity += coverage.methods;
        coverage.complexity = complexity;
        coverage
    }

    /// Notes the lines of inline functions that this method holds copies of, and which of them ran. A filtered method
    /// can hold copies too.
    pub fn record_inlined(&self, executed: &Executed, inlined: &mut Inlined) {
        for (class, line, stretch) in &self.copies {
            inlined.record(class, *line, stretch.clone().any(|at| executed.ran(at)));
        }
    }
}

/// The branches that JaCoCo never sees taken once a filter has dropped their switch's default. If the switch has a
/// probe, JaCoCo files each branch under its first row, but asks only for as many rows as there are branches.
fn overlooked_by_jacoco(plan: &MethodPlan) -> BTreeSet<Edge> {
    let probed = plan.probes().filter_map(|(_, position)| match position {
        Position::Jump { from, .. } => Some(from),
        _ => None,
    });
    let mut overlooked = BTreeSet::new();
    for at in BTreeSet::from_iter(probed) {
        let Some(switch) = plan.code.insns[at].switch() else { continue };
        let destinations = switch.destinations();
        let seen: BTreeSet<_> = switch.cases.iter().take(destinations.len() - 1).map(|(_, to)| to).collect();
        let branches = destinations.iter().enumerate().skip(1);
        overlooked.extend(branches.filter(|(_, to)| !seen.contains(to)).map(|(branch, _)| (at, branch)));
    }
    overlooked
}

fn copies(lines: &[Option<u16>], origins: &Origins) -> Vec<(Arc<str>, u32, Range<usize>)> {
    let mut end = 0;
    let stretches = lines.chunk_by(PartialEq::eq).filter_map(|stretch| {
        end += stretch.len();
        let (class, line) = origins.of(stretch[0]?.into())?;
        Some((class.clone(), line, end - stretch.len()..end))
    });
    stretches.collect()
}
