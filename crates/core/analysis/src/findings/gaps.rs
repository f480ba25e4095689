//! Shares out the lines and branches that never ran in a class among the gaps of its methods.
//!
//! A lambda belongs to the method that it is written in. A helper that never ran belongs to the first gap that leads to
//! it. Each line and branch is listed once.

use rustc_hash::FxHashSet;

use super::cost;
use super::helpers::{Untested, is_helper, reachable, unrun_helpers_among};
use crate::counts::Seen;
use crate::model::Cost;
use crate::unrun::{PartEntry, UnrunCode};
use crate::{Analysis, Change, Class, Counts, Gap, Line, Method, MethodId, MissedBranches, Missing, Reach};

/// What one method lacks, with its lambdas and helpers.
pub(super) struct MethodGaps {
    pub method: MethodId,
    pub gaps: Vec<Gap>,
    pub branches: Vec<MissedBranches>,
    /// Also counts the helpers that another method lists.
    pub untested: Untested,
}

pub(super) struct ClassGaps<'a> {
    analysis: &'a Analysis<'a>,
    class: &'a Class,
    position: usize,
    change: &'a Change,
    /// For each method, whether some finding has it, or none may.
    is_taken: Vec<bool>,
    listed_lines: FxHashSet<u32>,
}

impl<'a> ClassGaps<'a> {
    pub fn new(analysis: &'a Analysis<'a>, position: usize, change: &'a Change) -> Self {
        let class = &analysis.classes[position];
        let is_left_out =
            |method: &Method| !method.reported || method.is_silenced() || method.reach() == Reach::Unknown;
        let is_taken = class.methods.iter().map(is_left_out).collect();
        Self { analysis, class, position, change, is_taken, listed_lines: FxHashSet::default() }
    }

    /// Also those that lack nothing.
    pub fn by_method(mut self) -> Vec<MethodGaps> {
        let methods = &self.class.methods;
        let mut is_used = vec![false; methods.len()];
        for (user, method) in methods.iter().enumerate() {
            method.body.uses.iter().filter(|used| **used != user).for_each(|used| is_used[*used] = true);
        }
        // Those that can take others come first.
        let mut order: Vec<_> = (0..methods.len()).collect();
        order.sort_by_key(|&at| {
            let never_ran = methods[at].reach() == Reach::Missed;
            let is_part_of_another = methods[at].is_lambda() || (never_ran && is_helper(&methods[at]));
            (is_part_of_another, is_part_of_another && is_used[at], !never_ran)
        });
        order.into_iter().filter_map(|method| self.of_method(method)).collect()
    }

    fn id(&self, method: usize) -> MethodId {
        MethodId { class: self.position, method }
    }

    /// Whether it was still free.
    fn take(&mut self, method: usize) -> bool {
        !std::mem::replace(&mut self.is_taken[method], true)
    }

    fn of_method(&mut self, at: usize) -> Option<MethodGaps> {
        let class = self.class;
        let method = &class.methods[at];
        let mut found =
            MethodGaps { method: self.id(at), gaps: Vec::new(), branches: Vec::new(), untested: Untested::default() };
        if !self.take(at) {
            return None;
        }
        if method.reach() == Reach::Missed {
            self.add_unrun(at, Missing::Method, cost::of_method, &mut found);
            return Some(found);
        }
        self.add_parts(at, &mut found);
        let lambdas = reachable(class, &method.body.uses, Method::is_lambda);
        for &lambda in &lambdas {
            if class.methods[lambda].reach().ran() && self.take(lambda) {
                self.add_parts(lambda, &mut found);
            }
        }
        // A lambda starts no later than those inside it, but its position may be before or after theirs.
        let mut unrun = lambdas;
        unrun.sort_by_key(|lambda| class.methods[*lambda].line());
        for lambda in unrun {
            if self.take(lambda) {
                self.add_unrun(lambda, Missing::Lambda { source: None }, cost::of_lambda, &mut found);
            }
        }
        Some(found)
    }

    /// Adds all of a method that never ran as one gap.
    fn add_unrun(&mut self, at: usize, missing: Missing, cost: fn(Untested) -> Cost, found: &mut MethodGaps) {
        let method = &self.class.methods[at];
        let mut helpers = unrun_helpers_among(self.class, &method.body.uses);
        helpers.retain(|helper| *helper != at);
        let untested = Untested::of(method) + Untested::of_all(self.class, &helpers);
        let mut gap = Gap::new(self.id(at), method.line(), missing, cost(untested));
        self.list_lines(method, |_| true, &mut gap);
        found.branches.extend(missed_branches(method));
        self.list_helpers(&helpers, &mut gap, found);
        found.untested = found.untested + untested;
        self.add(gap, found);
    }

    /// Adds the gaps of a method that ran.
    fn add_parts(&mut self, at: usize, found: &mut MethodGaps) {
        let method = &self.class.methods[at];
        found.untested = found.untested + Untested::of(method);
        found.branches.extend(missed_branches(method));
        let first_own = found.gaps.len();
        if let Some(code) = &method.unrun {
            for part in 0..code.parts.len() {
                self.add_part(at, code, part, found);
            }
        }
        // What other evidence has changed since the parts were found, or no branch leads to.
        for MissedBranches { line, count } in missed_branches(method) {
            let has_run = line_of(method, line).is_none_or(|line| method.reach_of(line).ran());
            let is_explained = |gap: &Gap| gap.line == line || line.is_some_and(|line| gap.lines.contains(&line));
            if has_run && !found.gaps[first_own..].iter().any(is_explained) {
                let missing = Missing::Branches { missed: count, total: branches_on(method, line).total() };
                self.add(Gap::new(self.id(at), line, missing, cost::of_lines(0)), found);
            }
        }
        let mut rest = Gap::new(self.id(at), None, Missing::Lines, Cost::of(0.0));
        self.list_lines(method, |_| true, &mut rest);
        if let Some(&first) = rest.lines.first() {
            self.add(Gap { line: Some(first), cost: cost::of_lines(rest.lines.len()), ..rest }, found);
        }
    }

    fn add_part(&mut self, at: usize, code: &UnrunCode, position: usize, found: &mut MethodGaps) {
        let class = self.class;
        let method = &class.methods[at];
        let part = &code.parts[position];
        let is_missed =
            |number: u32| line_of(method, Some(number)).is_some_and(|line| method.reach_of(line) == Reach::Missed);
        let missed_lines = part.lines.iter().filter(|number| is_missed(**number)).count() as u32;
        let branches = branches_on(method, part.line);
        let missing = match &part.entry {
            PartEntry::Catch { class } if missed_lines > 0 => Missing::Catch { class: class.clone(), clause: None },
            PartEntry::Catch { .. } => return,
            _ if branches[Reach::Missed] == 0 => return,
            _ => Missing::Branches { missed: branches[Reach::Missed], total: branches.total() },
        };
        let is_used = |used: &usize| {
            let used = &class.methods[*used];
            part.uses.iter().any(|[name, descriptor]| name == used.name() && descriptor == used.descriptor())
        };
        let used: Vec<_> = method.body.uses.iter().copied().filter(is_used).collect();
        let helpers = unrun_helpers_among(class, &used);
        let of_helpers = Untested::of_all(class, &helpers);
        let own = Untested { lines: missed_lines, branches: 2 * part.decisions, guards: 0, effects: part.effects };

        let mut gap = Gap::new(self.id(at), part.line, missing, cost::of_part(code, part, own + of_helpers));
        // JaCoCo does not see a branch that an exception follows, so its data cannot say that a condition never held.
        gap.part = (!method.seen.contains(Seen::IMPORTED) && !code.has_copies).then_some(position);
        self.list_lines(method, |line| part.lines.binary_search(&line).is_ok(), &mut gap);
        let listed = self.list_helpers(&helpers, &mut gap, found);
        found.untested = found.untested + listed;
        self.add(gap, found);
    }

    fn add(&self, mut gap: Gap, found: &mut MethodGaps) {
        gap.lines.sort_unstable();
        gap.changed_lines = self.change.ranges_among(&gap.lines, &self.analysis.files[self.class.file]);
        gap.is_changed = gap.line.is_some_and(|line| self.change.has_line(line));
        found.gaps.push(gap);
    }

    /// Gives the gap those that are still free, and returns their sum.
    fn list_helpers(&mut self, helpers: &[usize], gap: &mut Gap, found: &mut MethodGaps) -> Untested {
        let free: Vec<_> = helpers.iter().copied().filter(|helper| self.take(*helper)).collect();
        for helper in free.iter().map(|helper| &self.class.methods[*helper]) {
            self.list_lines(helper, |_| true, gap);
            found.branches.extend(missed_branches(helper));
        }
        Untested::of_all(self.class, &free)
    }

    /// Gives the gap the wanted lines of a method that no method of the file has run, and no other gap has.
    fn list_lines(&mut self, method: &Method, wanted: impl Fn(u32) -> bool, gap: &mut Gap) {
        let file = &self.analysis.files[self.class.file];
        let never_ran = |number: u32| file.line(number).is_some_and(|line| line.reach == Reach::Missed);
        let numbers = method.lines.iter().map(|line| line.number);
        gap.lines.extend(
            numbers.filter(|number| wanted(*number) && never_ran(*number) && self.listed_lines.insert(*number)),
        );
    }
}

fn line_of(method: &Method, number: Option<u32>) -> Option<&Line> {
    method.lines.binary_search_by_key(&number?, |line| line.number).ok().map(|at| &method.lines[at])
}

fn branches_on(method: &Method, number: Option<u32>) -> Counts {
    line_of(method, number).map_or(method.unlined_branches, |line| line.branches)
}

fn missed_branches(method: &Method) -> impl Iterator<Item = MissedBranches> {
    let lines = method.lines.iter().map(|line| Some(line.number)).chain([None]);
    let all = lines.map(|line| MissedBranches { line, count: branches_on(method, line)[Reach::Missed] });
    all.filter(|missed| missed.count > 0)
}
