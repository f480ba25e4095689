//! From the coverage of methods to a report.

use std::collections::BTreeMap;

use firsthand_classfile::{ClassFile, InternalName, access};
use firsthand_coverage::{ClassModel, Counter, Counters, Coverage, Inlined, InlinedLines};
use firsthand_probes::{ClassPlan, Reading};

use crate::{Class, Method, Package, Report, Session, SourceFile};

/// One class's share of a report. Classes can be measured in parallel.
#[derive(Debug)]
pub struct MeasuredClass {
    name: InternalName,
    source_file: Option<String>,
    methods: Vec<MeasuredMethod>,
    inlined: Inlined,
}

#[derive(Debug)]
pub struct MeasuredMethod {
    pub name: String,
    pub descriptor: String,
    pub coverage: Coverage,
}

impl MeasuredClass {
    /// Takes the coverage as it is, with any inlined copies already credited.
    pub fn of_methods(name: InternalName, source_file: Option<String>, methods: Vec<MeasuredMethod>) -> Self {
        Self { name, source_file, methods, inlined: Inlined::default() }
    }

    /// Counts exactly as JaCoCo does, by which tests hold our probes and filters against it.
    /// Gives `None` for `module-info` and `package-info`, which no report lists.
    pub fn new(class: &ClassFile<'_>, plan: &ClassPlan, fired: impl Fn(usize) -> bool) -> Option<Self> {
        if class.is(access::MODULE) || class.name().ends_with("/package-info") {
            return None;
        }
        let mut methods = Vec::new();
        let mut inlined = Inlined::default();
        for (plan, model) in plan.methods.iter().zip(ClassModel::as_in_jacoco(class, plan).methods) {
            let executed = plan.executed(Reading::Jacoco, &fired);
            model.record_inlined(&executed, &mut inlined);
            if !model.is_filtered() {
                let member = &class.methods[plan.method];
                let name = member.name().to_owned();
                let descriptor = member.descriptor().to_owned();
                methods.push(MeasuredMethod { name, descriptor, coverage: model.coverage(&executed) });
            }
        }
        let source_file = class.source_file().map(str::to_owned);
        Some(Self { name: class.name().into(), source_file, methods, inlined })
    }

    /// The class's element, and what it adds to its source file.
    fn finish(mut self, copies: Option<&InlinedLines>) -> (Class, Coverage) {
        let mut whole = Coverage::sum(self.methods.iter().map(|method| &method.coverage));
        if let Some(copies) = copies {
            // A copied line is one instruction of the class, however many methods share it.
            whole.apply_inlined(copies);
            for method in &mut self.methods {
                method.coverage.apply_inlined(copies);
            }
            let Coverage { complexity, methods, .. } =
                Coverage::sum(self.methods.iter().map(|method| &method.coverage));
            whole = Coverage { complexity, methods, ..whole };
        }
        let mut counters = whole.counters();
        if !self.methods.is_empty() || copies.is_some() {
            counters.classes = Counter::one(counters.methods.any_covered());
        }
        let methods = self.methods.into_iter().map(|MeasuredMethod { name, descriptor, coverage }| {
            let first_line = coverage.lines.first().map(|line| line.number);
            Method { name, descriptor, first_line, counters: coverage.counters() }
        });
        (Class { name: self.name, source_file: self.source_file, methods: methods.collect(), counters }, whole)
    }
}

impl Report {
    /// Sums up the classes, sorted by name. Of several with one name the first counts, where JaCoCo would give up.
    pub fn new(name: &str, sessions: &[Session], classes: impl IntoIterator<Item = MeasuredClass>) -> Self {
        let mut classes = Vec::from_iter(classes);
        classes.sort_by(|left, right| left.name.cmp(&right.name));
        classes.dedup_by(|repeat, kept| repeat.name == kept.name);
        let inlined =
            classes.iter_mut().map(|class| std::mem::take(&mut class.inlined)).fold(Inlined::default(), Inlined::merge);
        let mut packages = BTreeMap::<String, Vec<_>>::new();
        for class in classes {
            let package = class.name.package();
            let copies = inlined.of(&class.name);
            packages.entry(package.to_owned()).or_default().push(class.finish(copies));
        }
        let packages: Vec<_> = packages.into_iter().map(|(name, classes)| package(name, classes)).collect();
        let mut sessions = sessions.to_vec();
        sessions.sort_by_key(|session| session.dump);
        let counters = packages.iter().map(|package| package.counters).sum();
        Self { name: name.to_owned(), sessions, packages, counters }
    }
}

fn package(name: String, classes: Vec<(Class, Coverage)>) -> Package {
    let mut by_file = BTreeMap::<&str, Vec<_>>::new();
    let mut counters = Counters::default();
    for (class, coverage) in &classes {
        match &class.source_file {
            Some(file) => by_file.entry(file).or_default().push((class, coverage)),
            None => counters += class.counters,
        }
    }
    let source_files = Vec::from_iter(by_file.into_iter().map(|(name, members)| {
        let whole = Coverage::sum(members.iter().map(|(_, coverage)| *coverage));
        let Counters { classes, .. } = members.iter().map(|(class, _)| class.counters).sum();
        SourceFile { name: name.to_owned(), counters: Counters { classes, ..whole.counters() }, lines: whole.lines }
    }));
    counters += source_files.iter().map(|file| file.counters).sum();
    Package { name, classes: classes.into_iter().map(|(class, _)| class).collect(), source_files, counters }
}
