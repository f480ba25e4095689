//! The mutants of Kotlin's inline functions. One is on in all copies at once, also in those in the tests.

use std::collections::BTreeMap;

use firsthand_classfile::{ClassFile, Result};
use firsthand_mutants::{InlinedMutants, Mutant, Mutation, MutationIn, class_with};

use crate::class_graph::ClassGraph;
use crate::schemata::MutantId;

/// Drops the mutants that some copy cannot have.
pub fn drop_impossible(mutants: &mut Vec<Mutant>, graph: &ClassGraph<'_>) {
    let placed: Vec<_> =
        mutants.iter().map(|mutant| MutationIn { class: mutant.method.class, mutation: &mutant.mutation }).collect();
    let impossible = InlinedMutants::find(&graph.classes, &placed).impossible;
    let mut positions = 0..;
    mutants.retain(|_| positions.next().is_some_and(|position| !impossible.contains(&position)));
}

/// By the internal name of the class that has the copy.
#[derive(Debug, Default)]
pub struct InlinedCopies(BTreeMap<String, Vec<(MutantId, Mutation)>>);

impl InlinedCopies {
    /// Each class comes with its own mutants.
    pub fn find<'c>(with_mutants: impl Iterator<Item = (&'c ClassFile<'c>, &'c [(MutantId, &'c Mutation)])>) -> Self {
        let mut classes = Vec::new();
        let mut ids = Vec::new();
        let mut placed = Vec::new();
        for (class, mutants) in with_mutants {
            for &(id, mutation) in mutants {
                ids.push(id);
                placed.push(MutationIn { class: classes.len(), mutation });
            }
            classes.push(class);
        }
        let mut by_class = BTreeMap::<_, Vec<_>>::new();
        for copy in InlinedMutants::find(&classes, &placed).copies {
            by_class.entry(classes[copy.class].name().to_owned()).or_default().push((ids[copy.mutant], copy.mutation));
        }
        Self(by_class)
    }

    pub fn in_class(&self, name: &str) -> impl Iterator<Item = (MutantId, &Mutation)> {
        self.0.get(name).into_iter().flatten().map(|(id, mutation)| (*id, mutation))
    }

    /// The paths and bytes of the mutant's class and of those with its copies, with no other mutant in them.
    pub fn class_files_with(
        &self,
        id: MutantId,
        class: &ClassFile<'_>,
        mutation: &Mutation,
        graph: &ClassGraph<'_>,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let mut by_class = BTreeMap::from([(class.name(), vec![mutation])]);
        for (name, copies) in &self.0 {
            for (_, copy) in copies.iter().filter(|(of_copy, _)| *of_copy == id) {
                by_class.entry(name).or_default().push(copy);
            }
        }
        let mut files = Vec::new();
        for (name, mutations) in by_class {
            let holder = graph.find(name).filter(|_| name != class.name()).map_or(class, |found| graph.classes[found]);
            files.push((format!("{name}.class"), class_with(holder, &mutations)?));
        }
        Ok(files)
    }
}
