//! The numbers of modules, packages and files.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_analysis::{self as model, Counts, Reach};
use serde::Serialize;
use serde_json::{Value, json};

use crate::context::Context;
use crate::mutant_counts::MutantCounts;

#[derive(Serialize)]
pub(super) struct Totals {
    lines: [u32; 6],
    branches: [u32; 6],
    methods: [u32; 6],
    api: [u32; 6],
    pub mutants: Option<MutantCounts>,
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    kind: &'static str,
    /// A file's is its path.
    name: &'a str,
    /// Of a file.
    package: Option<&'a str>,
    /// Of a package that is counted only as far as it lies in that module.
    module: Option<&'a str>,
    totals: Totals,
    /// How many rows of the ranked list are about it.
    findings: usize,
}

impl Totals {
    pub fn of(context: &Context<'_>, files: &[usize]) -> Self {
        let mut totals = model::Totals::default();
        let mut mutants = None;
        for &file in files {
            totals += context.analysis.files[file].totals;
            if let Some(own) = context.mutant_counts[file] {
                *mutants.get_or_insert_default() += own;
            }
        }
        Self {
            lines: counts(totals.lines),
            branches: counts(totals.branches),
            methods: counts(totals.methods),
            api: counts(totals.api_lines),
            mutants,
        }
    }
}

impl<'a> Row<'a> {
    fn of(context: &Context<'_>, kind: &'static str, name: &'a str, files: &[usize]) -> Self {
        let ranks: BTreeSet<_> = files.iter().flat_map(|file| &context.ranks[*file]).collect();
        Self { kind, name, package: None, module: None, totals: Totals::of(context, files), findings: ranks.len() }
    }
}

/// In the order of [`Reach::ALL`].
pub(super) fn counts(counts: Counts) -> [u32; 6] {
    Reach::ALL.map(|reach| counts[reach])
}

pub(super) fn all(context: &Context<'_>) -> Value {
    let files = file_rows(context, &context.all_files());
    json!({ "modules": module_rows(context), "packages": package_rows(context), "files": files })
}

pub(super) fn module(context: &Context<'_>, name: &str) -> Value {
    let files = &context.files_by_module[name];
    let mut files_by_package = BTreeMap::<_, Vec<_>>::new();
    for &file in files {
        files_by_package.entry(context.package_of(file)).or_default().push(file);
    }
    let mut packages = Vec::new();
    for (package, own) in files_by_package {
        packages.push(Row { module: Some(name), ..Row::of(context, "package", package, &own) });
    }
    json!({ "totals": Totals::of(context, files), "packages": packages, "files": file_rows(context, files) })
}

pub(super) fn package(context: &Context<'_>, name: &str) -> Value {
    let files = &context.files_by_package[name];
    json!({ "totals": Totals::of(context, files), "files": file_rows(context, files) })
}

pub(super) fn module_rows<'a>(context: &Context<'a>) -> Vec<Row<'a>> {
    context.files_by_module.iter().map(|(name, files)| Row::of(context, "module", name, files)).collect()
}

pub(super) fn package_rows<'a>(context: &Context<'a>) -> Vec<Row<'a>> {
    context.files_by_package.iter().map(|(name, files)| Row::of(context, "package", name, files)).collect()
}

pub(super) fn file_rows<'a>(context: &'a Context<'_>, files: &[usize]) -> Vec<Row<'a>> {
    let row = |&file: &usize| Row {
        package: Some(context.package_of(file)),
        ..Row::of(context, "file", context.path_of(file), &[file])
    };
    files.iter().map(row).collect()
}
