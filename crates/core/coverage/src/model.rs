//! What counts in a method, and which instructions and branches vouch for it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use firsthand_classfile::ClassFile;
use firsthand_probes::{ClassPlan, Executed, MethodPlan, Position};

use crate::filters::{self, Class, Edge, FilterOutput, Method};
use crate::inlined::Origins;
use crate::{Counter, Coverage, Decision, EnumSizes, Inlined, Line};

#[derive(Debug)]
pub struct ClassModel {
    /// One for each of [`ClassPlan::methods`], in that order.
    pub methods: Vec<MethodModel>,
}

#[derive(Debug, Default)]
pub struct MethodModel {
    /// The lines that count, ascending.
    lines: Vec<u16>,
    stretches: Vec<Stretch>,
    compounds: Vec<Compound>,
    copies: Vec<CopiedStretch>,
}

/// Ordinary instructions that follow each other on one line.
#[derive(Debug)]
struct Stretch {
    line: Option<u16>,
    instructions: Range<usize>,
}

/// Instructions that Kotlin copied from a line of an inline function in `class`.
#[derive(Debug)]
struct CopiedStretch {
    class: Arc<str>,
    line: u32,
    instructions: Range<usize>,
}

/// An instruction that branches, or that stands for several.
#[derive(Debug)]
struct Compound {
    at: usize,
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
        let output = if as_in_jacoco { filters::run_as_in_jacoco(&method) } else { filters::run(&method) };
        let Some(output) = output else { return model };
        let overlooked = if as_in_jacoco { overlooked_by_jacoco(plan) } else { BTreeSet::new() };
        for at in output.counted() {
            model.add_instruction(at, &method, plan, &output, &overlooked);
        }
        model.lines.sort_unstable();
        model.lines.dedup();
        model
    }

    fn add_instruction(
        &mut self,
        at: usize,
        method: &Method<'_>,
        plan: &MethodPlan,
        output: &FilterOutput,
        overlooked: &BTreeSet<Edge>,
    ) {
        let line = method.lines[at];
        if let Some(line) = line.filter(|line| self.lines.last() != Some(line)) {
            self.lines.push(line);
        }
        let branch_count = plan.branches(at);
        if let Some(replacement) = output.replacement(at) {
            let mut branches: Vec<_> = replacement.iter().map(|edges| in_all_copies(edges, method, output)).collect();
            for edges in &mut branches {
                edges.retain(|edge| !overlooked.contains(edge));
            }
            self.compounds.push(Compound { at, line, instructions: Vec::new(), branches });
        } else if branch_count > 1 || output.copies(at).nth(1).is_some() {
            let branches = (0..branch_count).map(|branch| in_all_copies(&[Edge::new(at, branch)], method, output));
            self.compounds.push(Compound {
                at,
                line,
                instructions: output.copies(at).collect(),
                branches: branches.collect(),
            });
        } else {
            match self.stretches.last_mut() {
                Some(last) if last.line == line && last.instructions.end == at => last.instructions.end += 1,
                _ => self.stretches.push(Stretch { line, instructions: at..at + 1 }),
            }
        }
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
        let mut complexity = Counter::default();
        let mut entered = false;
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
        for Stretch { line, instructions } in &self.stretches {
            let covered = instructions.clone().filter(|at| executed.ran(*at)).count();
            count(*line, Counter { covered: covered as u32, total: instructions.len() as u32 }, Counter::default());
        }
        for Compound { line, instructions, branches, .. } in &self.compounds {
            let taken = branches.iter().filter(|edges| edges.iter().any(|edge| executed.took(edge.from, edge.branch)));
            let covered = taken.count() as u32;
            let total = branches.len() as u32;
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

    /// The instructions whose branches count, ascending.
    pub fn decisions(&self, plan: &MethodPlan, executed: &Executed) -> Vec<Decision> {
        let deciding = self.compounds.iter().filter(|compound| compound.branches.len() > 1);
        deciding.map(|compound| Decision::new(compound.at, compound.line, &compound.branches, plan, executed)).collect()
    }

    /// Whether no filter leaves the instruction out.
    pub fn counts(&self, at: usize) -> bool {
        let stretch = self.stretches.partition_point(|stretch| stretch.instructions.end <= at);
        self.stretches.get(stretch).is_some_and(|stretch| stretch.instructions.contains(&at))
            || self.compounds.binary_search_by_key(&at, |compound| compound.at).is_ok()
    }

    /// Notes the lines of inline functions that this method holds copies of, and which of them ran. A filtered method
    /// can hold copies too.
    pub fn record_inlined(&self, executed: &Executed, inlined: &mut Inlined) {
        for CopiedStretch { class, line, instructions } in &self.copies {
            inlined.record(class, *line, instructions.clone().any(|at| executed.ran(at)));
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
        overlooked.extend(branches.filter(|(_, to)| !seen.contains(to)).map(|(branch, _)| Edge::new(at, branch)));
    }
    overlooked
}

/// The edges, and the same edges of each instruction that was merged with theirs.
fn in_all_copies(edges: &[Edge], method: &Method<'_>, output: &FilterOutput) -> Vec<Edge> {
    let all = edges.iter().flat_map(|edge| output.copies(edge.from).map(|copy| Edge::new(copy, edge.branch)));
    all.take_while(|_| method.spend(1).is_some()).collect()
}

fn copies(lines: &[Option<u16>], origins: &Origins) -> Vec<CopiedStretch> {
    let mut copies = Vec::new();
    let mut start = 0;
    for stretch in lines.chunk_by(PartialEq::eq) {
        let end = start + stretch.len();
        if let Some((class, line)) = stretch[0].and_then(|line| origins.of(line.into())) {
            copies.push(CopiedStretch { class: class.clone(), line, instructions: start..end });
        }
        start = end;
    }
    copies
}
