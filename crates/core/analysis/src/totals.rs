//! Sums by class, source file, package, module and project. Each counts a source line once.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::counts::Seen;
use crate::{Analysis, Class, Counts, FileLine, Line, Method, Module, Package, Reach, SourceFile, Totals, names};

pub(crate) struct Sums {
    /// By name, as are the packages.
    pub files: Vec<SourceFile>,
    pub packages: Vec<Package>,
    pub totals: Totals,
}

/// What tells source files apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileKey {
    name: String,
    root: usize,
    versioned: bool,
}

/// A line as one of the methods that share it has it.
struct MethodLine<'m> {
    line: &'m Line,
    reach: Reach,
    is_api: bool,
}

/// Also sets each class's totals and file.
pub(crate) fn add_up(classes: &mut [Class]) -> Sums {
    let mut by_file = BTreeMap::<FileKey, Vec<&mut Class>>::new();
    for class in classes.iter_mut().filter(|class| class.is_reported()) {
        let key = FileKey { name: file_name(class), root: class.outline.root, versioned: class.outline.versioned };
        by_file.entry(key).or_default().push(class);
    }
    let package_of_file: Vec<_> = by_file.values().map(|classes| classes[0].package().to_owned()).collect();
    let by_file = Vec::from_iter(by_file).into_par_iter().enumerate();
    let files: Vec<_> = by_file.map(|(position, (key, classes))| add_up_file(position, key, classes)).collect();

    let mut by_package = BTreeMap::<String, Totals>::new();
    let mut totals = Totals::default();
    for (package, file) in package_of_file.into_iter().zip(&files) {
        *by_package.entry(package).or_default() += file.totals;
        totals += file.totals;
    }
    let packages = by_package.into_iter().map(|(name, totals)| Package { name, totals }).collect();
    Sums { files, packages, totals }
}

impl Analysis<'_> {
    /// Sums up the files as they are now. `names` has the module of each [`crate::ClassBytes::root`].
    pub fn add_up_modules(&mut self, names: &[String]) {
        let mut by_name = BTreeMap::new();
        for file in &self.files {
            let name = &names[file.root];
            let new = || Module { name: name.clone(), roots: Vec::new(), totals: Totals::default() };
            let module = by_name.entry(name).or_insert_with(new);
            module.totals += file.totals;
            if !module.roots.contains(&file.root) {
                module.roots.push(file.root);
            }
        }
        self.modules = by_name.into_values().collect();
    }
}

impl Totals {
    /// Of any methods that share one source file.
    pub fn of<'m>(methods: impl IntoIterator<Item = &'m Method>) -> Self {
        let (totals, _) = sum(methods);
        totals
    }
}

fn file_name(class: &Class) -> String {
    let file = class.outline.source_file.clone().unwrap_or_else(|| format!("{}.java", names::outermost(&class.name)));
    match class.package() {
        "" => file,
        package => format!("{}/{file}", package.replace('.', "/")),
    }
}

fn add_up_file(position: usize, key: FileKey, classes: Vec<&mut Class>) -> SourceFile {
    let (totals, lines) = sum(classes.iter().flat_map(|class| &class.methods));
    let has_one_class = classes.len() == 1;
    for class in classes {
        class.file = position;
        class.totals = if has_one_class { totals } else { Totals::of(&class.methods) };
    }
    SourceFile { name: key.name, root: key.root, lines, totals }
}

fn sum<'m>(methods: impl IntoIterator<Item = &'m Method>) -> (Totals, Vec<FileLine>) {
    let mut totals = Totals::default();
    let mut method_lines = Vec::new();
    for method in methods.into_iter().filter(|method| method.reported) {
        count_method(method, &mut totals);
        let is_api = method.is_api();
        method_lines.extend(method.lines.iter().map(|line| MethodLine { line, reach: method.reach_of(line), is_api }));
    }
    method_lines.sort_by_key(|method_line| (method_line.line.number, method_line.reach));
    let mut lines = Vec::new();
    for sharers in method_lines.chunk_by(|a, b| a.line.number == b.line.number) {
        lines.push(count_line(sharers, &mut totals));
    }
    (totals, lines)
}

/// Counts all but the method's lines, which it may share.
fn count_method(method: &Method, totals: &mut Totals) {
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
}

/// Counts one source line once, by the best reach among its `sharers`, which comes first.
fn count_line(sharers: &[MethodLine<'_>], totals: &mut Totals) -> FileLine {
    let mut seen = Seen::empty();
    let mut branches = Counts::default();
    for sharer in sharers {
        seen |= sharer.line.seen;
        branches += sharer.line.branches;
    }
    let best = &sharers[0];
    totals.lines[best.reach] += 1;
    totals.shared_only_lines += u32::from(seen.contains(Seen::RECORDED) && !seen.contains(Seen::ATTRIBUTED));
    if let Some(best_of_api) = sharers.iter().find(|sharer| sharer.is_api) {
        totals.api_lines[best_of_api.reach] += 1;
    }
    FileLine { number: best.line.number, reach: best.reach, branches }
}
