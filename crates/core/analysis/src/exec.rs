//! What JaCoCo would have recorded of the same tests.

use firsthand_classfile::ClassFile;
use firsthand_jacoco::Exec;
use firsthand_probes::ClassPlan;

use crate::{Analysis, ClassBytes, JacocoProbes};

impl Analysis<'_> {
    /// Without sessions. `classes` are those that it was made from.
    pub fn exec(&self, classes: &[ClassBytes]) -> Exec {
        let mut exec = Exec::default();
        for class in self.classes.iter().filter(|class| !class.excluded) {
            let JacocoProbes::Hit(hits) = &class.jacoco_probes else { continue };
            let Ok(file) = ClassFile::parse(&classes[class.input].bytes) else { continue };
            let Ok(plan) = ClassPlan::new(&file) else { continue };
            // There are hits only for classes that `record` takes.
            let _ = exec.record(class.id, file.name(), &plan, |probe| hits.get(probe) == Some(&true));
        }
        exec
    }
}
