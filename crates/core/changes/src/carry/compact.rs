//! Drops from a run all that nothing refers to, and closes the gaps in its numbers.

use firsthand_rundata::{Footprints, Run};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The probes of one record.
struct Range {
    first: u32,
    count: u32,
    is_used: bool,
    new_first: u32,
}

pub fn compact(run: &mut Run) {
    compact_hit_sets(run);
    compact_probes(run);
    if let Some(footprints) = &mut run.footprints {
        compact_dependencies(footprints);
    }
}

fn compact_hit_sets(run: &mut Run) {
    let mut old_sets = std::mem::take(&mut run.hit_sets);
    let mut positions = FxHashMap::default();
    for set in run.scopes.iter_mut().filter_map(|(_, set)| set.as_mut()) {
        *set = *positions.entry(*set).or_insert_with_key(|old| {
            run.hit_sets.push(std::mem::take(&mut old_sets[*old]));
            run.hit_sets.len() - 1
        });
    }
}

fn compact_probes(run: &mut Run) {
    let range = |first: u32, count: u32, is_used: bool| Range { first, count, is_used, new_first: 0 };
    let mut ranges = Vec::new();
    for class in &run.classes {
        let count = class.planned_probes + class.marks.len() as u32;
        // The report says what is unknown of these, with hits or none.
        ranges.extend((count > 0).then(|| range(class.first_probe, count, !class.coarse.is_empty())));
    }
    let singles = run.calls.iter().map(|call| call.probe).chain(run.inlined.iter().map(|line| line.probe));
    ranges.extend(
        singles.chain(run.inlined_probes.iter().map(|inlined| inlined.probe)).map(|probe| range(probe, 1, false)),
    );
    ranges.sort_unstable_by_key(|range| range.first);

    let mut sets: Vec<&mut Vec<u32>> = run.hit_sets.iter_mut().collect();
    if let Some(footprints) = &mut run.footprints {
        sets.extend(footprints.initialisers.iter_mut().map(|initialiser| &mut initialiser.probes));
        sets.extend(footprints.retired.iter_mut().map(|retired| &mut retired.probes));
    }
    for set in &sets {
        let mut rest = &set[..];
        while let Some(probe) = rest.first() {
            let found = position_of(&ranges, *probe);
            let end = found.map_or(probe + 1, |at| ranges[at].first + ranges[at].count);
            if let Some(at) = found {
                ranges[at].is_used = true;
            }
            rest = &rest[rest.iter().take_while(|probe| **probe < end).count()..];
        }
    }
    ranges.retain(|range| range.is_used);
    let mut next = 0;
    for range in &mut ranges {
        range.new_first = next;
        next += range.count;
    }

    sets.par_iter_mut().for_each(|set| {
        let mut at = None;
        set.retain_mut(|probe| {
            at = at.filter(|at: &usize| ranges[*at].contains(*probe)).or_else(|| position_of(&ranges, *probe));
            at.inspect(|at| *probe = *probe - ranges[*at].first + ranges[*at].new_first).is_some()
        });
    });
    let renumber =
        |probe: &mut u32| position_of(&ranges, *probe).inspect(|at| *probe = ranges[*at].new_first).is_some();
    run.classes.retain_mut(|class| {
        if class.planned_probes > 0 || !class.marks.is_empty() {
            return renumber(&mut class.first_probe);
        }
        class.first_probe = 0;
        class.refused.is_some() || !class.coarse.is_empty()
    });
    run.calls.retain_mut(|call| renumber(&mut call.probe));
    run.inlined.retain_mut(|line| renumber(&mut line.probe));
    run.inlined_probes.retain_mut(|inlined| renumber(&mut inlined.probe));
}

impl Range {
    fn contains(&self, probe: u32) -> bool {
        (self.first..self.first + self.count).contains(&probe)
    }
}

fn position_of(ranges: &[Range], probe: u32) -> Option<usize> {
    let last_before = ranges.partition_point(|range| range.first <= probe).checked_sub(1)?;
    ranges[last_before].contains(probe).then_some(last_before)
}

fn compact_dependencies(footprints: &mut Footprints) {
    let Footprints { dependencies, of_scopes, initialisers, retired, .. } = footprints;
    of_scopes.retain(|_, positions| !positions.is_empty());
    let mut lists: Vec<&mut Vec<u32>> = of_scopes.values_mut().collect();
    lists.extend(initialisers.iter_mut().map(|initialiser| &mut initialiser.dependencies));
    lists.extend(retired.iter_mut().map(|retired| &mut retired.dependencies));
    let mut is_used = vec![false; dependencies.len()];
    for position in lists.iter().flat_map(|list| list.iter()) {
        is_used[*position as usize] = true;
    }
    let mut new_positions = Vec::with_capacity(is_used.len());
    for (dependency, is_used) in std::mem::take(dependencies).into_iter().zip(is_used) {
        new_positions.push(dependencies.len() as u32);
        dependencies.extend(is_used.then_some(dependency));
    }
    for position in lists.into_iter().flatten() {
        *position = new_positions[*position as usize];
    }
}
