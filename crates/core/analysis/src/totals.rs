//! Sums by class, source file, package and project. Each counts a source line once.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use rayon::prelude::*;

use crate::counts::Seen;
use crate::{Class, Counts, Method, Reach, names};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub lines: Counts,
    pub branches: Counts,
    /// By how each one's entry was reached.
    pub methods: Counts,
    /// Over the accessible methods that are not excused.
    pub api_lines: Counts,
    pub api_branches: Counts,
    /// The lines that ran only in work that no test could claim.
    pub shared_only_lines: u32,
    pub excused_methods: u32,
    /// Those of the excused methods that the user named.
    pub silenced_methods: u32,
    pub distribution: Distribution,
}

/// The methods with direct or indirect lines, by their share of indirect ones: 0%, some, or 100%.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Distribution {
    pub direct: u32,
    pub partly_indirect: u32,
    pub indirect: u32,
}

#[derive(Debug)]
pub struct SourceFile {
    /// The package's folders and the file's name: `shop/Cart.java`.
    pub name: String,
    /// The root of its classes, as in [`crate::ClassBytes::root`].
    pub root: usize,
    pub lines: Vec<FileLine>,
    pub totals: Totals,
}

#[derive(Debug, Clone, Copy)]
pub struct FileLine {
    pub number: u32,
    pub reach: Reach,
    pub branches: Counts,
}

#[derive(Debug)]
pub struct Package {
    pub name: String,
    pub totals: Totals,
}

/// Sets each class's totals and file, and returns the files and packages by name, and the project's totals.
pub(crate) fn add_up(classes: &mut [Class]) -> (Vec<SourceFile>, Vec<Package>, Totals) {
    let mut by_file = BTreeMap::<_, Vec<&mut Class>>::new();
    for class in classes.iter_mut().filter(|class| class.is_reported()) {
        by_file.entry((file_name(class), class.outline.origin)).or_default().push(class);
    }
    let by_file: Vec<_> = by_file.into_iter().collect();
    let files = by_file.into_par_iter().enumerate().map(|(number, ((name, (root, _)), mut classes))| {
        let (totals, lines) = sum(classes.iter().flat_map(|class| &class.methods));
        let alone = classes.len() == 1;
        for class in &mut classes {
            class.file = number;
            class.totals = if alone { totals } else { sum(&class.methods).0 };
        }
        (classes[0].package().to_owned(), SourceFile { name, root, lines, totals })
    });
    let (packages, files): (Vec<_>, Vec<_>) = files.unzip();

    let (mut by_package, mut totals) = (BTreeMap::<_, Totals>::new(), Totals::default());
    for (package, file) in packages.into_iter().zip(&files) {
        *by_package.entry(package).or_default() += file.totals;
        totals += file.totals;
    }
    (files, by_package.into_iter().map(|(name, totals)| Package { name, totals }).collect(), totals)
}

fn file_name(class: &Class) -> String {
    let file = class.outline.source_file.clone().unwrap_or_else(|| format!("{}.java", names::outermost(&class.name)));
    match class.package() {
        "" => file,
        package => format!("{}/{file}", package.replace('.', "/")),
    }
}

fn sum<'m>(methods: impl IntoIterator<Item = &'m Method>) -> (Totals, Vec<FileLine>) {
    let mut totals = Totals::default();
    let mut all = Vec::new();
    for method in methods.into_iter().filter(|method| method.reported) {
        let branches = method.branch_counts();
        totals.branches += branches;
        if method.is_api() {
            totals.api_branches += branches;
        }
        totals.methods[method.reach()] += 1;
        totals.excused_methods += u32::from(method.excuse.is_some());
        totals.silenced_methods += u32::from(method.is_silenced());
        match method.reach() {
            Reach::Direct if method.is_partly_indirect() => totals.distribution.partly_indirect += 1,
            Reach::Direct => totals.distribution.direct += 1,
            Reach::Indirect => totals.distribution.indirect += 1,
            _ => {}
        }
        all.extend(method.lines.iter().map(|line| (line, method.reach_of(line), method.is_api())));
    }
    all.sort_by_key(|(line, reach, _)| (line.number, *reach));
    let lines = all.chunk_by(|a, b| a.0.number == b.0.number).map(|sharers| {
        let (first, reach, _) = sharers[0];
        let (mut seen, mut branches) = (Seen::empty(), Counts::default());
        for (line, ..) in sharers {
            seen |= line.seen;
            branches += line.branches;
        }
        totals.lines[reach] += 1;
        totals.shared_only_lines += u32::from(seen.contains(Seen::RECORDED) && !seen.contains(Seen::ATTRIBUTED));
        if let Some((_, reach, _)) = sharers.iter().find(|(_, _, api)| *api) {
            totals.api_lines[*reach] += 1;
        }
        FileLine { number: first.number, reach, branches }
    });
    let lines = lines.collect();
    (totals, lines)
}

impl Totals {
    /// Of any methods that share one source file.
    pub fn of<'m>(methods: impl IntoIterator<Item = &'m Method>) -> Self {
        sum(methods).0
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.branches += other.branches;
        self.methods += other.methods;
        self.api_lines += other.api_lines;
        self.api_branches += other.api_branches;
        self.shared_only_lines += other.shared_only_lines;
        self.excused_methods += other.excused_methods;
        self.silenced_methods += other.silenced_methods;
        self.distribution.direct += other.distribution.direct;
        self.distribution.partly_indirect += other.distribution.partly_indirect;
        self.distribution.indirect += other.distribution.indirect;
    }
}
