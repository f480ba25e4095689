//! The numbers of packages and files.

use firsthand_analysis::{self as model, Counts, Reach};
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
        Self {
            lines: counts(totals.lines),
            branches: counts(totals.branches),
            methods: counts(totals.methods),
            api: counts(totals.api_lines),
        }
    }
}

/// In the order of [`Reach::ALL`].
pub(super) fn counts(counts: Counts) -> [u32; 6] {
    Reach::ALL.map(|reach| counts[reach])
}

pub(super) fn all(context: &Context<'_>) -> Value {
    json!({ "packages": package_rows(context), "files": file_rows(context, None) })
}

pub(super) fn package(context: &Context<'_>, position: usize) -> Value {
    let package = &context.analysis.packages[position];
    json!({ "totals": Totals::of(&package.totals), "files": file_rows(context, Some(&package.name)) })
}

/// The positions of those with a reported method.
pub(super) fn reported_packages(context: &Context<'_>) -> Vec<usize> {
    let packages = &context.analysis.packages;
    (0..packages.len()).filter(|position| packages[*position].totals.methods.total() > 0).collect()
}

pub(super) fn package_rows<'a>(context: &Context<'a>) -> Vec<Row<'a>> {
    let mut findings = FxHashMap::<_, usize>::default();
    for (file, _) in context.files() {
        *findings.entry(context.package_of(file)).or_default() += context.findings[file].len();
    }
    let rows = reported_packages(context).into_iter().map(|position| {
        let package = &context.analysis.packages[position];
        let totals = Totals::of(&package.totals);
        Row { package: &package.name, path: None, totals, findings: findings[&*package.name] }
    });
    rows.collect()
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
