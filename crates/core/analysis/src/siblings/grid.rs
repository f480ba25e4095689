//! All the families below one type, as a table of methods by classes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Via, groups};
use crate::hierarchy::Hierarchy;
use crate::{Analysis, MethodId};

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
        let grids = groups.map(|group| {
            let (mut methods, mut rows) = (Vec::<Vec<_>>::new(), FxHashMap::default());
            for declarers in group.shared_methods(&self.classes, &hierarchy) {
                // A bridge gives a method a second signature, but no second row.
                let row = declarers.iter().filter_map(|&(class, method)| Some(MethodId { class, method: method? }));
                let row: Vec<_> = row.filter(|id| *rows.entry(*id).or_insert(methods.len()) == methods.len()).collect();
                methods.extend(Some(row).filter(|row| !row.is_empty()));
            }
            let mut classes: Vec<_> = rows.keys().map(|id| id.class).collect();
            classes.sort_unstable();
            classes.dedup();
            Grid { supertype: group.supertype, via: group.via, classes, methods }
        });
        grids.collect()
    }
}
