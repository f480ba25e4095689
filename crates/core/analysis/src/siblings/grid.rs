//! All the families below one type, as a table of methods by classes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::{Declarer, Group, groups};
use crate::hierarchy::Hierarchy;
use crate::{Analysis, Class, MethodId, Via};

#[derive(Debug)]
pub struct Grid<'a> {
    /// A binary name.
    pub supertype: &'a str,
    pub via: Via,
    /// Those that declare any of the methods, as positions in [`Analysis::classes`], ascending.
    pub classes: Vec<usize>,
    /// For each method that two of the classes declare, its declarations.
    pub methods: Vec<Vec<MethodId>>,
}

impl Analysis<'_> {
    /// One for each supertype with a sibling candidate.
    pub fn grids(&self) -> Vec<Grid<'_>> {
        let families = self.siblings.iter().map(|sibling| &self.families[sibling.family]);
        let wanted: FxHashSet<_> = families.map(|family| (family.via, &*family.supertype)).collect();
        let hierarchy = Hierarchy::new(&self.classes);
        let groups = groups(&self.classes, &hierarchy).filter(|group| wanted.contains(&(group.via, group.supertype)));
        groups.map(|group| grid(&group, &self.classes, &hierarchy)).collect()
    }
}

fn grid<'a>(group: &Group<'a>, classes: &[Class], hierarchy: &Hierarchy) -> Grid<'a> {
    let mut rows = Vec::new();
    let mut row_of = FxHashMap::default();
    for declarers in group.shared_methods(classes, hierarchy) {
        let mut row: Vec<_> = declarers.iter().filter_map(Declarer::method_id).collect();
        // A bridge gives a method a second signature, but no second row.
        row.retain(|id| *row_of.entry(*id).or_insert(rows.len()) == rows.len());
        if !row.is_empty() {
            rows.push(row);
        }
    }
    let mut columns: Vec<_> = row_of.keys().map(|id| id.class).collect();
    columns.sort_unstable();
    columns.dedup();
    Grid { supertype: group.supertype, via: group.via, classes: columns, methods: rows }
}
