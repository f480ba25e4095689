//! The numbers of packages and files.

use firsthand_analysis::{self as model, Counts, Package, Reach};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::context::Context;

#[derive(Serialize)]
pub(super) struct Totals {
    lines: [u32; 6],
    branches: [u32; 6],
    methods: [u32; 6],
    api: [u32; 6],
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    package: &'a str,
    /// `None` for a package.
    path: Option<&'a str>,
    totals: Totals,
    findings: usize,
}

impl Totals {
    pub fn of(totals: &model::Totals) -> Self {
        let [lines, branches, methods, api] =
            [totals.lines, totals.branches, totals.methods, totals.api_lines].map(counts);
        Self { lines, branches, methods, api }
    }
}

pub(super) fn counts(counts: Counts) -> [u32; 6] {
    Reach::ALL.map(|reach| counts[reach])
}

pub(super) fn all(context: &Context<'_>) -> Value {
    json!({ "packages": package_rows(context), "files": file_rows(context, None) })
}

pub(super) fn package(context: &Context<'_>, at: usize) -> Value {
    let package = &context.analysis.packages[at];
    json!({ "totals": Totals::of(&package.totals), "files": file_rows(context, Some(&package.name)) })
}

/// Those with a reported method.
pub(super) fn packages<'a>(context: &Context<'a>) -> impl Iterator<Item = (usize, &'a Package)> {
    context.analysis.packages.iter().enumerate().filter(|(_, package)| package.totals.methods.total() > 0)
}

pub(super) fn package_rows<'a>(context: &Context<'a>) -> Vec<Row<'a>> {
    let mut findings = FxHashMap::<_, usize>::default();
    context
        .files()
        .for_each(|(file, _)| *findings.entry(context.package_of(file)).or_default() += context.findings[file].len());
    let row = |(_, it): (_, &'a Package)| Row {
        package: &it.name,
        path: None,
        totals: Totals::of(&it.totals),
        findings: findings[&*it.name],
    };
    packages(context).map(row).collect()
}

pub(super) fn file_rows<'a>(context: &'a Context<'_>, package: Option<&str>) -> Vec<Row<'a>> {
    let files = context.files().filter(|(file, _)| package.is_none_or(|name| name == context.package_of(*file)));
    let rows = files.map(|(file, path)| Row {
        package: context.package_of(file),
        path: Some(path),
        totals: Totals::of(&context.analysis.files[file].totals),
        findings: context.findings[file].len(),
    });
    rows.collect()
}
