//! Takes a run apart into records again.

use std::io;

use crate::{Footprints, HitSet, Initialiser, Record, Retired, Run, Writer};

impl Run {
    /// A run file that reads as this run.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut writer = Writer::new(&mut file)?;
        for record in self.records() {
            writer.push(&record)?;
        }
        writer.flush()?;
        Ok(file)
    }

    fn records(&self) -> Vec<Record> {
        // Every field is named, so that a new one cannot be forgotten.
        let Self {
            java_version,
            started_unix_millis,
            ended_unix_millis,
            ending,
            warnings,
            classes,
            calls,
            framework_methods,
            inlined,
            inlined_probes,
            retried,
            hit_sets,
            scopes,
            footprints,
        } = self;
        let mut records = vec![Record::Start { unix_millis: *started_unix_millis, java_version: java_version.clone() }];
        records.extend(warnings.iter().cloned().map(Record::Warning));
        records.extend(classes.iter().cloned().map(Record::Class));
        records.extend(calls.iter().map(|call| Record::Call(Box::new(call.spelled()))));
        records.extend(framework_methods.iter().cloned().map(Record::FrameworkMethod));
        records.extend(inlined.iter().cloned().map(Record::Inlined));
        records.extend(inlined_probes.iter().cloned().map(Record::InlinedProbes));
        records.extend(retried.iter().copied().map(Record::Retried));
        records.extend(hit_sets.iter().map(|set| Record::HitSet(HitSet::new(set))));
        for (scope, set) in scopes {
            records.push(Record::Scope(scope.clone()));
            records.extend(set.map(|set| Record::Hits { scope: scope.id, set: set as u32 }));
        }
        if let Some(footprints) = footprints {
            add_footprints(footprints, &mut records);
        }
        records.extend(ended_unix_millis.map(|unix_millis| Record::End { unix_millis, ending: *ending }));
        records
    }
}

fn add_footprints(footprints: &Footprints, records: &mut Vec<Record>) {
    let Footprints { gaps, dependencies, of_scopes, initialisers, retired, test_classes } = footprints;
    records.push(Record::FootprintsStart);
    records.extend(gaps.iter().cloned().map(Record::FootprintGap));
    records.extend(test_classes.iter().cloned().map(Record::TestClass));
    records.extend(dependencies.iter().cloned().map(Record::Dependency));
    for (scope, positions) in of_scopes {
        records.push(Record::Uses { scope: *scope, dependencies: HitSet::new(positions) });
    }
    for Initialiser { class, probes, dependencies } in initialisers {
        let probes = HitSet::new(probes);
        records.push(Record::Initialiser { class: class.clone(), probes, dependencies: HitSet::new(dependencies) });
    }
    for Retired { probes, dependencies } in retired {
        records.push(Record::Retired { probes: HitSet::new(probes), dependencies: HitSet::new(dependencies) });
    }
}
