//! Makes the same report with JaCoCo's command line and with this crate, and compares every number.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use firsthand_classfile::ClassFile;
use firsthand_jacoco::{Exec, MeasuredClass, Report};
use firsthand_probes::{ClassPlan, class_id};
use firsthand_project::ClassRoots;
use firsthand_testkit::{files, jacoco, run};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Class files, without those that JaCoCo cannot report together or that we number differently.
pub struct Classes(BTreeMap<String, Vec<u8>>);

impl Classes {
    pub fn read(roots: &[PathBuf]) -> Self {
        let mut classes = BTreeMap::new();
        for entry in ClassRoots::open(roots).unwrap().list().unwrap() {
            let bytes = entry.read().unwrap();
            let class = ClassFile::parse(&bytes).unwrap();
            if !ClassPlan::new(&class).unwrap().has_subroutines {
                classes.entry(class.name().to_owned()).or_insert(bytes);
            }
        }
        Self(classes)
    }

    fn each(&self, mut visit: impl FnMut(u64, &ClassFile<'_>, &ClassPlan)) {
        for bytes in self.0.values() {
            let class = ClassFile::parse(bytes).unwrap();
            visit(class_id(bytes), &class, &ClassPlan::new(&class).unwrap());
        }
    }

    fn xml(&self, exec: &Exec) -> Vec<u8> {
        let mut measured = Vec::new();
        self.each(|id, class, plan| {
            let probes =
                exec.probes_for(id, class.name(), plan).unwrap_or_else(|why| panic!("{}: {why}", class.name()));
            measured.extend(MeasuredClass::new(class, plan, |probe| probes.is_some_and(|probes| probes.fired(probe))));
        });
        let mut xml = Vec::new();
        Report::new("JaCoCo Coverage Report", &exec.sessions, measured).write_xml(&mut xml).unwrap();
        xml
    }

    /// Asserts that both tools make the same report of an `.exec` file, and returns it.
    pub fn assert_same_report(&self, exec_file: &[u8]) -> Report {
        let scratch = files::scratch();
        let [classes, exec_path, xml] =
            ["classes.jar", "jacoco.exec", "jacoco.xml"].map(|name| scratch.path().join(name));
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (name, bytes) in &self.0 {
            jar.start_file(format!("{name}.class"), stored).unwrap();
            jar.write_all(bytes).unwrap();
        }
        files::write(&classes, jar.finish().unwrap().into_inner());
        files::write(&exec_path, exec_file);
        run(jacoco::xml_report(&exec_path, &classes, &xml).env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1"))
            .success();
        let mut exec = Exec::default();
        exec.read(exec_file).unwrap();
        let ours = Report::from_xml(&self.xml(&exec)).unwrap();
        let theirs = read_sorted(&xml);
        assert!(ours == theirs, "{}", differences(&ours, &theirs));
        ours
    }

    /// The same with probes that fire at random, about `percent` in a hundred, which reaches far more combinations
    /// than a run can.
    pub fn assert_same_report_at_random(&self, percent: u64) -> Report {
        let mut exec = Exec::default();
        self.each(|id, class, plan| {
            let fired = |probe: usize| class_id(&[id, percent, probe as u64].map(scramble).concat()) % 100 < percent;
            exec.record(id, class.name(), plan, fired).unwrap();
        });
        self.assert_same_report(&exec.to_bytes())
    }
}

/// Keeps the checksum of neighbouring numbers from following a pattern.
fn scramble(number: u64) -> [u8; 8] {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes()
}

/// JaCoCo lists packages, classes and files in the order of its hash tables.
fn read_sorted(xml: &Path) -> Report {
    let mut report = Report::from_xml(&fs::read(xml).unwrap()).unwrap();
    report.packages.sort_by(|a, b| a.name.cmp(&b.name));
    for package in &mut report.packages {
        package.classes.sort_by(|a, b| a.name.cmp(&b.name));
        package.source_files.sort_by(|a, b| a.name.cmp(&b.name));
    }
    report
}

fn differences(ours: &Report, theirs: &Report) -> String {
    let ours = facts(ours);
    let theirs = facts(theirs);
    let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
    let differing: Vec<_> = (keys.filter(|key| ours.get(*key) != theirs.get(*key)))
        .map(|key| format!("{}\n    ours {:?}\n  JaCoCo {:?}\n", key.name, ours.get(key), theirs.get(key)))
        .collect();
    let methods = theirs.iter().filter(|(key, _)| key.rank == 0);
    let equal = methods.clone().filter(|(key, value)| ours.get(key) == Some(value)).count();
    let all = methods.count();
    format!("{equal} of {all} methods are equal; first differences:\n{}", differing[..differing.len().min(12)].concat())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    /// The most telling kind of item comes first.
    rank: u8,
    name: String,
}

/// What the report says of each of its items.
fn facts(report: &Report) -> BTreeMap<Item, String> {
    let mut facts = BTreeMap::new();
    let mut add = |rank, name: String, value: String| {
        facts.insert(
            Item { rank, name },
            value.replace("Counter { covered: ", "").replace(", total: ", "/").replace(" }", ""),
        )
    };
    add(4, "report".into(), format!("{:?}", (&report.name, &report.sessions, report.counters)));
    for package in &report.packages {
        add(3, package.name.clone(), format!("{:?}", package.counters));
        for class in &package.classes {
            add(2, class.name.to_string(), format!("{:?}", (&class.source_file, class.counters)));
            for method in &class.methods {
                let key = format!("{}.{}{}", class.name, method.name, method.descriptor);
                add(0, key, format!("{:?}", (method.first_line, method.counters)));
            }
        }
        for file in &package.source_files {
            add(3, format!("{}/{}", package.name, file.name), format!("{:?}", file.counters));
            for line in &file.lines {
                add(1, format!("{}/{}:{}", package.name, file.name, line.number), format!("{line:?}"));
            }
        }
    }
    facts
}
