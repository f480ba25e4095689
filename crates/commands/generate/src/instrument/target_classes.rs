//! The classes of a target as its JVMs load them: once with probes, and once with mutants.

use std::collections::BTreeSet;
use std::path::PathBuf;

use firsthand_analysis::{Class, MethodId};
use firsthand_classfile::ClassFile;
use firsthand_mutants::{Mutant, Selection};
use firsthand_worker::{Context, Error, Result, Supervisor};

use super::limits::{with_limits, with_limits_and_mutants};
use super::probes::add_probes;
use crate::goals::Goals;
use crate::target::Target;

#[derive(Debug)]
pub struct InstrumentedTarget {
    pub goals: Goals,
    /// The number of each is its position plus 1.
    pub mutants: Vec<Mutant>,
    pub jar_with_probes: PathBuf,
    pub jar_with_mutants: PathBuf,
}

impl InstrumentedTarget {
    pub fn new(target: &Target, context: Context<'_>, supervisor: &Supervisor) -> Result<Self> {
        let analysis = context.analysis;
        let is_mutated = |method: MethodId| target.methods.contains(&method) && analysis[method].name() != "<clinit>";
        let mutants = firsthand_mutants::all_of(analysis, context.classes, &Selection::default(), is_mutated);
        let mut goals = Goals::default();
        let mut with_probes = Vec::new();
        let mut with_mutants = Vec::new();
        let positions: BTreeSet<usize> = target.methods.iter().map(|method| method.class).collect();
        for position in positions {
            let class = &analysis.classes[position];
            let failed = |cause| Error::Rewrite { class: class.name.to_string(), cause };
            let file = ClassFile::parse(&context.classes[class.input].bytes).map_err(failed)?;
            with_mutants.push(mutated(&file, position, &mutants).map_err(failed)?);
            with_probes.push(probed(file, position, class, target, &mut goals).map_err(failed)?);
        }
        Ok(Self {
            goals,
            mutants,
            jar_with_probes: supervisor.jar_with(with_probes)?,
            jar_with_mutants: supervisor.jar_with(with_mutants)?,
        })
    }
}

/// `position` is that of the class in the analysis.
fn mutated(
    file: &ClassFile<'_>,
    position: usize,
    mutants: &[Mutant],
) -> firsthand_classfile::Result<(String, Vec<u8>)> {
    let mut numbered = Vec::new();
    for (number, mutant) in (1..).zip(mutants) {
        if mutant.method.class == position {
            numbered.push((number, &mutant.mutation));
        }
    }
    with_limits_and_mutants(file, &numbered)
}

fn probed(
    mut file: ClassFile<'_>,
    position: usize,
    class: &Class,
    target: &Target,
    goals: &mut Goals,
) -> firsthand_classfile::Result<(String, Vec<u8>)> {
    let is_targeted = |method| target.methods.contains(&MethodId { class: position, method });
    let needs_direct_call = |method| target.direct_calls.contains(&MethodId { class: position, method });
    add_probes(goals, &mut file, class, is_targeted, needs_direct_call)?;
    with_limits(&file)
}
