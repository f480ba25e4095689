//! Execution data: which of JaCoCo's probes fired in which class.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_probes::ClassPlan;

use crate::Error;

/// The merged content of any number of `.exec` files.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exec {
    pub sessions: Vec<Session>,
    pub(crate) classes: BTreeMap<u64, (String, Probes)>,
    names: BTreeSet<String>,
}

/// One JVM's recording. Times are Unix milliseconds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Session {
    pub id: String,
    pub start: i64,
    pub dump: i64,
}

/// The probes of one class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Probes {
    pub(crate) count: usize,
    /// Low bit first, as in the file.
    pub(crate) bits: Vec<u8>,
}

impl Probes {
    /// False for any number beyond JaCoCo's probes.
    pub fn fired(&self, probe: usize) -> bool {
        probe < self.count && self.bits[probe / 8] >> (probe % 8) & 1 == 1
    }
}

impl Exec {
    /// Whether there is no data for any class.
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// Each class's id and name, with its probes.
    pub fn classes(&self) -> impl Iterator<Item = (u64, &str, &Probes)> {
        self.classes.iter().map(|(id, (name, probes))| (*id, name.as_str(), probes))
    }

    /// The probes of the class with this [id](firsthand_probes::class_id), or `None` if it never ran.
    pub fn probes_for(&self, id: u64, name: &str, plan: &ClassPlan) -> Result<Option<&Probes>, Error> {
        match self.classes.get(&id) {
            None if self.names.contains(name) => Err(Error::OtherBuild),
            None => Ok(None),
            Some(_) if plan.has_subroutines => Err(Error::Subroutines),
            Some((_, probes)) if probes.count == plan.jacoco_probes => Ok(Some(probes)),
            Some((_, probes)) => Err(Error::ProbeCount { found: probes.count, expected: plan.jacoco_probes }),
        }
    }

    /// Adds the JaCoCo probes of a class that `fired`. A class without any is left out, as JaCoCo does.
    pub fn record(
        &mut self,
        id: u64,
        name: &str,
        plan: &ClassPlan,
        fired: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        let count = plan.jacoco_probes;
        let mut bits = vec![0; count.div_ceil(8)];
        for probe in (0..count).filter(|probe| fired(*probe)) {
            bits[probe / 8] |= 1 << (probe % 8);
        }
        if bits.iter().all(|byte| *byte == 0) {
            Ok(())
        } else if plan.has_subroutines {
            Err(Error::Subroutines)
        } else {
            self.merge(id, name, Probes { count, bits }).map_err(|found| Error::ProbeCount { found, expected: count })
        }
    }

    /// Fails with the number of probes that the class already has, if that differs.
    pub(crate) fn merge(&mut self, id: u64, name: &str, probes: Probes) -> Result<(), usize> {
        match self.classes.get_mut(&id) {
            Some((_, known)) if known.count != probes.count => return Err(known.count),
            Some((_, known)) => known.bits.iter_mut().zip(probes.bits).for_each(|(known, more)| *known |= more),
            None => {
                self.names.insert(name.to_owned());
                self.classes.insert(id, (name.to_owned(), probes));
            }
        }
        Ok(())
    }
}
